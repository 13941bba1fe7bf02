"""Units of measurement, and exact conversion between them."""

from collections.abc import Sequence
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
MOMENT = "@moment"
"""A date with its time of day, in minutes."""
MINUTES_A_DAY = 1440
NOW_SCALES = frozenset({CLOCK, WEEKDAY, MONTH, DAY_OF_MONTH, DAY_OF_YEAR, DATE, MOMENT})
BOUNDS = {CLOCK: (0, 1440), WEEKDAY: (0, 7), MONTH: (1, 13), DAY_OF_MONTH: (1, 32), DAY_OF_YEAR: (1, 367)}
TEXT = "text"
"""The unit of a category's values, and of any other text. They are kept in lower case."""
PERCENT = "percent"
RATIO = "ratio"
"""The unit of a quotient whose units cancel. It is written as none, but a ratio of 0.5 is 50%."""
DELTA = "delta_"
"""Begins the unit of a change of temperature, which converts without an offset."""
COUNT = "count of "
"""Begins the unit of a count, such as "count of point"."""
CURRENCIES = frozenset({"USD", "EUR", "GBP", "JPY", "INR", "CHF", "CAD", "AUD", "CNY"})

_SHARES = (PERCENT, "ppm")
# Words that name several units take whichever the other side of the comparison has.
_VAGUE = {"degree": ("degC", "degF", "delta_degC", "delta_degF"), "pound": ("GBP", "lb")}
_SUBUNITS = {"cent": ("USD", "EUR", "CAD", "AUD"), "penny": ("GBP", "pound")}


_COMPOUND = {"mph": "mile/hour", "km/h": "km/hour", "m/s": "m/second"}
_COMPOUND |= {"m**2": "m*m", "ft**2": "foot*foot", "m**3": "m*m*m"}


def exact(value: Number) -> Number:
    """Whole numbers as `int`, which compares much faster than `Fraction`."""
    return value.numerator if value.denominator == 1 else value


def decimal(value: Number) -> str:
    """The number as a decimal where that is exact, otherwise as a fraction."""
    above, below = value.numerator, value.denominator
    for places in range(below.bit_length() + 1):
        if 10**places % below == 0:
            digits = str(abs(above) * 10**places // below).rjust(places + 1, "0")
            return ("-" if above < 0 else "") + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)
    return str(value)


def is_calendar(unit: str) -> bool:
    return unit.startswith("@")


def could_be_fraction(limit: Number) -> bool:
    """A bare 0.25 that is compared with a percentage could be 25% or 0.25%."""
    return 0 < abs(limit) <= 1


def is_per_count(unit: str) -> bool:
    """As in "$80 per night"."""
    return f"/{COUNT}" in unit


def is_money(unit: str) -> bool:
    return unit in CURRENCIES or unit in _SUBUNITS


def is_money_or_percent(unit: str) -> bool:
    """As the size of a fee or a discount is."""
    return is_money(unit) or unit == PERCENT


@cache
def unit_factors(unit: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The plain units above and below the line of one such as "USD/mile"."""
    above, *below = _COMPOUND.get(unit, unit).split("/")
    return tuple(filter(None, above.split("*"))), tuple(below)


def joined_unit(above: Sequence[str], below: Sequence[str]) -> str:
    unit = "/".join(["*".join(above), *below])
    return next((name for name, factors in _COMPOUND.items() if factors == unit), unit)


@cache
def conversion(source: str, target: str) -> tuple[Number, Number] | None:
    """The factor and offset from one unit to another, or None if they measure different things."""
    if source == target:
        return 1, 0
    if is_calendar(source) or is_calendar(target) or TEXT in (source, target):
        return None
    if not source or not target or source in _VAGUE.get(target, ()) or target in _VAGUE.get(source, ()):
        return 1, 0
    if RATIO in (source, target):
        return {(RATIO, PERCENT): (100, 0), (PERCENT, RATIO): (Fraction(1, 100), 0)}.get((source, target))
    if (source in _SHARES) != (target in _SHARES):  # The library takes a byte for a pure number too.
        return None
    if target in _SUBUNITS.get(source, ()):
        return Fraction(1, 100), 0
    if source in _SUBUNITS.get(target, ()):
        return 100, 0
    if is_per_count(source) != is_per_count(target):  # $80 per night is $80.
        return conversion(source.partition(f"/{COUNT}")[0], target.partition(f"/{COUNT}")[0])
    if "/" in source and "/" in target and (rate := _between_rates(source, target)):
        return rate, 0
    if (
        COUNT in source
        or COUNT in target
        or any(is_money(each) or each == "degree" for unit in (source, target) for each in unit_factors(unit)[0])
    ):
        return None
    import pint

    if DELTA in source + target:  # What is compared with a change is a change.
        source, target = (DELTA + each if each in ("degC", "degF") else each for each in (source, target))
    source, target = ("1/minute" if each == "rpm" else each for each in (source, target))  # Turns, not radians.
    try:
        zero, one = (_registry().Quantity(Fraction(value), source).to(target).magnitude for value in (0, 1))
    except pint.PintError:
        return None
    return exact(Fraction(one - zero)), exact(Fraction(zero))


def _between_rates(source: str, target: str) -> Number | None:
    factor = Fraction(1)
    for power, ours, theirs in zip((1, -1), unit_factors(source), unit_factors(target), strict=True):
        found = [conversion(one, other) for one, other in zip(ours, theirs, strict=False)]
        if len(ours) != len(theirs) or None in found:
            return None
        for each in filter(None, found):
            factor *= Fraction(each[0]) ** power
    return exact(factor)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)  # pyright: ignore[reportArgumentType]
