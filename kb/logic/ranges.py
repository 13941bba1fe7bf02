"""Sets of numbers, times, dates or texts: what a comparison asks of a quantity, or a fact says of it."""

from bisect import bisect_right
from collections.abc import Callable
from math import inf
from operator import and_, or_
from typing import Any, NamedTuple

from .units import BOUNDS, CLOCK, MOMENT, TEXT, Number, conversion, exact, is_calendar

BELOW, ABOVE = 0, 1
Cut = tuple[Any, int]
"""The place just BELOW or just ABOVE a number or a text. The only float is minus infinity."""
LOWEST: Cut = (-inf, BELOW)
_FIRST_TEXT: Cut = ("", BELOW)


class Range(NamedTuple):
    """The values after the first cut and before the second, after the third and before the fourth, and so on."""

    cuts: tuple[Cut, ...]
    unit: str = ""

    @staticmethod
    def of(relation: str, value: Number | str, unit: str = "") -> "Range":
        """The values that are `<`, `<=`, `=`, `>=` or `>` the given one."""
        below, above = (value, BELOW), (value, ABOVE)
        cuts = {"<": (LOWEST, below), "<=": (LOWEST, above), "=": (below, above), ">=": (below,), ">": (above,)}
        found = Range(cuts[relation], unit)
        return found.intersection(Range.everything(unit)) if unit in BOUNDS else found

    @staticmethod
    def span(start: Number, stop: Number, unit: str) -> "Range":
        """From `start` up to but not including `stop`, wrapping round if the scale does."""
        if start < stop:
            return Range(((start, BELOW), (stop, BELOW)), unit)
        return Range.of(">=", start, unit).union(Range.of("<", stop, unit))

    @staticmethod
    def everything(unit: str) -> "Range":
        if unit == TEXT:
            return Range((_FIRST_TEXT,), unit)
        return Range(tuple((end, BELOW) for end in BOUNDS[unit]) if unit in BOUNDS else (LOWEST,), unit)

    @property
    def point(self) -> Any:
        """The only value, or None if there is not just one."""
        if len(self.cuts) != 2:
            return None
        (low, _), (high, _) = self.cuts
        return low if (low is high or low == high) and not isinstance(low, float) else None

    @property
    def thresholds(self) -> list[Any]:
        if self.unit == TEXT:
            return [value for value, side in self.cuts if side == ABOVE]
        return [value for value, _ in self.cuts if not isinstance(value, float)]

    def has(self, value: Number | str) -> bool:
        return bisect_right(self.cuts, (value, BELOW)) % 2 == 1

    def complement(self) -> "Range":
        return Range(tuple(sorted({*self.cuts} ^ {*Range.everything(self.unit).cuts})), self.unit)

    def intersection(self, other: "Range") -> "Range":
        return self._combine(other, and_)

    def union(self, other: "Range") -> "Range":
        return self._combine(other, or_)

    def to(self, unit: str) -> "Range | None":
        """The same values in another unit, or None if that measures something else."""
        if unit == self.unit:
            return self
        found = conversion(self.unit, unit)
        return None if found is None else self.scaled(*found)._replace(unit=unit)

    def scaled(self, factor: Number, offset: Number = 0) -> "Range":
        """Each value times a positive factor, plus an offset."""
        if factor == 1 and offset == 0:
            return self
        moved = ((value if isinstance(value, float) else exact(value * factor + offset), s) for value, s in self.cuts)
        return Range(tuple(moved), self.unit)

    def reflected(self) -> "Range":
        """Each value negated."""
        finite = [(-value, 1 - side) for value, side in reversed(self.cuts) if not isinstance(value, float)]
        return Range((LOWEST, *finite) if len(self.cuts) % 2 else tuple(finite), self.unit)

    def minus(self, other: "Range") -> "Range":
        """A range that holds every difference of a value here and a value there. Dates differ by whole days."""
        (low, high), (other_low, other_high) = self._ends(), other._ends()
        start = LOWEST
        if other_high is not None:
            start = low[0] - other_high[0], BELOW if (low[1], other_high[1]) == (BELOW, ABOVE) else ABOVE
        if high is None or other_low == LOWEST:
            return Range((start,))
        return Range((start, (high[0] - other_low[0], ABOVE if (high[1], other_low[1]) == (ABOVE, BELOW) else BELOW)))

    def _ends(self) -> tuple[Cut, Cut | None]:
        if len(self.cuts) % 2:
            return self.cuts[0], None
        whole_days = is_calendar(self.unit) and self.unit not in (CLOCK, MOMENT)
        return self.cuts[0], (self.cuts[-1][0] - 1, ABOVE) if whole_days else self.cuts[-1]

    def decides(self, test: "Range") -> bool | None:
        """Whether a value known to be in this range is in `test`; None if that is open."""
        known = self.to(test.unit)
        if known is None:
            return None
        if (value := known.point) is not None:
            return test.has(value)
        shared = known.intersection(test).cuts
        return True if shared == known.cuts else None if shared else False

    def _combine(self, other: "Range", keep: Callable[[int, int], int]) -> "Range":
        cuts: list[Cut] = []
        for cut in sorted({*self.cuts, *other.cuts}):
            if keep(bisect_right(self.cuts, cut) % 2, bisect_right(other.cuts, cut) % 2) != len(cuts) % 2:
                cuts.append(cut)
        return Range(tuple(cuts), self.unit)
