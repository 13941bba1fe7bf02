"""Opening a table by its suffix; Parquet and JSON Lines."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from ..errors import AdviseeError, FileProblem
from ..files import StrPath
from .delimited import BLOCK, Delimited, read_lines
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
        self._schemas = []
        self._empty = pl.DataFrame()
        for lines, numbers in self._blocks():
            with self._naming_faults(lines, numbers) as data:
                schema = pl.scan_ndjson(data, infer_schema_length=None).collect_schema()
            # Equal schemas share one object, so that memory does not grow with the file.
            self._schemas.append(self._schemas[-1] if self._schemas[-1:] == [schema] else schema)
            self._empty = pl.concat([self._empty, schema.to_frame()], how="diagonal_relaxed")
            self.rows += len(lines)
        if not self._empty.width:
            raise FileProblem(f"{path} is empty.", 'Each line should be a JSON object, such as {"rain": true}.')
        self.columns = self._empty.columns

    def _blocks(self) -> Iterator[tuple[pl.Series, pl.Series]]:
        with self.path.open(encoding="utf-8-sig") as file:
            first = 1
            while block := io.StringIO(read_lines(file, BLOCK)).readlines():
                lines = pl.Series(block).str.strip_chars()
                if (filled := lines != "").any():
                    yield lines.filter(filled), counting(first, len(block)).filter(filled)
                first += len(block)

    @contextmanager
    def _naming_faults(self, lines: pl.Series, numbers: pl.Series) -> Iterator[bytes]:
        """Yield the lines for Polars to parse. Its errors do not say which line is at fault."""
        try:
            if not (lines.str.starts_with("{") & lines.str.ends_with("}")).all():
                raise pl.exceptions.ComputeError("not one object on each line")
            yield lines.str.join("\n").item().encode()
        except pl.exceptions.PolarsError:
            for line, number in zip(lines, numbers, strict=True):
                if fault := _fault(line):
                    raise FileProblem(
                        f"{self.path}, line {number} is not a JSON object: {fault}.",
                        'Each line should be one whole object, such as {"rain": true}.',
                    ) from None
            raise

    def _parts(self) -> Iterator[Origin]:
        for (lines, numbers), schema in zip(self._blocks(), self._schemas, strict=False):
            with self._naming_faults(lines, numbers) as data:
                frame = pl.read_ndjson(data, schema=schema or self._empty.schema)
            yield Origin(self, pl.concat([self._empty, frame], how="diagonal_relaxed"), numbers, lines)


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


def open_table(path: StrPath, encoding: str | None = None) -> Table:
    """Read the table's header. Its rows then come from `batches()`, in bounded memory, or from `read()`.

    `encoding` is that of a CSV or TSV file which is not UTF-8.
    """
    path = Path(path)
    reader = READERS[suffix_of(path)]
    if encoding is not None:
        _check_encoding(encoding, path)
    with reading(path, encoding or "UTF-8"):
        if path.exists() and not path.is_file():  # A pipe cannot be read twice.
            raise FileProblem(f"{path} is not an ordinary file.", "Save the table as one file, and name that.")
        path.open("rb").close()  # The libraries word these failures each in its own way.
        return Delimited(path, encoding) if encoding else reader(path)


def read_table(path: StrPath, *, skip_empty_rows: bool = False, encoding: str | None = None) -> pl.DataFrame:
    """The whole table. A row of empty cells is a case where nothing is known; for training, skip such rows."""
    return open_table(path, encoding).read(skip_empty_rows=skip_empty_rows)


def _check_encoding(encoding: str, path: Path) -> None:
    if READERS[suffix_of(path)] is not Delimited:
        raise AdviseeError(f"The format of {path} fixes its encoding.", "Leave out --encoding: it is for CSV and TSV.")
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError):
        remedy = "Give one such as cp1252, latin-1, utf-16 or shift-jis."
        raise AdviseeError(f'There is no encoding "{encoding}".', remedy) from None
