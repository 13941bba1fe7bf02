"""Reading xlsx. Calamine gives the values, and the survey their formats."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import extra
from .delimited import SAMPLE_LINES
from .names import find_header, refuse_duplicates
from .number_formats import PLAIN, shown_as, with_units
from .numeric import DECIMAL_MARK
from .sheet_survey import survey
from .table import Origin, Table, counting, series_of, shared_type, unreadable

with extra("tables"):
    from python_calamine import CalamineError, CalamineWorkbook, CellError


class Workbook(Table):
    """The first visible sheet that holds a table."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        found = survey(path)
        self._formulas = found.formulas
        self.holds_more = found.has_other_sheets or bool(found.formulas)
        try:
            with CalamineWorkbook.from_path(path) as book:
                self._sheet: Any = book.get_sheet_by_name(found.sheet, load_merged_cells=True)
        except CalamineError as error:
            raise unreadable(path, error) from error
        self._height, self._width = found.bottom + 1, found.right + 1
        top = [["" if cell is None else str(cell) for cell in row] for row in islice(self._rows(), SAMPLE_LINES)]
        self._header, self._names = find_header(top, path)
        kinds = defaultdict(set)
        self.rows = 0
        for rows in self._blocks():
            self.rows += len(rows)
            for place, cells in enumerate(zip(*rows, strict=True)):
                kinds[place].update(set(map(type, cells)) - {type(None)})
        self._names |= {place: f"column {place + 1}" for place in kinds if kinds[place] and place not in self._names}
        self.columns = list(self._names.values())
        refuse_duplicates(self.columns, path)
        # A spreadsheet stores midnight as a bare date.
        self._types = {at: datetime if kinds[at] == {date, datetime} else shared_type(kinds[at]) for at in self._names}
        self._has_fractions = {place for place in self._names if float in kinds[place]}
        self._formats: dict[str, pl.Series] = {}
        self._units: dict[str, set[str]] = {}
        for place, name in self._names.items():
            if kinds[place] & {int, float}:
                self._keep_formats(name, self._with_merged(place, found.formats.get(place, {})))
            if place in self._has_fractions or name in self._units:  # As text, a stored number has a decimal point.
                self.settled[name, DECIMAL_MARK] = "."

    def formats(self, column: str, numbers: pl.Series) -> pl.Series | None:
        codes = self._formats.get(column)
        return None if codes is None else codes.gather(numbers - self._header - 2)

    def shown(self, column: str, cells: pl.Series, numbers: pl.Series) -> pl.Series | None:
        codes = self.formats(column, numbers)
        if codes is None or column not in self._units:
            return None
        return with_units(cells.cast(pl.String), codes, "%" in self._units[column])

    def _keep_formats(self, column: str, by_row: dict[int, str]) -> None:
        rows = range(self._header + 1, self._header + 1 + (self.rows or 0))
        codes = {code for row, code in by_row.items() if row in rows}
        if codes:
            kinds = pl.Enum(["General", *sorted(codes)])
            self._formats[column] = pl.Series([by_row.get(row, "General") for row in rows], dtype=kinds)
        if units := {shown for shown in map(shown_as, codes) if shown != PLAIN}:
            self._units[column] = {shown.after for shown in units if shown.shift}

    def _with_merged(self, place: int, by_row: dict[int, str]) -> dict[int, str]:
        for (top, left), (bottom, _) in self._sheet.merged_cell_ranges or () if by_row else ():
            if left == place and top in by_row:
                by_row |= dict.fromkeys(range(top, bottom + 1), by_row[top])
        return by_row

    def _rows(self) -> Iterator[list[Any]]:
        """The sheet from its cell A1. A cell that is merged over several rows counts in each."""
        merged = defaultdict(list)
        for (top, left), (bottom, _) in self._sheet.merged_cell_ranges or ():
            merged[top].append((left, bottom))
        carried: dict[int, tuple[int, Any]] = {}
        # Calamine leaves out empty columns at the left, and at the ends any formulas that were never calculated.
        margin = [None] * (self._sheet.start or (0, 0))[1]
        rows = self._sheet.iter_rows(preserve_errors=True, empty_as_none=True) if self._sheet.start else iter(())
        for index in range(self._height):
            row = [*margin, *next(rows, ())]
            row += [None] * (self._width - len(row))
            for place, formula in self._formulas.get(index, ()):
                if row[place] is None:  # It was never calculated.
                    row[place] = formula
            row = [_cell(each) if type(each) in (float, CellError) or each == "" else each for each in row]
            for place, (bottom, cell) in carried.items():
                row[place] = cell if index <= bottom else row[place]
            carried |= {left: (bottom, row[left]) for left, bottom in merged.get(index, ()) if left < len(row)}
            yield row

    def _blocks(self) -> Iterator[list[list[Any]]]:
        rows = islice(self._rows(), self._header + 1, None)
        size = max(1, 500_000 // self._width)
        yield list(islice(rows, size))
        while block := list(islice(rows, size)):
            yield block

    def _parts(self) -> Iterator[Origin]:
        first = self._header + 2
        for rows in self._blocks():
            columns = {place: [row[place] for row in rows] for place in self._names}
            raw = pl.Series(list(zip(*columns.values(), strict=True)), dtype=pl.Object)
            for place in self._has_fractions:
                columns[place] = [_rounded(cell) if type(cell) is float else cell for cell in columns[place]]
            frame = pl.DataFrame({name: series_of(columns[at], self._types[at]) for at, name in self._names.items()})
            yield Origin(self, frame, counting(first, len(rows)), raw)
            first += len(rows)


def _cell(stored: Any) -> Any:
    if type(stored) is float:
        return int(stored) if stored % 1 == 0 and abs(stored) < 1e15 else stored
    return stored.value if type(stored) is CellError else None


def _rounded(number: float) -> float:
    """A spreadsheet shows and compares 15 digits. What lies beyond them is left over from binary arithmetic."""
    return float(f"{number:.15g}")
