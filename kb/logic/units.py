"""Units of measurement, and exact conversion between them."""

from fractions import Fraction
from functools import cache
from typing import Any

Number = int | Fraction

# Scales of the calendar. A clock time counts minutes; each of the others gives a day or month the span [n, n + 1).
CLOCK = "@clock"
WEEKDAY = "@weekday"
MONTH = "@month"
DAY_OF_MONTH = "@day of month"
DAY_OF_YEAR = "@day of year"
DATE = "@date"
BOUNDS = {CLOCK: (0, 1440), WEEKDAY: (0, 7), MONTH: (1, 13), DAY_OF_MONTH: (1, 32), DAY_OF_YEAR: (1, 367)}
COUNT = "count of "
"""Begins the unit of a count, such as "count of point"."""
CURRENCIES = frozenset({"USD", "EUR", "GBP", "JPY", "INR", "CHF", "CAD", "AUD", "CNY"})

# Words that name several units take whichever the other side of the comparison has.
_VAGUE = {"degree": ("degC", "degF"), "pound": ("GBP", "lb")}
_SUBUNITS = {"cent": ("USD", "EUR", "CAD", "AUD"), "penny": ("GBP", "pound")}


def exact(value: Number) -> Number:
    """Whole numbers as `int`, which compares much faster than `Fraction`."""
    return value.numerator if value.denominator == 1 else value


def decimal(value: Number) -> str:
    """The number as a decimal where that is exact, otherwise as a fraction."""
    for places in range(value.denominator.bit_length() + 1):
        if 10**places % value.denominator == 0:
            digits = str(abs(value * 10**places)).rjust(places + 1, "0")
            return "-" * (value < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)
    return str(value)


def is_calendar(unit: str) -> bool:
    return unit.startswith("@")


@cache
def conversion(source: str, target: str) -> tuple[Number, Number] | None:
    """The factor and offset from one unit to another, or None if they measure different things."""
    if source == target:
        return 1, 0
    if is_calendar(source) or is_calendar(target):
        return None
    if not source or not target or source in _VAGUE.get(target, ()) or target in _VAGUE.get(source, ()):
        return 1, 0
    if target in _SUBUNITS.get(source, ()):
        return Fraction(1, 100), 0
    if source in _SUBUNITS.get(target, ()):
        return 100, 0
    if (
        source.startswith(COUNT)
        or target.startswith(COUNT)
        or not {source, target}.isdisjoint({*CURRENCIES, *_SUBUNITS, "degree"})
    ):
        return None
    import pint

    try:
        zero, one = (_registry().Quantity(Fraction(value), source).to(target).magnitude for value in (0, 1))
    except pint.PintError:
        return None
    return exact(Fraction(one - zero)), exact(Fraction(zero))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)  # pyright: ignore[reportArgumentType]
