"""A decision table in a file of its own."""

from decimal import Decimal

import openpyxl
import pytest

from advisee.dialogue import Assistant
from advisee.grammar import load_policy
from advisee.kb.errors import AdviseeError

RATES = 'country,weight (kg),fee\nUS,up to 2,$5\n"GB, IE",over 2,2% of the price\nNO,,$7.50\n,,\n,,$20\n'
SENTENCE = 'The fee is given by the table in "rates.csv".'


@pytest.fixture
def policy(tmp_path):
    (folder := tmp_path / "policy").mkdir()
    (folder / "rates.csv").write_text(RATES)
    return folder / "p.advice"


def test_from_a_file(policy):
    policy.write_text(SENTENCE)
    rows = [("US", 2), ("IE", 3), ("NO", None), ("FR", 1), ("US", None)]
    fees = [load_policy(policy).decide({"country": c, "weight": w, "price": 120})["fee"] for c, w in rows]
    assert fees == [5, Decimal("2.4"), Decimal("7.5"), 20, None]


@pytest.mark.parametrize(
    ("light", "heavy", "fees"),
    [("5,50", "1.250", ["5.5", "1250"]), ("5.50", "1,250", ["5.5", "1250"]), ("5", "1,250", ["5", "1.25"])],
)
def test_a_file_with_semicolons_may_have_decimal_commas(policy, light, heavy, fees):
    policy.with_name("rates.csv").write_text(f"weight (kg);fee\nup to 2;{light}\nover 2;{heavy}\n")
    policy.write_text(SENTENCE)
    assert [load_policy(policy).decide({"weight": each})["fee"] for each in (1, 3)] == list(map(Decimal, fees))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("zone;fee\nnorth;1.250\n", "thousands separator"),
        ("zone,fee\nnorth,#DIV/0!\n", "spreadsheet's error"),
        ("is it raining or not,fee\nyes,$5\n", "Row 1"),
    ],
)
def test_a_cell_that_could_mislead_is_refused(policy, table, words):
    policy.with_name("rates.csv").write_text(table)
    policy.write_text(SENTENCE)
    with pytest.raises(AdviseeError, match=words):
        load_policy(policy)


def test_a_workbook_keeps_its_percentages_and_currencies(policy):
    book = openpyxl.Workbook()
    for row in [("tier", "discount", "cap"), ("gold", 0.5, 1200), ("silver", 0.125, 30.5)]:
        book.active.append(row)
    for number in (2, 3):
        book.active[f"B{number}"].number_format, book.active[f"C{number}"].number_format = "0%", '"$"#,##0.00'
    book.save(policy.with_name("tiers.xlsx"))
    assistant = Assistant(policy)
    assistant.say('The discount and the cap are given by the table in "tiers.xlsx".')
    assert assistant.say("The tier is gold. What is the discount?").text.endswith("is 50% (rule 1, row 1).")
    assert "$1,200" in assistant.say("What is the cap?").text


def test_an_edit_is_noticed_and_history_stays_true(policy):
    policy.with_name("tax.csv").write_text("country,tax\nNO,$1\n")
    assistant = Assistant(policy)
    for sentence in (SENTENCE, 'The tax is given by the table in "tax.csv".', "The country is NO."):
        assert not assistant.say(sentence).refused
    assert assistant.say("What is the fee?").value == Decimal("7.5")
    policy.with_name("rates.csv").write_text(RATES.replace("7.50", "9"))
    assert assistant.say("What is the fee?").value == 9
    policy.with_name("tax.csv").write_text("country,tax\nNO,$22\n")
    assert assistant.say("What is the tax?").value == 22
    assistant.close()

    again = Assistant(policy)
    first = again.say("Explain decision 1.").text
    assert "$7.50" in first
    assert "has changed since" in first
    assert "$9" in again.say("Explain decision 2.").text
    again.say("Forget rule 1.")
    policy.with_name("rates.csv").unlink()
    assert "$7.50" in Assistant(policy).say("Explain decision 1.").text


@pytest.mark.parametrize("name", ["../private.csv", "{folder}/private.csv", "link.csv"])
def test_no_table_is_read_from_outside_the_folder(policy, tmp_path, name):
    (tmp_path / "private.csv").write_text("payroll,fee\nsecret,$1\n")
    policy.with_name("link.csv").symlink_to(tmp_path / "private.csv")
    reply = Assistant(policy).say(SENTENCE.replace("rates.csv", name.format(folder=tmp_path)))
    assert (reply.refused, "outside the policy's folder" in reply.text) == (True, True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("country,fee\nUS,$5\nGB,@\n", 'Row 2 under the header of "rates.csv"'),
        ("country,fee\n", "no rows"),
        ("", ": rates.csv is empty"),
    ],
)
def test_a_fault_names_the_table(policy, table, message):
    policy.write_text(SENTENCE)
    policy.with_name("rates.csv").write_text(table)
    with pytest.raises(AdviseeError, match=message):
        load_policy(policy)
