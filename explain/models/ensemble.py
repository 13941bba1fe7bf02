"""One form for the trees of every library, and one for linear models."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from .failures import Unreadable

Chances = Literal["scores", "softmax"] | None
"""What makes a classifier's probabilities of its scores, if we know."""


class Weights(NamedTuple):
    """A linear classifier: a row of `matrix` for each class, and the highest score wins."""

    matrix: np.ndarray
    start: np.ndarray
    precision: type[np.floating]


class ValueSet(NamedTuple):
    """A split on categories."""

    values: Sequence[Any]
    go_left: bool


class TreeNodes(NamedTuple):
    """One tree. Node 0 is its root, a leaf has -1 for its children, and a value up to the threshold goes left."""

    left: np.ndarray
    right: np.ndarray
    column: np.ndarray
    threshold: np.ndarray
    missing_goes_left: np.ndarray
    scores: np.ndarray
    """What each leaf adds to each score."""
    sets: Mapping[int, ValueSet] = {}
    zero_is_missing: np.ndarray | None = None


def as_scores(values: np.ndarray, place: int, count: int) -> np.ndarray:
    """The values as one of `count` scores. Of two classes, a model with one score gives that of the second."""
    scores = np.zeros((len(values), count))
    scores[:, place] = values
    return scores


class Ensemble:
    """Trees whose leaves add up to the scores, with their nodes numbered through."""

    def __init__(
        self,
        trees: Sequence[TreeNodes],
        start: np.ndarray,
        *,
        compares: type[np.floating],
        adds: type[np.floating] = np.float64,
        averages: bool = False,
        chances: Chances = None,
        tiny: float = 0.0,
        absent_is_missing: bool = False,
    ) -> None:
        """The library `compares` and `adds` in these precisions, and takes any value up to `tiny` as zero.

        `averages` is for scikit-learn's forests, which divide the sum by the number of trees. With
        `absent_is_missing`, the zeros that a sparse matrix leaves out are missing values.
        """
        if not trees:
            raise Unreadable("an ensemble without trees")
        self.start, self.compares, self.adds = np.asarray(start, float), compares, adds
        self.averages, self.chances, self.tiny, self.absent_is_missing = averages, chances, tiny, absent_is_missing
        counts = [len(tree.left) for tree in trees]
        self.roots: np.ndarray = np.cumsum(counts) - counts
        self.tree = np.repeat(np.arange(len(trees)), counts)

        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(tree, name) for tree in trees])

        self.is_leaf = joined("left") < 0
        self.left: np.ndarray = joined("left") + self.roots[self.tree]
        self.right: np.ndarray = joined("right") + self.roots[self.tree]
        self.column, self.threshold = joined("column").astype(int), joined("threshold").astype(float)
        self.missing_goes_left = joined("missing_goes_left").astype(bool)
        self.scores = np.where(self.is_leaf[:, None], joined("scores"), 0.0)
        self.sets: dict[int, ValueSet] = {}
        self.zero_is_missing = np.zeros(len(self.tree), bool)
        for root, tree in zip(self.roots.tolist(), trees, strict=True):
            self.sets |= {root + node: each for node, each in tree.sets.items()}
            if tree.zero_is_missing is not None:
                self.zero_is_missing[root : root + len(tree.left)] = tree.zero_is_missing
        self._walk()

    def _walk(self) -> None:
        """Find the nodes from the roots, since a library may leave pruned ones in its arrays."""
        self.levels: list[np.ndarray] = []
        """The splits at each depth."""
        nodes, leaves, count = self.roots, [], 0
        while len(nodes):
            if (count := count + len(nodes)) > len(self.tree):
                raise Unreadable("trees that share nodes")
            leaves.append(nodes[self.is_leaf[nodes]])
            self.levels.append(parents := nodes[~self.is_leaf[nodes]])
            nodes = np.concatenate([self.left[parents], self.right[parents]])
        self.leaves, self.splits = np.sort(np.concatenate(leaves)), np.sort(np.concatenate(self.levels))

    @cached_property
    def rounding(self) -> float:
        """Scores further apart than this keep their order, however the library adds them and squashes the sums."""
        size = np.abs(self.start) + np.maximum.reduceat(np.abs(self.scores), self.roots).sum(axis=0)
        return float((len(self.roots) + 16) * np.finfo(self.adds).eps * (1 + size.max()))

    def seen(self, values: np.ndarray) -> np.ndarray:
        """Prepared values as the library compares them."""
        with np.errstate(over="ignore"):
            rounded = values.astype(self.compares)
        return np.where(np.abs(rounded) <= self.tiny, 0, rounded) if self.tiny else rounded

    def goes_left(self, splits: np.ndarray, values: np.ndarray, *, sparse: bool = False) -> np.ndarray:
        """The library's own test. `values` has a column for each of the splits."""
        seen = self.seen(values)
        left = seen <= self.threshold[splits]
        for place, split in enumerate(splits.tolist() if self.sets else ()):
            if members := self.sets.get(split):
                left[:, place] = np.isin(seen[:, place], members.values) == members.go_left
        missing = np.isnan(seen) | (self.zero_is_missing[splits] & (seen == 0))
        if sparse and self.absent_is_missing:
            missing |= values == 0
        return np.where(missing, self.missing_goes_left[splits], left)

    def to_leaves(self, limits: np.ndarray, meet: np.ufunc) -> np.ndarray:
        """Combine the limits along each path from a root. The last axis runs over nodes, and afterwards over leaves."""
        for parents in self.levels:
            for children in (self.left[parents], self.right[parents]):
                limits[..., children] = meet(limits[..., children], limits[..., parents])
        return np.ascontiguousarray(limits[..., self.leaves])
