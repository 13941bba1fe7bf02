import pytest

POLICIES = {
    "expenses": """
        If the amount is under 100 dollars then approve the expense.
        If the amount is at least 100 dollars and the manager signed then approve the expense.
        If the receipt is missing then do not approve the expense, unless the amount is under 25 dollars.
        If the amount is over 5000 dollars then do not approve the expense.
    """,
    "clinic": """
        If a patient has a fever then give the patient aspirin.
        If a patient is pregnant then do not give the patient aspirin.
        If a patient is under 16 then do not give the patient aspirin.
    """,
    "loans": """
        If an applicant's credit score is above 700 then the applicant is eligible.
        If an applicant's income is at least 50000 and the applicant is employed then the applicant is eligible.
        If an applicant's debt is more than the applicant's income then the applicant is not eligible.
        If an applicant is eligible then approve the loan.
    """,
    "home": """
        The heating is one of off, low, high.
        If the temperature is below 18 degrees then the heating is high.
        If it is after 10 pm then the heating is low.
        If the window is open then the heating is off, unless the temperature is below 5 degrees.
        If it is between 9 am and 5 pm and it is a weekday then lock the door.
    """,
    "birds": """
        Birds fly.
        Penguins are birds.
        Penguins do not fly.
    """,
}


@pytest.fixture
def policy(tmp_path):
    """Write one of the policies above, or some other text, with more lines at its end."""

    def write(text="", *more, suffix=".advice"):
        path = tmp_path / f"policy{len(list(tmp_path.iterdir()))}{suffix}"
        path.write_text("".join(f"{line.strip()}\n" for line in (*POLICIES.get(text, text).strip().split("\n"), *more)))
        return path

    return write
