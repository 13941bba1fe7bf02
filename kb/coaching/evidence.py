"""What advice and silence have shown, as one bit for each remembered situation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..logic.context import Context
from ..logic.rules import Literal, Rule
from .world import World

MAX_UNREAD = 20_000
"""Silences in a row that are remembered. So many agree with the hypothesis that more add nothing."""


class _Observation(NamedTuple):
    situation: Context
    believed: Sequence[Literal]
    true: Sequence[Literal]
    false: Sequence[Literal]
    silent: bool


class Evidence:
    def __init__(self, world: World) -> None:
        self.world = world
        self.situations: list[Context] = []
        self.silent = 0
        """The coach had no advice, so the prediction was the coach's own model: all else is known not to hold."""
        self.facts: dict[Literal, int] = defaultdict(int)
        self.true: dict[Literal, int] = defaultdict(int)
        self.false: dict[Literal, int] = defaultdict(int)
        """Shown by an indefensible attack not to hold."""
        self.believed: dict[Literal, int] = defaultdict(int)
        """Concluded by the learner. That is exact in silence and a guess otherwise."""
        self._unread: list[_Observation] = []

    @property
    def everywhere(self) -> int:
        return (1 << len(self.situations)) - 1

    def add_silence(self, situation: Context, concluded: Sequence[Literal]) -> None:
        if len(self._unread) < MAX_UNREAD:
            self._unread.append(_Observation(situation, concluded, concluded, (), True))

    def add_advice(
        self, situation: Context, concluded: Sequence[Literal], true: Sequence[Literal], false: Sequence[Literal]
    ) -> None:
        self._unread.append(_Observation(situation, concluded, true, false, False))

    def read(self) -> None:
        """Bring the bits up to date. Long integers are slow to grow a bit at a time."""
        start, unread, self._unread = len(self.situations), self._unread, []
        self.situations += [each.situation for each in unread]
        self.silent |= sum(each.silent << place for place, each in enumerate(unread)) << start
        for table, rows in (
            (self.facts, [self.world.stated(each.situation) for each in unread]),
            (self.believed, [each.believed for each in unread]),
            (self.true, [each.true for each in unread]),
            (self.false, [each.false for each in unread]),
        ):
            added: dict[Literal, int] = defaultdict(int)
            for place, literals in enumerate(rows):
                bit = 1 << place
                for literal in literals:
                    added[literal] |= bit
            for literal, bits in added.items():
                table[literal] |= bits << start

    def holds(self, literal: Literal) -> int:
        """Where the literal holds, as far as the learner can tell."""
        guess = self.believed.get(literal, 0)
        if guess:
            guess &= ~(self.false.get(literal, 0) | self.true.get(-literal, 0))
        return self.facts.get(literal, 0) | self.true.get(literal, 0) | guess

    def all_hold(self, literals: Iterable[Literal]) -> int:
        found = self.everywhere
        for literal in literals:
            found &= self.holds(literal)
        return found

    def applies(self, rule: Rule) -> int:
        found = self.all_hold(rule.body)
        for exception in rule.exceptions:
            found &= ~self.all_hold(exception)
        return found

    def won(self, literal: Literal) -> int:
        """Where some rule for the literal must have beaten every rival that applies."""
        return self.true.get(literal, 0) & ~self.facts.get(literal, 0)


def places(bits: int) -> list[int]:
    """The positions of the bits that are set, the highest first."""
    found = []
    while bits:
        found.append(bits.bit_length() - 1)
        bits ^= 1 << found[-1]
    return found
