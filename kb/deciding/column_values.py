"""Working out values for a whole batch at once, level by level as `Valuation` does for one situation.

It covers the rows in which every operand is known exactly and no rule for a value is in doubt. The others are left.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from ..bit_sets import as_flags
from ..engine.arithmetic import UNKNOWN, Interval, Unworkable, exactly, interval_of, range_of
from ..engine.valuation import evaluated, is_quotient
from ..logic.expressions import ADJUSTMENT, Operator, operator_of, valued
from ..logic.matching import MAX_DIGITS
from ..logic.ranges import Range
from ..logic.rules import MEASURE, Compound, Literal, Term, measure
from ..logic.units import DATE, RATIO, TEXT, conversion, is_calendar
from .bit_frame import AmountColumn, BitFrame, amount_columns
from .rationals import Disagreement, NotColumnwise, Rationals

_LAST_DAY = 3_652_059


class ColumnValues:
    def __init__(self, bits: BitFrame) -> None:
        self._bits, self._policy = bits, bits.form.policy
        self.left = np.zeros(bits.size, bool)
        """The rows that have to be decided one by one."""
        self.found: dict[Term, AmountColumn] = {}
        self._giving: dict[Term, list[Literal]] = defaultdict(list)
        self._figures: dict[Term, list[Literal]] = defaultdict(list)
        for head in bits.instance.conclusions:
            if (quantity := valued(head)) is not None:
                self._giving[quantity].append(head)
            elif head.predicate == MEASURE:
                self._figures[head.arguments[0]].append(head)
        self._flags = cache(lambda rows: as_flags(rows, bits.size))
        assert self._policy.valuation
        levels = self._policy.valuation.levels
        for level in range(1, levels.count + 1):
            self._holds, self._possible = bits.holding(), bits.holding("possible")
            self._operand = cache(self._find_operand)
            due = {each: self._worked_out(each) for each in self._giving if levels.of(each) == level}
            for quantity, amounts in due.items():
                self._state(quantity, amounts)

    def is_computed(self, quantity: Term) -> bool:
        return quantity in self._giving

    def steps(self, quantity: Term) -> list[list[Literal]]:
        """The values that rules give it, and then each adjustment in its turn."""
        heads = self._giving[quantity]
        adjustments = sorted((each for each in heads if each.predicate == ADJUSTMENT), key=lambda e: e.arguments[2])
        return [[each for each in heads if each.predicate != ADJUSTMENT], *([each] for each in adjustments)]

    def _worked_out(self, quantity: Term) -> AmountColumn | None:
        heads, parts, known, ratios = self._giving[quantity], [], 0, 0
        if quantity in self._figures or quantity in self._bits.amounts:
            raise NotColumnwise
        for head in heads:
            self._leave(self._possible[head] ^ self._holds[head])
            if head.predicate != ADJUSTMENT and (rows := self._holds[head]):
                known |= rows
                ratios |= rows if is_quotient(head.arguments[1]) else 0
                parts += self._pieces(head.arguments[1], self._places(rows), None)
        amounts = self._merged(parts, known)
        for (head,) in self.steps(quantity)[1:]:
            if amounts and (rows := self._holds[head] & known):
                kept = self._places(known ^ rows)
                parts = [(kept, self._interval(amounts, kept))] if len(kept) else []
                amounts = self._merged([*parts, *self._pieces(head.arguments[1], self._places(rows), amounts)], known)
        if amounts and ratios and not amounts.unit:
            self._leave(known ^ ratios)
            return amounts._replace(unit=RATIO)
        return amounts

    def _pieces(
        self, expression: Term, rows: np.ndarray, so_far: AmountColumn | None
    ) -> Iterator[tuple[np.ndarray, Interval]]:
        todo = [rows] if len(rows) else []
        for rows in todo:
            try:
                before = self._interval(so_far, rows) if so_far else UNKNOWN
                value = evaluated(expression, cache(lambda term, rows=rows: self._read(term, rows)), before)
                if not value.is_exact or value.unit == TEXT or (is_calendar(value.unit) and value.unit != DATE):
                    raise NotColumnwise
                yield rows, value
            except Disagreement as split:
                todo += rows[split.flags], rows[~split.flags]
            except (NotColumnwise, Unworkable):
                self.left[rows] = True

    def _merged(self, parts: Sequence[tuple[np.ndarray, Interval]], known: int) -> AmountColumn | None:
        """In the unit of most rows."""
        if not parts:
            return None
        unit = max(parts, key=lambda each: len(each[0]))[1].unit
        for rows in (rows for rows, value in parts if value.unit != unit):
            self.left[rows] = True
        values = Rationals.placed([(rows, value.low) for rows, value in parts], self._bits.size)
        return AmountColumn(unit, known, lambda: values)

    def _read(self, term: Term, rows: np.ndarray) -> Interval:
        if (amounts := self._operand(term)) is None:
            raise NotColumnwise
        if not (known := self._flags(amounts.known)[rows]).all():
            raise Disagreement(known) if known.any() else NotColumnwise
        return self._interval(amounts, rows)

    def _find_operand(self, term: Term) -> AmountColumn | None:
        columns = self._bits.amounts
        if operator_of(term) is Operator.ONLY and type(term) is Compound and type(one := term.arguments[0]) is Range:
            fitting = {
                each.values: each
                for own in columns.values()
                for each in own
                if each.unit and conversion(each.unit, one.unit)
            }
            figures = (head.range.unit for heads in self._figures.values() for head in heads)
            is_alone = len(fitting) == 1 and not any(unit and conversion(unit, one.unit) for unit in figures)
            return next(iter(fitting.values())) if is_alone else None
        own = columns.get(term, ())
        if heads := self._figures.get(term):
            own = () if term in columns else _concluded(self._bits, heads, self._holds)
        return own[0] if len(own) == 1 else None

    def _state(self, quantity: Term, amounts: AmountColumn | None) -> None:
        if amounts is None:
            return
        floats, comparisons = amounts.values().floats(), self._bits.instance.comparisons
        low, high = (1, _LAST_DAY) if amounts.unit == DATE else (-(10.0**MAX_DIGITS), 10.0**MAX_DIGITS)
        self.left |= ((floats < low) | (floats > high)) & self._flags(amounts.known)
        self.found[quantity] = amounts
        example = measure(quantity, _one(amounts.unit))
        others = (
            each for each in self._policy.implied(example) if each.test and each.arguments[0] not in self._bits.amounts
        )
        for fact in (example, *others):
            name = fact.arguments[0]
            compared = [atom for atom in comparisons.differences if name in atom.quantities]
            if fact.range == example.range:
                self._bits.measure(name, amounts, floats)
                self._bits.compare(compared)
            elif compared or name in comparisons.tests:  # The weekday of a date that was worked out, say.
                raise NotColumnwise

    def _interval(self, amounts: AmountColumn, rows: np.ndarray) -> Interval:
        values = amounts.values().take(rows)
        return interval_of(_one(amounts.unit))._replace(low=values, high=values)

    def _places(self, rows: int) -> np.ndarray:
        return np.flatnonzero(as_flags(rows, self._bits.size) & ~self.left)

    def _leave(self, rows: int) -> None:
        if rows:
            self.left |= as_flags(rows, self._bits.size)


def _concluded(bits: BitFrame, heads: Sequence[Literal], holds: Mapping[Literal, int]) -> list[AmountColumn]:
    return amount_columns(bits.codes([holds[each] for each in heads]), [each.range for each in heads])


def _one(unit: str) -> Range:
    found = range_of(exactly(_LAST_DAY // 5 if unit == DATE else 1, unit))
    assert found
    return found
