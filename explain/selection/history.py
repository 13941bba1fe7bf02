"""H of the paper: every step so far, with what the user made of it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .state import FIELDS, State, Wish
from .state_operators import OPERATORS

SITUATION = 9


class Step(NamedTuple):
    """A state, the request that was made there, the operator that answered it, and the reward."""

    fields: np.ndarray
    situation: np.ndarray
    more: bool
    operator: int
    reward: int
    fewer: list[str]
    """The named predicates that occurred less often afterwards."""
    extra: list[str]
    """Those that occurred more often."""


def situation(state: State) -> np.ndarray:
    """The parameters of a state and its kind of question, which the bandit sees and the paper's selectors do not."""
    settings = state.settings
    wording = ("words", "mixed", "numbers").index(settings.wording)
    parts = np.log2(settings.epsilon), wording, settings.lines, settings.length, settings.digits, len(settings.barred)
    return np.array([*parts, state.question.usually, state.question.kind == "what", state.undecided], np.float32)


class History:
    def __init__(self) -> None:
        self.count = 0
        self.uses = np.zeros(len(OPERATORS), int)
        self.tallies: Counter[str] = Counter()
        """|occ(p)| and |succ(p)| of Equation 1, under the keys of `tally`."""
        self._rows = np.zeros((64, len(FIELDS) + SITUATION + 3), np.float32)

    @property
    def rows(self) -> np.ndarray:
        return self._rows[: self.count]

    fields = property(lambda self: self.rows[:, : len(FIELDS)])
    situations = property(lambda self: self.rows[:, len(FIELDS) : -3])
    more = property(lambda self: self.rows[:, -3] > 0)
    operators = property(lambda self: self.rows[:, -2].astype(int))
    rewards = property(lambda self: self.rows[:, -1])

    def extend(self, rows: np.ndarray) -> None:
        if self.count + len(rows) > len(self._rows):
            self._rows = np.vstack([self.rows, np.zeros((self.count + len(rows), rows.shape[1]), np.float32)])
        self._rows[self.count : self.count + len(rows)] = rows
        self.count += len(rows)
        self.uses += np.bincount(rows[:, -2].astype(int), minlength=len(OPERATORS))

    def add(self, step: Step) -> None:
        self.extend(row_of(step)[None])
        self.tallies.update(tallies_of(step))

    def best_word(self, words: Iterable[str], change: str, aim: Wish) -> str:
        """Equation 1: the word whose change is most worth trying. succ(p) is counted within occ(p)."""
        words = sorted(words)
        occ, succ = (np.array([self.tallies[tally(c, change, aim, word)] for word in words]) for c in ("occ", "succ"))
        return words[upper_confidence_choice(succ / np.maximum(occ, 1), occ)]


def row_of(step: Step) -> np.ndarray:
    return np.hstack([step.fields, step.situation, step.more, step.operator, step.reward]).astype(np.float32)


def tallies_of(step: Step) -> list[str]:
    changes = [("bar", word) for word in step.fewer] + [("restore", word) for word in step.extra]
    counts = ("occ", "succ") if step.reward > 0 else ("occ",)
    return [tally(count, change, "m" if step.more else "l", word) for change, word in changes for count in counts]


def tally(count: str, change: str, aim: Wish, word: str) -> str:
    return f"{count} {change} {aim} {word}"


def upper_confidence(rates: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """UCB1. What has never been tried comes first, in order of its rate."""
    bonus = np.sqrt(2 * np.log(max(1, trials.sum())) / np.maximum(trials, 1))
    return rates + np.where(trials > 0, bonus, 1e6)


def upper_confidence_choice(rates: np.ndarray, trials: np.ndarray) -> int:
    return int(upper_confidence(rates, trials).argmax())
