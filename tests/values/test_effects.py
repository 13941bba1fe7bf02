"""The ways to say that a value changes, and arithmetic that is said without an operator."""

import pytest

from advisee.dialogue import Assistant


def value(*said):
    assistant = Assistant()
    replies = [assistant.say(each) for each in said]
    assert not any(each.refused for each in replies), [each.text for each in replies]
    return replies[-1].value


@pytest.mark.parametrize(
    ("change", "fee"),
    [
        ("There is no fee", 0),
        ("Reduce the fee to $5", 5),
        ("The fee is reduced to $5", 5),
        ("Increase the fee from $10 to $12", 12),
        ("Apply a 20% discount to the fee", 8),
        ("The fee is 20% higher", 12),
        ("The fee is $2 less", 8),
        ("The fee is 20% off", 8),
        ("The fee is double", 20),
        ("The fee is half price", 5),
    ],
)
def test_a_change_applies_on_its_condition(change, fee):
    advice = f"Usually the fee is $10. {change} if the fee is disputed."
    assert value(advice, "The fee is disputed.", "What is the fee?") == fee
    assert value(advice, "What is the fee?") == 10


@pytest.mark.parametrize(("change", "fee"), [("There is no fee", 0), ("The fee is $2 less", 8)])
def test_a_change_for_a_kind_needs_one_of_that_kind(change, fee):
    advice = f"Usually the fee is $10. {change} for members."
    assert [value(advice, f"Tom is {each}. What is the fee?") for each in ("a member", "here")] == [fee, 10]


def test_an_action_that_loses_has_no_effect():
    advice = "Usually the fee is $10. Cut the fee to $5 if it rains. Do not cut the fee to $5 on Mondays."
    assert value(advice, "It rains. It is Monday. What is the fee?") == 10


@pytest.mark.parametrize(
    ("formula", "facts", "expected"),
    [
        ("$5 per day late", "The book is 3 days late", 15),
        ("$5 for each day overdue, capped at $20", "The book is 2 weeks overdue", 20),
        ("$5 per day after the first 3 days", "The stay is 5 days", 10),
        ("$50 per night per guest", "The number of nights is 2. The number of guests is 3", 300),
        ("the amount by which the payment exceeds the price", "The payment is $12. The price is $10", 2),
        ("the excess of the payment over the price", "The payment is $8. The price is $10", 0),
        ("the ratio of the debt to the income", "The debt is $40. The income is $20", 2),
        ("the side squared", "The side is 3", 9),
    ],
)
def test_formulas(formula, facts, expected):
    assert value(f"The amount is {formula}.", f"{facts}.", "What is the amount?") == expected


@pytest.mark.parametrize("formula", ["$5 per 10 kg", "the bill divided among the guests", "$5 per hour per guest"])
def test_a_formula_that_cannot_be_worked_out_is_not_noted_as_a_fact(formula):
    assert Assistant().say(f"The fee is {formula}.").refused


def test_a_fee_that_is_waived_is_told_with_its_waiver():
    reply = Assistant().say("Usually the fee is $10. Waive the fee if it rains. It rains. What is the fee?")
    assert reply.text.endswith("The fee is $10 (rule 1).\nI should waive the fee (rule 2).")


def test_a_value_that_is_named_after_a_day_is_worked_out():
    assistant = Assistant()
    assistant.say("The price is the weekday rate if it rains. The weekday rate is $5. It rains.")
    assert "The price is $5" in assistant.say("What is the price?").text
