"""Regions where a forest provably gives one class."""

import math

import numpy as np

from ...kb.errors import AdviseeError
from .forest import Forest, Region
from .growth import Growth
from .loosening import Loosening
from .prover import Allowance, Duel, GaveUp

BOXES_TO_WIDEN = 400
"""Loosening a condition is a bonus, so its proof must be short."""
LARGE_SPACE = 64
"""The forest cuts the space into 2 to this power of cells, or more. Minimal rules then take long proofs."""
BOXES_IN_A_HURRY = 60
"""For all the proofs of one rule in a large space, unless they are to be thorough."""


class Duels(dict[int, list[Duel]]):
    """Each class against every other, set up on first use."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.is_large = sum(math.log2(coding.size) for coding in forest.codings) > LARGE_SPACE

    def __missing__(self, own: int) -> list[Duel]:
        rivals = (rival for rival in range(self.forest.class_count) if rival != own)
        return self.setdefault(own, [Duel(self.forest, own, rival) for rival in rivals])


def proved_region(
    duels: Duels, codes: np.ndarray, own: int, deadline: float, *, widen: bool, thorough: bool
) -> tuple[Region, bool]:
    """A region around a point with the class `own`, and whether it is minimal."""
    forest, region, allowance = duels.forest, list(codes[:, None]), Allowance(deadline)
    reached = np.array(list(forest.reached(region)))
    if forest.vote(np.flatnonzero(reached.all(axis=0))) != own:
        raise AdviseeError(
            "The model's prediction differs from the sum of its trees, so no rule can be proved.",
            "If it has n_jobs set, set it to 1: threads add the trees in any order, which can turn a tie.",
        )
    if duels.is_large and duels[own]:
        region = Loosening(forest, duels[own], codes, reached).loosened()
        allowance.boxes = math.inf if thorough else BOXES_IN_A_HURRY
    if all(len(each) == coding.size for each, coding in zip(region, forest.codings, strict=True)):
        return region, True
    growth = ProvedGrowth(duels, region, own, allowance)
    return growth.grow(widen=widen), growth.minimal


class ProvedGrowth(Growth):
    def __init__(self, duels: Duels, region: Region, own: int, allowance: Allowance) -> None:
        """The forest is known to give the class `own` in all of `region`."""
        super().__init__(duels.forest.codings, region)
        self.forest, self.own, self._allowance = duels.forest, own, allowance
        self.minimal = True
        self._last: tuple[Duel, np.ndarray] | None = None
        self._shut = ~np.array(list(self.forest.reached(self.region)))
        """For each input, the leaves that its condition shuts out."""
        self._times_shut = self._shut.sum(axis=0, dtype=np.int32)
        reached = self._times_shut == 0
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
        if self._allowance.boxes < 0:
            return int(codes[len(codes) // 2])
        slab = [*self.region[:index], codes, *self.region[index + 1 :]]
        opened = self.forest.axes[index].reached(codes)
        reached = (self._times_shut == self._shut[index]) & opened
        if (code := self._like_the_last(index, codes, reached)) is not None:
            return code
        allowance = Allowance(self._allowance.deadline, BOXES_TO_WIDEN) if self.widening else self._allowance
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
