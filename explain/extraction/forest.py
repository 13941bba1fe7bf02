"""A forest as boxes: each leaf is the set of values of each input that reaches it.

Values go by their codes (see coding.py). A *region* gives each input a sorted array of codes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

Region = list[np.ndarray]


class Nodes:
    """The nodes of all the trees, numbered through."""

    def __init__(self, trees: Sequence[Any]) -> None:
        counts = [tree.node_count for tree in trees]
        roots = np.cumsum(counts) - counts
        self.tree = np.repeat(np.arange(len(trees)), counts)

        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(tree, name) for tree in trees])

        self.is_leaf = joined("children_left") < 0
        self.left, self.right = (joined(side) + roots[self.tree] for side in ("children_left", "children_right"))
        self.column, self.threshold = joined("feature"), joined("threshold")
        self.missing_goes_left = joined("missing_go_to_left").astype(bool)
        self.shares = joined("value")[:, 0]
        self.leaves = np.flatnonzero(self.is_leaf)
        self._levels = [roots[~self.is_leaf[roots]]]
        while len(parents := self._levels[-1]):
            children = np.concatenate([self.left[parents], self.right[parents]])
            self._levels.append(children[~self.is_leaf[children]])

    def goes_left(self, splits: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The test that scikit-learn makes: on 32-bit floats, with a fixed side for a missing value."""
        with np.errstate(over="ignore"):
            rounded = values.astype(np.float32)
        return np.where(np.isnan(rounded), self.missing_goes_left[splits], rounded <= self.threshold[splits])

    def to_leaves(self, limits: np.ndarray, meet: np.ufunc) -> np.ndarray:
        """Combine the limits along each path from a root. The last axis runs over nodes, and afterwards over leaves."""
        for parents in self._levels:
            for children in (self.left[parents], self.right[parents]):
                limits[..., children] = meet(limits[..., children], limits[..., parents])
        return np.ascontiguousarray(limits[..., self.leaves])


class Categories(NamedTuple):
    """Which of an input's named values reach each leaf."""

    takes: np.ndarray

    @staticmethod
    def of(nodes: Nodes, splits: np.ndarray, goes_left: np.ndarray) -> "Categories":
        """`goes_left` has a row for each value, and a column for each of the splits on this input."""
        takes = np.ones((len(goes_left), len(nodes.tree)), bool)
        takes[:, nodes.left[splits]], takes[:, nodes.right[splits]] = goes_left, ~goes_left
        return Categories(nodes.to_leaves(takes, np.logical_and))

    def reached(self, codes: np.ndarray) -> np.ndarray:
        """Whether any of these values reaches each leaf."""
        return self.takes[codes[0]] if len(codes) == 1 else np.logical_or.reduce(self.takes[codes])

    def groups(self, codes: np.ndarray, leaves: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Where runs of similar values start among the codes, and the leaves that each run reaches."""
        takes = self.takes.take(leaves, axis=1)[codes]
        starts = _runs((takes[1:] != takes[:-1]).sum(axis=1), most)
        return starts, takes[starts] if len(starts) < most else np.logical_or.reduceat(takes, starts)


class Stretches(NamedTuple):
    """The first and last stretch of a number that reach each leaf, and whether a missing value does."""

    size: int
    first: np.ndarray
    last: np.ndarray
    missing: np.ndarray | None

    @staticmethod
    def of(nodes: Nodes, splits: np.ndarray, last_left: np.ndarray, size: int, gaps: np.ndarray | None) -> "Stretches":
        """Each split sends the codes up to `last_left` to the left, and a missing value too where `gaps` says so."""
        first = np.full(len(nodes.tree), int(gaps is not None), np.int32)
        last = np.full(len(nodes.tree), size - 1, np.int32)
        last[nodes.left[splits]], first[nodes.right[splits]] = last_left, last_left + 1
        missing = None if gaps is None else Categories.of(nodes, splits, gaps[None]).takes[0]
        return Stretches(size, nodes.to_leaves(first, np.maximum), nodes.to_leaves(last, np.minimum), missing)

    def _spans(self, codes: np.ndarray, leaves: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """For each leaf, where its values start and stop among the codes."""
        before = codes.searchsorted(np.arange(self.size + 1))
        return before.take(self.first[leaves]), before.take(self.last[leaves] + 1)

    def reached(self, codes: np.ndarray) -> np.ndarray:
        if len(codes) == 1:
            reached = (self.first <= int(codes[0])) & (self.last >= int(codes[0]))
        else:
            reached = np.less(*self._spans(codes, slice(None)))
        return reached if self.missing is None or codes[0] else reached | self.missing

    def groups(self, codes: np.ndarray, leaves: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        start, stop = self._spans(codes, leaves)
        edges = np.bincount(np.concatenate([start, stop]), minlength=len(codes) + 1)
        starts = _runs(edges[1:-1], most)
        takes = np.maximum(start, starts[:, None]) < np.minimum(stop, np.append(starts[1:], len(codes))[:, None])
        if self.missing is not None and codes[0] == 0:
            takes[0] |= self.missing[leaves]
        return starts, takes


def _runs(edges: np.ndarray, most: int) -> np.ndarray:
    """Where up to `most` runs start, given how many leaves tell each value from the next. Busy edges come first."""
    busy = edges.nonzero()[0]
    if len(busy) >= most:
        busy = np.sort(np.argsort(-edges, kind="stable")[: most - 1])
    return np.concatenate([[0], busy + 1])


@dataclass(frozen=True)
class Forest:
    axes: list[Categories | Stretches]
    tree: np.ndarray
    """Of each leaf, in rising order."""
    shares: np.ndarray
    """Each leaf's probability of each class."""

    @cached_property
    def tree_count(self) -> int:
        return int(self.tree[-1]) + 1

    def reached(self, region: Region) -> Iterator[np.ndarray]:
        return (axis.reached(codes) for axis, codes in zip(self.axes, region, strict=True))

    def vote(self, leaves: np.ndarray) -> int:
        """The class that `predict` gives for one leaf of each tree: added in order, averaged, the first of equals."""
        return int((np.cumsum(self.shares[leaves], axis=0)[-1] / len(leaves)).argmax())

    def margins(self, own: int, rival: int) -> tuple[np.ndarray, int]:
        """Each leaf's lead of `rival` over `own` as an integer, and the greatest sum at which `own` surely wins.

        Where floats add a leaf's shares exactly, so that ties are real, the lead is exact. Any other is rounded up by
        at least one unit, which is far more than the floats can lose.
        """
        unit = 2 ** (29 - self.tree_count.bit_length())
        ours, theirs = self.shares[:, own] * unit, self.shares[:, rival] * unit
        inexact = (ours % 1 != 0) | (theirs % 1 != 0)
        return (np.ceil(theirs - ours) + inexact).astype(np.int32), 0 if own < rival else -1
