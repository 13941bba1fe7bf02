"""Data points as columns, so that a formula's cover is one integer with a bit for each point."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..bit_sets import as_bits, as_flags
from .cuts import spans
from .features import Feature, Point
from .formulas import FeatureTest, Formula, LabelledTable, Listed, evaluate
from .sums import sum_column

CACHED_BITS = 2_400_000_000

_tables: "WeakValueDictionary[Any, LabelledPoints]" = WeakValueDictionary()


def lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def places(bits: int) -> list[int]:
    return np.flatnonzero(as_flags(bits, bits.bit_length())).tolist() if bits else []


class Points:
    def __init__(self, columns: Mapping[Feature, np.ndarray], size: int) -> None:
        self.columns, self.size = columns, size
        self.full = (1 << size) - 1
        self._covers: dict[Formula, int] = {}
        self._rows_in: dict[LabelledTable, np.ndarray] = {}

    @staticmethod
    def of(points: Sequence[Point], features: Iterable[Feature]) -> "Points":
        return Points({each: np.array([point[each] for point in points], float) for each in features}, len(points))

    def point(self, row: int) -> Point:
        return {feature: float(column[row]) for feature, column in self.columns.items()}

    def cover(self, formula: Formula) -> int:
        """The points that satisfy the formula."""
        bits = self._covers.get(formula)
        if bits is None:
            if len(self._covers) * (self.size + 4000) > CACHED_BITS:
                self._covers = {}
            bits = self._covers[formula] = evaluate(formula, self._leaf, self.full, self._covers)
        return bits

    def _leaf(self, leaf: FeatureTest | Listed) -> int:
        if isinstance(leaf, FeatureTest) and ~leaf in self._covers:  # A tree's rules have both sides of each split.
            return self._covers.setdefault(leaf, self.full ^ self._covers[~leaf])
        if isinstance(leaf, Listed):
            flags = np.any([leaf.table.listed[name] for name in leaf.classes], axis=0)
            if leaf.table is not self:
                if leaf.table not in self._rows_in:
                    self._rows_in[leaf.table] = leaf.table.find(self)
                flags = np.append(flags, False)[self._rows_in[leaf.table]]
        else:
            feature, (start, end) = leaf.feature, leaf.feature.domain
            column = sum_column(feature, self.columns, leaf.cuts) if feature.terms else self.columns[feature]
            if not leaf.feature.numeric and len(leaf.cuts) > 4:
                return as_bits((np.searchsorted(leaf.cuts, np.arange(end), "right") % 2 == 1)[column.astype(int)])
            flags = np.zeros(self.size, bool)
            for low, high in spans(leaf.cuts):
                if not leaf.feature.numeric:
                    low, high = int(low), int(high)
                if low == start:
                    flags |= column < high
                elif high == end:
                    flags |= column >= low
                else:
                    flags |= (column >= low) & (column < high)
        bits = self._covers[leaf] = as_bits(flags)
        return bits

    def hashes(self, features: Iterable[Feature], salt: int) -> np.ndarray:
        mixed = np.full(self.size, salt, np.uint64)
        for feature in features:
            column = self.columns[feature]
            mixed ^= column.view(np.uint64) if feature.numeric else column.astype(np.uint64)
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(29)
        return mixed


class LabelledPoints(Points):
    """The dataset D with the model's labels M. It never changes: feedback withdraws data rules in the base."""

    def __init__(
        self, columns: Mapping[Feature, np.ndarray], labels: np.ndarray, classes: Sequence[str], numbers: np.ndarray
    ) -> None:
        super().__init__(columns, len(labels))
        self.labels, self.classes = labels, tuple(classes)
        self.numbers = numbers
        """Of the rows, as a spreadsheet shows them."""
        for self._salt in count(1):
            found = np.unique(self.hashes(columns, self._salt), return_index=True, return_inverse=True)
            self._hashes, self._firsts, self._group = found
            repeats = np.flatnonzero(self._firsts[self._group] != np.arange(self.size))
            earlier = self._firsts[self._group[repeats]]
            if all(np.array_equal(column[repeats], column[earlier]) for column in columns.values()):
                break
        self.labelled = {name: as_bits(labels == code) for code, name in enumerate(classes)}
        """For each class, the rows with that label."""

    @staticmethod
    def of_columns(
        columns: Mapping[Feature, np.ndarray], labels: np.ndarray, classes: Sequence[str], numbers: np.ndarray
    ) -> "LabelledPoints":
        """The table with these contents. Equal tables are one object, so that rules about them are equal too."""
        digest = hashlib.sha256()
        for column in (*columns.values(), labels, numbers):
            digest.update(np.ascontiguousarray(column).data)
        key = (tuple(columns), tuple(classes), digest.digest())
        return _tables.get(key) or _tables.setdefault(key, LabelledPoints(columns, labels, classes, numbers))

    def __reduce__(self) -> Any:
        return LabelledPoints.of_columns, (self.columns, self.labels, self.classes, self.numbers)

    @cached_property
    def listed(self) -> dict[str, np.ndarray]:
        """For each class, the rows whose point has that label in this row or another."""
        return {
            name: np.bincount(self._group[self.labels == code], minlength=len(self._hashes))[self._group] > 0
            for code, name in enumerate(self.classes)
        }

    @cached_property
    def distinct(self) -> int:
        """One row for each pair of point and label, since D is a set."""
        flags = np.zeros(self.size, bool)
        flags[np.unique(self._group * len(self.classes) + self.labels, return_index=True)[1]] = True
        return as_bits(flags)

    @property
    def point_count(self) -> int:
        return len(self._hashes)

    def find(self, points: Points) -> np.ndarray:
        """For each of the points, a row that holds it, or -1."""
        if not self.size:
            return np.full(points.size, -1)
        at = np.searchsorted(self._hashes, points.hashes(self.columns, self._salt))
        rows = self._firsts[np.minimum(at, len(self._hashes) - 1)]
        same = np.ones(points.size, bool)
        for feature, column in self.columns.items():
            same &= column[rows] == points.columns[feature]
        return np.where(same, rows, -1)
