"""Numbering the values of an input from 0, and saying a set of those codes as a formula."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import cached_property

import numpy as np

from ...kb.revision.cuts import MISSING
from ...kb.revision.features import Feature
from ...kb.revision.formulas import TRUE, Formula, any_of


class Coding:
    """A named value keeps its code. A number has one for each stretch, after code 0 if it may be missing."""

    def __init__(self, feature: Feature, column: np.ndarray, ends: np.ndarray, *, ordered: bool = True) -> None:
        """`column` is the table's. `ends` holds the last number of each stretch but the last."""
        self.feature, self.ends = feature, ends
        self.ordered = ordered and feature.numeric
        """Whether a condition on it is one range."""
        self.offset = int(feature.numeric and feature.domain[0] == MISSING)
        self.size = self.offset + len(ends) + 1 if feature.numeric else len(feature.values)
        self.values = np.unique(column)

    def codes(self, values: np.ndarray) -> np.ndarray:
        if not self.feature.numeric:
            return values.astype(int)
        return np.where(values == MISSING, 0, self.ends.searchsorted(values) + self.offset)

    @cached_property
    def seen(self) -> np.ndarray:
        """Whether the table has a value with each code."""
        return np.bincount(self.codes(self.values), minlength=self.size) > 0

    def examples(self) -> np.ndarray:
        """A value for each code."""
        if not self.feature.numeric:
            return np.arange(self.size, dtype=float)
        last = self._after(self.ends[-1]) if len(self.ends) else 0
        return np.concatenate([[MISSING] * self.offset, self.ends, [last]])

    def formula(self, codes: np.ndarray, own: float) -> Formula:
        """The condition that holds for `own` and the table's values with these codes, and for no other code."""
        if len(codes) == self.size:
            return TRUE
        if not self.feature.numeric:
            return self.feature.is_(*map(self.feature.value, codes.tolist()))
        stretches = codes[codes >= self.offset] - self.offset
        runs = np.split(stretches, np.flatnonzero(np.diff(stretches) > 1) + 1) if len(stretches) else []
        ranges = [self._range(run[0], run[-1], own) for run in runs]
        return any_of([*ranges, self.feature.is_(None)] if codes[0] < self.offset else ranges)

    def _after(self, end: float) -> float:
        return end + 1 if self.feature.whole else math.nextafter(end, math.inf)

    def _range(self, first: int, last: int, own: float) -> Formula:
        """A forest's true threshold is a number such as 33.50000190734863, so the bounds are rounded inwards."""
        low = self._after(self.ends[first - 1]) if first else -math.inf
        high = self.ends[last] if last < len(self.ends) else math.inf
        known = self.values[self.values.searchsorted(low) : self.values.searchsorted(high, "right")]
        kept = [value for value in (*known[:2], *known[-1:], own) if low <= value <= high and value != MISSING]
        if not self.feature.whole:
            middle = low if math.isinf(high) else high if math.isinf(low) else (low + high) / 2
            low = _short(low, min(kept, default=middle), ROUND_CEILING) if first else low
            high = _short(high, max(kept, default=middle), ROUND_FLOOR) if last < len(self.ends) else high
        formula = ~self.feature.is_(None) if self.offset else TRUE
        formula &= self.feature.at_least(low) if first else TRUE
        return formula & (self.feature.at_most(high) if last < len(self.ends) else TRUE)


def _short(bound: float, limit: float, rounding: str) -> float:
    """The bound, rounded towards `limit` but not past it, to as few digits as that allows and at least three."""
    exact = Decimal(float(bound))
    # A threshold of 0 comes out as some 7e-46, the edge of what rounds to a 32-bit zero.
    magnitude = Decimal(float(limit)).adjusted() if abs(bound) < 1e-7 * abs(limit) else exact.adjusted()
    if limit == 0 and abs(bound) < 1e-7:
        return 0.0
    for digits in range(3, 17):
        rounded = float(exact.quantize(Decimal(1).scaleb(magnitude + 1 - digits), rounding, Context(prec=400)))
        if min(bound, limit) <= rounded <= max(bound, limit):
            return rounded
    return float(bound)
