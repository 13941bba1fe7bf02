"""How literals about one quantity bear on each other: a value settles comparisons, and two values conflict."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations

from ..errors import LimitExceeded
from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import DIFFERENCE, MEASURE, Force, Literal, Rule, Term, definition, measure
from ..logic.units import TEXT, Number

MAX_BRIDGES = 1_000_000

Biclique = tuple[Sequence[Literal], Sequence[Literal]]
"""Each literal on one side conflicts with each on the other."""


def clique(literals: Sequence[Literal]) -> Iterator[Biclique]:
    """Literals that all conflict, in n log n space: two different positions differ in some bit."""
    for bit in range((len(literals) - 1).bit_length() if literals else 0):
        sides: tuple[list[Literal], list[Literal]] = [], []
        for position, literal in enumerate(literals):
            sides[position >> bit & 1].append(literal)
        yield sides


def _by_quantity(literals: Iterable[Literal]) -> dict[Term, list[Literal]]:
    found = defaultdict(list)
    for literal in dict.fromkeys(each for each in literals if each.predicate == MEASURE):
        found[literal.arguments[0]].append(literal)
    return found


def value_conflicts(rules: Sequence[Rule]) -> Iterator[Biclique]:
    """Conclusions that give a quantity values that it cannot have at once."""
    for heads in _by_quantity(rule.head for rule in rules).values():
        if len({head.range.unit for head in heads}) == 1 and all(head.range.point is not None for head in heads):
            yield from clique(heads)
        else:
            pairs = combinations(heads, 2)
            yield from (([one], [other]) for one, other in pairs if one.range.decides(other.range) is False)


def bridges(rules: Sequence[Rule]) -> list[Rule]:
    """Definitions that carry a concluded value to the conditions that compare it."""
    concluded = _by_quantity(rule.head for rule in rules)
    if not concluded:
        return []
    conditions = {lit: None for rule in rules for part in (rule.body, *rule.exceptions) for lit in part if lit.test}
    if any(rule.force is Force.WAITING for rule in rules):  # Such a rule waits until a comparison is known to fail.
        conditions |= {-lit: None for lit in conditions}
    found = [rule for lit in conditions if lit.predicate == DIFFERENCE for rule in _difference_bridges(lit, concluded)]
    for quantity, tests in _by_quantity([*conditions, *(rule.body[1] for rule in found)]).items():
        heads = concluded.get(quantity, ())
        if len(heads) * len(tests) > MAX_BRIDGES:
            raise LimitExceeded(
                f"One quantity has over {MAX_BRIDGES:,} pairs of a concluded value and a comparison.", "Use fewer."
            )
        found += [definition((h,), test) for h in heads for test in tests if h != test and h.range.decides(test.range)]
    return found


def _difference_bridges(literal: Literal, concluded: dict[Term, list[Literal]]) -> Iterator[Rule]:
    """Once one side has a value, comparing the two is comparing the other side with a number."""
    left, right, factor = literal.arguments
    assert isinstance(factor, Number)
    for head in (*concluded.get(left, ()), *concluded.get(right, ())):
        value = head.range.to(literal.range.unit or head.range.unit)
        if value is None or value.point is None or value.unit == TEXT:
            continue
        if head.arguments[0] == right:
            other, allowed = left, literal.range.scaled(1, factor * value.point)
        else:
            other, allowed = right, literal.range.reflected().scaled(1, value.point).scaled(1 / Fraction(factor))
        yield definition((head, measure(other, allowed._replace(unit=value.unit))), literal)


class Comparisons:
    """The atoms of a ground program that compare quantities, and which of them a context settles, by their numbers."""

    def __init__(self, numbers: Mapping[Literal, int]) -> None:
        atoms = {atom: number for atom, number in numbers.items() if atom.test is not None and atom.positive}
        self.tests = {
            quantity: [(each.range, atoms[each]) for each in found] for quantity, found in _by_quantity(atoms).items()
        }
        self.differences = {atom: number for atom, number in atoms.items() if atom.predicate == DIFFERENCE}
        self._scales: dict[tuple[Term, str], Scale] = {}

    def settled(self, context: Context) -> list[int]:
        found = []
        for quantity, ranges in context.known.items():
            if quantity in self.tests:
                for known in ranges:
                    found += self.settled_by(quantity, known)
        for atom, number in self.differences.items():
            if (verdict := context.decides(atom)) is not None:
                found.append(number if verdict else -number)
        return found

    def settled_by(self, quantity: Term, known: Range) -> list[int]:
        scale = self.scale(quantity, known.unit)
        return scale.settled_by(known) if known.point is None or known.unit == TEXT else scale.settled_at(known.point)

    def scale(self, quantity: Term, unit: str) -> "Scale":
        if (quantity, unit) not in self._scales:
            tests = [
                (converted, number) for test, number in self.tests.get(quantity, ()) if (converted := test.to(unit))
            ]
            self._scales[quantity, unit] = Scale(tests, unit)
        return self._scales[quantity, unit]


class Scale:
    """The tests of one quantity, in one unit. All values between two neighbouring thresholds settle them alike."""

    def __init__(self, tests: list[tuple[Range, int]], unit: str) -> None:
        self.tests, self.unit = tests, unit
        self.thresholds = sorted({value for test, _ in tests for value in test.thresholds})
        self._rounded = [float(each) for each in self.thresholds if unit != TEXT]
        self._cells: dict[int, list[int]] = {}

    def settled_at(self, value: Number | float) -> list[int]:
        """A float stands for the decimal that it prints as."""
        # Rounding keeps order, so exact arithmetic is needed only on a tie.
        place = bisect_left(self._rounded, rounded := float(value))
        cell = 2 * place
        if self._rounded[place : place + 1] == [rounded]:
            value = Fraction(str(value))
            place = bisect_left(self.thresholds, value)
            cell = 2 * place + (self.thresholds[place : place + 1] == [value])
        if cell not in self._cells:
            self._cells[cell] = self.settled_by(Range.of("=", Fraction(str(value)), self.unit))
        return self._cells[cell]

    def settled_by(self, known: Range) -> list[int]:
        verdicts = ((known.decides(test), number) for test, number in self.tests)
        return [number if verdict else -number for verdict, number in verdicts if verdict is not None]
