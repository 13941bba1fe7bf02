"""Working out values for a whole batch at once, level by level as `Valuation` does for one situation.

A row is left to be decided by itself if it has a fault, or needs the calendar, a text or a total.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import inf
from typing import NamedTuple

import numpy as np

from ..bit_sets import as_bits, as_flags
from ..engine.arithmetic import UNKNOWN, Interval, Unworkable, exactly, hull, interval_of, range_of
from ..engine.valuation import evaluated, is_quotient
from ..logic.expressions import ADJUSTMENT, Operator, leaves, operator_of, valued
from ..logic.matching import MAX_DIGITS
from ..logic.ranges import Range
from ..logic.rules import MEASURE, Compound, Literal, Term, measure
from ..logic.units import DATE, RATIO, TEXT, conversion, is_calendar
from .bit_frame import AmountColumn, BitFrame, amount_columns
from .rationals import Disagreement, NotColumnwise, Rationals

_LAST_DAY = 3_652_059


Piece = tuple[np.ndarray, Interval]
"""Some rows, and their value. An end of it is a number, is infinite, or has a number for each of those rows."""


class _Alike(NamedTuple):
    """The rows whose values have one form: exact, or with the same ends missing. The ends cover the whole batch."""

    rows: int
    value: Interval

    @property
    def is_exact(self) -> bool:
        return self.value.low is self.value.high

    def at(self, rows: np.ndarray) -> Interval:
        low, high = (end.take(rows) if isinstance(end, Rationals) else end for end in self.value[:2])
        return self.value._replace(low=low, high=low if self.is_exact else high)


class ColumnValues:
    def __init__(self, bits: BitFrame) -> None:
        self._bits, self._policy = bits, bits.form.policy
        self.left = np.zeros(bits.size, bool)
        """The rows that have to be decided one by one."""
        self.found: dict[Term, AmountColumn] = {}
        self._bounded: dict[Term, list[_Alike]] = defaultdict(list)
        self._giving: dict[Term, list[Literal]] = defaultdict(list)
        self._figures: dict[Term, list[Literal]] = defaultdict(list)
        for head in bits.instance.conclusions:
            if (quantity := valued(head)) is not None:
                self._giving[quantity].append(head)
            elif head.predicate == MEASURE:
                self._figures[head.arguments[0]].append(head)
        self._stated = set(bits.amounts)
        read = (each for heads in self._giving.values() for head in heads for each in leaves(head.arguments[1]))
        self._has_nameless_operand = Operator.ONLY in map(operator_of, read)
        self._flags = cache(lambda rows: as_flags(rows, bits.size))
        assert self._policy.valuation
        self._valuation = self._policy.valuation
        levels = self._valuation.levels
        for level in range(1, levels.count + 1):
            self._holds, self._possible = bits.holding(), bits.holding("possible")
            self._operand = cache(self._find_operand)
            due = {each: self._worked_out(each) for each in self._giving if levels.of(each) == level}
            for quantity, forms in due.items():
                for each in (each for each in forms if any(isinstance(end, Rationals) for end in each.value)):
                    self._state(quantity, each)

    def is_computed(self, quantity: Term) -> bool:
        return quantity in self._giving

    def steps(self, quantity: Term) -> list[list[Literal]]:
        """The values that rules give it, and then each adjustment in its turn."""
        heads = self._giving[quantity]
        adjustments = sorted((each for each in heads if each.predicate == ADJUSTMENT), key=lambda e: e.arguments[2])
        return [[each for each in heads if each.predicate != ADJUSTMENT], *([each] for each in adjustments)]

    def _worked_out(self, quantity: Term) -> list[_Alike]:
        if quantity in self._figures or quantity in self._bits.amounts:
            raise NotColumnwise
        (heads, *adjustments), pieces, won, ratios = self.steps(quantity), [], 0, 0
        for head in (each for each in heads if self._holds[each]):
            won |= self._holds[head]
            ratios |= self._holds[head] if is_quotient(head.arguments[1]) else 0
            pieces += self._pieces(head.arguments[1], self._holds[head])
        for head in self._valuation.last_resorts.intersection(heads):
            self._leave(self._possible[head] & ~won)
        forms = self._merged(pieces)
        for (head,) in adjustments:
            if self._possible[head] & won:
                forms = self._merged([piece for each in forms for piece in self._adjusted(each, head)])
        for place, (rows, value) in enumerate(forms):
            if rows & ratios and not value.unit:
                self._leave(rows & ~ratios)
                forms[place] = _Alike(rows, value._replace(unit=RATIO))
        return forms

    def _adjusted(self, before: _Alike, head: Literal) -> Iterator[Piece]:
        holds, possible = self._holds[head], self._possible[head]
        if len(kept := self._places(before.rows & ~possible)):
            yield kept, before.at(kept)
        yield from self._pieces(head.arguments[1], before.rows & holds, before)
        yield from self._pieces(head.arguments[1], before.rows & possible & ~holds, before, is_certain=False)

    def _pieces(
        self, expression: Term, where: int, so_far: _Alike | None = None, is_certain: bool = True
    ) -> Iterator[Piece]:
        todo = [rows] if where and len(rows := self._places(where)) else []
        for rows in todo:
            try:
                before = so_far.at(rows) if so_far else UNKNOWN
                value = evaluated(expression, cache(lambda term, rows=rows: self._read(term, rows)), before)
                if not is_certain:
                    if value.unit != before.unit and not (value.is_unknown or before.is_unknown):
                        raise NotColumnwise
                    value = hull([before, value])
                if value.is_unknown:
                    value = UNKNOWN
                elif value.unit == TEXT or (is_calendar(value.unit) and not (value.unit == DATE and value.is_exact)):
                    raise NotColumnwise
                yield rows, value._replace(high=value.low) if value.is_exact else value
            except Disagreement as split:
                todo += rows[split.flags], rows[~split.flags]
            except (NotColumnwise, Unworkable):
                self.left[rows] = True

    def _merged(self, pieces: Sequence[Piece]) -> list[_Alike]:
        """The exact values are those in the unit of most rows."""
        shapes: dict[tuple[str, bool, bool, bool], list[Piece]] = defaultdict(list)
        for rows, (low, high, unit, _) in pieces:
            shapes[unit, low is high, isinstance(low, float), isinstance(high, float)].append(
                (rows, Interval(low, high))
            )
        sizes = {shape[0]: sum(len(rows) for rows, _ in own) for shape, own in shapes.items() if shape[1]}
        found, size = [], self._bits.size
        for (unit, is_exact, lacks_low, lacks_high), own in shapes.items():
            flags = np.zeros(size, bool)
            for rows, _ in own:
                flags[rows] = True
            if is_exact and unit != max(sizes, key=sizes.__getitem__):
                self.left |= flags
                continue
            low = -inf if lacks_low else Rationals.placed([(rows, each.low) for rows, each in own], size)
            if is_exact or lacks_high:
                high = low if is_exact else inf
            else:
                high = Rationals.placed([(rows, each.high) for rows, each in own], size)
            found.append(_Alike(as_bits(flags), Interval(low, high, unit)))
        return found

    def _read(self, term: Term, rows: np.ndarray) -> Interval:
        amounts, is_named = self._operand(term), operator_of(term) is None
        if amounts is None and (not is_named or term in self._bits.amounts or term in self._figures):
            raise NotColumnwise
        forms = self._bounded.get(term, [])
        if amounts and self._flags(amounts.known)[rows].any():
            forms = [_Alike(amounts.known, exactly(amounts.values(), amounts.unit))]
        for each in forms:
            if (flags := self._flags(each.rows)[rows]).all():
                low, high, unit, _ = each.at(rows)
                return interval_of(_one(unit))._replace(low=low, high=high)
            if flags.any():
                raise Disagreement(flags)
        if not is_named:  # Some other quantity may be the only one in that unit.
            raise NotColumnwise
        return UNKNOWN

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

    def _state(self, quantity: Term, form: _Alike) -> None:
        bits, (low, high, unit, _) = self._bits, form.value
        floats = [end.floats() for end in ([low] if form.is_exact else [low, high]) if isinstance(end, Rationals)]
        least, most = (1, _LAST_DAY) if unit == DATE else (-(10.0**MAX_DIGITS), 10.0**MAX_DIGITS)
        for each in floats:
            self.left |= ((each < least) | (each > most)) & self._flags(form.rows)
        example, comparisons = measure(quantity, _one(unit)), bits.instance.comparisons
        others = [each for each in self._policy.implied(example) if each.test and each.arguments[0] not in self._stated]
        for fact in (example, *others):
            name = fact.arguments[0]
            compared = [atom for atom in comparisons.differences if name in atom.quantities]
            if fact.range != example.range:
                # The weekday of a date that was worked out, say.
                if (compared and name != quantity) or comparisons.scale(name, fact.range.unit).tests:
                    raise NotColumnwise
            elif form.is_exact:
                self.found[name] = AmountColumn(unit, form.rows, lambda: low)
                bits.measure(name, self.found[name], floats[0])
                bits.compare(compared)
            else:
                self._bounded[name].append(form)
                bits.bound(name, form.value, form.rows)
                self._leave(form.rows if compared or self._has_nameless_operand else 0)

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
