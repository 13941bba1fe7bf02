"""Products, rates and steps, as terms."""

from fractions import Fraction

from ...kb.logic.expressions import Operator, operation, operator_of
from ...kb.logic.predicates import noun_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Term
from ...kb.logic.units import (
    COUNT,
    unit_factors,
)
from ..lexicon.amounts import SPEEDS, unit_named
from ..lexicon.entries import is_among, pairs, pluralised

_STEPS = {
    "whole number": 1,
    "integer": 1,
    "whole": 1,
    "unit": 1,
    "tenth": Fraction(1, 10),
    "hundredth": Fraction(1, 100),
}
_LARGE_STEPS = {"ten": 10, "hundred": 100, "thousand": 1000}


def one(unit: str) -> Range:
    return Range.of("=", 1, unit)


def product(*factors: Term) -> Compound:
    """One flat product, so that its units cancel in any order."""
    flat = [
        each
        for factor in factors
        for each in (
            factor.arguments if operator_of(factor) is Operator.TIMES and type(factor) is Compound else [factor]
        )
    ]
    return operation(Operator.TIMES, *map(_as_rate, flat))


def _as_rate(factor: Term) -> Term:
    name = noun_of(factor).split()
    unit = next((unit for word, unit in pairs("words of rates") if word in name[:-1]), None)
    return operation(Operator.PER, factor, one(unit)) if unit else factor


def is_rate(term: Term | None) -> bool:
    name = noun_of(term) if term is not None else ""
    return is_among(name, "rates") or " per " in name or (term is not None and _as_rate(term) != term)


def step_named(name: str) -> Range | None:
    """What "the nearest cent" or "the nearest whole number" rounds to."""
    name = name.removeprefix("nearest ").removeprefix("next ")
    if size := (_STEPS | _LARGE_STEPS).get(name):
        return Range.of("=", size)
    part, _, rest = name.partition(" ")
    size = {"half": Fraction(1, 2), "quarter": Fraction(1, 4), "whole": 1, "full": 1}.get(part)
    unit = unit_named(rest if size else name)
    return Range.of("=", size or 1, unit) if unit else None


def applied_rate(usage: dict[str, str], term: Term) -> Term:
    """ "$5 per night" by itself multiplies the number of nights, and "$1 per mile" the only quantity in miles."""
    if type(term) is not Range or not (below := unit_factors(term.unit)[1]) or term.unit in SPEEDS:
        return term
    if not below[0].startswith(COUNT):
        return product(term, operation(Operator.ONLY, one(below[0])))
    return product(term, number_of(usage, pluralised(below[0].removeprefix(COUNT))))


def number_of(usage: dict[str, str], things: str) -> str:
    name = f"number of {things}"
    usage.setdefault(name, f"the {name}")
    return name
