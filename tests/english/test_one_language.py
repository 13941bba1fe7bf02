"""A condition means the same in a policy, in a base and in a question about a model."""

import operator
import random
from itertools import product

import pytest

from advisee.grammar.bases import parse_base, parse_feedback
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


def clause(rng, name):
    if name == "colour":
        return f"the colour is {rng.choice(['red', 'not green', 'red or blue'])}"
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
            return TESTS[relation](point[variable], number)
    return point["colour"] == found.word


@pytest.mark.parametrize("seed", range(60))
def test_a_condition_means_the_same_everywhere(seed):
    text = condition(rng := random.Random(seed))
    policy = Document(f"Sell the item if {text}.").policy
    rule, asked = parse_feedback(f"Sell if {text}.", BASE), MODEL.condition(text)
    for point in rng.sample(POINTS, 25):
        expected = policy.decide({name: each for name, each in point.items() if name in text})["sell the item"] is True
        assert (in_base(rule, point), in_model(asked, point)) == (expected, expected), (text, point)


def test_a_mix_of_and_and_or_is_queried_everywhere():
    text = "the colour is red and the price is over 2 or the weight is under 3"
    with pytest.raises(Ambiguous):
        read_sentence(f"Sell the item if {text}.")
    for read in (lambda said: parse_feedback(said, BASE).body, lambda said: MODEL.condition(said[8:])):
        with pytest.raises(Ungrouped) as query:
            read(f"Sell if {text}")
        offered = [each if each.startswith("Sell") else f"Sell if {each}" for each in query.value.readings]
        assert len({read(each) for each in offered}) == 2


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
