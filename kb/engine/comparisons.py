"""How literals about one quantity bear on each other: a value settles comparisons, and two values conflict."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import inf

from ..errors import LimitExceeded
from ..logic.context import Context
from ..logic.ranges import ABOVE, BELOW, LOWEST, Cut, Range
from ..logic.rules import DIFFERENCE, MEASURE, Literal, Rule, Term, definition, measure
from ..logic.units import TEXT, Number

MAX_BRIDGES = 1_000_000

Sides = Sequence[Sequence[Literal]]
"""Each literal on one side conflicts with each on every other."""


def bicliques(conflicts: Iterable[Sides]) -> Iterator[tuple[list[Literal], list[Literal]]]:
    """The same conflicts with two sides each, in n log n space: two different positions differ in some bit."""
    for sides in conflicts:
        for bit in range((len(sides) - 1).bit_length() if sides else 0):
            halves: tuple[list[Literal], list[Literal]] = [], []
            for position, side in enumerate(sides):
                halves[position >> bit & 1].extend(side)
            yield halves


def _by_quantity(literals: Iterable[Literal]) -> dict[Term, list[Literal]]:
    found = defaultdict(list)
    for literal in dict.fromkeys(each for each in literals if each.predicate == MEASURE):
        found[literal.arguments[0]].append(literal)
    return found


def value_conflicts(rules: Sequence[Rule]) -> Iterator[Sides]:
    """Conclusions that give a quantity values that it cannot have at once."""
    for heads in _by_quantity(rule.head for rule in rules).values():
        if len({head.range.unit for head in heads}) == 1 and all(head.range.point is not None for head in heads):
            yield [[head] for head in heads]
        else:
            pairs = combinations(heads, 2)
            yield from (([one], [other]) for one, other in pairs if one.range.decides(other.range) is False)


def bridges(rules: Sequence[Rule]) -> list[Rule]:
    """Definitions that carry a concluded value to the conditions that compare it."""
    concluded = _by_quantity(rule.head for rule in rules)
    if not concluded:
        return []
    conditions = {
        literal: None
        for rule in rules
        for part in (rule.body, *rule.exceptions)
        for literal in part
        if literal.test and (literal.arguments[0] in concluded or literal.predicate == DIFFERENCE)
    }
    # Until a comparison is known to fail, a firm rule waits for it, and its inputs count as missing.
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
        return scale.settled_by(known) if known.point is None else scale.settled_at(known.point)

    def scale(self, quantity: Term, unit: str) -> "Scale":
        if (quantity, unit) not in self._scales:
            tests = [
                (converted, number) for test, number in self.tests.get(quantity, ()) if (converted := test.to(unit))
            ]
            self._scales[quantity, unit] = Scale(tests, unit)
        return self._scales[quantity, unit]


def _nearest(value: Number | float) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf if value > 0 else -inf


class Thresholds:
    """A scale, cut at the thresholds of some tests. Each threshold is a cell, and so is each stretch beside one."""

    def __init__(self, tests: Iterable[Range], unit: str) -> None:
        self._thresholds = sorted({value for test in tests for value in test.thresholds})
        self._on = {value: 2 * place + 1 for place, value in enumerate(self._thresholds)}
        self.rounded = [_nearest(each) for each in self._thresholds if unit != TEXT]
        self.count = 2 * len(self._thresholds) + 1

    @cached_property
    def are_floats(self) -> bool:
        """Whether rounding changes none of them."""
        return self.rounded == self._thresholds

    def of(self, value: Number | float | str) -> int:
        """A float stands for the decimal that it prints as."""
        if type(value) is not int and isinstance(value, float | Fraction):
            # Rounding keeps order, so exact arithmetic is needed only on a tie.
            place = bisect_left(self.rounded, nearest := _nearest(value))
            if self.rounded[place : place + 1] != [nearest]:
                return 2 * place
            value = Fraction(str(value))
        return self._on.get(value) or 2 * bisect_left(self._thresholds, value)

    def after(self, cut: Cut) -> int:
        cell = 0 if cut == LOWEST else self.of(cut[0])
        return cell + 1 if cell % 2 and cut[1] == ABOVE else cell

    def before(self, cut: Cut) -> int:
        cell = self.of(cut[0])
        return cell - 1 if cell % 2 and cut[1] == BELOW else cell

    def spanned(self, known: Range) -> list[tuple[int, int]]:
        """The first and the last cell of each stretch of the values."""
        if (value := known.point) is not None:
            return [(cell := self.of(value), cell)]
        ends = [*map(self.before, known.cuts[1::2]), self.count - 1]
        return list(zip(map(self.after, known.cuts[::2]), ends, strict=False))


class Scale:
    """The tests of one quantity, in one unit. All the values of one cell settle them alike."""

    def __init__(self, tests: list[tuple[Range, int]], unit: str) -> None:
        self.tests, self.unit = tests, unit
        self.cells = Thresholds((test for test, _ in tests), unit)
        self._settled: dict[int, list[int]] = {}

    @cached_property
    def switches(self) -> list[tuple[list[int], int]]:
        """Each test by its number, with the cells at which its verdict changes."""
        return [(list(map(self.cells.after, test.cuts)), number) for test, number in self.tests]

    def settled_at(self, value: Number | float | str) -> list[int]:
        if (found := self._settled.get(cell := self.cells.of(value))) is None:
            exactly = Fraction(str(value)) if isinstance(value, float) else value
            found = self._settled[cell] = self.settled_by(Range.of("=", exactly, self.unit))
        return found

    def settled_by(self, known: Range) -> list[int]:
        found, spans = [], self.cells.spanned(known)
        for switches, number in self.switches:
            # An odd number of switches up to a cell means that the test holds there.
            ends = [(bisect_right(switches, first), bisect_right(switches, last)) for first, last in spans]
            verdicts = {before % 2 if before == after else None for before, after in ends}
            if verdicts in ({0}, {1}):
                found.append(number if 1 in verdicts else -number)
        return found
