"""One feature against another, checked by listing every point."""

import random
from fractions import Fraction
from itertools import product

import polars as pl
import pytest

from advisee.grammar.bases import base_text, parse_base, parse_feedback, parse_formula
from advisee.kb.revision import all_of, any_of
from advisee.kb.revision.points import Points
from advisee.kb.revision.sat import equivalent, example

BASE = parse_base(
    "The debt is a whole number from 0 to 4.\nThe income is a whole number from 0 to 4.\n"
    "The rent is a whole number from 0 to 4.\nThe class is one of keep, sell."
)
POINTS = list(product(range(5), repeat=3))
TESTS = {
    "the debt is more than the income": lambda debt, income, rent: debt > income,
    "the income is over the rent": lambda debt, income, rent: income > rent,
    "the rent is at least the debt": lambda debt, income, rent: rent >= debt,
    "the debt is at most 40% of the income": lambda debt, income, rent: 5 * debt <= 2 * income,
    "the debt is a third of the rent": lambda debt, income, rent: 3 * debt == rent,
    "the debt plus the rent is under the income minus 1": lambda debt, income, rent: debt + rent < income - 1,
    "the debt is under 2": lambda debt, income, rent: debt < 2,
    "the income is over 2": lambda debt, income, rent: income > 2,
    "the rent is 3": lambda debt, income, rent: rent == 3,
}


def random_condition(rng, depth):
    if not depth:
        text = rng.choice(sorted(TESTS))
        formula, points = parse_formula(text, BASE), {each for each in POINTS if TESTS[text](*each)}
    else:
        formulas, sets = zip(*(random_condition(rng, depth - 1) for _ in range(2)), strict=True)
        join, merge = (all_of, set.intersection) if rng.random() < 0.75 else (any_of, set.union)
        formula, points = join(formulas), merge(*sets)
    return (~formula, set(POINTS) - points) if not depth and rng.random() < 0.3 else (formula, points)


@pytest.mark.parametrize("seed", range(60))
def test_a_condition_has_an_example_just_if_some_point_meets_it(seed):
    formula, points = random_condition(random.Random(seed), 2)
    features = BASE.vocabulary.features
    grid = Points.of([dict(zip(features, each, strict=True)) for each in POINTS], features)
    assert grid.cover(formula) == sum(1 << at for at, each in enumerate(POINTS) if each in points)
    found = example(formula, BASE.vocabulary)
    assert (found is None) == (not points)
    assert found is None or tuple(found.get(each, 0) for each in features) in points


@pytest.mark.parametrize("seed", range(8))
def test_later_feedback_wins_and_the_base_reads_back(seed):
    rng, base, expected = random.Random(seed), BASE, dict.fromkeys(POINTS)
    for text in rng.sample(sorted(TESTS), 4):
        label = rng.choice(["keep", "sell"])
        revision = base.revise(parse_feedback(f"{label} if {text}", base))
        assert revision.postulates.keeps_promises
        base = parse_base(base_text(revision.base))
        expected |= {each: label for each in POINTS if TESTS[text](*each)}
    assert base.decide(pl.DataFrame(POINTS, ["debt", "income", "rent"], orient="row")).to_list() == [*expected.values()]


def test_numbers_count_as_written_and_a_missing_one_meets_no_comparison():
    base = parse_base(
        "The debt is a number.\nThe income is a number or missing.\nThe class is one of keep, sell.\n"
        "Sell if the debt is at least 3 times the income.\nKeep unless the debt is at least 3 times the income."
    )
    rows = pl.DataFrame({"debt": [0.3, 0.29, 5], "income": [0.1, 0.1, None]})
    assert 0.1 * 3 > 0.3 and Fraction("0.1") * 3 == Fraction("0.3")
    assert base.is_consistent() and base.decide(rows).to_list() == ["sell", "keep", "keep"]


@pytest.mark.parametrize("said", ["is longer than the tenure", "plus 5 is under the tenure", "is 7 times the tenure"])
def test_units_are_converted_and_read_back(said):
    base = parse_base('The "term (months)" is a number.\nThe "tenure (years)" is a number.\nThe class is one of a, b.')
    rule = parse_feedback(f"The class is a if the term {said}.", base)
    again = parse_base(base_text(base.with_rules([rule])))
    assert equivalent(again.rules[0].body, rule.body)
    rows = pl.DataFrame({"term (months)": [84, 6], "tenure (years)": [1, 1]})
    assert again.decide(rows).to_list() == ([None, "a"] if "plus" in said else ["a", None])
