"""Numbering the values of an input from 0, and saying a set of those codes as a formula."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import cached_property

import numpy as np

from ...kb.revision.cuts import MISSING
from ...kb.revision.features import Feature
from ...kb.revision.formulas import TRUE, Formula, any_of


class Coding:
    """A named value keeps its code. A number has one for each stretch, after code 0 if it may be missing."""

    def __init__(
        self,
        feature: Feature,
        column: np.ndarray,
        ends: np.ndarray,
        *,
        ordered: bool = True,
        doubts: np.ndarray | None = None,
    ) -> None:
        """`column` is the table's. `ends` holds the last number of each stretch but the last.

        `doubts` has two rows: how low and how high each end may lie if the model is given floats of the other size.
        """
        self.doubts = np.stack([ends, ends]) if doubts is None else doubts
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

    def code(self, value: float) -> int:
        if not self.feature.numeric:
            return int(value)
        return 0 if value == MISSING else int(self.ends.searchsorted(value)) + self.offset

    def near(self, code: int, value: float) -> float:
        """A short value with this code, at the side that is nearer to `value`."""
        if not self.feature.numeric or code < self.offset:
            return self.examples()[code]
        low, high = self._bounds(code - self.offset, code - self.offset, MISSING)
        if value != MISSING:
            return min(max(value, low), high)
        known = self.values[(low <= self.values) & (self.values <= high) & (self.values != MISSING)]
        return float(known[len(known) // 2]) if len(known) else low if math.isfinite(low) else min(high, 0)

    def short_ends(self) -> list[float]:
        """The `ends`, each rounded down by no more than a thousandth of the next stretch."""
        following = np.diff(self.ends, append=max([*self.ends[-1:], self.values[-1]]))
        floors = self.ends - following / 1000
        return [
            self._bounds(at, at, floor)[1] for at, floor in enumerate(np.ceil(floors) if self.feature.whole else floors)
        ]

    @cached_property
    def seen(self) -> np.ndarray:
        """Whether the table has a value with each code."""
        return np.bincount(self.codes(self.values), minlength=self.size) > 0

    def examples(self) -> np.ndarray:
        """A value for each code."""
        if not self.feature.numeric:
            return np.arange(self.size, dtype=float)
        last = self.after(self.ends[-1]) if len(self.ends) else 0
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

    def after(self, end: float) -> float:
        return end + 1 if self.feature.whole else math.nextafter(end, math.inf)

    def _range(self, first: int, last: int, own: float) -> Formula:
        low, high = self._bounds(first, last, own)
        formula = ~self.feature.is_(None) if self.offset else TRUE
        formula &= self.feature.at_least(low) if first else TRUE
        return formula & (self.feature.at_most(high) if last < len(self.ends) else TRUE)

    def _bounds(self, first: int, last: int, own: float) -> tuple[float, float]:
        """A forest's true threshold is a number such as 33.50000190734863, so the bounds are rounded inwards."""
        low = self.after(self.ends[first - 1]) if first else -math.inf
        high = self.ends[last] if last < len(self.ends) else math.inf
        known = self.values[self.values.searchsorted(low) : self.values.searchsorted(high, "right")]
        kept = [value for value in (*known[:2], *known[-1:], own) if low <= value <= high and value != MISSING]
        # Keep clear of the numbers on which 32 and 64 bits disagree, unless a row has one.
        if first:
            low = min(self.after(self.doubts[1, first - 1]), min(kept, default=high))
        if last < len(self.ends):
            high = max(self.doubts[0, last], max(kept, default=low))
        if not self.feature.whole:
            middle = low if math.isinf(high) else high if math.isinf(low) else (low + high) / 2
            low = _short(low, min(kept, default=middle), ROUND_CEILING) if first else low
            high = _short(high, max(kept, default=middle), ROUND_FLOOR) if last < len(self.ends) else high
        return float(low), float(high)


def codes_of(codings: Sequence[Coding], points: np.ndarray) -> np.ndarray:
    """A row of codes for each point."""
    return np.stack(list(map(Coding.codes, codings, points.T)), axis=1)


def points_of(codings: Sequence[Coding], codes: np.ndarray) -> np.ndarray:
    """A point for each row of codes."""
    return np.stack([coding.examples()[own] for coding, own in zip(codings, codes.T, strict=True)], axis=1)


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
