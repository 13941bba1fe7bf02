"""Reading a column as truths, texts, clock times or dates, whatever its type. An empty cell is unknown: null."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from functools import cache, lru_cache
from typing import Any

import polars as pl

from ..logic.spelling import SHEET_ERROR, TRUTHS, UNKNOWN
from .table import cell_error, origin_of, settle

DATE_ORDER = "date order"

_NO, _YES, _NEITHER = (pl.Series([each], dtype=pl.Enum(["no", "yes"])) for each in ("no", "yes", None))
_PADDING = " \t\r\n\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"
_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)?\s*(?:([ap])\.?m\.?)?")
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905


def text_of(frame: pl.DataFrame, column: str) -> pl.Series:
    """The cells as text, untrimmed. The series has no name, since Polars takes some names for patterns."""
    cells = frame.get_column(column).alias("")
    if cells.dtype == pl.String:
        return cells
    if cells.dtype.is_float():  # pandas makes floats of whole numbers that have gaps.
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration, pl.Binary):
        return pl.Series([cell if cell is None else str(cell) for cell in cells.to_list()], dtype=pl.String)
    return cells.cast(pl.String)


def shown_text(frame: pl.DataFrame, column: str) -> pl.Series:
    """The cells as text, with the sign or unit that a spreadsheet's format gives each."""
    origin, cells = origin_of(frame), frame.get_column(column)
    shown = origin.table.shown(column, cells, origin.numbers) if origin else None
    return (text_of(frame, column) if shown is None else shown).str.replace(r"(-\d\d)[ T]00:00:00(\.0+)?$", "$1")


def trimmed(cells: pl.Series) -> pl.Series:
    cells = cells.str.strip_chars(_PADDING).str.replace_many(dict.fromkeys("\u00a0\u202f\u2009", " "))
    empty = cells == ""
    return cells.set(empty, None) if empty.any() else cells


def texts(frame: pl.DataFrame, column: str) -> pl.Series:
    """The cells as text without the spaces around it, and with ordinary spaces for non-breaking ones."""
    return trimmed(text_of(frame, column)).alias(column)


def known_text(frame: pl.DataFrame, column: str) -> pl.Series:
    """As `text_of`, with null for a cell that says that its value is unknown."""
    return without_markers(text_of(frame, column))


def without_markers(cells: pl.Series) -> pl.Series:
    markers = cells.str.strip_chars(_PADDING).str.contains(UNKNOWN).fill_null(False)
    return cells.set(markers, None) if markers.any() else cells


def named_values(frame: pl.DataFrame, column: str, is_named: Callable[[str], bool] = lambda text: False) -> pl.Series:
    """The cells as the names of categories. A marker such as NULL is unknown, unless a rule has that very name."""
    cells = texts(frame, column).alias("")
    odd = cells.filter(cells.str.contains(f"{UNKNOWN}|{SHEET_ERROR}")).unique(maintain_order=True)
    odd = [text for text in odd if not is_named(text)]
    for text in odd:
        if re.match(SHEET_ERROR, text):
            remedy = "Mend the formula, or leave the cell empty if the value is unknown."
            raise cell_error(frame, column, cells.index_of(text) or 0, "is a spreadsheet's error", remedy)
    return (cells.set(cells.is_in(odd).fill_null(False), None) if odd else cells).alias(column)


def truths(frame: pl.DataFrame, column: str) -> pl.Series:
    """The cells as booleans."""
    if frame.get_column(column).dtype == pl.Boolean:
        return frame.get_column(column)
    cells = frame.get_column(column).alias("")
    if not cells.dtype.is_integer():
        cells = cells.fill_nan(None) if cells.dtype.is_float() else text_of(frame, column)
    # Most columns have two spellings, and comparing with each is several times faster than hashing the cells.
    left = cells.is_not_null()
    answers = pl.Series([None], dtype=pl.Boolean).new_from_index(0, len(cells))
    for _ in range(8):
        if not left.any():
            return answers.alias(column)
        index = left.arg_max() or 0
        same = cells.eq_missing(cells.slice(index, 1))
        try:
            truth = _truth(str(cells[index]).strip(_PADDING).lower())
        except ValueError as error:
            raise cell_error(frame, column, index, *error.args) from None
        answers = answers if truth is None else answers | same if truth else answers & ~same
        left ^= same
    return _each_distinct(frame, column, text_of(frame, column), _truth, pl.Boolean)


def yes_no(answers: pl.Series) -> pl.Series:
    """Booleans as a column of yes, no and empty, in the form that is quickest to make and to write."""
    return _YES.zip_with(answers, _NO).zip_with(answers.alias("").is_not_null(), _NEITHER).alias(answers.name)


def clock_times(frame: pl.DataFrame, column: str) -> pl.Series:
    """The cells as times of day (`pl.Time`). A timestamp gives its time."""
    cells = frame.get_column(column)
    if cells.dtype in (pl.Time, pl.Datetime):
        return cells.alias("").dt.time().alias(column)
    cells = known_text(frame, column).str.replace(r"^.*\d{4}.*?(?:T|\s)(\d\d?:\d\d)", "$1")
    if cells.str.contains(r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?$").all():  # A log has few repeats.
        return cells.str.to_time("%H:%M:%S%.f").alias(column)
    return _each_distinct(frame, column, cells, _clock_time, pl.Time)


def dates(frame: pl.DataFrame, column: str) -> pl.Series:
    """The cells as dates (`pl.Date`). A timestamp gives its date."""
    cells = frame.get_column(column)
    if cells.dtype in (pl.Date, pl.Datetime):
        return cells.alias("").dt.date().alias(column)
    order = cache(lambda: settle(frame, column, DATE_ORDER, first_order))
    return _each_distinct(frame, column, _days(known_text(frame, column)), lambda text: _date(text, order), pl.Date)


def _each_distinct(
    frame: pl.DataFrame, column: str, cells: pl.Series, parse: Callable[[str], Any], dtype: Any
) -> pl.Series:
    """Parse each distinct cell once. `parse` raises a ValueError of the fault and the remedy."""
    distinct = cells.drop_nulls().unique(maintain_order=True)
    values = []
    for cell in distinct:
        text = cell.strip(_PADDING).lower()
        try:
            values.append(parse(text) if text else None)
        except ValueError as error:
            raise cell_error(frame, column, cells.index_of(cell) or 0, *error.args) from None
    return cells.replace_strict(distinct, pl.Series(values, dtype=dtype), default=None).cast(dtype).alias(column)


def _truth(text: str) -> bool | None:
    text = re.sub(r"^([01])[.,]0+$", r"\1", text)
    if re.match(UNKNOWN, text):
        return None
    if text not in TRUTHS:
        raise ValueError("is not yes or no", "Write yes or no, or leave the cell empty if it is unknown.")
    return TRUTHS[text]


def _clock_time(text: str) -> time:
    text = {"noon": "12:00", "midnight": "0:00"}.get(text, text)
    if found := _CLOCK.fullmatch(text):
        hour, minute, second, fraction, half = found.groups("")
        # A bare 9 or 9.30 may be a number of hours.
        if 1 <= int(hour) <= 12 if half else ":" in text:
            hours = int(hour) % 12 if half else int(hour)
            if half == "p":
                hours += 12
            with suppress(ValueError):
                return time(hours, int(minute or 0), int(second or 0), int(fraction.ljust(6, "0")[:6]))
    raise ValueError(
        "is not a time of day", "Write it like 17:30 or 5:30 pm, or leave the cell empty if it is unknown."
    )


def _days(cells: pl.Series) -> pl.Series:
    return cells.str.replace(r"(\d)(?:T|,?\s+)\d\d?:\d\d.*", "$1") if cells.str.contains(":").any() else cells


@lru_cache(maxsize=65_536)
def _readings(text: str) -> dict[str, date]:
    """The dates that the text may mean, by what comes first: "day", "month", or "" where that is plain to see."""
    day = re.sub(r"(?<=\d)(st|nd|rd|th)\b( of\b)?|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", "", text)
    parts = re.split(r"[\s,./-]+", day.strip(" ,."))
    if re.fullmatch(r"(19|20)\d{6}", day):
        parts = [day[:4], day[4:6], day[6:]]
    if len(parts) != 3:
        return {}
    a, b, c = parts
    if len(a) == 4 and a.isdigit():
        orders = {"": (a, b, c)}
    elif a.isalpha() or b.isalpha():
        orders = {"": (c, a, b) if a.isalpha() else (c, b, a)}
    else:
        orders = {"day": (c, b, a), "month": (c, a, b)}
    readings = {}
    for order, (year, month, day) in orders.items():
        named = (number for number, name in enumerate(_MONTHS, 1) if len(month) > 2 and name.startswith(month))
        with suppress(ValueError, OverflowError):
            if len(year) == 4:
                readings[order] = date(int(year), next(named, 0) or int(month), int(day))
    return readings


def first_order(cells: pl.Series) -> str | None:
    distinct = _days(cells.alias("").cast(pl.String)).drop_nulls().unique(maintain_order=True)
    for cell in distinct.filter(distinct.str.contains(r"\b\d\d?\W+\d\d?\W+\d{4}")):
        orders = list(_readings(cell.strip(_PADDING).lower()))
        if orders in (["day"], ["month"]):
            return orders[0]
    return None


def _in_century(text: str, year: re.Match[str]) -> str:
    return text[: year.start()].rstrip("'") + "20" + year[0]


def _date(text: str, column_order: Callable[[], str | None]) -> date:
    readings = _readings(text)
    if not readings and (short := re.search(r"(?<=[\s,./'-])\d\d$", text)) and _readings(_in_century(text, short)):
        raise ValueError(
            "has a year of two digits, which leaves the century and the order open",
            "Write the year in full, like 2024-01-31. In a spreadsheet, change the column's format and save again.",
        )
    if not readings:
        raise ValueError("is not a date", "Write it like 2024-01-31, or leave the cell empty if it is unknown.")
    first, *others = readings.values()
    if order := "" not in readings and column_order():
        if order in readings:
            return readings[order]
        raise ValueError(
            f"does not put the {order} first, as other dates in the column do", "Write it like 2024-01-31."
        )
    if others and others != [first]:
        raise ValueError(
            f"may be {first.day} {_MONTHS[first.month - 1].title()} or {first.month} {_MONTHS[first.day - 1].title()}",
            f"Write the dates with the year first, like {first} or {others[0]}.",
        )
    return first
