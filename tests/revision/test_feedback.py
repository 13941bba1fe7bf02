"""Feedback as people type it."""

import pytest

from advisee.grammar import parse_feedback
from advisee.grammar.bases import parse_base
from advisee.kb.errors import NotUnderstood
from advisee.kb.revision.sat import equivalent

BASE = parse_base(
    "The colour is one of red, green, blue.\nThe size is one of small, large.\nThe credit_amount is a number.\n"
    "The persons is one of 2, 4, more.\nThe doors is one of 2, 3, 5.\nThe class is one of keep, sell, scrap."
)
COLOUR, SIZE, AMOUNT, PERSONS, DOORS = BASE.vocabulary.features
RED, SMALL = COLOUR.is_("red"), SIZE.is_("small")


@pytest.mark.parametrize(
    ("typed", "body", "head"),
    [
        ("IF THE COLOUR IS RED THEN THE CLASS IS SELL", RED, "sell"),
        ("if colour is red the class is sell", RED, "sell"),
        ("When the colour isn’t red, it should be sold!", ~RED, "sell"),
        ("The class is sell or keep if red and small.", RED & SMALL, "keep sell"),
        ("sell if colour = red, size != large and doors is 2", RED & SMALL & DOORS.is_(2), "sell"),
        ("If red, large or doors is 2 then don't scrap it", RED | ~SMALL | DOORS.is_(2), "keep sell"),
        ("if colour is not red or green then keep", COLOUR.is_("blue"), "keep"),
        ("if colour is neither red nor green then not (the class is keep or sell)", COLOUR.is_("blue"), "scrap"),
        ("if colour is red, or size is small and doors is 2 then sell", RED | (SMALL & DOORS.is_(2)), "sell"),
        ("Sell if red, unless the size is small.", RED & ~SMALL, "sell"),
        (
            "if credit amount is over $5,000 and at most 7.5k then keep",
            AMOUNT.over(5000) & AMOUNT.at_most(7500),
            "keep",
        ),
        ("if Credit-Amount>=-1e3 then keep", AMOUNT.at_least(-1000), "keep"),
        ("keep if credit amount is under 3 or 10 or more", AMOUNT.under(3) | AMOUNT.at_least(10), "keep"),
        ("keep if the credit amount is not between 1 and 2", AMOUNT.under(1) | AMOUNT.over(2), "keep"),
        ("if persons is 4 or more and doors is 3 or more then keep", ~PERSONS.is_(2) & ~DOORS.is_(2), "keep"),
        ("No, this car should not be kept because it is red", RED, "sell scrap"),
        ("if the colour is “red” then the class is 'sell'", RED, "sell"),
    ],
)
def test_readings(typed, body, head):
    rule = parse_feedback(typed, BASE)
    assert equivalent(rule.body, body)
    assert rule.head == set(head.split())


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("If the color is red then the class is sell.", 'The nearest is "colour"'),
        ("If the colour is gren then the class is sell.", 'The nearest is "green"'),
        ("If the colour is red or bleu the class is sell.", 'The nearest is "blue"'),
        ("If the colour is red then the class is scrapp.", 'The nearest is "scrap"'),
        ("If the colour is red then the klass is sell.", 'The nearest is "class"'),
        ("If the colour is small then sell", "not a value of the colour"),
        ("If the colour is over 3 then sell", "not a number"),
        ("If the credit amount is high then sell", "is a number"),
        ("If the credit amount is over 1,5 then sell", "decimals with a point"),
        ("If the credit amount is over 1e999 then sell", "too large"),
        ("If 2 then sell", "could be the persons or the doors"),
        ("If the colour is red and green then sell", "one value at a time"),
        ("If (red then sell", "brackets"),
        ("If red", "does not say what the class is"),
        ("If red then sell. If green then keep.", "one sentence"),
        ("", "does not say what the class is"),
    ],
)
def test_refusals(typed, message):
    with pytest.raises(NotUnderstood) as error:
        parse_feedback(typed, BASE)
    assert message in str(error.value)


def test_thousands_of_brackets_are_read():
    assert parse_feedback(f"If {'not (' * 4000}the colour is red{')' * 4000} then the class is sell.", BASE).body is RED
