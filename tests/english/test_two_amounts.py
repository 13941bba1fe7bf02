"""Clauses with a level and a length of time, or a count and a window."""

import pytest
from asking import answers

HELD = "Ring if the temperature has been above 30 degrees for 10 minutes. Otherwise, wait."


@pytest.mark.parametrize(
    ("fact", "rings", "waits"),
    [
        ("above 30 degrees for 15 minutes", "yes", "unknown"),
        ("above 30 degrees for 5 minutes", "unknown", "yes"),
        ("35 degrees for 15 minutes", "yes", "unknown"),
        ("35 degrees for 5 minutes", "unknown", "unknown"),  # It may have been 31 before that.
        ("25 degrees for 15 minutes", "unknown", "yes"),
        ("above 20 degrees for 15 minutes", "unknown", "unknown"),
    ],
)
def test_a_level_that_is_held(fact, rings, waits):
    said = f"The temperature has been {fact}."
    assert answers(HELD, f"{said} Should you ring?", f"{said} Should you wait?") == [rings, waits]


@pytest.mark.parametrize(("window", "answer"), [(5, "yes"), (10, "yes"), (15, "unknown")])
def test_a_count_in_a_shorter_window_is_one_in_the_longer(window, answer):
    advice = "Lock the account if there are more than 5 failed logins in 10 minutes."
    assert answers(advice, f"There are 7 failed logins in {window} minutes. Should you lock the account?") == [answer]


def test_a_number_after_the_names_the_things():
    advice = "Ring if the two readings differ by more than 5."
    facts = (f"The two readings differ by {gap}. Should you ring?" for gap in (7, 5))
    assert answers(advice, *facts) == ["yes", "unknown"]
