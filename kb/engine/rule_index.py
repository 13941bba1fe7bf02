"""Which of many rules a situation rules out, found with one look-up for each input. A set of rules is an integer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import Literal, Term
from ..logic.units import Number
from .comparisons import Thresholds

Subject = Literal | Term
"""An atom, or a quantity."""

_RULES_PER_STEP = 1024
_FEW_RULES = 4096


class Sifted(NamedTuple):
    failed: int = 0
    """The rules with a false condition, a yes-or-no condition that is not stated, or an exception that holds."""
    undecided: int = 0
    """The rules with a comparison that lacks its value."""


def rule_set(places: Iterable[int], size: int) -> int:
    packed = bytearray(size // 8 + 1)
    for place in places:
        packed[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(packed, "little")


def _switched(places: Iterable[int], size: int) -> int:
    """The rules that are named an odd number of times."""
    return rule_set((place for place, count in Counter(places).items() if count % 2), size)


class RuleIndex:
    def __init__(
        self, uses: Mapping[Literal, Sequence[int]], size: int, exceptions: Mapping[Literal, Sequence[int]] = {}
    ) -> None:
        """`uses` has the places of the rules with each condition. No rule has two on one quantity.

        `exceptions` has those of the rules that a yes-or-no literal switches off.
        """
        self._size = size
        self._atoms: dict[Subject, dict[bool | None, int]] = defaultdict(lambda: {True: 0, False: 0, None: 0})
        """The rules that fail if an atom is true, false or not stated."""
        self._tests: dict[Subject, list[tuple[Range, Sequence[int]]]] = defaultdict(list)
        for literal, places in uses.items():
            if literal.test is None:
                for truth in (not literal.positive, None):
                    self._atoms[literal.atom][truth] |= rule_set(places, size)
            else:
                self._tests[literal.arguments[0]].append((literal.range, places))
        for literal, places in exceptions.items():
            self._atoms[literal.atom][literal.positive] |= rule_set(places, size)
        self._testing = {
            quantity: rule_set(chain.from_iterable(places for _, places in tests), size)
            for quantity, tests in self._tests.items()
        }
        self._columns: dict[tuple[Subject, str], Column] = {}
        self.subjects: list[Subject] = [*self._atoms, *self._tests]

    def sift(self, context: Context, subjects: Iterable[Subject]) -> Sifted:
        """By what the context says of these subjects."""
        failed = undecided = 0
        for subject in subjects:
            if isinstance(subject, Literal):
                truth = True if subject in context.literals else False if -subject in context.literals else None
                failed |= self._atoms[subject][truth]
                continue
            left = self._testing[subject]
            for known in context.known.get(subject, ()):
                met, unmet = self.column(subject, known.unit).within(known)
                failed |= unmet
                left &= ~(met | unmet)
            undecided |= left
        return Sifted(failed, undecided)

    def column(self, quantity: Subject, unit: str) -> "Column":
        if (found := self._columns.get((quantity, unit))) is None:
            tests = [(converted, places) for test, places in self._tests[quantity] if (converted := test.to(unit))]
            found = self._columns[quantity, unit] = Column(tests, unit, self._size)
        return found


class Column:
    """The rules' tests of one quantity in one unit. As the value rises, a rule is switched at each end of its range."""

    def __init__(self, tests: Sequence[tuple[Range, Sequence[int]]], unit: str, size: int) -> None:
        self.rules = rule_set(chain.from_iterable(places for _, places in tests), size)
        self._size, self._cells = size, Thresholds((test for test, _ in tests), unit)
        switched: list[list[int]] = [[] for _ in range(self._cells.count)]
        for test, places in tests:
            for cut in test.cuts:
                switched[self._cells.after(cut)] += places
        self._switches = list(chain.from_iterable(switched))
        self._switched_by = list(accumulate(map(len, switched)))
        # To keep the rules of every cell would take space for each pair of rules.
        self._step = 1 if size <= _FEW_RULES else size // _RULES_PER_STEP + 1
        self._kept: list[int | None] = [0, *[None] * (len(self._switches) // self._step)]
        """The rules that are on after each step, once a value has fallen there."""

    def failed_at(self, value: Number | float) -> int:
        return self.rules ^ self._met(self._cells.of(value))

    def within(self, known: Range) -> tuple[int, int]:
        """The rules whose test holds of all these values, and those whose test holds of none."""
        always = never = self.rules
        for first, last in self._cells.spanned(known):
            met, crossed = self._met(first), self._switches[self._switched_by[first] : self._switched_by[last]]
            steady = self.rules ^ rule_set(crossed, self._size) if crossed else self.rules
            always &= steady & met
            never &= steady & ~met
        return always, never

    def _met(self, cell: int) -> int:
        count = self._switched_by[cell]
        if (found := self._kept[count // self._step]) is None:
            found = self._keep(count // self._step)
        for place in self._switches[count - count % self._step : count] if self._step > 1 else ():
            found ^= 1 << place
        return found

    def _keep(self, steps: int) -> int:
        start, found = next((each, kept) for each in range(steps, -1, -1) if (kept := self._kept[each]) is not None)
        found ^= _switched(self._switches[start * self._step : steps * self._step], self._size)
        self._kept[steps] = found
        return found
