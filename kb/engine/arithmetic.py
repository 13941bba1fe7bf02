"""Exact arithmetic on amounts with units, and on what is known of amounts that are not known exactly."""

from collections.abc import Callable, Sequence
from datetime import date
from fractions import Fraction
from functools import lru_cache, reduce
from math import ceil, floor, inf
from typing import Any, NamedTuple

from ..errors import AdviseeError
from ..logic.expressions import Operator
from ..logic.matching import MAX_DIGITS
from ..logic.ranges import Range
from ..logic.units import (
    CLOCK,
    COUNT,
    CURRENCIES,
    DATE,
    DELTA,
    MINUTES_A_DAY,
    MOMENT,
    PERCENT,
    RATIO,
    TEXT,
    conversion,
    exact,
    is_calendar,
    is_money,
    joined_unit,
    unit_factors,
)

_TOO_LARGE = 10**MAX_DIGITS
_HUNDREDTH = Fraction(1, 100)
_MONTHS_IN = {"month": 1, "year": 12}


class Unworkable(AdviseeError):
    """An expression that has no value."""


class Interval(NamedTuple):
    """From `low` to `high`, both included. They are equal for a value that is known, and may be infinite."""

    low: Any
    high: Any
    unit: str = ""
    written: bool = False
    """It stands in the rule, and is not worked out from the situation."""

    @property
    def is_exact(self) -> bool:
        return self.low is self.high or self.low == self.high

    @property
    def is_unknown(self) -> bool:
        # A fraction is slow to compare with a float.
        return type(self.low) is float and self.low == -inf and self.high == inf


UNKNOWN = Interval(-inf, inf)


def exactly(value: Any, unit: str = "") -> Interval:
    return Interval(value, value, unit)


def interval_of(allowed: Range) -> Interval:
    if allowed.unit == TEXT:
        return UNKNOWN if allowed.point is None else exactly(allowed.point, TEXT)
    if allowed.unit == RATIO:
        return interval_of(allowed._replace(unit=""))._replace(written=True)
    if (point := allowed.point) is not None and not is_calendar(allowed.unit):
        return Interval(point, point, allowed.unit)
    low, high = allowed.cuts[0][0], inf if len(allowed.cuts) % 2 else allowed.cuts[-1][0]
    whole_days = is_calendar(allowed.unit) and allowed.unit not in (CLOCK, MOMENT)
    return Interval(low, high - 1 if whole_days else high, allowed.unit)


def range_of(value: Interval) -> Range | None:
    """None if nothing is known."""
    low, high, unit, _ = value
    if value.is_unknown or (unit == CLOCK and not value.is_exact):
        return None
    if unit == TEXT:
        return Range.of("=", low, unit)
    if unit == CLOCK:
        return Range.of("=", exact(low % MINUTES_A_DAY), unit)
    for end in (low, high):
        if type(end) is not float and abs(end.numerator) > _TOO_LARGE * end.denominator:
            raise Unworkable(f"its value has more than {MAX_DIGITS} digits")
    if value.is_exact and not is_calendar(unit):
        return Range.of("=", exact(low), unit)
    found = Range.everything(unit)
    if low != -inf:
        found = found.intersection(Range.of(">=", exact(low), unit))
    if high != inf:
        whole_days = is_calendar(unit) and unit != MOMENT
        found = found.intersection(Range.of("<", high + 1, unit) if whole_days else Range.of("<=", exact(high), unit))
    return found


def hull(values: Sequence[Interval]) -> Interval:
    if any(each.unit == TEXT for each in values):
        return values[0] if len({each.low for each in values}) == 1 else UNKNOWN
    alike = _alike(values)
    return Interval(min(each.low for each in alike), max(each.high for each in alike), alike[0].unit)


def apply(operator: Operator, operands: Sequence[Interval]) -> Interval:
    is_written = True
    for each in operands:
        if each.unit == TEXT and operator not in _ON_TEXT:
            raise Unworkable(f'"{each.low}" is not a number')
        is_written = is_written and each.written
    found = (_ON_TEXT.get(operator) or _ON_NUMBERS[operator])(*operands)
    return UNKNOWN if found.is_unknown else Interval(found.low, found.high, found.unit, is_written)


def _name(unit: str) -> str:
    return (
        {DATE: "a date", CLOCK: "a time of day", MOMENT: "a date"}.get(unit) or unit.removeprefix(COUNT) or "a number"
    )


def _to(value: Interval, unit: str) -> Interval:
    if value.unit == unit:
        return value
    found = conversion(value.unit, unit)
    if found is None and not value.is_unknown:
        raise Unworkable(f"{_name(value.unit)} cannot be converted to {_name(unit)}")
    factor, offset = found or (1, 0)
    if factor == 1 and not offset:
        return Interval(value.low, value.high, unit, value.written)
    return Interval(value.low * factor + offset, value.high * factor + offset, unit, value.written)


def _alike(values: Sequence[Interval]) -> list[Interval]:
    """In the first unit among them. Beside a percentage, a bare number is a fraction."""
    units = [each.unit for each in values if each.unit]
    if not units:
        return list(values)
    if MOMENT in units and len(set(units)) > 1:
        return _alike([_coarser(each, DATE if DATE in units else CLOCK) for each in values])
    if units[0] == PERCENT:
        values = [_scaled(each, 100) if not each.unit and each.written else each for each in values]
    if units[0] in ("cent", "penny"):  # Nobody wants $135 as 13,500 cents.
        units.sort(key=lambda each: each not in CURRENCIES)
    return [_to(each, units[0]) for each in values]


def _coarser(value: Interval, scale: str) -> Interval:
    if value.unit != MOMENT:
        return value
    day, minute = divmod(value.low, MINUTES_A_DAY)
    return exactly(day if scale == DATE else minute, scale) if value.is_exact else UNKNOWN


def _scaled(value: Interval, factor: Any) -> Interval:
    if factor == 1:
        return value
    low = high = value.low * factor
    if value.high is not value.low:
        low, high = sorted((low, value.high * factor))
    return Interval(low, high, value.unit, value.written)


def _plus(left: Interval, right: Interval) -> Interval:
    if is_calendar(left.unit) or is_calendar(right.unit):
        return _later(left, right) if is_calendar(left.unit) else _later(right, left)
    if right.unit == PERCENT and left.unit != PERCENT and (left.unit or not left.written):  # "The price plus 10%"
        return _share(_plus(exactly(100, PERCENT), right), left)
    right = right._replace(unit=right.unit.removeprefix(DELTA)) if left.unit.startswith("deg") else right
    if left.unit.startswith("deg") and right.unit.startswith("deg"):  # A rise of temperature has no offset.
        right = _scaled(right, (conversion(right.unit, left.unit) or (1, 0))[0])._replace(unit=left.unit)
    left, right = _alike([left, right])
    if left.low is left.high and right.low is right.high:
        return exactly(left.low + right.low, left.unit)
    return Interval(left.low + right.low, left.high + right.high, left.unit)


def _minus(left: Interval, right: Interval) -> Interval:
    if not is_calendar(right.unit):
        return _plus(left, _scaled(right, -1))
    gap = _gap(left, right)
    if CLOCK in (left.unit, right.unit) and gap.is_exact:  # From 11 pm to 1 am is two hours.
        return exactly(gap.low % MINUTES_A_DAY, gap.unit)
    return gap


def _gap(left: Interval, right: Interval) -> Interval:
    left, right = _alike([left, right])
    unit = {DATE: "day", CLOCK: "minute", MOMENT: "minute"}.get(left.unit, left.unit)
    return Interval(left.low - right.high, left.high - right.low, unit)


def _later(moment: Interval, duration: Interval) -> Interval:
    if moment.is_unknown or duration.is_unknown:
        return UNKNOWN
    if not is_calendar(moment.unit):
        return _plus(moment, duration)
    if moment.unit not in (DATE, CLOCK, MOMENT):
        raise Unworkable("it needs a whole date, with its year")
    if moment.unit != CLOCK and duration.unit in _MONTHS_IN:
        months = _scaled(duration, _MONTHS_IN[duration.unit])
        low, high = (_months_later(moment[end], months[end], moment.unit) for end in (0, 1))
        return Interval(low, high, moment.unit)
    if moment.unit == DATE:
        days = _to(duration, "day")
        if days.is_exact and days.low.denominator != 1:  # With the time of day unknown, it is one of two dates.
            days = Interval(floor(days.low), ceil(days.low))
        return Interval(moment.low + days.low, moment.high + days.high, DATE)
    minutes = _to(duration, "minute")
    return Interval(moment.low + minutes.low, moment.high + minutes.high, moment.unit)


def _months_later(value: Any, months: Any, scale: str) -> Any:
    from dateutil.relativedelta import relativedelta

    if inf in (abs(value), abs(months)):
        return value + months
    if months.denominator != 1:
        raise Unworkable("a date can only move by whole months")
    size = MINUTES_A_DAY if scale == MOMENT else 1
    day, rest = divmod(value, size)
    try:
        return (date.fromordinal(int(day)) + relativedelta(months=int(months))).toordinal() * size + rest
    except (ValueError, OverflowError):
        raise Unworkable("the date is outside the years 1 to 9999") from None


def _earlier(moment: Interval, duration: Interval) -> Interval:
    return _later(moment, _scaled(duration, -1))


def _apart(one: Interval, other: Interval, step: Interval | None = None) -> Interval:
    if step and step.unit in (*_MONTHS_IN, "day", "week"):
        one, other = _coarser(one, DATE), _coarser(other, DATE)
    if step and step.unit in _MONTHS_IN and one.unit == other.unit == DATE:
        from dateutil.relativedelta import relativedelta

        if not (one.is_exact and other.is_exact):
            return UNKNOWN
        passed = relativedelta(date.fromordinal(max(one.low, other.low)), date.fromordinal(min(one.low, other.low)))
        return exactly((12 * passed.years + passed.months) // _MONTHS_IN[step.unit], step.unit)
    gap = _gap(one, other)
    gap = Interval(max(0, gap.low, -gap.high), max(-gap.low, gap.high), gap.unit)
    return _to(gap, step.unit) if step else gap


def _product(one: Any, other: Any) -> Any:
    return 0 if 0 in (one, other) else one * other


def _times(*factors: Interval) -> Interval:
    low = high = 1
    for each in factors:
        if is_calendar(each.unit):
            raise Unworkable(f"{_name(each.unit)} cannot be multiplied or divided")
        if low is high and each.low is each.high and not isinstance(each.low, float):
            low = high = each.low * low
            continue
        ends = [_product(one, other) for one in (low, high) for other in (each.low, each.high)]
        low, high = min(ends), max(ends)
    if any(each.is_unknown for each in factors):
        return Interval(low, high)
    scale, unit = _unit_of_product(tuple([Interval(1, 1, each.unit, each.written) for each in factors]))
    return _scaled(Interval(low, high, unit), scale)


def _with_extent(names: list[str], factors: tuple[Interval, ...]) -> list[str]:
    """With the lengths as one area or volume, where a rate is per such a thing."""
    rates = [name for each in factors for name in unit_factors(each.unit)[1]]
    lengths = [name for name in names if rates and names[2:] and not is_money(name) and conversion(name, "m")]
    extent = joined_unit(lengths, [])
    is_wanted = lengths[1:] and any(conversion(extent, name) for name in rates)
    return [*(name for name in names if name not in lengths), extent] if is_wanted else names


@lru_cache(maxsize=1000)
def _unit_of_product(factors: tuple[Interval, ...]) -> tuple[Any, str]:
    """The unit once miles have cancelled "per mile" or "per km", and the scale that this brings."""
    above = _with_extent([name for each in factors for name in unit_factors(each.unit)[0]], factors)
    below, scale = [], Fraction(1)
    bare = sum(not each.unit and not each.written for each in factors)
    for each in factors:
        for name in unit_factors(each.unit)[1]:
            # In "15 mg per kg times 20 kg" it is the other factor's kilograms that cancel.
            others = sorted(above, key=lambda other: other in unit_factors(each.unit)[0])
            if twin := next((other for other in others if conversion(other, name)), None):
                above.remove(twin)
                scale *= (conversion(twin, name) or (1, 0))[0]
            elif bare and (each.written or name.startswith(COUNT)):
                bare -= 1  # A bare number takes the unit that it is wanted in.
            else:
                below.append(name)
    counts = [name for name in above if name.startswith(COUNT)]
    if len(above) > 1 and counts:  # 3 nights at $80 are $240.
        above = [name for name in above if name not in counts] or counts[:1]
    while PERCENT in above and (len(above) > 1 or bare):
        above.remove(PERCENT)
        scale /= 100
    if len(above) > 1 and any(map(is_money, above)):
        money, other = sorted(above, key=is_money, reverse=True)[:2]
        raise Unworkable(f"{money} cannot be multiplied by {other}; give a rate, such as 5 {money} per {other}")
    if len(above) == 2 and (found := conversion(above[1], above[0])):
        above, scale = [above[0], above[0]], scale * found[0]
    return exact(scale), joined_unit(above, below)


def _divided(dividend: Interval, divisor: Interval) -> Interval:
    if divisor.low == divisor.high == 0:
        raise Unworkable("it divides by zero")
    if divisor.low <= 0 <= divisor.high:
        return UNKNOWN
    low, high = (0 if abs(end) == inf else Fraction(1) / end for end in (divisor.high, divisor.low))
    above, below = unit_factors(divisor.unit)
    if divisor.unit == PERCENT != dividend.unit:
        return _times(dividend, _scaled(Interval(low, high, written=True), 100))
    if (divisor.unit.startswith(COUNT) and divisor.unit != dividend.unit) or (
        not dividend.unit and not below
    ):  # $90 among 3 guests is $30.
        above = ()
    elif is_money(dividend.unit) and is_money(divisor.unit):
        _to(dividend, divisor.unit)
    return _times(dividend, Interval(low, high, joined_unit(below, above), written=not above))


def _share(part: Interval, whole: Interval) -> Interval:
    if part.unit != PERCENT:
        return _times(part, whole)
    return _scaled(_times(Interval(part.low, part.high, "", written=True), whole), _HUNDREDTH)


def _chosen(choose: Callable[..., Any]) -> Callable[..., Interval]:
    def among(*values: Interval) -> Interval:
        alike = _alike(values)
        return Interval(choose(each.low for each in alike), choose(each.high for each in alike), alike[0].unit)

    return among


def _mean(*values: Interval) -> Interval:
    return _scaled(total(values), Fraction(1, len(values)))


def total(values: Sequence[Interval]) -> Interval:
    return reduce(_plus, _alike(values)) if values else exactly(0)


def _half_away(value: Fraction) -> int:
    return floor(value + Fraction(1, 2)) if value >= 0 else -floor(Fraction(1, 2) - value)


def _rounding(whole: Callable[[Fraction], int]) -> Callable[..., Interval]:
    def rounded(value: Interval, step: Interval) -> Interval:
        if step.unit in ("cent", "penny") and value.unit not in ("cent", "penny"):
            step = _scaled(step, Fraction(1, 100))._replace(unit="")
        size = _to(step, value.unit).low
        if size <= 0:
            raise Unworkable("it rounds to a step that is not above zero")
        low, high = (end if abs(end) == inf else whole(end / Fraction(size)) * size for end in (value.low, value.high))
        return Interval(low, high, value.unit or step.unit)

    return rounded


def _part(whole: Interval, start: Interval, stop: Interval | None = None) -> Interval:
    return _chosen(max)(_gap(_chosen(min)(whole, stop) if stop else whole, start), exactly(0))


def _after(one: Interval, other: Interval, step: Interval, way: int = 1) -> Interval:
    """Days and months are those of the calendar, whatever the time of day. Months are counted off from `other`."""
    if one.is_unknown or other.is_unknown:
        return UNKNOWN
    if step.unit != "minute":
        one, other = _coarser(one, DATE), _coarser(other, DATE)
    if step.unit != "month" or not one.unit == other.unit == DATE:
        return _to(_scaled(_gap(one, other), way), step.unit)
    if not (one.is_exact and other.is_exact):
        return UNKNOWN
    months = floor((one.low - other.low) / 30.4375) - 2
    while _months_later(other.low, months + 1, DATE) <= one.low:
        months += 1
    start, stop = (_months_later(other.low, each, DATE) for each in (months, months + 1))
    return exactly(way * (months + Fraction(one.low - start, stop - start)), "month")


def _before(one: Interval, other: Interval, step: Interval) -> Interval:
    return _after(one, other, step, -1)


def _within(one: Interval, other: Interval, step: Interval) -> Interval:
    return _chosen(max)(_after(one, other, step), _before(one, other, step))


def _testing(test: Callable[[str, str], bool]) -> Callable[..., Interval]:
    def tested(value: Interval, text: Interval) -> Interval:
        if not (value.is_exact and text.is_exact):
            return UNKNOWN
        return exactly(int(test(str(value.low), str(text.low))))

    return tested


_ON_TEXT: dict[Operator, Callable[..., Interval]] = {
    Operator.CONTAINS: _testing(str.__contains__),
    Operator.STARTS: _testing(str.startswith),
    Operator.ENDS: _testing(str.endswith),
}
_ON_NUMBERS: dict[Operator, Callable[..., Interval]] = {
    Operator.PLUS: _plus,
    Operator.MINUS: _minus,
    Operator.TIMES: _times,
    Operator.DIVIDED: _divided,
    Operator.SHARE: _share,
    Operator.LESSER: _chosen(min),
    Operator.GREATER: _chosen(max),
    Operator.MEAN: _mean,
    Operator.ROUNDED: _rounding(_half_away),
    Operator.ROUNDED_UP: _rounding(ceil),
    Operator.ROUNDED_DOWN: _rounding(floor),
    Operator.PART: _part,
    Operator.LATER: _later,
    Operator.EARLIER: _earlier,
    Operator.APART: _apart,
    Operator.GAP: lambda one, other: _gap(one, other)._replace(unit=""),
    Operator.AFTER: _after,
    Operator.BEFORE: _before,
    Operator.WITHIN: _within,
}
