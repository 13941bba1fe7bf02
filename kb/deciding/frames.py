"""Deciding every row of a frame: column by column where the policy allows it, and else each different row once."""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np

from ..bit_sets import as_bits, as_flags
from ..engine.wording import ResultColumn
from ..errors import AdviseeError, extra
from ..logic.ranges import Range
from ..logic.rules import Literal
from ..logic.units import DATE, MOMENT, TEXT, conversion, is_calendar
from ..logic.values import value_of
from ..tables import (
    Settled,
    as_batch,
    as_polars,
    map_alike,
    row_number,
    rows_of,
)
from ..tables.table import Batch, InMemory, filled_rows, origin_of
from .bit_frame import AmountColumn, BitFrame
from .column_values import ColumnValues
from .form import Form, Judged
from .gaps import Gaps
from .needs import Quantity
from .rationals import NotColumnwise
from .series import WORDS, enumerated, figures_of, gathered, row_values, sort_of, type_of, typed_series

with extra("tables"):
    import polars as pl

BATCH = 65_536
_EPOCH = date(1970, 1, 1).toordinal()
_REMEMBERED_ROWS = 50_000
_FEW_RULES = 500
"""These compile in a moment, so even a short frame is decided column by column."""


FormMaker = Callable[[Iterable[str], tuple[str, ...]], Form]
"""Gives the form for some columns, and for those among them that hold lists of records."""


def decided(form_of: FormMaker, frame: Any, rules: bool = False, unknown: Collection[str] | bool = False) -> Any:
    """The frame, Polars, pandas or Dask, with a column for each conclusion."""
    is_polars = isinstance(frame, pl.DataFrame)
    form = table_form(form_of, frame) if is_polars else form_of(map(str, frame.columns), ())
    form.refuse_unknown_names()
    form.require(unknown)
    if hasattr(frame, "map_partitions"):
        quantities = [name for name, field in form.fields.items() if type(field) is Quantity]
        return map_alike(frame, quantities, lambda part, shown: _decided_pandas(form, part, rules, shown))
    if not is_polars:
        return _decided_pandas(form, frame, rules)
    decider = Decider(form, rules)
    whole, starts = as_batch(frame), range(0, max(len(frame), 1), BATCH)
    parts = [decider.added(rows_of(whole, slice(start, start + BATCH))) for start in starts]
    decider.warn()
    added = pl.concat([pl.DataFrame(each) for each in parts], how="vertical_relaxed")
    return pl.DataFrame(frame).hstack(list(map(_typed_if_empty, added)))


def table_form(form_of: FormMaker, batch: pl.DataFrame) -> Form:
    """The form for a frame whose columns may hold records, and lists of them."""
    flat = unnested(batch)
    lists = (
        name
        for name, dtype in flat.schema.items()
        if isinstance(dtype, pl.List) and dtype.inner in (pl.Struct, pl.Null)
    )
    return form_of(flat.columns, tuple(lists))


def unnested(batch: pl.DataFrame) -> pl.DataFrame:
    """With "customer.age" for the age in a column of customers."""
    while records := [column for column in batch if column.dtype == pl.Struct]:
        inner = [each.alias(f"{column.name}.{each.name}") for column in records for each in column.struct.unnest()]
        batch = Batch.of(pl.DataFrame([*(each for each in batch if each.dtype != pl.Struct), *inner]), origin_of(batch))
    return batch


def _decided_pandas(form: Form, frame: Any, rules: bool, settled: Settled | None = None) -> Any:
    import pandas as pd

    known = as_polars(frame[[name for name in frame.columns if str(name) in form.read]].rename(columns=str))
    if not form.read:  # A Polars frame without columns has no rows either.
        known = pl.int_range(len(frame), eager=True).to_frame()
    decider, added = Decider(form, rules), {}
    for column in map(_typed_if_empty, decider.added(as_batch(known, settled))):
        if isinstance(column.dtype, pl.Enum):
            codes = column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
            added[column.name] = pd.Categorical.from_codes(codes, pd.Index(column.dtype.categories.to_list()))  # pyright: ignore
        else:
            dtype = "Int64" if column.dtype == pl.Int64 else "float64" if column.dtype == pl.Float64 else object
            added[column.name] = pd.Series(column.to_list(), frame.index, dtype).array
    decider.warn()
    return pd.concat([frame, pd.DataFrame(added, index=frame.index)], axis=1)


def _typed_if_empty(column: pl.Series) -> pl.Series:
    return column.cast(pl.Float64) if column.dtype == pl.Null else column


class Decider:
    """Decides the batches of one table, and keeps count of the answers that rest on a gap."""

    def __init__(self, form: Form, rules: bool = False, counting: bool = False) -> None:
        """With `counting`, it finds the rows whose answers assumed something about a missing value."""
        self.form, self._rules, self._counting = form, rules, counting
        self.assuming = 0
        self.assumed: dict[str, None] = {}
        """The missing values that some row's answers went without."""
        self.faulty = 0
        self.faults: dict[str, int] = {}
        """Each rule that could not be worked out, with the first row where that happened."""
        self.units = {each.name: each.unit for each in form.outcomes if each.unit}
        self._types: dict[str, Any] = {}
        self._judged: dict[tuple[Any, ...], Judged] = {}

    def __call__(self, batch: pl.DataFrame) -> pl.DataFrame:
        return batch.hstack(list(map(_typed_if_empty, self.added(batch))))

    def settle_types(self, batches: Iterable[pl.DataFrame]) -> None:
        """Read on until each column of values has shown its type, for a format that fixes types at the first batch."""
        for batch in () if self.form.is_separable else batches:
            if all(each.dtype != pl.Null for each in self.added(batch)):
                break
        self.assuming = self.faulty = 0

    def added(self, batch: pl.DataFrame) -> list[pl.Series]:
        """The new columns. One whose type no value has shown yet has the type Null. A file's blank row is no case."""
        origin = origin_of(batch)
        is_file = origin and not isinstance(origin.table, InMemory) and batch.width > 1
        if not is_file or (filled := filled_rows(batch)).all():
            return self._added(unnested(batch))
        places = (filled.cum_sum() - filled.cast(pl.UInt32)).set(~filled, None)
        return [each.gather(places) for each in self._added(unnested(rows_of(batch, filled.arg_true())))]

    def _added(self, batch: pl.DataFrame) -> list[pl.Series]:
        form, policy = self.form, self.form.policy
        form.require(True)
        sorts = (
            sort_of(field, batch, name)
            for name, field in form.fields.items()
            if type(field) is Quantity and not field.is_timestamp
        )
        fits = form.is_columnwise and policy.is_ground and MOMENT not in sorts
        fits = fits and (policy.is_compact if len(policy.rules) < _FEW_RULES else policy.is_worth_compiling(len(batch)))
        if not fits or (self._rules and policy.instance.has_circular_rules):
            return list(self._row_by_row(batch))
        try:
            bits = BitFrame(form, batch)
            if policy.valuation:
                return self._with_values(bits)
        except NotColumnwise:
            return list(self._row_by_row(batch))
        return [*bits.columns(self._rules), *self._gaps(bits, bits.everywhere)]

    def _gaps(self, bits: BitFrame, rows: int) -> list[pl.Series]:
        """Count what these rows assume, and give the columns of gaps if they are wanted. No row has a fault."""
        form, found = self.form, {}
        if "assumed" in form.gap_columns and (self._rules or self._counting) and bits.lacking & rows:
            search = bits.gaps(bits.lacking & rows)
            found["assumed"] = assumed = form.by_name(search.assumed())
            self.assuming += reduce(or_, assumed.values(), 0).bit_count()
            self.assumed |= dict.fromkeys(assumed)
            if self._rules:
                found["missing"] = form.by_name(search.awaited())
        return [bits.listing(name, found.get(gap, {})) for gap, name in form.gap_columns.items() if self._rules]

    def _with_values(self, bits: BitFrame) -> list[pl.Series]:
        values = ColumnValues(bits)
        holds, added = bits.holding(), []
        for outcome in self.form.outcomes:
            if outcome.quantity is not None and values.is_computed(outcome.quantity):
                column = self._computed(outcome, values.found.get(outcome.quantity), bits.size)
                heads = values.steps(outcome.quantity)[::-1]
            else:
                column, heads = bits.column(outcome, holds), [outcome.literals]
            added.append(column.cast(pl.String) if outcome.values and column.dtype == pl.Enum else column)
            if self._rules:
                added.append(bits.rule_column(outcome.name, heads, self._rule_names).set(column.is_null(), None))
        added += self._gaps(bits, as_bits(~values.left))
        left = np.flatnonzero(values.left)
        if len(left) in (0, bits.size):
            return list(self._row_by_row(bits.batch)) if len(left) else added
        order = np.arange(bits.size)
        order[left] = bits.size + np.arange(len(left))
        rest = pl.DataFrame(list(self._row_by_row(rows_of(bits.batch, pl.Series(left)))))
        return pl.concat([pl.DataFrame(added), rest], how="vertical_relaxed")[order].get_columns()

    def _computed(self, outcome: ResultColumn, amounts: AmountColumn | None, size: int) -> pl.Series:
        if amounts is None:
            return pl.Series(outcome.name, [None], self._types.get(outcome.name, pl.Null)).new_from_index(0, size)
        wanted = self.units.get(outcome.name, amounts.unit) if amounts.unit and amounts.unit != DATE else amounts.unit
        if (scale := conversion(amounts.unit, wanted)) is None or outcome.values:
            raise NotColumnwise
        floats = (amounts.values() * scale[0] + scale[1]).floats()
        column = pl.Series(outcome.name, np.where(as_flags(amounts.known, size), floats, np.nan), nan_to_null=True)
        if wanted == DATE:
            column = (column - _EPOCH).cast(pl.Int32, strict=False).cast(pl.Date)
        elif wanted:
            self.units[outcome.name] = wanted
        self._types[outcome.name] = column.dtype
        return column

    def notes(self) -> list[str]:
        return [f"Row {row}: {fault}" for fault, row in self.faults.items()]

    def warn(self) -> None:
        for note in self.notes():
            warnings.warn(note, stacklevel=4)

    def _row_by_row(self, batch: pl.DataFrame) -> Iterator[pl.Series]:
        """Each different row once."""
        places: dict[tuple[Any, ...], int] = {}
        results: list[Judged] = []
        rows = []
        for index, values in enumerate(row_values(self.form, batch)):
            key = (repr(values),) if self.form.lists else tuple(values.values())
            if key not in places:
                places[key] = len(results)
                results.append(self._judged.get(key) or self._judge(values, row_number(batch, index)))
                if len(self._judged) < _REMEMBERED_ROWS:
                    self._judged[key] = results[-1]
            rows.append(places[key])
        codes = np.array(rows, np.int32)
        for judged, count in zip(results, np.bincount(codes).tolist(), strict=True):
            if judged.gaps.assumed:
                self.assuming += count
            if judged.gaps.faults:
                self.faulty += count
        outcomes = {each.name: each for each in self.form.outcomes}
        for name in self.form.answers([]):
            yield gathered(name, self._column(outcomes.get(name), [each.answers[name] for each in results]), codes)
            if self._rules:
                deciding = pl.Series([None, *(each.rules.get(name) for each in results)], dtype=self._rule_names)
                yield gathered(f"{name} rule", deciding, codes)
        yield from self._gap_columns([each.gaps for each in results], codes) if self._rules else ()

    @cached_property
    def _rule_names(self) -> pl.Enum:
        return pl.Enum(list(dict.fromkeys(rule.name for rule in self.form.policy.rules if rule.name)))

    def _judge(self, values: Mapping[str, Any], row: int) -> Judged:
        try:
            judged = self.form.judge(values, rules=self._rules, gaps=self._rules or self._counting)
            for name, unit in judged.units.items():
                judged.answers[name] = self._in_column_unit(name, judged.answers[name], unit)
        except AdviseeError as error:
            raise type(error)(f"Row {row}: {error.cause}", error.remedy) from None
        self.assumed |= dict.fromkeys(judged.gaps.assumed)
        self.faults = dict.fromkeys(judged.gaps.faults, row) | self.faults
        return judged

    def _in_column_unit(self, name: str, value: Any, unit: str) -> Any:
        """A column of numbers has one unit, since its cells do not show it."""
        if value is None or not unit or unit == TEXT or is_calendar(unit):
            return value
        wanted = self.units.setdefault(name, unit)
        if conversion(unit, wanted) == (1, 0):
            return value
        if (converted := Range.of("=", Fraction(value), unit).to(wanted)) is None:
            raise AdviseeError(
                f'"{name}" is in {unit} here and in {wanted} elsewhere, and one column cannot hold both.',
                "Decide such rows as a table of their own.",
            )
        return value_of(converted)

    def _column(self, outcome: ResultColumn | None, answers: list[Any]) -> pl.Series:
        """Null and then the answers."""
        if outcome is None:
            return pl.Series([None, *answers], dtype=pl.String)
        if self.form.is_per_record(outcome):
            cells = self._column(
                outcome._replace(yes=outcome.yes and (Literal(""),), quantity=None, values=()),
                [each for own in answers for each in own],
            )
            cells = cells.cast(pl.String) if outcome.yes else _typed_if_empty(cells)
            flat = iter(cells[1:])
            return pl.Series([None, *([next(flat) for _ in own] for own in answers)], dtype=pl.List(cells.dtype))
        if outcome.yes:
            return gathered("", enumerated(WORDS), np.array([-1, *(-1 if each is None else each for each in answers)]))
        if outcome.values and not (self.form.overruling or self.form.policy.valuation):
            return typed_series([None, *answers], figures_of(outcome).dtype)
        dtype = type_of([*answers, *(value for _, value in outcome.values)])
        # A value that is worked out may be whole in one batch and not in the next.
        is_whole = outcome.values and not self.form.overruling
        dtype = pl.Float64 if dtype == pl.Int64 and not is_whole else dtype or self._types.get(outcome.name, pl.Null)
        self._types[outcome.name] = dtype
        return typed_series([None, *answers], dtype)

    def _gap_columns(self, found: Sequence[Gaps], codes: np.ndarray) -> Iterator[pl.Series]:
        for gap, name in self.form.gap_columns.items():
            cells = ["; ".join(getattr(each, gap)) or None for each in found]
            yield gathered(name, pl.Series([None, *cells], dtype=pl.String), codes)
