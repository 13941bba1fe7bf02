"""Arithmetic on declared numbers, as a weighted sum and a constant."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ...kb.errors import NotUnderstood
from ...kb.logic.expressions import Operator, operator_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Term
from ...kb.logic.units import PERCENT, is_calendar
from ..declared_amounts import common_factors, in_unit_of, unit_in
from ..write.phrasing import listed
from .subjects import Subject

_SIGNS = {
    Operator.PLUS: (1, 1),
    Operator.LATER: (1, 1),
    Operator.MINUS: (1, -1),
    Operator.GAP: (1, -1),
    Operator.EARLIER: (1, -1),
    Operator.AFTER: (1, -1),
    Operator.BEFORE: (-1, 1),
    Operator.WITHIN: (1, -1),
}
_ALLOWED = 'Numbers may be added, subtracted and multiplied by a figure, as in "the debt is over 40% of the income".'


class WeightedSum(NamedTuple):
    weights: dict[Subject, Fraction]
    constant: Fraction = Fraction(0)

    def plus(self, other: "WeightedSum", sign: Fraction | int = 1) -> "WeightedSum":
        weights = {
            each: self.weights.get(each, 0) + sign * other.weights.get(each, 0) for each in self.weights | other.weights
        }
        return WeightedSum(
            {each: Fraction(weight) for each, weight in weights.items() if weight},
            self.constant + sign * other.constant,
        )

    def times(self, factor: Fraction | int) -> "WeightedSum":
        return WeightedSum({}).plus(self, factor)


class Sums:
    """Works out the expressions of one comparison, in the unit of the first name that has one. Dates count in days."""

    def __init__(self, subjects: list[Subject], subject_of: Callable[[Term], Subject]) -> None:
        self._subject_of = subject_of
        if category := next((each for each in subjects if each.kind == "status"), None):
            raise NotUnderstood(f"The {category.name} is not a number.", "Compare it with one of its values.")
        self._first = next((each for each in subjects if each.kind == "date" or unit_in(each.name)), None)
        factors = common_factors(["day" if each.kind == "date" else unit_in(each.name) for each in subjects])
        if factors is None:
            names = listed([f"the {each.name}" for each in subjects])
            raise NotUnderstood(f"I cannot bring {names} to one unit.", "Compare each with a figure.")
        self._factors = dict(zip(subjects, factors, strict=True))

    def of(self, term: Term) -> WeightedSum:
        operator = operator_of(term)
        if type(term) is Range:
            return WeightedSum({}, Fraction(self.in_unit(term).cuts[0][0]))
        if operator is None or type(term) is not Compound:
            return WeightedSum({(subject := self._subject_of(term)): self._factors[subject]})
        if operator in _SIGNS and all(getattr(each, "unit", "") == "day" for each in term.arguments[2:]):
            left, right = (
                self.of(each).times(sign) for each, sign in zip(term.arguments, _SIGNS[operator], strict=False)
            )
            return left.plus(right)
        if operator in (Operator.TIMES, Operator.SHARE, Operator.DIVIDED):
            figures = [each for each in term.arguments if type(each) is Range]
            others = [each for each in term.arguments if type(each) is not Range] or [figures.pop()]
            if len(others) == 1 and (
                operator is not Operator.DIVIDED or (others[0] is term.arguments[0] and figures[0].point)
            ):
                found = self.of(others[0])
                for each in figures:
                    factor = Fraction(each.point) / (100 if each.unit == PERCENT else 1)
                    found = found.times(1 / factor if operator is Operator.DIVIDED else factor)
                return found
        remedy = "Count the time between dates in days." if operator in _SIGNS else _ALLOWED
        raise NotUnderstood("I cannot work this out here.", remedy)

    def in_unit(self, amount: Range) -> Range:
        if self._first is None:
            return amount._replace(unit="")
        if self._first.kind != "date":
            return in_unit_of(self._first.name, amount)._replace(unit="")
        if amount.unit not in ("", "day", "week") and not is_calendar(amount.unit):
            raise NotUnderstood("Months and years differ in length.", "Count the time between dates in days.")
        return (amount.to("day") or amount)._replace(unit="")
