"""A condition means the same in a policy, in a base and in a question about a model."""

import operator
import random
from datetime import date
from itertools import product

import polars as pl
import pytest

from advisee.grammar.bases import base_text, parse_base, parse_feedback, parse_rules
from advisee.grammar.declared_amounts import write_float
from advisee.grammar.descriptions import Both, Denied, Either, ModelComparison, Reader
from advisee.grammar.files.document import Document
from advisee.grammar.meaning.reader import Ambiguous, read_sentence
from advisee.grammar.parse.grouping import Ungrouped
from advisee.kb.errors import NotUnderstood

BASE = parse_base(
    "The colour is one of red, green, blue.\nThe price is a number.\nThe weight is a number.\n"
    'The "term (months)" is a number.\nThe class is one of keep, sell.'
)
MODEL = Reader(["colour", "price", "weight", "term (months)"], ["red", "green", "blue"])
GRID = {"colour": ["red", "green", "blue"], "price": [0, 2, 2.5, 12, 20, 1500, 9000], "weight": [1, 2, 12, 20, 1500]}
POINTS = [dict(zip(GRID, values, strict=True)) for values in product(*GRID.values())]
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
AMOUNTS = [
    *("over {}", "above {}", "more than {}", "under {}", "less than {}", "at least {}", "at most {}", "up to {}"),
    *("no more than {}", "{} or more", "{} or less", "not over {}", "exactly {}", ">= {}", "between 1 and {}"),
    *("from 1 to {}", "outside 1 to {}", "greater than or equal to {}"),
]
COLOURS = ["red", "not green", "red or blue", "one of red, green", "neither red nor blue", "not one of green, blue"]
RELATIONS = ["is more than", "is at most", "exceeds", "is not below", "is equal to", "is not equal to", "is less than"]


def clause(rng, name):
    if name == "colour":
        return f"the colour is {rng.choice(COLOURS)}"
    if rng.random() < 0.25:
        return f"the {name} {rng.choice(RELATIONS)} the {'price' if name == 'weight' else 'weight'}"
    return (
        f"the {name} is {rng.choice(AMOUNTS).format(rng.choice(['2', '2.5', 'twelve', '20', '1,500', '1.5k', '2e1']))}"
    )


def condition(rng):
    a, b, c = (clause(rng, name) for name in rng.sample(sorted(GRID), 3))
    one, other = rng.sample(["and", "or"], 2)
    return rng.choice(
        [
            *(
                a,
                f"{a} {one} {b}",
                f"{a}, {b} {one} {c}",
                f"({a} {one} {b}) {other} {c}",
                f"{a} {one} ({b} {other} {c})",
            ),
            *(f"{a} {one} {b}, {other} {c}", f"{a} and either {b} or {c}"),
            *(f"{a} unless {b}", f"not ({a} {one} {b})", f"it is not true that {a}"),
            f"{rng.choice(['all', 'any', 'none', 'at least two', 'at most one'])} of these hold: ({a}) ({b}) ({c})",
        ]
    )


def in_base(rule, point):
    case = BASE.vocabulary["colour"].is_(point["colour"])
    for name in ("price", "weight"):
        case &= BASE.vocabulary[name].is_(point[name])
    return rule.overlaps(case)


def in_model(found, point):
    match found:
        case Both(parts) | Either(parts):
            return (all if isinstance(found, Both) else any)(in_model(each, point) for each in parts)
        case Denied(part):
            return not in_model(part, point)
        case ModelComparison(variable, relation, number):
            return TESTS[relation](point[variable], point.get(number, number))
    return point["colour"] == found.word


@pytest.mark.parametrize("seed", range(120))
def test_a_condition_means_the_same_everywhere(seed):
    text = condition(rng := random.Random(seed))
    policy = Document(f"Sell the item if {text}.").policy
    rule, asked = parse_feedback(f"Sell if {text}.", BASE), MODEL.condition(text)
    for point in rng.sample(POINTS, 25):
        expected = policy.decide({name: each for name, each in point.items() if name in text})["sell the item"] is True
        assert (in_base(rule, point), in_model(asked, point)) == (expected, expected), (text, point)


LOANS = parse_base(
    "The age is a whole number.\nThe income is a number.\nThe debt is a number.\nThe start date is a date.\n"
    "The end date is a date.\nThe status is one of employed, retired, student.\nThe class is one of approved, rejected."
)
DAYS = [date(2024, 2, 29), date(2024, 3, 1), date(2024, 3, 31), date(2024, 4, 1)]
APPLICANTS = {
    "age": [18, 24, 25, 26, 70],
    "income": [0, 10_000, 20_000, 50_000],
    "debt": [0, 4000, 20_000, 25_000],
    "start date": DAYS,
    "end date": DAYS,
    "status": ["employed", "retired", "student"],
}
TRAITS = [
    *("who is under 25", "who is older than 25", "who is between 18 and 25", "whose income is below 20k"),
    *("who has an income of 20k or more", "whose status is one of employed, student", "whose status is not employed"),
    *("whose debt is over 4000", "whose start date is before 1 March 2024"),
]
CLAUSES = [
    *("the age is over 25", "the status is one of retired, student", "the debt is more than the income"),
    *("the debt is at least 40% of the income", "the debt minus the income is over 4,000", "the income is 10k or less"),
    *("the income is less than twice the debt", "the debt plus the income is between 20k and 30k"),
    *("the debt is at least 5000 more than the income", "the income and the debt are over 5000"),
    *("the start date is before 1 March 2024", "the start date is in March 2024", "the end date is not 2024-03-31"),
    *("the end date is after the start date", "the end date is more than 30 days after the start date"),
    *("the start date is within 30 days of the end date", "the start date is between 1 March 2024 and 31 March 2024"),
]


def advice(rng):
    (one, other), (a, b) = rng.sample(TRAITS, 2), rng.sample(CLAUSES, 2)
    said = rng.choice([a, f"{a} and {b}", f"{a} or {b}"])
    return rng.choice(
        [
            *(f"Approve an applicant {one}.", f"Approve an applicant {one} and {other}."),
            *(f"Approve the applicant if {said}.", f"If {said}, the applicant is approved."),
            *(f"Approve the applicant only if {said}.", f"Approve the applicant unless {said}."),
            *(f"Never approve the applicant when {said}.", f"Don't approve the applicant if {a}, unless {b}."),
            *(
                f"Approve the applicant if {a}, otherwise reject the applicant.",
                f"An applicant {one} must not be approved.",
            ),
            *(f"Approve the applicant if {a}, even if {b}.", f"Approve the applicant if and only if {said}."),
            f"Approve the applicant if {a}, but reject the applicant if {b}.",
        ]
    )


@pytest.mark.parametrize("seed", range(100))
def test_a_rule_decides_a_case_as_in_a_policy(seed):
    text = advice(rng := random.Random(seed))
    policy, base = Document(text).policy, LOANS.with_rules(parse_rules(text, LOANS))
    assert [rule.body for rule in parse_base(base_text(base)).rules] == [rule.body for rule in base.rules]
    rows = [{name: rng.choice(values) for name, values in APPLICANTS.items()} for _ in range(15)]
    named = [name for name in APPLICANTS if name in text or (name == "age" and "who is" in text)]
    for row, found in zip(rows, base.decide(pl.DataFrame(rows)), strict=True):
        answers = policy.decide({name: row[name] for name in named})
        (approves,) = (answer for phrase, answer in answers.items() if "approve" in phrase)
        assert found == {True: "approved", False: "rejected", None: None}[approves], (text, row)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Reject a pensioner who is over 60.", '"pensioner" is not'),
        ("Reject if the spouse's income is under 5.", '"spouse" is not'),
        ("Reject the young applicant.", '"young" is not'),
        ("Reject an applicant who has a loan.", '"has a loan" is not'),
        ("Reject on Sundays.", "no present day"),
        ("Reject if the start date is in March.", "is a date"),
        ("Reject if the debt divided by the income is over 0.4.", "40% of the income"),
        ("Reject politely if the age is under 18.", '"politely" adds'),
        ("By default, reject.", "weaker"),
        ("An applicant may be approved if the age is over 25.", "concludes none"),
        ("Approve if the age is over 25, reject if the debt is over 5.", '"otherwise"'),
    ],
)
def test_what_a_base_cannot_hold_is_refused(text, cause):
    read_sentence(text)
    with pytest.raises(NotUnderstood) as error:
        parse_rules(text, LOANS)
    assert cause in str(error.value)


def test_a_mix_of_and_and_or_is_queried_everywhere():
    text = "the colour is red and the price is over 2 or the weight is under 3"
    with pytest.raises(Ambiguous):
        read_sentence(f"Sell the item if {text}.")
    for read, said in (
        (lambda said: parse_feedback(said, BASE), f"Sell if {text}"),
        (lambda said: parse_feedback(said, BASE), f"Never sell if {text}"),
        (MODEL.sentence, f"What does it usually do when {text}?"),
        (MODEL.sentence, f"When is {text.replace(' is ', ' ')}?"),
    ):
        with pytest.raises(Ungrouped) as query:
            read(said)
        assert len({read(each) for each in query.value.readings}) == 2


def test_units_are_converted_or_refused():
    term = BASE.vocabulary["term (months)"]
    rule = parse_feedback("Sell if the term is between 6 months and 2 years.", BASE)
    assert rule.body is term.at_least(6) & term.at_most(24)
    assert MODEL.condition("the term (months) is over 2 years") == ModelComparison("term (months)", ">", 24)
    for text in (
        "the term is over 2 kg",
        "the price is between 6 months and 2 years",
        "the weight is over 5 g and under 2 kg",
    ):
        with pytest.raises(NotUnderstood, match="unit"):
            parse_feedback(f"Sell if {text}.", BASE)


@pytest.mark.parametrize("number", [0.1 + 0.2, -1e-9, 1e22, 5e-324, 60000.0, -123456.789, 1.7976931348623157e308])
def test_a_written_number_reads_back(number):
    assert MODEL.condition(f"the price is {write_float(number)}") == ModelComparison("price", "=", number)
