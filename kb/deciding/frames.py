"""Deciding every row of a frame. A row is one bit of an integer, so the ground program runs once for a whole batch."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from ..bit_sets import as_bits
from ..engine.evaluator import BITS
from ..engine.wording import ResultColumn
from ..errors import AdviseeError, Contradiction, extra
from ..logic.context import Context
from ..logic.ranges import BELOW, Range
from ..logic.rules import DIFFERENCE, Literal, Term, measure
from ..logic.units import DATE, MOMENT, TEXT, conversion, is_calendar
from ..logic.values import value_of
from ..tables import (
    Settled,
    as_batch,
    as_polars,
    cell_error,
    clock_times,
    dates,
    map_alike,
    numbers,
    row_number,
    rows_of,
    truths,
)
from ..tables.table import Batch, InMemory, filled_rows, origin_of
from .bit_gaps import BitGaps
from .form import Form, Judged
from .gaps import Gaps
from .needs import Quantity, Truth
from .series import NUMBERS, cells_of, enumerated, gathered, row_values, sort_of, type_of, typed_series

with extra("tables"):
    import polars as pl

BATCH = 65_536
_WORDS = ("no", "yes")
_REMEMBERED_ROWS = 50_000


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
        fits = form.is_separable and policy.is_ground and policy.is_compact and MOMENT not in sorts
        if not fits or (self._rules and policy.instance.has_circular_rules):
            return list(self._row_by_row(batch))
        bits = _Bits(form, batch)
        added = list(bits.columns(self._rules))
        if form.gap_columns and (self._rules or self._counting):
            search = bits.gaps()
            assumed = form.by_name(search.assumed())
            self.assuming += reduce(or_, assumed.values(), 0).bit_count()
            self.assumed |= dict.fromkeys(assumed)
            if self._rules:
                found = (form.by_name(search.awaited()), assumed)
                added += [bits.listing(*each) for each in zip(form.gap_columns.values(), found, strict=True)]
        return added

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
            self.assuming += count * bool(judged.gaps.assumed)
            self.faulty += count * bool(judged.gaps.faults)
        outcomes = {each.name: each for each in self.form.outcomes}
        names = enumerated(tuple(dict.fromkeys(rule.name for rule in self.form.policy.rules if rule.name))).dtype
        for name in self.form.answers([]):
            yield gathered(name, self._column(outcomes.get(name), [each.answers[name] for each in results]), codes)
            if self._rules:
                deciding = pl.Series([None, *(each.rules.get(name) for each in results)], dtype=names)
                yield gathered(f"{name} rule", deciding, codes)
        yield from self._gap_columns([each.gaps for each in results], codes) if self._rules else ()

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
            return gathered("", enumerated(_WORDS), np.array([-1, *(-1 if each is None else each for each in answers)]))
        if outcome.values and not (self.form.overruling or self.form.policy.valuation):
            return typed_series([None, *answers], _figures(outcome).dtype)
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


def _figures(outcome: ResultColumn) -> pl.Series:
    """Null and then each value that a rule gives as it stands."""
    values = [value for _, value in outcome.values]
    if (dtype := type_of(values)) == pl.String:
        return enumerated(tuple(map(str, values)))
    return typed_series([None, *values], dtype)


class _Bits:
    def __init__(self, form: Form, batch: pl.DataFrame) -> None:
        self.form, self.batch, self.size = form, batch, len(batch)
        self.compiled = form.policy.compiled
        self.instance = self.compiled.instance
        self.everywhere = (1 << self.size) - 1
        self.facts: dict[int, int] = defaultdict(int)
        self.amounts: dict[Term, tuple[np.ndarray, list[Range]]] = {}
        """For each quantity, a code for each row and the amount of each code."""
        given = Context(form.given)
        self._settle(self.instance.facts(given), self.everywhere)
        if form.currency:
            self._check_currency(form.currency)
        for name, field in form.fields.items():
            if type(field) is Truth:
                cells = truths(batch, name)
                yes, unknown = as_bits(cells.fill_null(False).to_numpy()), as_bits(cells.is_null().to_numpy())
                for value, rows in ((True, yes), (False, self.everywhere ^ yes ^ unknown), (None, unknown)):
                    self._state(form.completed(form.stated(name, value)), rows)
            elif type(field) is Quantity and sort_of(field, batch, name) == NUMBERS and not self._is_compared(field):
                self._read_numbers(name, field)
            elif type(field) is Quantity and field.is_timestamp:  # Far fewer days and times differ than moments do.
                self._read_distinct(name, dates(batch, name))
                self._read_distinct(name, clock_times(batch, name))
            else:
                self._read_distinct(name, cells_of(form, batch, name))
        self._compare(given)
        self.holds = dict(zip(self.instance.conclusions, self._run("holds"), strict=False))

    def columns(self, rules: bool) -> Iterator[pl.Series]:
        accepted = self._run("accepted") if rules else ()
        for outcome in self.form.outcomes:
            name, groups = outcome.name, [[literal] for literal, _ in outcome.values] or [outcome.no, outcome.yes]
            choices = _figures(outcome) if outcome.values else enumerated(_WORDS)
            yield gathered(name, choices, self._codes([self._any(group) for group in groups]))
            if rules:
                concluding = (
                    self.instance.rules_for.get(self.instance.numbers.get(each, 0), ())
                    for group in groups
                    for each in group
                )
                order = sorted(
                    (i for found in concluding for i in found if self.instance.rules[i].name),
                    key=lambda i: self.instance.rules[i].rank or 0,
                )
                by_name: dict[str, int] = defaultdict(int)
                for index in order:
                    by_name[self.instance.rules[index].name] |= accepted[index]
                yield gathered(f"{name} rule", enumerated(tuple(by_name)), self._codes(list(by_name.values())))

    def gaps(self) -> BitGaps:
        known = dict.fromkeys(Context(self.form.given).known, self.everywhere)
        known |= {quantity: as_bits(codes >= 0) for quantity, (codes, _) in self.amounts.items()}
        return self.form.bit_gaps(self.facts, self.everywhere, known)

    def listing(self, column: str, names: Mapping[str, int]) -> pl.Series:
        """For each row, the names that have it."""
        none = pl.Series([None], dtype=pl.String).new_from_index(0, self.size)
        parts = (gathered("", pl.Series([None, name]), self._codes([rows])) for name, rows in names.items())
        joined = pl.select(pl.concat_str(none, *parts, separator="; ", ignore_nulls=True)).to_series()
        return joined.set(joined == "", None).alias(column)

    def _check_currency(self, name: str) -> None:
        cells = cells_of(self.form, self.batch, name)
        for value in cells.drop_nulls().unique(maintain_order=True):
            try:
                self.form.check_currency(value)
            except AdviseeError as error:
                raise self._bad_cell(name, cells.index_of(value) or 0, error) from None

    def _bad_cell(self, name: str, index: int, error: AdviseeError) -> AdviseeError:
        return cell_error(self.batch, name, index, error.cause.partition(f'"{name}" ')[2].rstrip("."), error.remedy)

    def _run(self, predicate: str) -> tuple[int, ...]:
        slots, run = self.compiled.routine(self.facts, BITS, predicate)
        found = run([self.facts.get(literal, 0) for literal in slots], self.everywhere)
        clash = found[-1]
        for literal, rows in self.facts.items():
            clash |= rows & self.facts.get(-literal, 0)
        if clash:
            row = row_number(self.batch, (clash & -clash).bit_length() - 1)
            raise Contradiction(f"Row {row} has facts that conflict with each other.", "Correct one of them.")
        return found

    def _state(self, literals: Sequence[Literal], rows: int) -> None:
        self._settle(filter(None, map(self.instance.numbers.get, literals)), rows)

    def _settle(self, numbers: Iterable[int], rows: int) -> None:
        for number in numbers if rows else ():
            self.facts[number] |= rows

    def _is_compared(self, field: Quantity) -> bool:
        return any(field.term in atom.quantities for atom in self.instance.comparisons.differences)

    def _read_numbers(self, name: str, field: Quantity) -> None:
        """Each comparison once for the column, however many different numbers it has."""
        found = numbers(self.batch, name)
        known = found.values.is_not_null()
        if not known.any():
            return
        try:
            unit = self.form.checked(field, self.form.wording.amount(f"1 {found.unit or ''}".strip())).unit
        except AdviseeError as error:
            fault = error.cause.rstrip(".") if error.cause[0].islower() else "has a unit that I do not know"
            raise cell_error(self.batch, name, known.arg_max() or 0, fault, error.remedy) from None
        present, past = as_bits(known.to_numpy()), {}
        for each in self.form.completed([measure(field.term, Range.of("=", 1, unit))]):
            if each.test is None:  # Who has 2 dogs has a dog.
                self._state([each], as_bits(found.compare(">", 0).fill_null(False).to_numpy()))
                continue
            for allowed, number in self.instance.comparisons.scale(each.arguments[0], unit).tests:
                inside = 0
                for cut in allowed.cuts:
                    if cut not in past:
                        beyond = found.compare(">=" if cut[1] == BELOW else ">", Fraction(cut[0]))
                        past[cut] = as_bits(beyond.fill_null(False).to_numpy())
                    inside ^= past[cut]
                self._settle([number], inside)
                self._settle([-number], present ^ inside)

    def _read_distinct(self, name: str, cells: pl.Series) -> None:
        """Each different cell once, by the same code that reads a program's values."""
        distinct = cells.drop_nulls().unique(maintain_order=True)
        codes = (
            cells.replace_strict(distinct, pl.int_range(len(distinct), eager=True), default=-1).to_numpy()
            if len(distinct)
            else np.full(self.size, -1)
        )
        self._state(self.form.completed(self.form.stated(name, None)), as_bits(codes < 0))
        where: dict[int, list[int]] = defaultdict(list)
        for code, value in enumerate(distinct):
            try:
                stated = self.form.completed(self.form.stated(name, value))
            except AdviseeError as error:
                raise self._bad_cell(name, int(np.argmax(codes == code)), error) from None
            for fact in stated:
                if fact.test:
                    self.amounts.setdefault(fact.arguments[0], (codes, []))[1].append(fact.range)
            for number in self.instance.facts(Context(stated)):
                where[number].append(code)
        for number, found in where.items():
            table = np.zeros(len(distinct) + 1, bool)
            table[found] = True
            self._settle([number], as_bits(table[codes]))

    def _compare(self, given: Context) -> None:
        """One quantity against another: by floats where they are far apart, and exactly where they are close."""
        for atom in self.instance.comparisons.differences:
            assert atom.predicate == DIFFERENCE
            sides = [self.amounts.get(q) or (np.zeros(self.size, int), given.known.get(q, [])) for q in atom.quantities]
            if not all(amounts for _, amounts in sides):
                continue
            unit = sides[0][1][0].unit or sides[1][1][0].unit
            left, right = (
                np.array([*(_float(each, unit) for each in amounts), np.nan])[codes] for codes, amounts in sides
            )
            right = right * float(atom.arguments[2])  # pyright: ignore[reportArgumentType]
            apart = np.abs(left - right) > 1e-9 * (np.abs(left) + np.abs(right))
            verdicts = np.where(apart, np.where(left > right, atom.range.has(1), atom.range.has(-1)), -1)
            close = np.flatnonzero(~apart & (sides[0][0] >= 0) & (sides[1][0] >= 0))
            pairs, places = np.unique(np.stack([codes[close] for codes, _ in sides], 1), axis=0, return_inverse=True)
            contexts = (
                Context(
                    measure(q, amounts[code])
                    for q, (_, amounts), code in zip(atom.quantities, sides, pair, strict=True)
                )
                for pair in pairs
            )
            exactly = [-1 if (found := each.decides(atom)) is None else found for each in contexts]
            verdicts[close] = np.array(exactly, int)[places.ravel()]
            self._state([atom], as_bits(verdicts == 1))
            self._state([-atom], as_bits(verdicts == 0))

    def _any(self, literals: Sequence[Literal]) -> int:
        rows = 0
        for literal in literals:
            rows |= self.holds.get(literal) or self.facts.get(self.instance.numbers.get(literal, 0), 0)
        return rows

    def _codes(self, groups: list[int]) -> np.ndarray:
        """For each row the last group that has it."""
        codes = np.full(self.size, -1, np.int8 if len(groups) < 128 else np.int32)
        for code, rows in enumerate(groups):
            if rows:
                np.maximum(codes, self.unpacked(rows).astype(codes.dtype, copy=False) * (code + 1) - 1, out=codes)
        return codes

    def unpacked(self, rows: int) -> np.ndarray:
        packed = np.frombuffer(rows.to_bytes(self.size // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=self.size, bitorder="little")


def _float(amount: Range, unit: str) -> float:
    converted = amount.to(unit)
    single = converted is not None and unit != TEXT and (converted.point is not None or unit == DATE)
    return float(converted.cuts[0][0]) if converted and single else np.nan
