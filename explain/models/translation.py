"""From a fitted pipeline to trees over the table's own features.

Nothing here imitates an encoder or a scaler. Values go through the model's own first steps, in the table's own types,
and then through its library's comparison, so the result holds for what `predict` really does.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...kb.revision.cuts import MISSING
from .coding import Coding
from .ensemble import Ensemble
from .failures import Unreadable
from .inputs import Inputs

_LARGE = 1e30
"""Beyond any threshold, yet far from what overflows 32 bits when it is scaled."""
_LARGEST_WHOLE = 2.0**53


class Routing(NamedTuple):
    """The way that each of an input's codes takes at the splits on that input."""

    coding: Coding
    splits: np.ndarray
    last_left: np.ndarray | None
    """For a number that keeps its order: the last code that each split sends left."""
    goes_left: np.ndarray
    """A column for each split, and a row for each code. Beside `last_left`, only for the missing value, if any."""


def translate(inputs: Inputs, ensemble: Ensemble) -> list[Routing]:
    source = sources(inputs)[ensemble.column[ensemble.splits]]
    splits_on = [ensemble.splits[source == index] for index in range(len(inputs.features))]
    sparse = hasattr(prepared(inputs, {}), "toarray")
    tests = {}
    for index, (feature, splits) in enumerate(zip(inputs.features, splits_on, strict=True)):
        if feature.numeric and len(splits):
            if not ensemble.sets.keys().isdisjoint(splits.tolist()):
                raise Unreadable(f"a split that takes the number {feature.name} as a category")
            has_hole = (sparse and ensemble.absent_is_missing) or bool(ensemble.zero_is_missing[splits].any())
            tests[index] = _Tests(ensemble, splits, has_hole)
    cuts = _last_to_go_left(inputs, tests, inputs.types)
    others = _last_to_go_left(inputs, tests, inputs.other_types)
    routings = []
    for index, splits in enumerate(splits_on):
        own, other = (
            np.concatenate([found.get(index, []), bin_ends(inputs, index, types[index])])
            for found, types in ((cuts, inputs.types), (others, inputs.other_types))
        )
        coding = _coding(inputs, index, own, other)
        if coding.ordered and not (index in tests and tests[index].has_hole):
            last = cuts[index][tests[index].of_split] if index in tests else np.empty(0)
            places = np.where(last >= top(inputs, index), len(coding.ends) + 1, coding.ends.searchsorted(last, "right"))
            last_left, values = places + coding.offset - 1, coding.examples()[: coding.offset]
        else:
            last_left, values = None, coding.examples()
        seen = dense(prepared(inputs, {index: values}))[: len(values), ensemble.column[splits]]
        routings.append(Routing(coding, splits, last_left, ensemble.goes_left(splits, seen, sparse=sparse)))
    return routings


def _coding(inputs: Inputs, index: int, cuts: np.ndarray, others: np.ndarray) -> Coding:
    inside = (-top(inputs, index) <= cuts) & (cuts < top(inputs, index))
    ends, end_of = np.unique(cuts[inside], return_inverse=True)
    lowest, highest = ends.copy(), ends.copy()
    np.minimum.at(lowest, end_of, others[inside])
    np.maximum.at(highest, end_of, others[inside])
    doubts = np.stack([np.minimum.accumulate(lowest[::-1])[::-1], np.maximum.accumulate(highest)])
    ordered = index not in inputs.preparation.bin_edges
    return Coding(inputs.features[index], inputs.points[:, index], ends, ordered=ordered, doubts=doubts)


def top(inputs: Inputs, index: int) -> float:
    """The largest size of number that is tried."""
    column = inputs.points[:, index]
    largest = float(np.abs(column[np.isfinite(column)]).max(initial=0))
    return max(largest, _LARGEST_WHOLE if inputs.features[index].whole else _LARGE)


def bin_ends(inputs: Inputs, index: int, kind: Any) -> np.ndarray:
    """The last number of each bin, when it comes in this type. A bin's edge belongs to the next bin."""
    edges = np.array([edge for edge in inputs.preparation.bin_edges.get(index, ()) if math.isfinite(edge)])
    search = _Bisection(len(edges), inputs.features[index].whole, top(inputs, index) if len(edges) else 1)
    while not search.settled():
        keys = search.middle()
        search.learn(keys, search.values(keys).astype(np.float32 if kind is np.float32 else float) < edges)
    return search.result()


def prepared(inputs: Inputs, values: dict[int, np.ndarray], types: Sequence[Any] | None = None) -> Any:
    """The prepared columns for copies of the first row, in which some inputs take the given values instead."""
    points = np.tile(inputs.points[0], (max([1, *map(len, values.values())]), 1))
    for index, column in values.items():
        points[: len(column), index] = column
    with np.errstate(over="ignore"):
        return inputs.model.prepared(inputs.columns(points, types))


def dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


def sources(inputs: Inputs) -> np.ndarray:
    """The input that each prepared column follows. Any will do for a column that never changes."""
    source = np.zeros(prepared(inputs, {}).shape[1], int)
    for index, feature in enumerate(inputs.features):
        values = np.arange(len(feature.values))
        if feature.numeric:
            gap = [MISSING] if feature.domain[0] == MISSING else []
            ends = bin_ends(inputs, index, inputs.types[index])
            values = np.array([-top(inputs, index), *ends, top(inputs, index), *gap])
        columns = dense(prepared(inputs, {index: values}))
        source[((columns != columns[0]) & ~np.isnan(columns).all(axis=0)).any(axis=0)] = index
    return source


class _Tests:
    """The different comparisons that the splits on one number make."""

    def __init__(self, ensemble: Ensemble, splits: np.ndarray, has_hole: bool) -> None:
        """`has_hole` says that a prepared 0 counts as missing. Then the edges of that hole are sought too."""
        keys = ensemble.column[splits] + 1j * np.minimum(ensemble.threshold[splits], np.finfo(float).max)
        _, firsts, self.of_split = np.unique(keys, return_index=True, return_inverse=True)
        self.columns, self._thresholds = ensemble.column[splits[firsts]], ensemble.threshold[splits[firsts]]
        self.has_hole, self._count = has_hole, len(firsts)
        self._seen: Callable[[np.ndarray], np.ndarray] = ensemble.seen
        self._tiny = ensemble.tiny
        if has_hole:
            self.columns = np.concatenate([self.columns, np.repeat(np.unique(self.columns), 2)])

    def go_left(self, values: np.ndarray) -> np.ndarray:
        """`values` has the prepared value for each of `columns`."""
        left, edges = self._seen(values[: self._count]) <= self._thresholds, values[self._count :]
        return np.concatenate([left, np.stack([edges[::2] < -self._tiny, edges[1::2] <= self._tiny], axis=1).ravel()])


def _last_to_go_left(inputs: Inputs, tests: dict[int, _Tests], types: Sequence[Any]) -> dict[int, np.ndarray]:
    """For each test, the largest value of its input that passes, by bisection of all tests at once."""
    searches = {
        index: _Bisection(len(each.columns), inputs.features[index].whole, top(inputs, index))
        for index, each in tests.items()
    }

    def probe(keys: dict[int, np.ndarray]) -> None:
        matrix = prepared(inputs, {index: searches[index].values(each) for index, each in keys.items()}, types)
        for index, each in keys.items():
            seen = np.asarray(matrix[np.arange(len(each)), tests[index].columns]).ravel()
            searches[index].learn(each, tests[index].go_left(seen))

    # Thresholds nearly always lie within the data, and starting there saves most steps for whole numbers.
    for extreme in (np.min, np.max) if searches else ():
        probe({index: each.near(extreme(inputs.points[:, index])) for index, each in searches.items()})
    while unsettled := {index: each.middle() for index, each in searches.items() if not each.settled()}:
        probe(unsettled)
    return {index: each.result() for index, each in searches.items()}


class _Bisection:
    """Works on keys: integers in the order of the values, with no value between two neighbours."""

    def __init__(self, count: int, whole: bool, top: float) -> None:
        self.count, self.whole, self.top = count, whole, top
        self.left, self.right = self.near(-top) - 1, self.near(top) + 1

    def near(self, value: float) -> np.ndarray:
        value = min(max(value, -self.top), self.top)
        key = int(value) if self.whole else int(np.sign(value)) * np.float64(abs(value)).view(np.int64)
        return np.full(self.count, key, np.int64)

    def values(self, keys: np.ndarray) -> np.ndarray:
        return keys.astype(float) if self.whole else np.sign(keys) * np.abs(keys).view(float)

    def settled(self) -> bool:
        return bool((self.left + 1 >= self.right).all())

    def middle(self) -> np.ndarray:
        return (self.left >> 1) + (self.right >> 1) + (self.left & self.right & 1)

    def learn(self, keys: np.ndarray, left: np.ndarray) -> None:
        between = (self.left < keys) & (keys < self.right)
        self.left, self.right = np.where(between & left, keys, self.left), np.where(between & ~left, keys, self.right)

    def result(self) -> np.ndarray:
        """Minus infinity where no value goes left."""
        return np.where(self.left < self.near(-self.top), -np.inf, self.values(self.left))
