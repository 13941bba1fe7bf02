"""A batch of rows as facts for the compiled program. A row is one bit of an integer, so the program runs once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, reduce
from itertools import groupby
from operator import or_
from typing import NamedTuple

import numpy as np

from ..bit_sets import as_bits, as_flags
from ..engine.arithmetic import Interval, interval_of
from ..engine.comparisons import Thresholds
from ..engine.wording import ResultColumn
from ..errors import AdviseeError, Contradiction, extra
from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import Literal, Term, measure
from ..logic.units import TEXT, conversion, is_calendar
from ..tables import cell_error, clock_times, dates, numbers, row_number, rows_of, truths, yes_no
from .bit_gaps import BitGaps
from .form import Form
from .needs import Category, Quantity, Truth
from .rationals import NotColumnwise, Rationals
from .scale_cells import scale_cells
from .series import NUMBERS, cells_of, enumerated, exact_numbers, figures_of, gathered, sort_of

with extra("tables"):
    import polars as pl

_NO_ANSWER = pl.Series([None], dtype=pl.Boolean)


class AmountColumn(NamedTuple):
    """One exact amount in each row that is `known`."""

    unit: str
    known: int
    values: Callable[[], Rationals]


class BitFrame:
    def __init__(self, form: Form, batch: pl.DataFrame) -> None:
        self.form, self.batch, self.size = form, batch, len(batch)
        self.compiled = form.policy.compiled
        self.instance = self.compiled.instance
        self.everywhere = (1 << self.size) - 1
        self.facts: dict[int, int] = defaultdict(int)
        self._clashing = 0
        """The rows that state both a literal and its negation."""
        self.lacking = self.everywhere if form.lacks_a_measure else 0
        """The rows without some number, time, date or category."""
        self.amounts: dict[Term, list[AmountColumn]] = defaultdict(list)
        self._distinct: dict[Term, tuple[np.ndarray, list[Range | None]]] = {}
        """For each quantity that is not read as numbers, a code for each row and the amount of each code."""
        self.given = Context(form.given)
        self._settle(self.instance.facts(self.given), self.everywhere)
        for quantity, ranges in self.given.known.items():
            for each in ranges:
                self._note_distinct(quantity, np.zeros(self.size, int), [each])
        if form.currency:
            self._check_currency(form.currency)
        for name, field in form.fields.items():
            if type(field) is Truth:
                cells = truths(batch, name).cast(pl.Int8).fill_null(-1).to_numpy()
                for value, code in ((True, 1), (False, 0), (None, -1)):
                    self._state(form.completed(form.stated(name, value)), as_bits(cells == code))
            elif type(field) is Quantity and sort_of(field, batch, name) == NUMBERS:
                self._read_numbers(name, field)
            elif type(field) is Category and batch.get_column(name).dtype == pl.String and self.size:
                self._read_category(name)
            elif type(field) is Quantity and field.is_timestamp:  # Far fewer days and times differ than moments do.
                self._read_distinct(name, dates(batch, name))
                self._read_distinct(name, clock_times(batch, name))
            else:
                self._read_distinct(name, cells_of(form, batch, name))
        self.compare(self.instance.comparisons.differences)

    def holding(self, predicate: str = "holds") -> dict[Literal, int]:
        """The rows in which each conclusion holds, or is `possible`."""
        return dict(zip(self.instance.heads, self._run(predicate), strict=False))

    def column(self, outcome: ResultColumn, holds: Mapping[Literal, int]) -> pl.Series:
        def rows_with(literals: Sequence[Literal]) -> int:
            rows = 0
            for literal in literals:
                rows |= holds.get(literal) or self.facts.get(self.instance.numbers.get(literal, 0), 0)
            return rows

        groups = [rows_with(literals) for _, literals in outcome.answers]
        if outcome.values:
            return gathered(outcome.name, figures_of(outcome), self.codes(groups))
        no, yes = groups
        answers, known = (pl.Series(outcome.name, as_flags(rows, self.size)) for rows in (yes, yes | no))
        return yes_no(answers.zip_with(known, _NO_ANSWER))

    def rule_column(self, name: str, heads: Sequence[Sequence[Literal]], dtype: pl.Enum | None = None) -> pl.Series:
        """The strongest advice that stands for one of the heads. A later group of heads goes before an earlier."""
        instance, rules, runs = self.instance, self.instance.rules, []
        for group in heads:
            concluding = (i for head in group for i in instance.rules_for.get(instance.numbers.get(head, 0), ()))
            advice = sorted((i for i in concluding if rules[i].name), key=lambda i: rules[i].rank or 0)
            for label, own in groupby(advice, lambda i: rules[i].name):
                runs.append((label, reduce(or_, map(self._accepted.__getitem__, own))))
        labels = tuple(label for label, _ in runs)
        choices = enumerated(labels) if dtype is None else pl.Series([None, *labels], dtype=dtype)
        return gathered(f"{name} rule", choices, self.codes([rows for _, rows in runs]))

    def columns(self, rules: bool) -> Iterator[pl.Series]:
        holds = self.holding()
        for outcome in self.form.outcomes:
            yield self.column(outcome, holds)
            if rules:
                yield self.rule_column(outcome.name, [outcome.literals])

    @cached_property
    def _accepted(self) -> tuple[int, ...]:
        """For each rule. It is first asked for once all values are stated."""
        return self._run("accepted")

    def gaps(self, rows: int) -> BitGaps:
        known = {quantity: as_bits(codes >= 0) for quantity, (codes, _) in self._distinct.items()}
        known |= {quantity: own[0].known for quantity, own in self.amounts.items() if own and quantity not in known}
        return self.form.bit_gaps({number: own & rows for number, own in self.facts.items()}, rows, known)

    def listing(self, column: str, names: Mapping[str, int]) -> pl.Series:
        """For each row, the names that have it."""
        none = pl.Series([None], dtype=pl.String).new_from_index(0, self.size)
        parts = (gathered("", pl.Series([None, name]), self.codes([rows])) for name, rows in names.items())
        joined = pl.select(pl.concat_str(none, *parts, separator="; ", ignore_nulls=True)).to_series()
        return joined.set(joined == "", None).alias(column)

    def codes(self, groups: Sequence[int]) -> np.ndarray:
        """For each row the last group that has it, or -1. Each bit of the codes is put together as an integer."""
        planes, taken = [0] * len(groups).bit_length(), 0
        for code in range(len(groups), 0, -1):
            if rows := groups[code - 1] & ~taken if groups[code - 1] else 0:
                taken |= rows
                planes = [each | rows if code >> bit & 1 else each for bit, each in enumerate(planes)]
        codes = np.full(self.size, -1, np.int8 if len(groups) < 128 else np.int32)
        for bit, rows in enumerate(planes):
            codes += as_flags(rows, self.size).view(np.int8) * codes.dtype.type(1 << bit)
        return codes

    def measure(self, quantity: Term, amounts: AmountColumn, floats: np.ndarray) -> None:
        """State the amounts, given also as their nearest floats."""
        self.amounts[quantity].append(amounts)
        if quantity not in self.instance.comparisons.tests:
            return
        scale = self.instance.comparisons.scale(quantity, amounts.unit)
        reaching = self._reaching(scale_cells(scale.cells, floats, amounts.values), scale.cells.count)
        for cells, number in scale.switches:
            inside = 0
            for cell in cells:
                inside ^= reaching(cell)
            self._split(number, amounts.known, inside)

    def bound(self, quantity: Term, bounds: Interval, rows: int) -> None:
        """State that in these rows the quantity is between two ends, each infinite or with a number for each row."""
        scale = self.instance.comparisons.scale(quantity, bounds.unit)
        low, high = (
            self._reaching(scale_cells(scale.cells, end.floats(), lambda end=end: end), scale.cells.count)
            if isinstance(end, Rationals)
            else self._reaching(np.full(self.size, outermost), scale.cells.count)
            for end, outermost in ((bounds.low, 0), (bounds.high, scale.cells.count - 1))
        )
        for cells, number in scale.switches:
            inside, settled = 0, rows
            for cell in cells:
                inside ^= low(cell)
                settled &= low(cell) | ~high(cell)
            self._split(number, settled, inside)

    def compare(self, atoms: Iterable[Literal]) -> None:
        """Settle comparisons of one quantity with another, where both are known."""
        for atom in atoms:
            sides = [self.amounts.get(each, []) for each in atom.quantities]
            if all(len(each) == 1 for each in sides):
                self._compare_amounts(atom, sides[0][0], sides[1][0])
            elif all(each in self._distinct for each in atom.quantities):
                self._compare_distinct(atom)
            elif all(each in self.amounts for each in atom.quantities):
                raise NotColumnwise

    def _compare_amounts(self, atom: Literal, left: AmountColumn, right: AmountColumn) -> None:
        unit = atom.range.unit or left.unit or right.unit
        one, other = conversion(left.unit, unit), conversion(right.unit, unit)
        if one and other:
            gap = left.values() * one[0] + one[1] - (right.values() * other[0] + other[1]) * atom.arguments[2]
            cells, known = Thresholds([atom.range], unit), left.known & right.known
            reaching, inside = self._reaching(scale_cells(cells, gap.floats(), lambda: gap), cells.count), 0
            for cut in atom.range.cuts:
                inside ^= reaching(cells.after(cut))
            self._state([atom], known & inside)
            self._state([-atom], known & ~inside)
        elif is_calendar(left.unit) and is_calendar(right.unit):  # They may still share a weekday.
            raise NotColumnwise

    def _compare_distinct(self, atom: Literal) -> None:
        (left, ours), (right, theirs) = (self._distinct[each] for each in atom.quantities)
        pairs, places = np.unique((left + 1) * (len(theirs) + 1) + right + 1, return_inverse=True)
        verdicts = []
        for one, other in (divmod(each, len(theirs) + 1) for each in pairs.tolist()):
            known = zip(atom.quantities, (one and ours[one - 1], other and theirs[other - 1]), strict=True)
            verdicts.append(Context(measure(quantity, each) for quantity, each in known if each).decides(atom))
        for truth, literal in ((True, atom), (False, -atom)):
            self._state([literal], as_bits(np.array([each is truth for each in verdicts], bool)[places]))

    def _reaching(self, cells: np.ndarray, count: int) -> Callable[[int], int]:
        """The rows whose cell is at least a given one. Thresholds that end alike share the work."""
        cells = cells.astype(np.min_scalar_type(count))
        planes = [as_bits(cells & (1 << bit) != 0) for bit in range(count.bit_length())]

        @cache
        def by_last_bits(cell: int, bits: int) -> int:
            if not cell:
                return self.everywhere
            rest = by_last_bits(cell % (1 << bits - 1), bits - 1)
            return planes[bits - 1] & rest if cell >> bits - 1 else planes[bits - 1] | rest

        return lambda cell: by_last_bits(cell, len(planes))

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
        found = self.compiled.for_rows(self.facts, self.everywhere, predicate)
        if clash := found[-1] | self._clashing:
            row = row_number(self.batch, (clash & -clash).bit_length() - 1)
            raise Contradiction(f"Row {row} has facts that conflict with each other.", "Correct one of them.")
        return found

    def _state(self, literals: Sequence[Literal], rows: int) -> None:
        self._settle(filter(None, map(self.instance.numbers.get, literals)), rows)

    def _settle(self, numbers: Iterable[int], rows: int) -> None:
        for number in numbers if rows else ():
            self._clashing |= rows & self.facts.get(-number, 0)
            self.facts[number] |= rows

    def _split(self, number: int, rows: int, true: int) -> None:
        """Settle a comparison in these rows."""
        true &= rows
        if number in self.facts or -number in self.facts:
            self._settle([number], true)
            self._settle([-number], rows ^ true)
        else:
            self.facts[number], self.facts[-number] = true, rows ^ true

    def _read_numbers(self, name: str, field: Quantity) -> None:
        """Each comparison once for the column, however many different numbers it has."""
        found = numbers(self.batch, name)
        floats = found.values.to_numpy()
        known = ~np.isnan(floats)
        self.lacking |= self.everywhere ^ as_bits(known)
        if not known.any():
            return
        try:
            unit = self.form.checked(field, self.form.wording.amount(f"1 {found.unit or ''}".strip())).unit
        except AdviseeError as error:
            fault = error.cause.rstrip(".") if error.cause[0].islower() else "has a unit that I do not know"
            raise cell_error(self.batch, name, int(known.argmax()), fault, error.remedy) from None
        amounts = AmountColumn(unit, as_bits(known), cache(lambda: exact_numbers(found)))
        for each in self.form.completed([measure(field.term, Range.of("=", 1, unit))]):
            if each.test is None:  # Who has 2 dogs has a dog.
                self._state([each], as_bits(floats > 0))
            else:
                self.measure(each.arguments[0], amounts._replace(unit=each.range.unit), floats)

    def _read_category(self, name: str) -> None:
        """Tidying a text costs more than finding those that differ."""
        cells = self.batch.get_column(name).alias("")
        firsts = cells.arg_unique()
        distinct, codes = _coded(cells_of(self.form, rows_of(self.batch, firsts), name))
        self._read_coded(name, distinct, codes[_codes_among(cells, cells[firsts])])

    def _read_distinct(self, name: str, cells: pl.Series) -> None:
        self._read_coded(name, *_coded(cells))

    def _read_coded(self, name: str, distinct: pl.Series, codes: np.ndarray) -> None:
        """Each different cell once, by the same code that reads a program's values."""
        self._state(self.form.completed(self.form.stated(name, None)), as_bits(codes < 0))
        where: dict[int, list[int]] = defaultdict(list)
        amounts: dict[Term, list[Range | None]] = defaultdict(lambda: [None] * len(distinct))
        is_lacking = np.full(len(distinct) + 1, name in self.form.measured)
        for code, value in enumerate(distinct):
            try:
                stated = self.form.completed(self.form.stated(name, value))
            except AdviseeError as error:
                raise self._bad_cell(name, int(np.argmax(codes == code)), error) from None
            for fact in (each for each in reversed(stated) if each.test):  # A date comes before its weekday.
                amounts[fact.arguments[0]][code], is_lacking[code] = fact.range, False
            for number in self.instance.facts(Context(stated)):
                where[number].append(code)
        self.lacking |= as_bits(is_lacking[codes])
        for quantity, ranges in amounts.items():
            self._note_distinct(quantity, codes, ranges)
        for number, found in where.items():
            table = np.zeros(len(distinct) + 1, bool)
            table[found] = True
            self._settle([number], as_bits(table[codes]))

    def _note_distinct(self, quantity: Term, codes: np.ndarray, ranges: list[Range | None]) -> None:
        self._distinct.setdefault(quantity, (codes, ranges))
        self.amounts[quantity] += amount_columns(codes, ranges)


def _coded(cells: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The different cells, and the place of each row's among them, or -1 for null."""
    distinct = cells.drop_nulls().unique(maintain_order=True)
    return distinct, _codes_among(cells, distinct) if len(distinct) else np.full(len(cells), -1)


def _codes_among(cells: pl.Series, distinct: pl.Series) -> np.ndarray:
    return cells.replace_strict(distinct, pl.int_range(len(distinct), eager=True), default=-1).to_numpy()


def amount_columns(codes: np.ndarray, ranges: Sequence[Range | None]) -> list[AmountColumn]:
    """One, if the amounts are exact and in one unit."""
    values = [each and interval_of(each) for each in ranges]
    units = {each.unit for each in ranges if each}
    if len(units) != 1 or not all(each.is_exact for each in values if each):
        return []
    (unit,) = units
    if unit == TEXT:
        return []
    known = as_bits(np.array([*map(bool, values), False])[codes])
    return [
        AmountColumn(unit, known, cache(lambda: Rationals.of([*(e.low if e else 0 for e in values), 0]).take(codes)))
    ]
