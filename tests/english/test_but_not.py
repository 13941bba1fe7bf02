""" "But not" says more of the thing before it, or makes an exception."""

import pytest

from advisee.dialogue import Assistant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("the door is open but not locked", "the door is open and the door is not locked"),
        ("the amount is above $100 but not over $500", "the amount is above $100 and the amount is at most $500"),
        ("the weight is over 5 kg, but not more than 9 kg", "the weight is above 5 kg and the weight is at most 9 kg"),
        ("the caller is a member but not a student", "the caller is a member and the caller is not a student"),
        ("it is dark but not raining", "it is dark and it is not raining"),
        ("the door is open but not on Sundays", "the door is open, unless it is Sunday"),
    ],
)
def test_in_a_condition(typed, meant):
    assert Assistant().say(f"Ring if {typed}.").text.startswith(f"Rule 1: Ring if {meant}.")


def test_each_thing_after_except_is_an_exception():
    assert "to Alaska or the order is to Hawaii" in Assistant().say("Ship orders except to Alaska and Hawaii.").text


def test_a_phrase_that_answers_an_earlier_one_is_no_exception():
    assert Assistant().say("Give a discount to students but not to staff.").refused
