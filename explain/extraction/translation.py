"""From a fitted pipeline to a forest over the table's own features.

Nothing here imitates an encoder or a scaler. Values go through the pipeline's own `transform`, and through the trees'
own 32-bit comparison, so the result holds for what `predict` really does.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...kb.revision.cuts import MISSING
from ..predictors import as_input
from .coding import Coding
from .forest import Categories, Forest, Nodes, Stretches
from .inputs import Inputs

_LARGEST = float(np.finfo(np.float32).max)  # A tree refuses anything larger.
_LARGEST_WHOLE = 2.0**53


def translate(inputs: Inputs) -> tuple[list[Coding], Forest]:
    classifier = inputs.preparation.classifier
    nodes = Nodes([each.tree_ for each in getattr(classifier, "estimators_", [classifier])])
    splits = np.flatnonzero(~nodes.is_leaf)
    source = _sources(inputs)[nodes.column[splits]]
    splits_on = [splits[source == index] for index in range(len(inputs.features))]
    codings, axes = [], []
    for index, (own, last_left) in enumerate(zip(splits_on, _last_to_go_left(inputs, nodes, splits_on), strict=True)):
        feature, edges = inputs.features[index], _bin_ends(inputs, index)
        top = _top(inputs, index)
        ends = np.unique(np.concatenate([last_left[(last_left >= -top) & (last_left < top)], edges]))
        coding = Coding(feature, inputs.points[:, index], ends, ordered=index not in inputs.preparation.bin_edges)
        if coding.ordered:
            gaps = _goes_left(inputs, nodes, index, own, np.array([MISSING]))[0] if coding.offset else None
            codes = np.where(last_left >= top, len(ends) + 1, ends.searchsorted(last_left, "right")) + coding.offset - 1
            axes.append(Stretches.of(nodes, own, codes, coding.size, gaps))
        else:
            axes.append(Categories.of(nodes, own, _goes_left(inputs, nodes, index, own, coding.examples())))
        codings.append(coding)
    return codings, Forest(axes, nodes.tree[nodes.leaves], nodes.shares[nodes.leaves])


def _top(inputs: Inputs, index: int) -> float:
    return _LARGEST_WHOLE if inputs.features[index].whole else _LARGEST


def _bin_ends(inputs: Inputs, index: int) -> np.ndarray:
    """A bin's edge belongs to the next bin."""
    edges = np.array([edge for edge in inputs.preparation.bin_edges.get(index, ()) if math.isfinite(edge)])
    return np.ceil(edges) - 1 if inputs.features[index].whole else np.nextafter(edges, -np.inf)


def _prepared(inputs: Inputs, values: dict[int, np.ndarray]) -> Any:
    """The trees' columns for copies of the first row, in which some inputs take the given values instead."""
    points = np.tile(inputs.points[0], (max(1, *map(len, values.values())), 1))
    for index, column in values.items():
        points[: len(column), index] = column
    with np.errstate(over="ignore"):
        return inputs.preparation.transform(as_input(inputs.model, inputs.columns(points)))


def _dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


def _sources(inputs: Inputs) -> np.ndarray:
    """The input that each of the trees' columns follows. Any will do for a column that never changes."""
    source = np.zeros(inputs.preparation.classifier.n_features_in_, int)
    for index, feature in enumerate(inputs.features):
        values = np.arange(len(feature.values))
        if feature.numeric:
            gap = [MISSING] if feature.domain[0] == MISSING else []
            values = np.array([-_top(inputs, index), *_bin_ends(inputs, index), _top(inputs, index), *gap])
        columns = _dense(_prepared(inputs, {index: values}))
        source[((columns != columns[0]) & ~np.isnan(columns).all(axis=0)).any(axis=0)] = index
    return source


def _goes_left(inputs: Inputs, nodes: Nodes, index: int, splits: np.ndarray, values: np.ndarray) -> np.ndarray:
    return nodes.goes_left(splits, _dense(_prepared(inputs, {index: values}))[:, nodes.column[splits]])


def _last_to_go_left(inputs: Inputs, nodes: Nodes, splits_on: Sequence[np.ndarray]) -> list[np.ndarray]:
    """For each split on a number, the largest value that it sends left, by bisection of all splits at once."""
    searches = {
        index: _Bisection(nodes, splits, inputs.features[index].whole, _top(inputs, index))
        for index, splits in enumerate(splits_on)
        if inputs.features[index].numeric and len(splits)
    }

    def probe(keys: dict[int, np.ndarray]) -> None:
        prepared = _prepared(inputs, {index: searches[index].values(each) for index, each in keys.items()})
        for index, each in keys.items():
            searches[index].learn(each, prepared)

    # Thresholds nearly always lie within the data, and starting there saves most steps for whole numbers.
    for extreme in (np.min, np.max) if searches else ():
        probe({index: each.near(extreme(inputs.points[:, index])) for index, each in searches.items()})
    while unsettled := {index: each.middle() for index, each in searches.items() if not each.settled()}:
        probe(unsettled)
    return [searches[index].result() if index in searches else np.empty(0) for index in range(len(splits_on))]


class _Bisection:
    """Works on keys: integers in the order of the values, with no value between two neighbours."""

    def __init__(self, nodes: Nodes, splits: np.ndarray, whole: bool, top: float) -> None:
        tests = nodes.column[splits] + 1j * np.minimum(nodes.threshold[splits], np.finfo(float).max)
        _, firsts, self._test_of = np.unique(tests, return_index=True, return_inverse=True)
        self.nodes, self.splits, self.whole, self.top = nodes, splits[firsts], whole, top
        self.left, self.right = self.near(-top) - 1, self.near(top) + 1

    def near(self, value: float) -> np.ndarray:
        value = min(max(value, -self.top), self.top)
        key = int(value) if self.whole else int(np.sign(value)) * np.float64(abs(value)).view(np.int64)
        return np.full(len(self.splits), key, np.int64)

    def values(self, keys: np.ndarray) -> np.ndarray:
        return keys.astype(float) if self.whole else np.sign(keys) * np.abs(keys).view(float)

    def settled(self) -> bool:
        return bool((self.left + 1 >= self.right).all())

    def middle(self) -> np.ndarray:
        return (self.left >> 1) + (self.right >> 1) + (self.left & self.right & 1)

    def learn(self, keys: np.ndarray, prepared: Any) -> None:
        seen = np.asarray(prepared[np.arange(len(keys)), self.nodes.column[self.splits]]).ravel()
        left, between = self.nodes.goes_left(self.splits, seen), (self.left < keys) & (keys < self.right)
        self.left, self.right = np.where(between & left, keys, self.left), np.where(between & ~left, keys, self.right)

    def result(self) -> np.ndarray:
        """Minus infinity where no value goes left."""
        return np.where(self.left < self.near(-self.top), -np.inf, self.values(self.left))[self._test_of]
