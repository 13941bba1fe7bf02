"""The situations to search: each input as a variable with finitely many values, cut at the policy's own thresholds."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

from ..logic.context import Context
from ..logic.ranges import ABOVE, BELOW, Range
from ..logic.rules import DIFFERENCE, Literal, Term, measure
from ..logic.units import (
    BOUNDS,
    CLOCK,
    DATE,
    DAY_OF_MONTH,
    DAY_OF_YEAR,
    MINUTES_A_DAY,
    MOMENT,
    MONTH,
    TEXT,
    WEEKDAY,
    Number,
    conversion,
    exact,
    is_calendar,
)
from ..support.graphs import components

_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_CALENDAR_CYCLE = 10_227
"""Days after which weekdays and dates line up again."""
_ANOTHER = "miscellaneous"
LIKELY_DAYS = date(2025, 1, 1).toordinal(), date(2030, 1, 1).toordinal()


class Option(NamedTuple):
    """One value of a variable."""

    fact: Literal
    cell: Range | None = None
    """The values that every test treats as it treats this one."""
    is_free: bool = False
    """It stands for any number, which z3 chooses."""


def amount(value: Number, unit: str) -> Range:
    """One number, time or day."""
    is_day = is_calendar(unit) and unit not in (CLOCK, MOMENT)
    return Range.span(value, value + 1, unit) if is_day else Range.of("=", value, unit)


def samples(unit: str) -> list[Range]:
    """A few amounts, small and large, for a quantity that no rule compares with a figure."""
    if unit in BOUNDS:
        first, last = BOUNDS[unit]
        return [amount(first + (last - first) * quarter // 4, unit) for quarter in range(4)]
    if unit in (DATE, MOMENT):
        size = MINUTES_A_DAY if unit == MOMENT else 1
        return [amount((LIKELY_DAYS[0] + days) * size, unit) for days in (0, 3, 20, 400)]
    return [amount(each, unit) for each in (1, 7, 40, 300, 5000, 100_000)]


class SituationSpace:
    def __init__(
        self,
        inputs: Iterable[Literal],
        implied: Callable[[Literal], Iterable[Literal]],
        present: Sequence[Literal] = (),
        pinned: Sequence[Literal] = (),
        numbers: Mapping[Term, str] = {},
    ) -> None:
        """`inputs` are atoms. A quantity has its `present` value as an option, and stays within a `pinned` one.

        `numbers` are the quantities that are not cut at thresholds, each with its unit.
        """
        self.atoms = dict.fromkeys(inputs)
        self.implied = implied
        self.variables: dict[Literal | Term, list[Option]] = {}
        self.exact = True
        """False where quantities are compared by several factors, and only some values were tried."""
        self._tests: dict[Term, list[Literal]] = defaultdict(list)
        self.differences = [atom for atom in self.atoms if atom.predicate == DIFFERENCE]
        for atom in self.atoms:
            if atom.test is None:
                self.variables[atom] = [Option(atom), Option(-atom)]
            for quantity in atom.quantities:
                tests = self._tests.setdefault(quantity, [])
                if atom.predicate != DIFFERENCE:
                    tests.append(atom)
                self.variables[quantity] = []
        self._present = {
            fact.arguments[0]: fact for fact in (*present, *pinned) if fact.test and len(fact.arguments) == 1
        }
        self.pinned = {fact.arguments[0]: fact for fact in pinned if fact.arguments[0] in {*self.variables, *numbers}}
        links = defaultdict(list)
        for atom in self.differences:
            left, right, factor = atom.arguments
            assert isinstance(factor, int | Fraction)
            links[left].append((right, Fraction(factor)))
            links[right].append((left, 1 / Fraction(factor)))
        for group in components(list(self._tests), lambda quantity: [other for other, _ in links[quantity]]):
            self._cut(group, links)
        for quantity, fact in (each for each in self.pinned.items() if each[0] not in numbers):
            within = [each for each in self.variables[quantity][:-1] if each.fact.range.decides(fact.range)]
            self.variables[quantity] = [*(within if fact.range.point is None else ()), Option(fact)]
        for quantity, unit in numbers.items():
            free = Option(measure(quantity, amount(MINUTES_A_DAY if unit == MOMENT else 1, unit)), is_free=True)
            now = [Option(self._present[quantity])] if quantity in self._present else []
            is_settled = quantity in self.pinned and self.pinned[quantity].range.point is not None
            self.variables[quantity] = now if is_settled else [free, *now]
            # A date also gives a weekday, but not in a way that z3 is told of.
            implied_scales = {each.arguments[0] for each in implied(free.fact) if each.test} - {quantity}
            self.exact &= implied_scales.isdisjoint([*self._tests, *numbers])

    def settled(self, fact: Literal) -> list[Literal]:
        """The inputs that a fact makes true, apart from comparisons between two quantities."""
        return [literal for each in (fact, *self.implied(fact)) for literal in self._settled_directly(each)]

    def stretches(self, variable: Literal | Term) -> Iterator[tuple[int, int, Literal]]:
        """What `settled` says of all the options, as the first and last of each run that makes an input true.

        A test changes its verdict only at its thresholds, so this need not try every option against every test.
        """
        rising: dict[tuple[Term, str], list[list[tuple[int, Range]]]] = defaultdict(list)
        for place, option in enumerate(self.variables[variable]):
            for each in dict.fromkeys((option.fact, *self.implied(option.fact))):
                if each.test is None or each.range.point is None:
                    yield from ((place, place, literal) for literal in self._settled_directly(each))
                    continue
                runs = rising[each.arguments[0], each.range.unit]
                if not runs or runs[-1][-1][0] != place - 1 or runs[-1][-1][1].cuts >= each.range.cuts:
                    runs.append([])
                runs[-1].append((place, each.range))
        for (quantity, _), runs in rising.items():
            for run in runs:
                yield from _stretches(run[0][0], [value for _, value in run], self._tests.get(quantity, ()))

    def _settled_directly(self, fact: Literal) -> Iterator[Literal]:
        if fact.test is None and fact.atom in self.atoms:
            yield fact
        for test in self._tests.get(fact.arguments[0], ()) if fact.test else ():
            if (verdict := fact.range.decides(test.range)) is not None:
                yield test if verdict else -test

    def compared(self, atom: Literal) -> Iterator[tuple[int, int, bool]]:
        """For a comparison of two quantities, its truth for each pair of their options."""
        left, right = (self.variables[quantity] for quantity in atom.quantities)
        for one, first in enumerate(left):
            for other, second in enumerate(right):
                if (verdict := Context([first.fact, second.fact]).decides(atom)) is not None:
                    yield one, other, verdict

    def excluded(self) -> Iterator[tuple[Term, int, Term, int]]:
        """Pairs of options such as February and the 31st."""
        for one, month in enumerate(self.variables.get(MONTH, ())):
            for other, day in enumerate(self.variables.get(DAY_OF_MONTH, ())):
                if day.fact.range.thresholds[0] > _DAYS_IN_MONTH[int(month.fact.range.thresholds[0]) - 1]:
                    yield MONTH, one, DAY_OF_MONTH, other

    def _cut(self, group: list[Term], links: dict[Term, list[tuple[Term, Fraction]]]) -> None:
        """Quantities that are compared with each other share their thresholds, with room between for any order."""
        scales, todo = {group[0]: Fraction(1)}, [group[0]]
        for quantity in todo:
            for other, factor in links[quantity]:
                if other not in scales:
                    todo.append(other)
                self.exact &= scales.setdefault(other, scales[quantity] * factor) == scales[quantity] * factor
        tests = [(quantity, test.range) for quantity in group for test in self._tests[quantity]]
        tests += [
            (quantity, self._present[quantity].range)
            for quantity in group
            if quantity in self.pinned or (len(group) > 1 and quantity in self._present)
        ]
        if texts := sorted({value for _, test in tests if test.unit == TEXT for value in test.thresholds}):
            others = [_ANOTHER, *(f"{_ANOTHER}{number}" for number in range(2, len(texts) + 2))]
            for quantity in group:
                self.variables[quantity] += [
                    Option(measure(quantity, Range.of("=", each, TEXT)))
                    for each in (*texts, next(name for name in others if name not in texts))
                ]
            self.exact &= len(group) == 1 and all(test.unit == TEXT for _, test in tests)
            tests = [each for each in tests if each[1].unit != TEXT]
        units: list[str] = []
        for unit in sorted(dict.fromkeys(test.unit for _, test in tests), key=lambda unit: not unit):
            if not any(conversion(unit, known) for known in units):
                units.append(unit)
        self.exact &= len(units) < 2
        for unit in units or ([] if texts else [""]):
            ranges = [(quantity, converted) for quantity, test in tests if (converted := test.to(unit))]
            thresholds = sorted(
                {exact(value * scales[quantity]) for quantity, each in ranges for value in each.thresholds}
            )
            if len(group) > 1 and not self.exact:
                thresholds = sorted(
                    {
                        *thresholds,
                        *(exact(each * f) for each in thresholds or [100] for q in group for _, f in links[q]),
                    }
                )
            for quantity in group:
                cells = (
                    self._days(quantity, thresholds, unit)
                    if is_calendar(unit) and unit != CLOCK
                    else _cells(thresholds, unit, len(group))
                )
                self.variables[quantity] += [
                    Option(measure(quantity, value.scaled(1 / scales[quantity])), cell.scaled(1 / scales[quantity]))
                    for value, cell in cells
                ]
        for quantity in group:
            self.variables[quantity] += [Option(self._present[quantity])] if quantity in self._present else []

    def _days(self, quantity: Term, thresholds: list[Number], unit: str) -> Iterator[tuple[Range, Range]]:
        """One day for each way in which the tests, on this scale and on those that it implies, can come out."""
        one_day = measure(quantity, Range.span(1, 2, unit))
        implied = (each for each in self.implied(one_day) if each.test and each != one_day)
        tested = (each.range.unit for each in implied if any(self._settled_directly(each)))
        coarser = set(tested) if unit in (DATE, DAY_OF_YEAR) else set()
        margin = 1 if not coarser else 7 if coarser == {WEEKDAY} else _CALENDAR_CYCLE
        ends = BOUNDS.get(unit) or (max(1, thresholds[0] - margin), min(date.max.toordinal(), thresholds[-1] + margin))
        seen = set()
        for start, stop in pairwise(sorted({*ends, *thresholds})):
            days = range(int(start), int(stop))
            days = (days[::-1] if unit == DATE and start == ends[0] else days)[: margin if unit != MONTH else None]
            for day in days:
                value = Range.span(day, day + 1, unit)
                outcome = day if unit == MONTH else tuple(self.settled(measure(quantity, value)))
                if outcome not in seen or not coarser:
                    seen.add(outcome)
                    yield value, Range.span(start, stop, unit) if not coarser else value


def _stretches(first: int, values: list[Range], tests: Sequence[Literal]) -> Iterator[tuple[int, int, Literal]]:
    """`values` are rising points in one unit, and the options from `first` on."""
    units = {test.range.unit for test in tests}
    places = {unit: [each.cuts[0] for value in values if (each := value.to(unit))] for unit in units}
    for test in tests:
        points = places[test.range.unit]
        ends = [0, *(bisect_left(points, cut) for cut in test.range.cuts), len(points)]
        for crossed, (start, stop) in enumerate(pairwise(ends)):
            if start < stop:
                yield first + start, first + stop - 1, test if crossed % 2 else -test


def _cells(thresholds: list[Number], unit: str, room: int) -> Iterator[tuple[Range, Range]]:
    """Each threshold, and `room` plain values in each stretch between and beyond them."""
    ends = BOUNDS.get(unit, (None, None))
    for low, high in pairwise([ends[0], *(each for each in thresholds if each not in ends), ends[1]]):
        if low is not None:
            yield Range.of("=", low, unit), Range.of("=", low, unit)
        cell = Range(
            (
                (low, ABOVE) if low is not None else Range.everything(unit).cuts[0],
                *([] if high is None else [(high, BELOW)]),
            ),
            unit,
        )
        for value in _between(low, high, room):
            if unit != CLOCK or value.denominator == 1:
                yield Range.of("=", value, unit), cell


def _between(low: Number | None, high: Number | None, count: int) -> list[Number]:
    """Numbers that a person would write, strictly between the two."""
    step = Fraction(1)
    while True:
        if low is None:
            first = 10 if high is None else (ceil(high / step) - count) * step
        else:
            first = (floor(low / step) + 1) * step
        found = [exact(first + place * step) for place in range(count)]
        if (high is None or found[-1] < high) and not (low is None and high and high > 0 > found[0]):
            return found
        step /= 10
