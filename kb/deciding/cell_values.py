"""One value of a dict or a row, as a truth, a text or an amount."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from math import isinf
from typing import Any

from ..engine.wording import Wording
from ..errors import AdviseeError, NotUnderstood
from ..logic.matching import MAX_DIGITS
from ..logic.ranges import Range
from ..logic.rules import Term
from ..logic.spelling import SHEET_ERROR, TRUTHS, UNKNOWN
from ..logic.units import CLOCK, DATE, MINUTES_A_DAY, MOMENT, exact, is_calendar

PLAIN = frozenset([bool, int, float, str, type(None)])
_TOO_LARGE = 10**MAX_DIGITS
_DECIMAL = re.compile(r"-?[0-9]{1,40}(\.[0-9]{1,40})?")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own, text without its padding, and None for whatever holds nothing."""
    if type(value) not in PLAIN:
        if isinstance(value, list | tuple | set | frozenset | Mapping) or getattr(value, "ndim", 0):
            raise NotUnderstood("is several values.", "Give one.")
        sort = getattr(getattr(value, "dtype", None), "kind", "")
        if sort in ("m", "M"):  # In nanoseconds, these would become plain integers.
            value = value.astype(f"{sort}8[us]")
        # Through text, a 32-bit 0.1 stays 0.1.
        value = float(str(value)) if sort == "f" else value.item() if hasattr(value, "item") else value
    if isinstance(value, str):
        return value.strip() or None
    # pandas's NA is neither equal nor unequal to itself.
    return None if (value != value) is not False else value


def is_marker(value: Any) -> bool:
    """Whether it is a text such as NULL, which says that the value is unknown. A spreadsheet's error is refused."""
    if isinstance(value, str) and re.match(SHEET_ERROR, value):
        raise NotUnderstood("is a spreadsheet's error.", "Mend the formula, or give nothing if the value is unknown.")
    return isinstance(value, str) and re.match(UNKNOWN, value) is not None


def quoted(value: Any) -> str:
    """For a message."""
    text = "given" if isinstance(value, int | Fraction) and abs(value) >= _TOO_LARGE else repr(value)
    return text if len(text) <= 60 else text[:60] + "…"


def as_text(value: Any) -> str:
    """pandas makes floats of whole numbers that have gaps."""
    _refuse_huge(value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def truth_of(value: Any) -> bool | None:
    text = as_text(value).lower()
    if text not in TRUTHS:
        raise NotUnderstood("is not yes or no.", "Give yes or no, or nothing if it is unknown.")
    return TRUTHS[text]


def amount_of(value: Any, wording: Wording, unit: str = "") -> Range:
    """`unit` is that in which the policy wants it, which says whether a number or a moment was meant."""
    if isinstance(value, str) and _DECIMAL.fullmatch(value):
        return Range.of("=", exact(Fraction(value)))
    if isinstance(value, str) and _TIMESTAMP.match(value):
        value = moment_of(value)
    if isinstance(value, datetime):
        return Range.of("=", value.toordinal() * MINUTES_A_DAY + _minutes(value.time()), MOMENT)
    if isinstance(value, time):
        return Range.of("=", _minutes(value), CLOCK)
    if isinstance(value, date):
        return Range.span(value.toordinal(), value.toordinal() + 1, DATE)
    if isinstance(value, timedelta):
        return Range.of("=", exact(Fraction(value // timedelta(microseconds=1), 60_000_000)), "minute")
    _refuse_huge(value)
    if type(value) is int:
        return Range.of("=", value)
    if isinstance(value, float | Decimal | Fraction) and not isinf(value):
        return Range.of("=", exact(Fraction(str(value))))
    try:
        return wording.amount(str(value))
    except AdviseeError as error:
        raise NotUnderstood(
            f"is not {'a time or a date' if is_calendar(unit) else 'a number'}.", error.remedy
        ) from None


def day_and_time(moment: Range) -> tuple[Range, Range]:
    day, minute = divmod(moment.point, MINUTES_A_DAY)
    return Range.span(day, day + 1, DATE), Range.of("=", exact(minute), CLOCK)


def moment_of(value: Any) -> Any:
    if isinstance(value, date | time):
        return value
    try:
        return (datetime if ":" in str(value) else date).fromisoformat(str(value))
    except ValueError:
        raise NotUnderstood("is not a date and time.", "Write it like 2027-03-05 17:30.") from None


def term_of(value: Any, wording: Wording) -> Term:
    try:
        point = amount_of(value, wording).point
    except AdviseeError:
        point = None
    return as_text(value) if point is None else point


def _minutes(clock: time) -> Any:
    return exact(clock.hour * 60 + clock.minute + Fraction(clock.second, 60))


def _refuse_huge(value: Any) -> None:
    if isinstance(value, int | Fraction | Decimal) and abs(value) >= _TOO_LARGE:
        raise NotUnderstood(f"has more than {MAX_DIGITS} digits.", "Check it, or give nothing if it is unknown.")
