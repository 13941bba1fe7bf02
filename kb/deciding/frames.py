"""Deciding every row of a frame. A row is one bit of an integer, so the ground program runs once for a whole batch."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ..engine.evaluator import BITS
from ..errors import AdviseeError, Contradiction, extra
from ..logic.context import Context
from ..logic.ranges import BELOW, Range
from ..logic.rules import DIFFERENCE, Literal, Term, measure
from ..logic.units import CLOCK, DATE, is_calendar
from ..tables import (
    Settled,
    as_batch,
    as_polars,
    cell_error,
    clock_times,
    dates,
    map_alike,
    named_values,
    numbers,
    row_number,
    rows_of,
    truths,
)
from .form import Form
from .needs import Category, Quantity, Truth

with extra("tables"):
    import polars as pl

BATCH = 65_536

Column = tuple[str, np.ndarray, Sequence[str]]
"""A name, a code for each row (-1 for an empty cell), and the text of each code."""


def decided(form: Form, frame: Any, rules: bool = False, settled: Settled | None = None) -> Any:
    """The frame, Polars, pandas or Dask, with a column for each conclusion."""
    if form.missing:
        warnings.warn(f"No column gives {', '.join(form.missing[:10])}, so that is unknown in every row.", stacklevel=3)
    if isinstance(frame, pl.DataFrame):
        whole, starts = as_batch(frame), range(0, max(len(frame), 1), BATCH)
        parts = (decided_batch(form, rows_of(whole, slice(start, start + BATCH)), rules) for start in starts)
        return pl.DataFrame(pl.concat(parts))
    if hasattr(frame, "map_partitions"):
        quantities = [name for name, field in form.fields.items() if type(field) is Quantity]
        portable = copy(form)
        vars(portable).pop("compiled", None)  # Generated code does not pickle.
        return map_alike(frame, quantities, lambda part, shown: decided(portable, part, rules, shown))
    import pandas as pd

    known = as_polars(frame[[name for name in frame.columns if str(name) in form.fields]].rename(columns=str))
    if not form.fields:  # A Polars frame without columns has no rows either.
        known = pl.int_range(len(frame), eager=True).to_frame()
    added = {
        name: pd.Categorical.from_codes(codes, pd.Index(labels))
        for name, codes, labels in _columns(form, as_batch(known, settled), rules, 0)
    }  # pyright: ignore
    return pd.concat([frame, pd.DataFrame(added, index=frame.index)], axis=1)


def decided_batch(form: Form, batch: pl.DataFrame, rules: bool = False, start: int = 0) -> pl.DataFrame:
    added = []
    for name, codes, labels in _columns(form, batch, rules, start):
        choices = (
            pl.Series([None, *labels], dtype=pl.String) if name in form.open_predicates else _choices(tuple(labels))
        )
        added.append(choices.gather(pl.Series(np.add(codes, 1, dtype=np.uint32, casting="unsafe"))).alias(name))
    return batch.hstack(added)


@lru_cache(maxsize=1024)
def _choices(labels: tuple[str, ...]) -> pl.Series:
    """Null and then the labels. Making an Enum costs more than filling a batch with it."""
    return pl.Series([None, *labels], dtype=pl.Enum(labels))


def row_values(form: Form, batch: pl.DataFrame) -> Iterator[dict[str, Any]]:
    """Each row as the values that a program would pass."""
    columns = {name: _cells(form, batch, name).to_list() for name in form.fields}
    return ({name: cells[row] for name, cells in columns.items()} for row in range(len(batch)))


def _cells(form: Form, batch: pl.DataFrame, name: str) -> pl.Series:
    """A column in a form that needs no knowledge of the file to read."""
    field = form.fields[name]
    if type(field) is Truth:
        return truths(batch, name)
    if type(field) is Quantity and not is_calendar(field.units[0]):
        found = numbers(batch, name)
        return found.exact.cast(pl.String) + (f" {found.unit}" if found.unit else "")
    if type(field) is Quantity and field.is_timestamp:
        return pl.select(pl.lit(dates(batch, name)).dt.combine(pl.lit(clock_times(batch, name)))).to_series()
    if type(field) is Quantity and (field.units[0] in (CLOCK, DATE) or batch[name].dtype.is_temporal()):
        return clock_times(batch, name) if field.units[0] == CLOCK else dates(batch, name)
    if type(field) is Category:
        return named_values(batch, name, lambda text: form.wording.keys(text)[-1] in field.atoms)
    parts = [part for rule in form.policy.rules for part in (*rule.literals(), *rule.guards)]
    return named_values(batch, name, lambda text: any(text in part.arguments for part in parts))


def _columns(form: Form, batch: pl.DataFrame, rules: bool, start: int) -> Iterator[Column]:
    if not form.fields and form.missing:
        raise AdviseeError("No column matches a condition of the policy.", f"It needs: {', '.join(form.missing[:10])}.")
    policy = form.policy
    if (
        policy.valuation
        or not policy.is_ground
        or not policy.is_compact
        or (rules and policy.instance.has_circular_rules)
    ):
        return _row_by_row(form, batch, rules, start)
    return _Bits(form, batch, start).columns(rules)


def _row_by_row(form: Form, batch: pl.DataFrame, rules: bool, start: int) -> Iterator[Column]:
    """For rules with variables: one run of the solver for each different row."""
    places: dict[tuple[Any, ...], int] = {}
    results, rows = [], []
    for index, values in enumerate(row_values(form, batch)):
        if (key := tuple(values.values())) not in places:
            places[key] = len(results)
            try:
                model = form.policy.infer(form.context(values))
            except AdviseeError as error:
                raise type(error)(f"Row {start + row_number(batch, index)}: {error.cause}", error.remedy) from None
            found = {name: {True: "yes", False: "no"}.get(each, each) for name, each in form.answers_in(model).items()}
            for rule in sorted(model.crowns if rules else (), key=lambda rule: rule.rank or 0):
                found |= {
                    f"{name} rule": rule.name
                    for name, each in form.answers([rule.head]).items()
                    if each is not None and rule.name
                }
            results.append(found)
        rows.append(places[key])
    fixed = {each.name: [text for _, text in each.values] or ["no", "yes"] for each in form.outcomes}
    names = list(dict.fromkeys(rule.name for rule in form.policy.rules))
    for name in form.answers([]):
        for column, labels in [(name, fixed.get(name)), *[(f"{name} rule", names)] * rules]:
            labels = labels or list(dict.fromkeys(each[name] for each in results if each[name] is not None))
            codes = {label: code for code, label in enumerate(labels)}
            yield (
                column,
                np.array([codes.get(each.get(column), -1) for each in results], np.int32)[np.array(rows, int)],
                labels,
            )


class _Bits:
    def __init__(self, form: Form, batch: pl.DataFrame, start: int) -> None:
        self.form, self.batch, self.start, self.size = form, batch, start, len(batch)
        self.compiled = form.policy.compiled
        self.instance = self.compiled.instance
        self.everywhere = (1 << self.size) - 1
        self.facts: dict[int, int] = defaultdict(int)
        self.amounts: dict[Term, tuple[np.ndarray, list[Range]]] = {}
        """For each quantity, a code for each row and the amount of each code."""
        given = Context(form.given)
        self._settle(self.instance.facts(given), self.everywhere)
        for name, field in form.fields.items():
            if type(field) is Truth:
                cells = truths(batch, name)
                yes, unknown = self._packed(cells.fill_null(False).to_numpy()), self._packed(cells.is_null().to_numpy())
                for value, rows in ((True, yes), (False, self.everywhere ^ yes ^ unknown), (None, unknown)):
                    self._state(form.completed(form.stated(name, value)), rows)
            elif type(field) is Quantity and not is_calendar(field.units[0]) and not self._is_compared(field):
                self._read_numbers(name, field)
            elif type(field) is Quantity and field.is_timestamp:  # Far fewer days and times differ than moments do.
                self._read_distinct(name, dates(batch, name))
                self._read_distinct(name, clock_times(batch, name))
            else:
                self._read_distinct(name, _cells(form, batch, name))
        self._compare(given)

    def columns(self, rules: bool) -> Iterator[Column]:
        holds = dict(zip(self.instance.conclusions, self._run("holds"), strict=False))
        accepted = self._run("accepted") if rules else ()
        for name, yes, no, values in self.form.outcomes:
            groups = [[literal] for literal, _ in values] or [no, yes]
            yield (
                name,
                self._codes([self._any(holds, group) for group in groups]),
                [text for _, text in values] or ["no", "yes"],
            )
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
                yield f"{name} rule", self._codes(list(by_name.values())), list(by_name)

    def _run(self, predicate: str) -> tuple[int, ...]:
        slots, run = self.compiled.routine(self.facts, BITS, predicate)
        found = run([self.facts.get(literal, 0) for literal in slots], self.everywhere)
        clash = found[-1]
        for literal, rows in self.facts.items():
            clash |= rows & self.facts.get(-literal, 0)
        if clash:
            row = self.start + row_number(self.batch, (clash & -clash).bit_length() - 1)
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
        present, past = self._packed(known.to_numpy()), {}
        for each in self.form.completed([measure(field.term, Range.of("=", 1, unit))]):
            if each.test is None:  # Who has 2 dogs has a dog.
                self._state([each], self._packed(found.compare(">", 0).fill_null(False).to_numpy()))
                continue
            for allowed, number in self.instance.comparisons.scale(each.arguments[0], unit).tests:
                inside = 0
                for cut in allowed.cuts:
                    if cut not in past:
                        beyond = found.compare(">=" if cut[1] == BELOW else ">", Fraction(cut[0]))
                        past[cut] = self._packed(beyond.fill_null(False).to_numpy())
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
        self._state(self.form.completed(self.form.stated(name, None)), self._packed(codes < 0))
        where: dict[int, list[int]] = defaultdict(list)
        for code, value in enumerate(distinct):
            try:
                stated = self.form.completed(self.form.stated(name, value))
            except AdviseeError as error:
                fault = error.cause.partition(f'"{name}" ')[2].rstrip(".")
                raise cell_error(self.batch, name, int(np.argmax(codes == code)), fault, error.remedy) from None
            for fact in stated:
                if fact.test:
                    self.amounts.setdefault(fact.arguments[0], (codes, []))[1].append(fact.range)
            for number in self.instance.facts(Context(stated)):
                where[number].append(code)
        for number, found in where.items():
            table = np.zeros(len(distinct) + 1, bool)
            table[found] = True
            self._settle([number], self._packed(table[codes]))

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
            self._state([atom], self._packed(verdicts == 1))
            self._state([-atom], self._packed(verdicts == 0))

    def _any(self, holds: dict[Literal, int], literals: Sequence[Literal]) -> int:
        rows = 0
        for literal in literals:
            rows |= holds.get(literal) or self.facts.get(self.instance.numbers.get(literal, 0), 0)
        return rows

    def _codes(self, groups: list[int]) -> np.ndarray:
        """For each row the last group that has it."""
        codes = np.full(self.size, -1, np.int8 if len(groups) < 128 else np.int32)
        for code, rows in enumerate(groups):
            if rows:
                bits = np.unpackbits(
                    np.frombuffer(rows.to_bytes(self.size // 8 + 1, "little"), np.uint8),
                    count=self.size,
                    bitorder="little",
                )
                np.maximum(codes, bits.astype(codes.dtype, copy=False) * (code + 1) - 1, out=codes)
        return codes

    @staticmethod
    def _packed(flags: np.ndarray) -> int:
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _float(amount: Range, unit: str) -> float:
    converted = amount.to(unit)
    single = converted is not None and (converted.point is not None or unit == DATE)
    return float(converted.cuts[0][0]) if converted and single else np.nan
