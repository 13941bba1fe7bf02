"""Regions where a forest provably gives one class."""

from collections.abc import Sequence

import numpy as np

from .coding import Coding
from .forest import Forest
from .growth import Growth
from .prover import Allowance, Duel, GaveUp

BOXES_TO_WIDEN = 400
"""Loosening a condition is a bonus, so its proof must be short."""


class Duels(dict[int, list[Duel]]):
    """Each class against every other, set up on first use."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest

    def __missing__(self, own: int) -> list[Duel]:
        rivals = (rival for rival in range(self.forest.shares.shape[1]) if rival != own)
        return self.setdefault(own, [Duel(self.forest, own, rival) for rival in rivals])


class ProvedGrowth(Growth):
    def __init__(self, codings: Sequence[Coding], codes: np.ndarray, duels: Duels, deadline: float) -> None:
        super().__init__(codings, codes)
        self.forest, self.deadline = duels.forest, deadline
        self.minimal = True
        self._last: tuple[Duel, np.ndarray] | None = None
        self._shut = ~np.array(list(self.forest.reached(self.region)))
        """For each input, the leaves that its condition shuts out."""
        self._times_shut = self._shut.sum(axis=0, dtype=np.int32)
        reached = self._times_shut == 0
        self.own = self.forest.vote(reached.nonzero()[0])
        self._duels = sorted(duels[self.own], key=lambda duel: -duel.excess(reached))
        self._inputs = np.array([move.input for move in self.moves])
        self._opens = np.array([self._reached(*move) for move in self.moves])
        if self.forest.tree_count == 1:  # A proof is then one look at the leaves, so go all the way.
            self.tries, self.always_moves_bounds = 50, True

    def _reached(self, index: int, codes: np.ndarray) -> np.ndarray:
        return self.forest.axes[index].reached(self.joined(index, codes))

    def harm(self, moves: list[int]) -> np.ndarray:
        if not self._duels:
            return np.zeros(len(moves))
        near = (self._times_shut <= 1).nonzero()[0]
        shut = self._shut.take(near, axis=1)[self._inputs[moves]]
        return self._duels[0].excess(
            (self._times_shut[near] == 0) | (shut & self._opens[moves].take(near, axis=1)), near
        )

    def admit(self, index: int, codes: np.ndarray) -> int | None:
        """The region is proved already, so only the new slab needs a proof."""
        slab = [*self.region[:index], codes, *self.region[index + 1 :]]
        opened = self.forest.axes[index].reached(codes)
        reached = (self._times_shut == self._shut[index]) & opened
        if (code := self._like_the_last(index, codes, reached)) is not None:
            return code
        allowance = Allowance(self.deadline, BOXES_TO_WIDEN) if self.widening else Allowance(self.deadline)
        try:
            for duel in self._duels:
                if (point := duel.counterexample(slab, reached, allowance)) is not None:
                    self._last = duel, point
                    return int(point[index])
        except GaveUp:
            self.minimal &= self.widening
            return int(codes[len(codes) // 2])
        self._times_shut -= self._shut[index] & opened
        self._shut[index] &= ~opened
        return None

    def _like_the_last(self, index: int, codes: np.ndarray, reached: np.ndarray) -> int | None:
        """Values that helped a rival once usually do again, so try them with each new value before any search."""
        if self._last is None:
            return None
        duel, point = self._last
        for other, (axis, own) in enumerate(zip(self.forest.axes, self.region, strict=True)):
            if other != index and len(own) > 1:
                reached = reached & axis.reached(own[[min(own.searchsorted(point[other]), len(own) - 1)]])
        leaves = reached.nonzero()[0]
        starts, takes = self.forest.axes[index].groups(codes, leaves, len(codes) + 1)
        for run in (takes @ duel.leads[leaves] > duel.limit).nonzero()[0].tolist():
            if self.forest.vote(leaves[takes[run]]) != self.own:
                return int(codes[starts[run]])
        return None
