"""Dropping conditions by a bound alone: the sum of each tree's worst leaf in reach. No search is needed for that."""

from collections.abc import Sequence

import numpy as np

from .forest import Forest, Region
from .growth import FINE
from .prover import Duel


class Loosening:
    """Each input has a mask of the leaves that its condition lets through, so a step weighs every move at once."""

    def __init__(self, forest: Forest, duels: Sequence[Duel], codes: np.ndarray, reached: np.ndarray) -> None:
        """`reached` has a row of flags for each input: the leaves that its code reaches."""
        self._forest, self._duels = forest, duels
        self.region: Region = list(codes[:, None])
        self._masks = [duel.layout.pack(reached[:, duel.layout.leaves]) for duel in duels]

    def loosened(self) -> Region:
        """Numbers lose the bound that matters less, then whole conditions go, and then any other bounds."""
        codings = self._forest.codings
        self._take_best(self._bounds([index for index, coding in enumerate(codings) if coding.size > FINE]))
        self._take_best([(index, np.arange(coding.size), None) for index, coding in enumerate(codings)])
        self._take_best(self._bounds([index for index, codes in enumerate(self.region) if len(codes) == 1]))
        return self.region

    def _bounds(self, inputs: list[int]) -> list[tuple[int, np.ndarray, np.ndarray | None]]:
        """The loss of either bound of these inputs, with the codes and the leaves that it would let through."""
        moves = []
        for index in inputs:
            coding, axis, code = self._forest.codings[index], self._forest.axes[index], int(self.region[index][0])
            if coding.ordered and code >= coding.offset:
                sides = np.arange(coding.offset, code + 1), np.arange(code, coding.size)
                moves += [(index, codes, axis.reached_by_run(codes)) for codes in sides if len(codes) > 1]
        return moves

    def _take_best(self, moves: list[tuple[int, np.ndarray, np.ndarray | None]]) -> None:
        """Take the least harmful move while the bound allows one, and at most one for each input."""
        if not moves:
            return
        inputs = np.array([index for index, _, _ in moves])
        if moves[0][2] is None:
            opened = [np.tile(duel.layout.everything, (len(moves), 1)) for duel in self._duels]
        else:
            flags = np.array([leaves for _, _, leaves in moves])
            opened = [duel.layout.pack(flags[:, duel.layout.leaves]) for duel in self._duels]
        waiting, nearest = np.arange(len(moves)), 0
        while len(waiting):
            own = inputs[waiting]
            best, excess, nearest = self._least_harmful(own, waiting, opened, nearest)
            if excess[best] > 0:
                return
            move, index = waiting[best], own[best]
            self.region[index] = moves[move][1]
            for masks, opens in zip(self._masks, opened, strict=True):
                masks[index] = opens[move]
            # A move that is too much now only gets worse.
            waiting = waiting[(excess <= 0) & (own != index)]

    def _least_harmful(
        self, inputs: np.ndarray, moves: np.ndarray, opened: list[np.ndarray], first: int
    ) -> tuple[int, np.ndarray, int]:
        """The best move, a lower bound on the harm of each, and the rival that the best brings nearest.

        Most rivals are far behind. So moves are weighed against one, and against another only if it spoils the best.
        """
        excess, rival, unweighed = None, first, set(range(len(self._duels)))
        while True:
            unweighed.remove(rival)
            states = _all_but_each(self._masks[rival])[inputs]
            states &= opened[rival][moves]
            over = self._duels[rival].layout.bounds(states) - self._duels[rival].limit
            excess = over if excess is None else np.maximum(excess, over)
            best = int(excess.argmin())
            harms = {each: self._harm(each, inputs[best], opened[each][moves[best]]) for each in unweighed}
            if not harms or excess[best] > 0 or max(harms.values()) <= excess[best]:
                return best, excess, rival
            rival = max(harms, key=harms.__getitem__)

    def _harm(self, rival: int, index: int, opens: np.ndarray) -> int:
        duel, masks = self._duels[rival], self._masks[rival]
        state = np.bitwise_and.reduce(masks[:index]) & np.bitwise_and.reduce(masks[index + 1 :]) & opens
        return int(duel.layout.bounds(state)) - duel.limit


def _all_but_each(masks: np.ndarray) -> np.ndarray:
    """For each row, the leaves that all the other rows let through."""
    shut = ~masks
    before = np.bitwise_or.accumulate(shut, axis=0)
    twice = np.bitwise_or.reduce(before[:-1] & shut[1:], axis=0)
    return ~(twice | (before[-1] & masks))
