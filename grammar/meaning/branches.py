"""Conditions as a choice of conjunctions, and the ways in which reading one can fail."""

from collections.abc import Iterable
from itertools import product

from ...kb.errors import AdviseeError, LimitExceeded
from ...kb.logic.rules import Conjunction, Literal
from ..lexicon.tokens import Word

MAX_BRANCHES = 1000

Formula = list[Conjunction]
TRUE: Formula = [()]


class Unclear(AdviseeError):
    """A sentence that parses but cannot be taken as it stands. The reader adds the caret from `word`."""

    def __init__(self, cause: str, remedy: str = "", word: Word | None = None) -> None:
        super().__init__(cause, remedy)
        self.word = word


class Implausible(Unclear):
    """A parse that nobody would mean, so that the next best should be tried."""

    def __init__(self, word: Word | None) -> None:
        super().__init__("I cannot make sense of this.", "", word)


class Fork(Exception):
    """A point at which the sentence can be read in several ways. The reader runs again with each choice."""

    def __init__(self, count: int, word: Word) -> None:
        self.count, self.word = count, word


def just(*literals: Literal) -> Formula:
    return [literals]


def all_of(formulas: Iterable[Formula]) -> Formula:
    found = TRUE
    for formula in formulas:
        if len(found) * len(formula) > MAX_BRANCHES:
            cause = f'The "or"s of this sentence make more than {MAX_BRANCHES:,} cases.'
            raise LimitExceeded(cause, "Give part of the condition a name in a rule of its own.")
        found = [tuple(dict.fromkeys(left + right)) for left, right in product(found, formula)]
    return found


def any_of(formulas: Iterable[Formula]) -> Formula:
    return list(dict.fromkeys(branch for formula in formulas for branch in formula))


def connected(formulas: Iterable[Formula], conjunctive: bool) -> Formula:
    return all_of(formulas) if conjunctive else any_of(formulas)
