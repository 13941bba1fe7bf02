"""Conditions on several numbers in words, one comparison to a clause."""

from collections.abc import Sequence
from fractions import Fraction

from ...kb.errors import AdviseeError
from ...kb.logic.units import decimal
from ...kb.revision.features import Feature
from ..declared_amounts import common_factors, unit_in
from ..write.phrasing import listed

_MIRRORED = {"over": "under", "under": "over", "at least": "at most", "at most": "at least", "": ""}
_AMOUNTS = {"over": "more than", "under": "less than", "at least": "at least", "at most": "at most", "": "equal to"}
_DATES = _AMOUNTS | {"over": "after", "under": "before"}


def comparison(total: Feature, names: Sequence[str], bound: str) -> str:
    """`names` are those of its terms, and `bound` is, say, "over 0". A reader converts units, so this undoes that."""
    factors = common_factors(["day" if each.dated else unit_in(each.name) for each in total.inputs])
    if factors is None:
        raise AdviseeError(f"I cannot bring {listed(names)} to one unit.", "Compare each with a figure.")
    weights = [weight / factor for (_, weight), factor in zip(total.terms, factors, strict=True)]
    relation, _, number = bound.rpartition(" ")
    if total.whole and (relation, number) in (("at least", "1"), ("at most", "-1")):
        relation, number = "over" if number == "1" else "under", "0"
    if len(weights) == 2 and weights[1] < 0 and number == "0":
        for first, said in ((0, relation), (1, _MIRRORED[relation])):
            if "/" not in (factor := decimal(-weights[1 - first] / weights[first])):
                relations = _DATES if all(each.dated for each in total.inputs) and factor == "1" else _AMOUNTS
                return f"{names[first]} is {relations[said]} {f'{factor} times ' * (factor != '1')}{names[1 - first]}"
    terms = (
        f"{'plus' if each > 0 else 'minus'} {_term(name, abs(each))}" for name, each in zip(names, weights, strict=True)
    )
    return f"{' '.join(terms).removeprefix('plus ')} is {bound}"


def _term(name: str, weight: Fraction) -> str:
    times = f" times {weight.numerator}" if weight.numerator != 1 else ""
    return name + times + (f" divided by {weight.denominator}" if weight.denominator != 1 else "")
