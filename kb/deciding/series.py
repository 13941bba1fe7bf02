"""Between a frame's columns and a program's values, in both directions."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ..engine.wording import ResultColumn
from ..errors import extra
from ..logic.units import CLOCK, DATE, MOMENT, is_calendar
from ..tables import cell_error, clock_times, dates, named_values, numbers, texts, truths
from ..tables.cells import known_text, trimmed
from ..tables.numeric import NumberColumn
from ..tables.table import settle
from .form import Form
from .needs import Quantity, Truth, may_be_moment
from .nesting import flattened
from .rationals import Rationals

with extra("tables"):
    import polars as pl

NUMBERS, TEXTS = "numbers", "texts"
WORDS = ("no", "yes")
_FLOAT_DIGITS = 15
SORT = "sort"
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d|\d[-/.]\d\d?[-/.]\d{2}|(?i:\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)).*\d{4}"
)
_CLOCK = re.compile(r"\d:\d\d|(?i:\d ?[ap]\.?m\b|^noon$|^midnight$)")
_TYPES: dict[type, Any] = {int: pl.Int64, date: pl.Date, time: pl.Time, datetime: pl.Datetime("us")}


def row_values(form: Form, batch: pl.DataFrame) -> Iterator[dict[str, Any]]:
    """Each row as the values that a program would pass."""
    columns = {name: cells_of(form, batch, name).to_list() for name in form.read}
    for name in form.lists:
        columns[name] = [cell and [flattened(each or {}) for each in cell] for cell in columns[name]]
    return ({name: cells[row] for name, cells in columns.items()} for row in range(len(batch)))


def cells_of(form: Form, batch: pl.DataFrame, name: str) -> pl.Series:
    """A column in a form that needs no knowledge of the file to read."""
    field, cells = form.fields.get(name), batch.get_column(name)
    if name in form.lists or cells.dtype == pl.Duration:
        return cells
    if cells.dtype.is_nested() and (filled := cells.is_not_null()).any():
        raise cell_error(batch, name, filled.arg_max() or 0, "is several values", "Give one.")
    if field is None:
        return texts(batch, name)
    if type(field) is Truth:
        return truths(batch, name)
    sort = sort_of(field, batch, name) if type(field) is Quantity else TEXTS
    if sort == NUMBERS:
        found = numbers(batch, name)
        text = found.exact.cast(pl.String)
        if found.unit:
            return text + f" {found.unit}"
        return whole if (whole := text.cast(pl.Int64, strict=False)).null_count() == text.null_count() else text
    if sort == MOMENT:
        return pl.select(pl.lit(dates(batch, name)).dt.combine(pl.lit(clock_times(batch, name)))).to_series()
    if sort in (CLOCK, DATE):
        return clock_times(batch, name) if sort == CLOCK else dates(batch, name)
    return named_values(batch, name, lambda text: form.is_named(field, text))


def sort_of(field: Quantity, batch: pl.DataFrame, name: str) -> str:
    """How the column is read: as NUMBERS, as TEXTS, or on a scale of the calendar."""
    unit, dtype = field.units[0], batch.get_column(name).dtype
    if not (may_be_moment(field) or field.is_timestamp):
        if not is_calendar(unit):
            return TEXTS if dtype == pl.Duration else NUMBERS
        return unit if unit in (CLOCK, DATE) else DATE if dtype.is_temporal() else TEXTS
    if dtype.is_temporal():
        return {pl.Date: DATE, pl.Time: CLOCK, pl.Datetime: MOMENT}.get(dtype.base_type(), TEXTS)  # pyright: ignore[reportArgumentType]
    shown = NUMBERS if dtype.is_numeric() else settle(batch, name, SORT, _shown_sort) or NUMBERS
    if shown in (NUMBERS, TEXTS) and not field.is_open:
        return CLOCK if unit == CLOCK else DATE
    return NUMBERS if shown == TEXTS and not field.may_be_text else shown


def _shown_sort(cells: pl.Series) -> str | None:
    filled = trimmed(known_text(cells.alias("cells").to_frame(), "cells")).drop_nulls()
    if not len(filled):
        return None
    is_date, is_clock = _DATE.search(filled[0]), _CLOCK.search(filled[0])
    if is_date or is_clock:
        return MOMENT if is_date and is_clock else DATE if is_date else CLOCK
    return NUMBERS if re.match(r"\W*(?:[A-Z]{3} ?)?\d", filled[0]) else TEXTS


def gathered(name: str, choices: pl.Series, codes: np.ndarray) -> pl.Series:
    """A column from null and the values that it can have, and a code for each row, where -1 is null."""
    return choices[pl.Series(np.add(codes, 1, dtype=np.uint32, casting="unsafe"))].alias(name)


@lru_cache(maxsize=1024)
def enumerated(labels: tuple[str, ...]) -> pl.Series:
    """Null and then the labels. Making an Enum costs more than filling a batch with it."""
    return pl.Series([None, *labels], dtype=pl.Enum(list(dict.fromkeys(labels))))


def type_of(values: Sequence[Any]) -> Any:
    """The one type of column that holds all the values, or None if there are none."""
    sorts = set(map(type, values)) - {type(None)}
    if Decimal in sorts and sorts <= {int, Decimal}:
        return pl.Float64
    if sorts == {int} and any(abs(each) >= 2**63 for each in values if each is not None):
        return pl.Float64
    return _TYPES.get(sorts.pop(), pl.String) if len(sorts) == 1 else pl.String if sorts else None


def typed_series(values: Sequence[Any], dtype: Any) -> pl.Series:
    write = float if dtype == pl.Float64 else str if dtype == pl.String else None
    return pl.Series([each if each is None or write is None else write(each) for each in values], dtype=dtype)


def figures_of(outcome: ResultColumn) -> pl.Series:
    """Null and then each value that a rule gives as it stands."""
    values = [value for _, value in outcome.values]
    if (dtype := type_of(values)) == pl.String:
        return enumerated(tuple(map(str, values)))
    return typed_series([None, *values], dtype)


def exact_numbers(column: NumberColumn) -> Rationals:
    """With 0 for a gap."""
    floats, exact = column.values.to_numpy(), column.exact
    floats = np.where(np.isnan(floats), 0, floats) if column.values.has_nulls() else floats
    # A float tells apart all decimals of up to 15 digits.
    if exact.dtype != pl.String or (exact.str.len_bytes().max() or 0) <= _FLOAT_DIGITS:  # pyright: ignore[reportOperatorIssue]
        for places in range(_FLOAT_DIGITS):
            scaled = np.rint(floats * 10**places)
            if np.abs(scaled).max(initial=0) >= 10**_FLOAT_DIGITS:
                break
            if (scaled / 10**places == floats).all():
                return Rationals(scaled.astype(np.int64), 10**places)
    texts = exact.cast(pl.String).zip_with(column.values.is_not_null(), pl.Series(["0"]))
    distinct = texts.unique()
    codes = texts.replace_strict(distinct, pl.int_range(len(distinct), eager=True)).to_numpy()
    return Rationals.of([Fraction(Decimal(each)) for each in distinct]).take(codes)
