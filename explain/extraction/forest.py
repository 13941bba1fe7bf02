"""A forest as boxes: each leaf is the set of values of each input that reaches it.

Values go by their codes (see models/coding.py). A *region* gives each input a sorted array of codes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..models.coding import Coding, points_of
from ..models.ensemble import Ensemble
from ..models.inputs import Inputs
from ..models.translation import Routing

Region = list[np.ndarray]


class Categories(NamedTuple):
    """Which of an input's named values reach each leaf."""

    takes: np.ndarray

    @staticmethod
    def of(nodes: Ensemble, splits: np.ndarray, goes_left: np.ndarray) -> "Categories":
        """`goes_left` has a row for each value, and a column for each of the splits on this input."""
        takes = np.ones((len(goes_left), len(nodes.tree)), bool)
        takes[:, nodes.left[splits]], takes[:, nodes.right[splits]] = goes_left, ~goes_left
        return Categories(nodes.to_leaves(takes, np.logical_and))

    def shared(self, leaves: np.ndarray) -> int:
        """A value that reaches all these leaves."""
        return int(self.takes[:, leaves].all(axis=1).argmax())

    def reached(self, codes: np.ndarray) -> np.ndarray:
        """Whether any of these values reaches each leaf."""
        return self.takes[codes[0]] if len(codes) == 1 else np.logical_or.reduce(self.takes[codes])

    reached_by_run = reached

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
    def of(
        nodes: Ensemble, splits: np.ndarray, last_left: np.ndarray, size: int, gaps: np.ndarray | None
    ) -> "Stretches":
        """Each split sends the codes up to `last_left` to the left, and a missing value too where `gaps` says so."""
        first = np.full(len(nodes.tree), int(gaps is not None), np.int32)
        last = np.full(len(nodes.tree), size - 1, np.int32)
        last[nodes.left[splits]], first[nodes.right[splits]] = last_left, last_left + 1
        missing = None if gaps is None else Categories.of(nodes, splits, gaps[None]).takes[0]
        return Stretches(size, nodes.to_leaves(first, np.maximum), nodes.to_leaves(last, np.minimum), missing)

    def shared(self, leaves: np.ndarray) -> int:
        first = int(self.first[leaves].max())
        return first if first <= self.last[leaves].min() else 0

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

    def reached_by_run(self, codes: np.ndarray) -> np.ndarray:
        """The same, for stretches that follow each other without a gap."""
        return np.maximum(self.first, int(codes[0])) <= np.minimum(self.last, int(codes[-1]))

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


class Forest:
    def __init__(self, inputs: Inputs, ensemble: Ensemble, routings: Sequence[Routing]) -> None:
        self._inputs, self._ensemble = inputs, ensemble
        self.codings: list[Coding] = [routing.coding for routing in routings]
        self.axes: list[Categories | Stretches] = []
        for coding, splits, last_left, goes_left in routings:
            if last_left is None:
                self.axes.append(Categories.of(ensemble, splits, goes_left))
            else:
                gaps = goes_left[0] if coding.offset else None
                self.axes.append(Stretches.of(ensemble, splits, last_left, coding.size, gaps))
        self.tree = ensemble.tree[ensemble.leaves]
        """Of each leaf, in rising order."""
        self.scores = ensemble.scores[ensemble.leaves]
        """What each leaf adds to the score of each class."""
        self.tree_count, self.class_count = len(ensemble.roots), len(ensemble.start)
        self._ties: dict[bytes, int] = {}

    def reached(self, region: Region) -> Iterator[np.ndarray]:
        return (axis.reached(codes) for axis, codes in zip(self.axes, region, strict=True))

    def leaves_at(self, codes: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.all(list(self.reached(list(codes[:, None]))), axis=0))

    def vote(self, leaves: np.ndarray) -> int:
        """The class that `predict` gives for one leaf of each tree."""
        if self._ensemble.averages:  # Added in order, averaged, the first of equals.
            return int((np.cumsum(self.scores[leaves], axis=0)[-1] / len(leaves)).argmax())
        totals = self.scores[leaves].sum(axis=0) + self._ensemble.start
        second, first = np.sort(totals)[-2:]
        if first - second > 2 * self._ensemble.rounding:
            return int(totals.argmax())
        # Each library rounds and breaks ties in its own way, so it is asked.
        if (key := leaves.tobytes()) not in self._ties:
            codes = np.array([[axis.shared(leaves) for axis in self.axes]])
            self._ties[key] = int(self._inputs.places(self._inputs.predict(points_of(self.codings, codes)))[0])
        return self._ties[key]

    def margins(self, own: int, rival: int) -> tuple[np.ndarray, int]:
        """Each leaf's lead of `rival` over `own` as an integer, and the greatest sum at which `own` surely wins.

        Where floats add a forest's shares exactly, so that ties are real, the lead is exact. Any other is rounded up by
        at least one unit, which is far more than 64-bit floats can lose.
        """
        unit, ensemble = 2 ** (29 - self.tree_count.bit_length()), self._ensemble
        if ensemble.averages:
            ours, theirs = self.scores[:, own] * unit, self.scores[:, rival] * unit
            inexact = (ours % 1 != 0) | (theirs % 1 != 0)
            return (np.ceil(theirs - ours) + inexact).astype(np.int32), 0 if own < rival else -1
        leads = self.scores[:, rival] - self.scores[:, own]
        unit /= np.abs(leads).max() or 1
        room = (ensemble.start[own] - ensemble.start[rival] - 2 * ensemble.rounding) * unit
        return np.ceil(leads * unit).astype(np.int32), int(np.clip(np.floor(room) - 1, -(2**30), 2**30))
