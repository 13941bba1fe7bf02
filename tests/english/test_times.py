"""Times that go together, years, and days that are counted from today."""

import pytest
from asking import answers

TODAY = "Today is 4 May 2027"


@pytest.mark.parametrize(
    ("condition", "meets", "fails"),
    [
        ("the due date is today", "The due date is 4 May 2027", "The due date is 5 May 2027"),
        ("the bill is due tomorrow", "The bill is due on 5 May 2027", "The bill is due on 4 May 2027"),
        ("the bill is due within 3 days", "The bill is due on 7 May 2027", "The bill is due on 8 May 2027"),
        ("the pass expires within 30 days", "The pass expires on 5 May 2027", "The pass expires on 3 May 2027"),
        ("Al joined over 2 months ago", "Al joined on 1 February 2027", "Al joined on 4 March 2027"),
        ("Al joined in the last 30 days", "Al joined on 1 May 2027", "Al joined 40 days ago"),
        ("Al was born before 1990", "Al was born on 2 May 1985", "Al was born on 1 January 1990"),
        ("Al was born between 1980 and 1990", "Al was born on 2 May 1990", "Al was born in 1991"),
        ("the build year is after 1990", "The build year is 1991", "The build year is 1990"),
        ("Al has lived here since 2020", "Al has lived here since 2019", "Al has lived here since 2021"),
        ("Al has not paid since March", "Al has not paid since February", "Al has not paid since April"),
        ("the door is open for over 5 minutes", "The door has been open for 2 hours", "The door is open"),
    ],
)
def test_a_date_is_compared(condition, meets, fails):
    situations = (f"{TODAY}. {each}. Should you ring?" for each in (meets, fails))
    assert answers(f"Ring if {condition}.", *situations) == ["yes", "unknown"]


@pytest.mark.parametrize(
    "advice",
    [
        "Ring on weekdays after 6 pm or on weekends.",
        "Ring on weekends and on weekdays after 6 pm.",
        "On weekdays after 6 pm or on weekends, ring.",
        "Ring after 6 pm on weekdays and before 1 pm on weekends.",
    ],
)
def test_each_spell_has_its_own_hours(advice):
    times = (("Sunday", "noon"), ("Monday", "7 pm"), ("Monday", "noon"))
    situations = (f"It is {day}. It is {hour}. Should you ring?" for day, hour in times)
    assert answers(advice, *situations) == ["yes", "yes", "unknown"]


def test_a_ban_until_a_day_ends_as_that_day_starts():
    days = (f"It is {each}. Should you ring?" for each in ("Thursday", "Friday"))
    assert answers("Do not ring until Friday.", *days) == ["no", "unknown"]
