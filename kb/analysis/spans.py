"""The engine's arithmetic, on amounts that a search has yet to choose.

Whatever is a constant goes through the engine itself. For the rest, the engine is run on samples to find the factors
that its units bring, so that what an operator makes of units is said only there.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from math import inf, prod
from typing import NamedTuple

import clingo

from ..deadline import check_time
from ..engine.arithmetic import UNKNOWN, Interval, Unworkable, apply, exactly, hull
from ..engine.ground_program import FALSE, TRUE
from ..logic.expressions import TEXT_TESTS, Operator
from ..logic.ranges import Range
from ..logic.units import CLOCK, DATE, MINUTES_A_DAY, MOMENT, TEXT, Number, conversion, is_calendar
from .circuit import Circuit
from .smt import Smt, all_of, numeral, truth, within

_FEW_BOUNDS, _FEW_FIGURES = 24, 64
"""Past this many, constants are no longer kept apart."""
_SAMPLE_DAY, _HUGE = 739_000, 10**40
_PRODUCTS = (Operator.TIMES, Operator.SHARE)
_ROUNDINGS = {
    Operator.ROUNDED_DOWN: "(to_int {0})",
    Operator.ROUNDED_UP: "(- (to_int (- {0})))",
    Operator.ROUNDED: "(ite (>= {0} 0.0) (to_int (+ {0} 0.5)) (- (to_int (- 0.5 {0}))))",
}
_BLANKED = frozenset(
    {Operator.MINUS, Operator.LATER, Operator.EARLIER, Operator.APART, Operator.AFTER, Operator.BEFORE, Operator.WITHIN}
)
"""Where one operand of these is missing, the others make no difference."""
_AFFINE = frozenset(
    {
        *_PRODUCTS,
        *(Operator.PLUS, Operator.MINUS, Operator.DIVIDED, Operator.MEAN, Operator.GAP),
        *(Operator.LATER, Operator.EARLIER, Operator.AFTER, Operator.BEFORE),
    }
)
"""With numbers and whole days, and no divisor that varies, these are linear in each operand."""


class Span(NamedTuple):
    """An `Interval` whose ends are terms for z3. None stands for no end."""

    low: str | None
    high: str | None
    unit: str = ""


Bounds = Interval | Span
Prospects = dict[Bounds | None, int]
"""What a value may be, each with the circuit's value that says when. None is a fault, such as a division by zero."""
_Results = Iterator[tuple[Bounds | None, int]]


def span_of(value: Bounds) -> Span:
    if isinstance(value, Span):
        return value
    low, high = (None if abs(end) == inf else numeral(end) for end in (value.low, value.high))
    return Span(low, high, value.unit)


def _sample(value: Bounds, at: Number) -> Interval:
    return Interval(at, at, value.unit, isinstance(value, Interval) and value.written)


def _is_fixed(value: Bounds) -> bool:
    return isinstance(value, Interval) and (value.is_exact or value.is_unknown)


class Calculator:
    def __init__(self, solver: clingo.Control, circuit: Circuit, smt: Smt) -> None:
        self._solver, self.gate, self._circuit, self.smt = solver, circuit.gate, circuit, smt
        self._atoms: dict[str, int] = {}
        self._results: dict[object, list[tuple[Bounds | None, int, bool]]] = {}
        self._offsets: dict[str, tuple[str, Number]] = {}
        """Each term that is another plus a constant."""
        self._is_rough = False
        self.doubts: set[int] = set()
        """Where one of these is true, a value is only an estimate."""

    def holding(self, formula: str) -> int:
        """The circuit's value that is true where a formula about numbers is."""
        if formula not in self._atoms:
            with self._solver.backend() as backend:
                atom = self._atoms[formula] = backend.add_atom()
                backend.add_rule([atom], choice=True)
            self.smt.require(f"(= {truth(atom)} {formula})")
        return self._atoms[formula]

    def formula(self, value: int) -> str:
        with self._solver.backend() as backend:
            return truth(self._circuit.literal(value, backend))

    def inside(self, value: Span, allowed: Range) -> int:
        return self.holding(within(value.low, value.high, allowed))

    def round_the_clock(self, minutes: Span) -> Span:
        day = numeral(MINUTES_A_DAY)
        name = self.smt.named(f"(- {minutes.low} (* {day} (to_real (to_int (/ {minutes.low} {day})))))")
        return Span(name, name, minutes.unit)

    def same(self, one: Bounds, other: Bounds) -> int:
        found = conversion(other.unit, one.unit)
        if found is None or TEXT in (one.unit, other.unit):
            return TRUE if one[:3] == other[:3] else FALSE
        if isinstance(one, Interval) and isinstance(other, Interval):
            return TRUE if one[:2] == tuple(end * found[0] + found[1] for end in other[:2]) else FALSE
        converted = self.combined([(found[0], span_of(other))], found[1], one.unit)
        ends = list(zip(span_of(one)[:2], converted[:2], strict=True))
        if any((ours is None) != (theirs is None) for ours, theirs in ends):
            return FALSE
        unlike = [f"(= {ours} {theirs})" for ours, theirs in ends if ours != theirs]
        return self.holding(all_of(unlike)) if unlike else TRUE

    def gathered(self, results: Iterable[tuple[Bounds | None, int]], thrifty: bool = False) -> Prospects:
        """Spans of one shape become one. With `thrifty`, so do constants once they are many."""
        ways: dict[Bounds | None, list[list[int]]] = defaultdict(list)
        for value, when in results:
            if when != FALSE:
                ways[UNKNOWN if value and value[:2] == (None, None) else value].append([when])
        numbers = [each for each in ways if isinstance(each, Interval) and each.unit != TEXT and not each.is_unknown]
        figures, bounds = ([each for each in numbers if each.is_exact == wanted] for wanted in (True, False))
        many, has_span = set(), any(isinstance(each, Span) for each in ways)
        for constants, few in ((figures, _FEW_FIGURES), (bounds, _FEW_BOUNDS)):
            if thrifty and (has_span or len(constants) > few):
                many.update(constants)
        found: Prospects = {}
        shapes: dict[object, list[tuple[Span, int]]] = defaultdict(list)
        for value, bodies in ways.items():
            if value is not None and (isinstance(value, Span) or value in many):
                low, high, unit = span = span_of(value)
                shapes[unit, low is None, high is None, low == high].append((span, self.gate(bodies)))
            else:
                found[value] = self.gate(bodies)
        for (merged, first), *others in shapes.values():
            for span, when in others:
                low, high = (
                    ours and theirs and self._either(when, ours, theirs)
                    for ours, theirs in zip(span[:2], merged[:2], strict=True)
                )
                merged = Span(low, high, span.unit)
            found[merged] = self.gate([[first], *([when] for _, when in others)])
        return found

    def _either(self, when: int, ours: str, theirs: str) -> str:
        """z3 is far quicker with a sum of choices than with a choice of sums, and a score is a long one."""
        (base, one), (other_base, other) = (self._offsets.get(each, (each, 0)) for each in (ours, theirs))
        if ours == theirs:
            return ours
        if base == other_base:
            return self.smt.named(f"(+ {base} (ite {self.formula(when)} {numeral(one)} {numeral(other)}))")
        return self.smt.named(f"(ite {self.formula(when)} {ours} {theirs})")

    def only_if(self, condition: int, prospects: Prospects) -> _Results:
        return ((value, self.gate([[condition, when]])) for value, when in prospects.items())

    def apply(self, operator: Operator | None, operands: Sequence[Prospects]) -> Prospects:
        """With no operator, the hull of the operands."""
        results = []
        for chosen in product(*(each.items() for each in operands)):
            check_time()
            if (when := self.gate([[each for _, each in chosen]])) != FALSE:
                for value, condition, is_rough in self._applied(operator, tuple(each for each, _ in chosen)):
                    results.append((value, self.gate([[when, condition]])))
                    self.doubts.update([results[-1][1]] if is_rough else [])
        return self.gathered(results, thrifty=True)

    def combined(self, terms: Iterable[tuple[Number, Span]], constant: Number, unit: str) -> Span:
        """A sum of multiples."""
        terms, ends = [each for each in terms if each[0]], []
        if [factor for factor, _ in terms] == [1] and not constant:
            return terms[0][1]._replace(unit=unit)
        for side in (0, 1):
            parts = [(factor, span[side if factor > 0 else 1 - side]) for factor, span in terms]
            total = " ".join(f"(* {numeral(factor)} {end})" for factor, end in parts)
            is_finite = all(end for _, end in parts)
            ends.append(self.smt.named(f"(+ 0.0 {numeral(constant)} {total})") if is_finite else None)
            if is_finite and [factor for factor, _ in parts] == [1]:
                self._offsets[str(ends[-1])] = str(parts[0][1]), constant
        return Span(ends[0], ends[1], unit)

    def _applied(
        self, operator: Operator | None, operands: tuple[Bounds | None, ...]
    ) -> list[tuple[Bounds | None, int, bool]]:
        if (operator, operands) not in self._results:
            self._is_rough, values = False, [each for each in operands if each is not None]
            try:
                found = list(self._work_out(operator, values)) if len(values) == len(operands) else [(None, TRUE)]
            except Unworkable as error:
                # In other units than those that the search chose, it might have had a value.
                found, self._is_rough = [(None, TRUE)], "zero" not in error.cause
            self._results[operator, operands] = [(value, when, self._is_rough) for value, when in found]
        return self._results[operator, operands]

    def _work_out(self, operator: Operator | None, operands: Sequence[Bounds]) -> _Results:
        constants = [each for each in operands if isinstance(each, Interval)]
        units = [each.unit for each in operands]
        if len(constants) == len(operands):
            yield apply(operator, constants) if operator else hull(constants), TRUE
        elif operator in _PRODUCTS and any(each.is_unknown for each in constants):
            zero = self.gate([self.same(each, exactly(0, each.unit))] for each in operands)
            yield from ((exactly(0), zero), (UNKNOWN, -zero))
        elif operator and operator in _BLANKED and any(each.is_unknown for each in constants) and TEXT not in units:
            samples = (each if isinstance(each, Interval) else _sample(each, _SAMPLE_DAY) for each in operands)
            yield apply(operator, list(samples)), TRUE
        elif operator in TEXT_TESTS or TEXT in units:
            self._is_rough = True
            yield UNKNOWN, TRUE
        elif operator is Operator.MINUS and units == [CLOCK, CLOCK]:
            gap = span_of(self._linear(Operator.GAP, operands))._replace(unit="minute")
            yield self.round_the_clock(gap) if gap.low == gap.high else gap, TRUE
        else:
            self._is_rough |= MOMENT in units
            in_days = DATE in units or any(each in ("day", "week", "month", "year") for each in units[2:])
            yield self._value(operator, list(map(self._day_of, operands)) if in_days else operands), TRUE

    def _day_of(self, value: Bounds) -> Bounds:
        if isinstance(value, Interval) or value.unit != MOMENT:
            return value
        days = self.combined([(Fraction(1, MINUTES_A_DAY), value)], 0, "")
        return self._rounded(Operator.ROUNDED_DOWN, days, exactly(1))._replace(unit=DATE)

    def _value(self, operator: Operator | None, operands: Sequence[Bounds]) -> Bounds:
        if operator and all(isinstance(each, Interval) for each in operands):
            return apply(operator, [each for each in operands if isinstance(each, Interval)])
        match operator:
            case None | Operator.LESSER | Operator.GREATER:
                alike = self._alike(operands)
                low = self._extreme([each.low for each in alike], operator is not Operator.GREATER, -1)
                high = self._extreme([each.high for each in alike], operator is Operator.LESSER, 1)
                return Span(low, high, alike[0].unit)
            case Operator.ROUNDED | Operator.ROUNDED_UP | Operator.ROUNDED_DOWN:
                return self._rounded(operator, *operands)
            case Operator.PART:
                whole, start, *stop = operands
                gap = self._value(Operator.GAP, [self._value(Operator.LESSER, [whole, *stop]), start])
                unit = apply(operator, [_sample(each, 1) for each in operands]).unit
                return self._value(Operator.GREATER, [gap, exactly(0)])._replace(unit=unit)
            case Operator.WITHIN:
                both = [self._value(each, operands) for each in (Operator.AFTER, Operator.BEFORE)]
                return self._value(Operator.GREATER, both)
            case Operator.APART:
                return self._apart(operands)
        return self._linear(operator, operands)

    def _alike(self, operands: Sequence[Bounds]) -> list[Span]:
        found = []
        for place, value in enumerate(operands):
            zero, one = (
                apply(Operator.LESSER, [_sample(each, at if i == place else _HUGE) for i, each in enumerate(operands)])
                for at in (0, 1)
            )
            found.append(self.combined([(one.low - zero.low, span_of(value))], zero.low, one.unit))
        return found

    def _extreme(self, ends: Sequence[str | None], least: bool, side: int) -> str | None:
        """The least or the greatest of some lower (-1) or upper (1) ends."""
        finite = list(dict.fromkeys(each for each in ends if each))
        if not finite or (None in ends and least == (side < 0)):
            return None
        offsets = {each: self._offsets.get(each, (each, 0)) for each in finite}
        if len({base for base, _ in offsets.values()}) == 1:
            return (min if least else max)(finite, key=lambda each: offsets[each][1])
        return reduce(lambda a, b: self.smt.named(f"(ite ({'<' if least else '>'} {a} {b}) {a} {b})"), finite)

    def _rounded(self, operator: Operator, value: Bounds, step: Bounds) -> Bounds:
        if not (isinstance(step, Interval) and step.is_exact):
            self._is_rough = True
            return value
        size = apply(Operator.ROUNDED_UP, [_sample(value, Fraction(1, _HUGE)), step])
        low, high, _ = self.combined([(1 / Fraction(size.low), span_of(value))], 0, "")
        low, high = (end and self.smt.named(f"(to_real {_ROUNDINGS[operator].format(end)})") for end in (low, high))
        return self.combined([(size.low, Span(low, high))], 0, size.unit)

    def _apart(self, operands: Sequence[Bounds]) -> Bounds:
        one, other, *step = operands
        gap = self._value(Operator.GAP, [one, other])
        apart = self._value(Operator.GREATER, [gap, self.combined([(-1, span_of(gap))], 0, ""), exactly(0)])
        start, length = (_SAMPLE_DAY, 1461) if DATE in (one.unit, other.unit) else (0, 1)
        whole = [_sample(each, 1) for each in step]
        sample = apply(Operator.APART, [_sample(one, start + length), _sample(other, start), *whole])
        unscaled = apply(Operator.GAP, [_sample(one, start + length), _sample(other, start)]).low
        found = self.combined([(Fraction(sample.low) / abs(unscaled or 1), span_of(apart))], 0, sample.unit)
        if start and sample.unit in ("month", "year"):
            self._is_rough = True
            is_known = found.low is not None and found.high is not None
            return self._rounded(Operator.ROUNDED_DOWN, found, exactly(1)) if is_known else UNKNOWN
        return found

    def _linear(self, operator: Operator, operands: Sequence[Bounds]) -> Bounds:
        varying = [place for place, each in enumerate(operands) if not _is_fixed(each)]
        # Months are uneven, and a date moves only by whole days.
        scales = {each.unit for each in operands if is_calendar(each.unit)}
        is_even = scales <= {CLOCK} or (
            scales == {DATE}
            and all(operands[place].unit == DATE for place in varying)
            and not any(each.unit in ("month", "year") for each in operands)
        )
        self._is_rough |= operator not in _AFFINE or not is_even

        def at(point: Sequence[Number]) -> Interval:
            samples = dict(zip(varying, point, strict=True))
            values = [_sample(each, samples[i]) if i in samples else each for i, each in enumerate(operands)]
            return apply(operator, [each for each in values if isinstance(each, Interval)])

        # Later operands are sampled earlier in the day, so that no time wraps round midnight.
        starts = {DATE: _SAMPLE_DAY, MOMENT: _SAMPLE_DAY * MINUTES_A_DAY}
        origin = [starts.get(operands[i].unit, 600 - 300 * i if operands[i].unit == CLOCK else 1) for i in varying]
        steps = [1461 if operands[place].unit == DATE else 12 for place in varying]
        self._is_rough |= operator is Operator.DIVIDED and 1 in varying
        base = at(origin)
        if base.is_unknown:
            return UNKNOWN
        moved = ([*origin[:place], origin[place] + step, *origin[place + 1 :]] for place, step in enumerate(steps))
        slopes = [Fraction(at(point).low - base.low) / step for point, step in zip(moved, steps, strict=True)]
        far = at([each + 2 * step for each, step in zip(origin, steps, strict=True)])
        if not scales and far.low - base.low != sum(2 * a * b for a, b in zip(slopes, steps, strict=True)):
            return self._curved(operator, operands, varying, at)
        self._is_rough |= not base.is_exact
        constant = base.low - sum(a * b for a, b in zip(slopes, origin, strict=True))
        return self.combined(zip(slopes, (span_of(operands[i]) for i in varying), strict=True), constant, base.unit)

    def _curved(
        self,
        operator: Operator,
        operands: Sequence[Bounds],
        varying: list[int],
        at: Callable[[Sequence[Number]], Interval],
    ) -> Bounds:
        """A product or a quotient. With one factor between two constants, it is still linear at each of them."""
        divides = operator is Operator.DIVIDED and 1 in varying
        for place in varying:
            value = operands[place]
            if isinstance(value, Interval) and value.low > -inf and value.high < inf and not divides:
                ends = ([*operands[:place], _sample(value, end), *operands[place + 1 :]] for end in value[:2])
                return self._value(None, list(map(partial(self._value, operator), ends)))
        self._is_rough = True
        spans = [span_of(operands[place]) for place in varying]
        if any(each.low != each.high for each in spans):
            return UNKNOWN
        ones, factors = at([1] * len(spans)), [str(each.low) for each in spans]
        if divides:
            term = f"(/ (* 1.0 {numeral(ones.low)} {' '.join(factors[:-1])}) {factors[-1]})"
        else:  # The sum, over the corners of a unit cube, of the value there times the corner's weight.
            corners = (
                [
                    numeral(at(corner).low),
                    *(x if one else f"(- 1.0 {x})" for one, x in zip(corner, factors, strict=True)),
                ]
                for corner in product((0, 1), repeat=len(spans))
                if prod(corner) or at(corner).low
            )
            term = f"(+ 0.0 {' '.join('(* ' + ' '.join(each) + ')' for each in corners)})"
        return Span(name := self.smt.named(term), name, ones.unit)
