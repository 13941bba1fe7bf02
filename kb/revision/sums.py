"""Conditions that set one feature against others, such as "the debt is more than the income".

The weighted sum is one more feature to the formulas and to the SAT solver. Here it is tied to its terms: on rows by
arithmetic, and in a box by z3. Numbers count as the decimals that they are written as, so 0.3 is three times 0.1.
"""

import math
import threading
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .cuts import LOWEST, MISSING, Cuts, spans
from .formulas import Box, Feature

_z3 = threading.local()


class Realised(NamedTuple):
    point: Box | None
    """One value for each term, at which every sum lies in the box."""
    clash: Box
    """If there is none: a wider box that has none either."""


def sum_column(feature: Feature, columns: Mapping[Feature, np.ndarray], cuts: Cuts) -> np.ndarray:
    """The sum in each row. Near the cuts, where rounding could decide, it is worked out exactly."""
    cells = np.stack([columns[each] for each, _ in feature.terms]).astype(float)
    weights = [weight for _, weight in feature.terms]
    missing = (cells == MISSING).any(axis=0)
    cells[:, missing] = 0
    with np.errstate(over="ignore", invalid="ignore"):
        parts = cells * np.array(weights, float)[:, None]
        total, size = np.nan_to_num(parts.sum(axis=0)), np.abs(parts).sum(axis=0)
        near = np.any([np.abs(total - cut) <= 1e-12 * size for cut in cuts], axis=0)
    for row in np.flatnonzero(near & ((cells % 1 != 0).any(axis=0) | (size > 2**53))).tolist():
        exact = sum(_decimal(cell) * weight for cell, weight in zip(cells[:, row].tolist(), weights, strict=True))
        total[row] = float(min(max(exact, LOWEST), -LOWEST))
    return np.where(missing, MISSING, total)


def realise(box: Box, sums: list[Feature]) -> Realised:
    features = dict.fromkeys([*(each for total in sums for each in total.inputs), *sums])
    return _realise(tuple((each, box.get(each, each.domain)) for each in features))


@lru_cache(maxsize=16_384)
def _realise(sides: tuple[tuple[Feature, Cuts], ...]) -> Realised:
    import z3

    if not hasattr(_z3, "context"):
        _z3.context = z3.Context()
    context, place = _z3.context, {feature: at for at, (feature, _) in enumerate(sides)}
    bounds = [(feature, each) for feature, cuts in sides for each in _one_sided(feature, cuts)]
    lines = [line for feature, _ in sides for line in _declared(feature, place)]
    for at, (feature, cuts) in enumerate(bounds):
        lines.append(f"(declare-const b{at} Bool) (assert (=> b{at} {_within(feature, place[feature], cuts)}))")
    solver = z3.SimpleSolver(ctx=context)
    solver.from_string(" ".join(lines))
    outcome = solver.check(*(z3.Bool(f"b{at}", context) for at in range(len(bounds))))
    if outcome == z3.unknown:  # Linear arithmetic is decidable, so z3 was interrupted.
        raise KeyboardInterrupt
    if outcome == z3.unsat:
        clash: dict[Feature, Cuts] = {}
        for feature, cuts in (bounds[int(str(each)[1:])] for each in solver.unsat_core()):
            clash[feature] = dict(sides)[feature] if feature in clash else cuts
        return Realised(None, clash)
    model, point = solver.model(), {}
    for at, (feature, cuts) in enumerate(sides):
        if not feature.terms:
            missing = z3.is_true(model.eval(z3.Bool(f"m{at}", context), True))
            value: Any = model.eval((z3.Int if feature.whole else z3.Real)(f"x{at}", context), True)
            point[feature] = feature.single(MISSING if missing else _nearest(float(Fraction(value.as_string())), cuts))
    return Realised(point, {})


def _one_sided(feature: Feature, cuts: Cuts) -> list[Cuts]:
    """Apart, each end of a stretch can be left out of a clash."""
    return [(cuts[0], feature.domain[1]), (feature.domain[0], cuts[1])] if len(cuts) == 2 else [cuts]


def _declared(feature: Feature, place: Mapping[Feature, int]) -> Iterator[str]:
    """x is the number, and m says that it is missing."""
    at = place[feature]
    if feature.terms:
        total = " ".join(f"(* {_numeral(weight)} {_real(each, place[each])})" for each, weight in feature.terms)
        yield f"(define-fun x{at} () Real (+ {total}))"
        yield f"(define-fun m{at} () Bool (or {' '.join(f'm{place[each]}' for each in feature.inputs)}))"
    else:
        yield f"(declare-const x{at} {'Int' if feature.whole else 'Real'}) (declare-const m{at} Bool)"
        yield f"(assert {_within(feature, at, feature.domain)})"


def _real(feature: Feature, at: int) -> str:
    return f"(to_real x{at})" if feature.whole and not feature.terms else f"x{at}"


def _within(feature: Feature, at: int, cuts: Cuts) -> str:
    number, options = _real(feature, at), [f"m{at}"] if cuts[0] == MISSING else []
    for low, high in spans(cuts):
        if high > LOWEST:
            options.append(f"(and (not m{at}) {_reaches(number, low)} (not {_reaches(number, high)}))")
    return f"(or false {' '.join(options)})"


def _reaches(number: str, cut: float) -> str:
    """A cut that lies just after a rounder number stands for "over" that number."""
    if not LOWEST < cut < math.inf:
        return "true" if cut < 0 else "false"
    before = math.nextafter(cut, -math.inf) + 0.0
    relation, bound = (">", before) if len(repr(before)) < len(repr(cut)) else (">=", cut)
    return f"({relation} {number} {_numeral(_decimal(bound))})"


def _numeral(number: Fraction | int) -> str:
    size = f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
    return f"(- {size})" if number < 0 else size


def _decimal(number: float) -> Fraction:
    return Fraction(repr(float(number)))


def _nearest(number: float, cuts: Cuts) -> float:
    """Rounding to a float may have left the cuts."""
    inside = (min(max(number, low), math.nextafter(high, -math.inf)) for low, high in spans(cuts) if high > LOWEST)
    return min(inside, key=lambda each: abs(each - number)) + 0.0
