"""A value as a program wants it."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

from .ranges import Range
from .units import CLOCK, DATE, MINUTES_A_DAY, MOMENT, TEXT, decimal, is_calendar

Value = Decimal | int | datetime | date | time | str


def value_of(known: Range) -> Value | None:
    """None unless there is exactly one. A fraction that has no exact decimal gets 28 digits."""
    point = known.point
    if known.unit == DATE and len(known.cuts) == 2 and known.cuts[1][0] - known.cuts[0][0] == 1:
        return date.fromordinal(known.cuts[0][0]) if 1 <= known.cuts[0][0] <= date.max.toordinal() else None
    if point is None or known.unit == TEXT:
        return point
    if known.unit in (CLOCK, MOMENT):
        moment = datetime.min + timedelta(minutes=float(point - (MINUTES_A_DAY if known.unit == MOMENT else 0)))
        return moment if known.unit == MOMENT else moment.time()
    if is_calendar(known.unit):
        return None
    if point.denominator == 1:
        return int(point)
    written = decimal(point)
    return Decimal(point.numerator) / point.denominator if "/" in written else Decimal(written)


def as_json(value: object) -> object:
    """A decimal as a number, and a date or a time in ISO form."""
    if isinstance(value, Decimal):
        return float(value)
    return value.isoformat() if isinstance(value, date | time) else value
