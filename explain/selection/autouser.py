"""The simulated user of Section 7."""

import math
from bisect import bisect_left, bisect_right, insort
from typing import NamedTuple

import numpy as np

from .state import State, Wish

CRITERIA = ("total reach of words", "total reach of comparisons", "distinct words", "conjunctions", "comparisons")
"""The range of π."""
FALLS_WITH_ABSTRACTION = (False, True, True, True, True)
"""γ1."""
JUDGED_BY_HISTORY = (True, True, True, True, False)
"""γ2."""
ELL = -math.log(len(CRITERIA) - 1) / math.log(0.6)
"""Equation 5."""


class Judgement(NamedTuple):
    satisfied: bool
    strength: float
    """R10: below 0 the user is sure to ask again, and from 1 sure to turn round. NaN if nothing changed."""


class Autouser:
    def __init__(self, seed: int = 0) -> None:
        self.successes = self.requests = 0
        self._changes: list[list[float]] = [[] for _ in CRITERIA]
        self._random = np.random.default_rng(seed)

    def psi(self, before: State, after: State, request: Wish) -> list[int]:
        """Equation 4: +1 for each criterion that clearly moved as requested, and -1 for each that moved against it.

        The change is taken as new minus old, as in δ. As printed, old minus new, the signs come out reversed.
        """
        signs = []
        for old, new, past, falls, by_history in zip(
            before.criteria, after.criteria, self._changes, FALLS_WITH_ABSTRACTION, JUDGED_BY_HISTORY, strict=True
        ):
            change = new - old
            insort(past, change)
            moved = _step(0, 0, change)
            # Ties take their middle rank, and the rank can only confirm a change: no change is never a rise.
            rank = (bisect_left(past, change) + bisect_right(past, change)) / (2 * len(past))
            if by_history and _step(0.4, 0.6, rank) != moved:
                moved = 0
            signs.append(moved * (1 if request == "m" else -1) * (-1 if falls else 1))
        return signs

    def judge(self, before: State, after: State, request: Wish) -> Judgement:
        """Algorithm 1. A satisfied user makes the opposite request next."""
        signs = self.psi(before, after, request)
        s1, s2 = sum(signs), sum(map(abs, signs))
        g = (self.successes + 1) / (self.requests + 2)  # Smoothed, since at g = 0 a tie would pass for a success.
        alpha = self._random.random()
        satisfied = s2 > 0 and s1 / s2 >= alpha * g + (1 - alpha) * g**ELL
        self.successes += satisfied
        self.requests += 1
        return Judgement(satisfied, (s1 / s2 - g**ELL) / (g - g**ELL) if s2 else math.nan)


def _step(low: float, high: float, value: float) -> int:
    return 1 if value > high else -1 if value < low else 0
