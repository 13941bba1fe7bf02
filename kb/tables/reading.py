"""Opening a table by its suffix; Parquet and JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from ..errors import FileProblem
from ..files import StrPath
from .delimited import BLOCK, Delimited
from .table import Origin, Table, counting, reading
from .workbook import Workbook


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
            frames = [pl.concat([*frames, self._parse(lines, numbers).clear()], how="diagonal_relaxed")]
            self.rows += len(lines)
        if not frames or not frames[0].width:
            raise FileProblem(f"{path} is empty.", 'Each line should be a JSON object, such as {"rain": true}.')
        self._empty = frames[0]
        self.columns = self._empty.columns

    def _blocks(self) -> Iterator[tuple[pl.Series, pl.Series]]:
        with self.path.open(encoding="utf-8-sig") as file:
            first = 1
            while block := file.readlines(BLOCK):
                lines = pl.Series(block).str.strip_chars()
                if (filled := lines != "").any():
                    yield lines.filter(filled), counting(first, len(block)).filter(filled)
                first += len(block)

    def _parse(self, lines: pl.Series, numbers: pl.Series) -> pl.DataFrame:
        try:
            frame = pl.read_ndjson(lines.str.join("\n").item().encode(), infer_schema_length=None)
            if frame.height == len(lines) and lines.str.starts_with("{").all():
                return frame
            raise pl.exceptions.ComputeError("not one object on each line")
        except pl.exceptions.PolarsError:
            for line, number in zip(lines, numbers, strict=True):
                if fault := _fault(line):
                    raise FileProblem(
                        f"{self.path}, line {number} is not a JSON object: {fault}.",
                        'Each line should be one whole object, such as {"rain": true}.',
                    ) from None
            raise

    def _parts(self) -> Iterator[Origin]:
        for lines, numbers in self._blocks():
            frame = pl.concat([self._empty, self._parse(lines, numbers)], how="diagonal_relaxed")
            yield Origin(self, frame, numbers, lines)


def _fault(line: str) -> str | None:
    constants: list[str] = []
    try:
        if not isinstance(json.loads(line, parse_constant=constants.append), dict):
            return "it does not start with {"
    except json.JSONDecodeError as error:
        return f'it goes wrong at "{line[max(0, error.pos - 10) : error.pos + 20]}"'
    except (ValueError, RecursionError):
        return "it is too long or too deeply nested"
    return f"JSON has no {constants[0]}, only null" if constants else None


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
