"""Regions where a forest provably gives one class."""

from collections.abc import Sequence

import numpy as np

from .coding import Coding
from .forest import Forest
from .growth import Growth
from .prover import Allowance, Duel, GaveUp

BOXES_TO_WIDEN = 150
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
        self._shut = ~np.array(list(self.forest.reached(self.region)))
        """For each input, the leaves that its condition shuts out."""
        self._times_shut = self._shut.sum(axis=0, dtype=np.int32)
        reached = self._times_shut == 0
        self.own = self.forest.vote(reached.nonzero()[0])
        self._duels = sorted(duels[self.own], key=lambda duel: -duel.excess(reached))

    def harm(self, inputs: list[int]) -> np.ndarray:
        return self._duels[0].excess(self._times_shut == self._shut[inputs]) if self._duels else np.zeros(len(inputs))

    def admit(self, index: int, codes: np.ndarray) -> int | None:
        """The region is proved already, so only the new slab needs a proof."""
        slab = [*self.region[:index], codes, *self.region[index + 1 :]]
        opened = self.forest.axes[index].reached(codes)
        reached = (self._times_shut == self._shut[index]) & opened
        allowance = Allowance(self.deadline, BOXES_TO_WIDEN) if self.widening else Allowance(self.deadline)
        try:
            for duel in self._duels:
                if (point := duel.counterexample(slab, reached, allowance)) is not None:
                    return int(point[index])
        except GaveUp:
            self.minimal &= self.widening
            return int(codes[len(codes) // 2])
        self._times_shut -= self._shut[index] & opened
        self._shut[index] &= ~opened
        return None
