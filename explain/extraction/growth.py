"""Growing a region around one point, for as long as the model's class stays the same in it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..models.coding import Coding
from .forest import Region

FINE = 16
"""A number with more stretches than this loses one bound at a time. One stretch alone would cover next to nothing."""
MOST_REFUSALS = 16
"""Of named values, after which a condition is widened no further."""


class Move(NamedTuple):
    """The loss of a condition, or of one of its bounds: these values of one input join the region."""

    input: int
    codes: np.ndarray


class Growth(ABC):
    """The region is good at every moment, so stopping early costs only its minimality."""

    tries = 3
    """To move one bound, each a third of the way to the nearest value that was refused."""
    always_moves_bounds = False

    def __init__(self, codings: Sequence[Coding], region: Region) -> None:
        self.codings = codings
        self.region = list(region)
        self.widening = False
        self._refused: list[set[int]] = [set() for _ in codings]
        self.moves: list[Move] = []
        for index, coding in enumerate(codings):
            if len(region[index]) == coding.size:
                continue
            sides = [np.sort(side) for side in self._sides(index) if len(side)] if coding.size > FINE else []
            self.moves += [Move(index, values) for values in sides or [self._outside(index)]]

    @abstractmethod
    def harm(self, moves: list[int]) -> np.ndarray:
        """A guess at how much nearer each of these `moves` would bring another class."""

    @abstractmethod
    def admit(self, index: int, codes: np.ndarray) -> int | None:
        """Prepare for these values of one input to join the region, or else name one that is to stay out."""

    def grow(self, *, widen: bool) -> Region:
        """Drop conditions, the least harmful first; then the bounds that are left; and then loosen the rest.

        A larger region never makes a needed condition needless, so one try for each is enough.
        """
        waiting, last = list(range(len(self.moves))), []
        while waiting:
            move = self.moves[waiting.pop(int(self.harm(waiting).argmin()))]
            # A number's second bound waits, so that other numbers can lose their first.
            if len(self.region[move.input]) > 1:
                last.append(move)
            else:
                self._take(*move)
        for move in last:
            self._take(*move)
        needed = [index for index, coding in enumerate(self.codings) if len(self.region[index]) < coding.size]
        for index in needed:
            for side in self._sides(index):
                if self._reach(index, side) == len(side):
                    self._take(index, np.sort(side))
            if not self._refused[index]:  # Both bounds went, and only a missing value is still outside.
                self._take(index, self._outside(index))
        self.widening = True
        for index in needed:
            if self.codings[index].ordered and (widen or self.always_moves_bounds):
                self._move_bounds(index)
            elif widen:
                self._add_values(index)
        return self.region

    def joined(self, index: int, codes: np.ndarray) -> np.ndarray:
        return np.sort(np.concatenate([self.region[index], codes]))

    def _take(self, index: int, codes: np.ndarray) -> bool:
        if len(codes) and (refused := self.admit(index, codes)) is not None:
            self._refused[index].add(refused)
            return False
        self.region[index] = self.joined(index, codes)
        return True

    def _outside(self, index: int) -> np.ndarray:
        outside = np.ones(self.codings[index].size, bool)
        outside[self.region[index]] = False
        return outside.nonzero()[0]

    def _sides(self, index: int) -> list[np.ndarray]:
        """The stretches of a number below the region and above it, each from the nearest to the farthest."""
        coding, codes = self.codings[index], self.region[index]
        if not coding.ordered or codes[0] < coding.offset:
            return []
        return [np.arange(coding.offset, codes[0])[::-1], np.arange(codes[-1] + 1, coding.size)]

    def _reach(self, index: int, side: np.ndarray) -> int:
        """How many steps along a side come before the first value that was refused."""
        steps = (step for code in self._refused[index] for step in (side == code).nonzero()[0].tolist())
        return min(steps, default=len(side))

    def _move_bounds(self, index: int) -> None:
        """A bound stops only at a stretch that holds data, so that it can be rounded without leaving the stretch."""
        for side in self._sides(index):
            for _ in range(self.tries):
                stops = self.codings[index].seen[side[: self._reach(index, side)]].nonzero()[0]
                if not len(stops):
                    break
                steps = stops[len(stops) // 3] + 1
                if self._take(index, np.sort(side[:steps])):
                    side = side[steps:]

    def _add_values(self, index: int) -> None:
        for _ in range(MOST_REFUSALS):
            rest = np.setdiff1d(self._outside(index), list(self._refused[index]))
            if self._take(index, rest):
                break
