"""Opening a table by its suffix, and the formats whose cells have types."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import FileProblem, extra
from ..files import StrPath
from .delimited import BLOCK, SAMPLE_LINES, Delimited
from .names import find_header
from .table import Origin, Table, counting, reading, series_of, shared_type, unreadable


class Parquet(Table):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._scan = pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)
        self.columns = self._scan.collect_schema().names()
        self.rows = self._scan.select(pl.len()).collect().item()

    def _parts(self) -> Iterator[Origin]:
        step = 4 * self.batch_rows
        for start in range(0, self.rows or 1, step):
            frame = self._scan.slice(start, step).collect()
            yield Origin(self, frame, counting(start + 1, frame.height))


class JsonLines(Table):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # Any line may bring a new key or type, so the columns are known only after a pass over the file.
        self.rows = 0
        frames = []
        for lines, numbers in self._blocks():
            frames = [pl.concat([*frames, self._parse(lines, numbers, None).clear()], how="diagonal_relaxed")]
            self.rows += len(lines)
        if not frames or not frames[0].width:
            raise FileProblem(f"{path} is empty.", 'Each line should be a JSON object, such as {"rain": true}.')
        self._schema = frames[0].schema
        self.columns = self._schema.names()

    def _blocks(self) -> Iterator[tuple[pl.Series, pl.Series]]:
        with self.path.open(encoding="utf-8-sig") as file:
            first = 1
            while block := file.readlines(BLOCK):
                lines = pl.Series(block).str.strip_chars()
                if (filled := lines != "").any():
                    yield lines.filter(filled), counting(first, len(block)).filter(filled)
                first += len(block)

    def _parse(self, lines: pl.Series, numbers: pl.Series, schema: pl.Schema | None) -> pl.DataFrame:
        try:
            frame = pl.read_ndjson(lines.str.join("\n").item().encode(), schema=schema, infer_schema_length=None)
            if frame.height == len(lines) and lines.str.starts_with("{").all():
                return frame
            raise pl.exceptions.ComputeError("not one object on each line")
        except pl.exceptions.PolarsError:
            for line, number in zip(lines, numbers, strict=True):
                if not _is_object(line):
                    raise FileProblem(
                        f"{self.path}, line {number} is not a JSON object.",
                        'Each line should be one whole object, such as {"rain": true}.',
                    ) from None
            raise

    def _parts(self) -> Iterator[Origin]:
        for lines, numbers in self._blocks():
            yield Origin(self, self._parse(lines, numbers, self._schema), numbers, lines)


def _is_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line, parse_constant=int), dict)  # `int` refuses NaN, which is not JSON.
    except (ValueError, RecursionError):
        return False


class Workbook(Table):
    """The first visible sheet that holds a table."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._sheet = _first_sheet(path)
        top = [["" if cell is None else str(cell) for cell in row] for row in islice(self._rows(), SAMPLE_LINES)]
        self._header, self._names = find_header(top, path)
        self.columns = list(self._names.values())
        self.rows = self._sheet.end[0] - self._header
        kinds = defaultdict(set)
        for rows in self._blocks():
            for place, cells in enumerate(zip(*rows, strict=True)):
                kinds[place].update(map(type, cells))
        for place in sorted(set(kinds) - set(self._names)):
            if kinds[place] != {type(None)}:
                self._names[place] = f"column {place + 1}"
        self.columns = list(self._names.values())
        # A spreadsheet stores midnight as a bare date.
        self._types = {
            place: datetime if kinds[place] - {type(None)} == {date, datetime} else shared_type(kinds[place])
            for place in self._names
        }

    def _rows(self) -> Iterator[list[Any]]:
        for row in self._sheet.iter_rows() if self._sheet.height else ():
            yield [
                None
                if cell == ""
                else int(cell)
                if type(cell) is float and cell % 1 == 0 and abs(cell) < 1e15
                else cell
                for cell in row
            ]

    def _blocks(self) -> Iterator[list[list[Any]]]:
        rows = islice(self._rows(), self._header + 1, None)
        yield list(islice(rows, self.batch_rows))
        while block := list(islice(rows, self.batch_rows)):
            yield block

    def _parts(self) -> Iterator[Origin]:
        first = self._header + 2
        for rows in self._blocks():
            columns = {place: [row[place] for row in rows] for place in self._names}
            frame = pl.DataFrame({name: series_of(columns[at], self._types[at]) for at, name in self._names.items()})
            raw = pl.Series(list(zip(*columns.values(), strict=True)), dtype=pl.Object)
            yield Origin(self, frame, counting(first, len(rows)), raw)
            first += len(rows)


def _first_sheet(path: Path) -> Any:
    with extra("tables"):
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(path) as book:
            visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            fallback = None
            for sheet in map(book.get_sheet_by_name, visible):
                if sheet.width > 1 and sheet.height > 1:
                    return sheet
                if sheet.height and fallback is None:  # One column: a cover page, unless nothing else follows.
                    fallback = sheet
    except CalamineError as error:
        raise unreadable(path, error) from error
    if fallback is None:
        raise FileProblem(f"{path} is empty.", "A table needs a header row that names its columns.")
    return fallback


READERS = {
    ".csv": Delimited,
    ".tsv": Delimited,
    ".parquet": Parquet,
    ".jsonl": JsonLines,
    ".ndjson": JsonLines,
    ".xlsx": Workbook,
}


def suffix_of(path: StrPath) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in READERS:
        raise FileProblem(
            f"Cannot tell what kind of table {path} is.", "Use a .csv, .tsv, .parquet, .jsonl or .xlsx file."
        )
    return suffix


def open_table(path: StrPath) -> Table:
    """Read the table's header. Its rows then come from `batches()`, in bounded memory, or from `read()`."""
    path = Path(path)
    reader = READERS[suffix_of(path)]
    with reading(path):
        if path.exists() and not path.is_file():  # A pipe cannot be read twice.
            raise FileProblem(f"{path} is not an ordinary file.", "Save the table as one file, and name that.")
        path.open("rb").close()  # The libraries word these failures each in its own way.
        return reader(path)


def read_table(path: StrPath, *, skip_empty_rows: bool = False) -> pl.DataFrame:
    """The whole table. A row of empty cells is a case where nothing is known; for training, skip such rows."""
    return open_table(path).read(skip_empty_rows=skip_empty_rows)
