"""A fact meets a condition that says the same in other words."""

from decimal import Decimal

import pytest

from advisee.dialogue import Assistant


@pytest.mark.parametrize(
    ("condition", "meets", "fails"),
    [
        ("the parcel is worth more than $100", "The parcel's value is $150.", "The parcel's value is $90."),
        ("the room's price is over $90", "The room costs $100.", "The room costs $90."),
        ("the truck is over 4 m in height", "The truck is 4.2 m tall.", "The truck is 3 m tall."),
        ("the number of guests exceeds 5", "There are 6 guests.", "There are 5 guests."),
        ("there are more than 5 guests", "The number of guests is 6.", "The number of guests is 2."),
        ("the pupil scores over 70", "The pupil's score is 80.", "The pupil's score is 70."),
        ("the water temperature is above 30 degrees", "The water is 35 degrees.", "The water is 20 degrees."),
        (
            "the date of delivery is after 1 May 2027",
            "The delivery date is 3 May 2027.",
            "The delivery date is 1 May 2027.",
        ),
        ("the buyer lacks a receipt", "The buyer has no receipt.", "The buyer has a receipt."),
        ("the ticket is non-refundable", "The ticket is not refundable.", "The ticket is refundable."),
        ("the coupon is an expired coupon", "The coupon has expired.", "The coupon is red."),
        ("the budget is over half a million", "The budget is 600k.", "The budget is 400k."),
        ("the freezer is 5 degrees below zero or warmer", "The freezer is -2 degrees.", "The freezer is -6 degrees."),
        ("the mast has been struck by lightning", "Lightning has struck the mast.", "Lightning has struck the oak."),
        (
            "the due date has passed",
            "The due date is 3 May 2026. It is 4 May 2026.",
            "The due date is 3 May 2026. It is 3 May 2026.",
        ),
        *(
            (condition, f"It is 1 May 2027. The due date is {near}.", f"It is 1 May 2027. The due date is {far}.")
            for condition, near, far in [
                ("the due date is within the next 30 days", "10 May 2027", "10 April 2027"),
                ("the due date is less than 30 days away", "10 May 2027", "10 June 2027"),
                ("the due date is more than a year ago", "1 March 2026", "1 March 2027"),
                ("the gap between today and the due date exceeds 30 days", "10 June 2027", "10 May 2027"),
                ("today is at least 14 days ahead of the due date", "20 May 2027", "10 May 2027"),
            ]
        ),
    ],
)
def test_other_words(condition, meets, fails):
    answers = [Assistant().say(f"Ring if {condition}. {facts} Should you ring?").answer for facts in (meets, fails)]
    assert answers == ["yes", "unknown"]


@pytest.mark.parametrize(
    ("said", "value", "unit"),
    [
        ("The dose is 15 mg per kg of the weight. The weight is 20 kg. What is the dose?", 300, "mg"),
        (
            "The BMI is the weight divided by the height squared. The weight is 80. The height is 2. What is the BMI?",
            20,
            None,
        ),
        ("The total is the price plus a $5 booking fee. The price is $90. What is the total?", 95, "USD"),
        ("The net is the gross less tax. The gross is $90. The tax is $10. What is the net?", 80, "USD"),
        (
            "The tax is 10% of the first $100 of the pay and 20% of the rest. The pay is $150. What is the tax?",
            20,
            "USD",
        ),
    ],
)
def test_values(said, value, unit):
    reply = Assistant().say(said)
    assert (Decimal(reply.value), reply.unit) == (value, unit)


def test_when_asks_for_a_date():
    said = "The deadline is a fortnight from the notice date. The notice date is 1 May 2027. When is the deadline?"
    assert str(Assistant().say(said).value) == "2027-05-15"
