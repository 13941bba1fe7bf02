"""Values, chains and firm rules against Python's own arithmetic, and against trying every missing value."""

import itertools
import random
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from advisee.dialogue import Assistant

INPUTS = ["the price", "the deposit", "the tax"]


def told(*sentences):
    assistant = Assistant()
    for sentence in sentences:
        reply = assistant.say(sentence)
        assert not reply.refused, reply.text
    return assistant


def expression(rng, values, depth):
    """Some money, in words, with its value."""
    if not depth:
        name, amount = rng.choice(INPUTS), rng.randrange(1, 90)
        return rng.choice([(name, values[name]), (name, values[name]), (f"${amount}", Fraction(amount))])
    (left, one), (right, other) = (expression(rng, values, rng.randrange(depth)) for _ in range(2))
    left, right = (f"({each})" if each not in INPUTS and " " in each else each for each in (left, right))
    factor = rng.choice([2, 4, 5, 8])
    return rng.choice(
        [
            (f"{left} {rng.choice(['plus', '+'])} {right}", one + other),
            (f"{left} minus {right}", one - other),
            (f"{left} plus {factor} {rng.choice(['times', '*'])} {right}", one + factor * other),
            (f"{left} divided by {factor} plus {right}", one / factor + other),
            (f"{factor}% of {left} plus {right}", one * factor / 100 + other),
            (f"the lesser of {left} and {right}", min(one, other)),
            (f"the greater of {left} and {right}", max(one, other)),
            (f"{left} plus {right}, capped at $60", min(one + other, Fraction(60))),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_arithmetic_is_exact(seed):
    rng = random.Random(seed)
    for _ in range(25):
        cents = {name: rng.randrange(1, 20_000) for name in INPUTS}
        text, expected = expression(rng, {name: Fraction(each, 100) for name, each in cents.items()}, 2)
        facts = [f"{name} is ${Decimal(each) / 100}." for name, each in cents.items()]
        reply = told(f"1. The fee is {text}.", *facts).say("What is the fee?")
        assert reply.value is not None and Fraction(reply.value) == expected, (text, facts, reply.text)


def completions(known):
    return [
        dict(zip(known, each, strict=True))
        for each in itertools.product(*(range(6) if v is None else [v] for v in known.values()))
    ]


def ask(assistant, known, question):
    facts = " ".join(f"The {name} is {value}." for name, value in known.items() if value is not None)
    return assistant.say(f"New situation. {facts} {question}")


@pytest.mark.parametrize("seed", range(3))
def test_a_table_gives_a_value_only_if_every_missing_number_would(seed):
    rng = random.Random(seed)
    for _ in range(6):
        rows = [
            ({name: rng.randrange(5) for name in rng.sample(["age", "rank"], rng.randint(1, 2))}, fee)
            for fee in (1, 2, 3)
        ]
        lines = [
            f"| {' | '.join(f'over {row[n]}' if n in row else 'any' for n in ('age', 'rank'))} | ${fee} |"
            for row, fee in rows
        ]
        assistant = told(
            "\n".join(["The fee is given by this table:", "| age | rank | fee |", *lines, "| any | any | $9 |"])
        )
        for age, rank in itertools.product([None, 0, 3, 5], repeat=2):
            known = {"age": age, "rank": rank}
            fees = {
                next((fee for row, fee in rows if all(each[name] > row[name] for name in row)), 9)
                for each in completions(known)
            }
            value = ask(assistant, known, "What is the fee?").value
            assert {value} == fees or (value is None and None in known.values()), (rows, known)


@pytest.mark.parametrize("seed", range(3))
def test_advice_waits_for_a_missing_number_that_a_firm_rule_reads(seed):
    rng = random.Random(seed)
    for _ in range(6):
        young, high = rng.randrange(1, 5), rng.randrange(1, 5)
        rules = [
            f"Never lend if the age is under {young} and the debt is over {high}.",
            "Lend if the income is over 2.",
        ]
        assistant = told(*rng.sample(rules, 2))
        for age, debt, income in itertools.product([None, 0, 5], repeat=3):
            known = {"age": age, "debt": debt, "income": income}
            banned = {each["age"] < young and each["debt"] > high for each in completions(known)}
            expected = "no" if banned == {True} else "yes" if banned == {False} and income == 5 else "unknown"
            assert ask(assistant, known, "Should you lend?").answer == expected, (rules, known)


def test_days_are_those_of_the_calendar():
    rng = random.Random(0)
    assistant = told(
        "The due date is 45 days after the start date.",
        "The delay is the number of days between the due date and the end date.",
    )
    for _ in range(10):
        start, end = (date(2023, 1, 1) + timedelta(rng.randrange(900)) for _ in range(2))
        assistant.say(f"New situation. The start date is {start}. The end date is {end.day} {end:%B %Y}.")
        assert assistant.say("What is the due date?").value == start + timedelta(45)
        assert assistant.say("What is the delay?").value == abs((end - start).days - 45)


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("The share is the cost divided by the size. The cost is $9. The size is 0.", "divides by zero"),
        ("The share is the cost plus the tip. The cost is $9. The tip is €2.", "cannot be converted"),
        ("The share is the cost plus the weight. The cost is $9. The weight is 2 kg.", "cannot be converted"),
    ],
)
def test_a_value_that_cannot_be_worked_out_names_its_rule(said, cause):
    reply = told("By default, the rate is 1.", said).say("What is the share?")
    assert reply.value is None and "Rule 2 cannot be worked out" in reply.text and cause in reply.text


def test_a_circular_definition_is_refused():
    reply = told("The fee is 2% of the total.").say("The total is the price plus the fee.")
    assert reply.refused and "1" in reply.text and "2" in reply.text


def test_why_shows_the_figures_and_the_row():
    assistant = told(
        "The fee is given by this table:\n| weight | fee |\n| up to 2 kg | $5 |\n| any | 2% of the price |"
    )
    assistant.say("The weight is 3 kg. The price is $450. What is the fee?")
    text = assistant.say("Why?").text
    assert "2% of the price ($450)" in text and "rule 1, row 2" in text


def test_a_quotient_compares_with_a_percentage():
    assistant = told("The load is the debt divided by the income.", "Refuse if the load is above 40%.")
    assert assistant.say("The debt is $500. The income is $1,000. What is the load?").value == Decimal("0.5")
    assert assistant.say("Should you refuse?").answer == "yes"


@pytest.mark.parametrize(("expected", "status"), [("$150", 0), ("$15", 1), ("150 kg", 1), ("unknown", 1)])
def test_a_script_compares_the_value_itself(advisee, tmp_path, expected, status):
    (path := tmp_path / "fee.txt").write_text(
        f"The fee is half of the price.\nThe price is $300.\nWhat is the fee?\nExpect {expected}.\n"
    )
    assert advisee("run", path).status == status


@pytest.mark.parametrize(
    ("working", "expected"), [(", capped at $200", "$135"), (" plus $2", "$137"), ("", "13,500 cents")]
)
def test_cents_beside_dollars_give_dollars(working, expected):
    assistant = told(f"The refund is 45 cents per mile of the distance{working}.", "The distance is 300 miles.")
    assert f"The refund is {expected} " in assistant.say("What is the refund?").text


@pytest.mark.parametrize(
    ("advice", "value"),
    [
        ("The refund is the hotel cost, capped at $150 per night.", 450),
        ("The refund is the lesser of the hotel cost and $150 per night.", 450),
        ("The refund is the greater of $200 per night and the hotel cost.", 600),
        ("The refund is the nightly rate, capped at $150 per night.", 150),
    ],
)
def test_a_rate_that_limits_a_whole_cost_is_multiplied(advice, value):
    assistant = told(advice, "The hotel cost is $500. The nightly rate is $170. The number of nights is 3.")
    assert assistant.say("What is the refund?").value == value


@pytest.mark.parametrize(
    "advice",
    [
        "Refund, capped at $60.",
        "Meals are reimbursed, capped at $60.",
        "The refund is the room cost, but at most $100 per night.",
        "The deadline is 10 business days after the end date.",
        "The deadline is 10 business days after the end date if the country is US.",
    ],
)
def test_a_working_that_has_no_sure_value_is_refused(advice):
    assert told().say(advice).refused


def test_what_is_supplied_is_a_fact_of_the_situation():
    assistant = told("1. The allowance is $50.", "The allowance is reduced by 20% if breakfast is included.")
    assert assistant.say("Breakfast is included. What is the allowance?").value == 40
    assert assistant.say("New situation. What is the allowance?").value == 50


@pytest.mark.parametrize(("bound", "value"), [("not less than $0", 0), ("not more than $5", -20)])
def test_but_not_less_than_is_a_bound(bound, value):
    assistant = told(f"The refund is the cost minus the advance, but {bound}.", "The cost is $30. The advance is $50.")
    assert assistant.say("What is the refund?").value == value


def test_up_to_after_a_value_is_a_cap():
    assistant = told("The refund is half the cost, up to $50.", "The cost is $300.")
    assert assistant.say("What is the refund?").value == 50
