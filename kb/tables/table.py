"""What every format shares: a table, its batches, and the way from a cell back to the user's file."""

import csv
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ..errors import AdviseeError, FileProblem, LimitExceeded
from .endings import LOOKED_AT, refuse_non_cases
from .names import refuse_duplicates

# A text cell takes 16 bytes, so 300 added columns take 160 MB. Wide tables get fewer rows.
BATCH_ROWS = 32_768
BATCH_CELLS = 4_000_000

Settled = dict[tuple[str, str], str]
"""What each column has shown so far on each topic (its decimal mark, say), so that every batch is read alike."""


class BadCell(AdviseeError):
    """A cell that does not hold what its column should."""


class Origin(NamedTuple):
    """Where a frame's rows came from."""

    table: "Table"
    frame: pl.DataFrame  # As it was read.
    numbers: pl.Series  # Of the rows, as the user sees them.
    raw: pl.Series | None = None  # The rows as stored, where a column may mix types and a frame cannot.

    def pick(self, rows: slice | pl.Series) -> "Origin":
        return Origin(self.table, self.frame[rows], self.numbers[rows], None if self.raw is None else self.raw[rows])


class Batch(pl.DataFrame):
    """A frame that remembers its origin for as long as its rows stay in place."""

    origin: Origin | None = None

    @staticmethod
    def of(frame: pl.DataFrame, origin: Origin | None) -> "Batch":
        batch = Batch(frame)
        batch.origin = origin
        return batch

    def with_columns(self, *columns: Any, **named: Any) -> "Batch":
        return Batch.of(super().with_columns(*columns, **named), self.origin)

    def hstack(self, columns: list[pl.Series] | pl.DataFrame, *, in_place: bool = False) -> "Batch":
        return Batch.of(super().hstack(columns, in_place=in_place), self.origin)


class Table(ABC):
    """A table file whose header has been read. `rows` is None where counting would mean reading it all."""

    columns: list[str]
    rows: int | None = None
    separator = ""  # Of a CSV or TSV file.
    encoding = "UTF-8"
    line_end = "\n"
    byte_order_mark = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settled: Settled = {}

    def formats(self, column: str, numbers: pl.Series) -> pl.Series | None:
        """How a spreadsheet shows the column's cells in these rows, such as "0%"."""
        return None

    def shown(self, column: str, cells: pl.Series, numbers: pl.Series) -> pl.Series | None:
        """The cells' text with the units that their formats show, if the column has any."""
        return None

    @abstractmethod
    def _parts(self) -> Iterator[Origin]:
        """The rows in order, in at least one part, each of bounded size."""

    def _checked_parts(self) -> Iterator[Origin]:
        if self.path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):  # People do not type into the others.
            yield from self._parts()
            return
        ending: list[Origin] = []
        for part in self._parts():
            last = part.pick(filled_rows(part.frame).arg_true().tail(LOOKED_AT))
            if last.frame.height:
                ending = [last] if last.frame.height == LOOKED_AT else [*ending[-1:], last]
            yield part
        if ending:
            _, frames, numbers, _ = zip(*ending, strict=True)
            refuse_non_cases(pl.concat(frames), pl.concat(numbers), self.path)

    @property
    def batch_rows(self) -> int:
        return max(1, min(BATCH_ROWS, BATCH_CELLS // max(1, len(self.columns))))

    def batches(self) -> Iterator[pl.DataFrame]:
        """The rows in order. A table without rows gives one empty frame."""
        with reading(self.path, self.encoding):
            for part in self._checked_parts():
                for start in range(0, max(1, part.frame.height), self.batch_rows):
                    piece = part.pick(slice(start, start + self.batch_rows))
                    yield Batch.of(piece.frame, piece)

    def read(self, *, skip_empty_rows: bool = False, has_cases: bool = True) -> pl.DataFrame:
        """Among cases, a last row that looks like a note or a total is refused."""
        with reading(self.path, self.encoding):
            _, frames, numbers, raws = zip(*(self._checked_parts() if has_cases else self._parts()), strict=True)
        whole = Origin(self, pl.concat(frames), pl.concat(numbers), None if raws[0] is None else pl.concat(raws))
        if skip_empty_rows:
            whole = whole.pick(filled_rows(whole.frame).arg_true())
        return Batch.of(whole.frame, whole)


class InMemory(Table):
    """A frame that came from no file. Its text reads as in a comma-separated one."""

    separator = ","

    def __init__(self, frame: pl.DataFrame, settled: Settled | None = None) -> None:
        super().__init__(Path("The table"))
        self._frame, self.columns, self.rows = frame, frame.columns, frame.height
        self.settled = settled or {}

    def whole(self) -> Origin:
        return Origin(self, self._frame, counting(1, self._frame.height))

    def _parts(self) -> Iterator[Origin]:
        yield self.whole()


def as_batch(frame: pl.DataFrame, settled: Settled | None = None) -> Batch:
    """The frame with an origin, through which every part of it is read as the whole is."""
    return Batch.of(frame, origin_of(frame) or InMemory(frame, settled).whole())


def rows_of(frame: pl.DataFrame, rows: slice | pl.Series) -> Batch:
    """Some of the rows, which keep their numbers and their way of being read."""
    origin = origin_of(frame) or InMemory(frame).whole()
    return Batch.of(frame[rows], origin.pick(rows))


def filled_rows(frame: pl.DataFrame) -> pl.Series:
    """Whether each row has a cell that is not empty."""
    if (full := next((each for each in frame if not each.has_nulls()), None)) is not None:
        return full.alias("").is_not_null()
    return frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()


@contextmanager
def reading(path: Path, encoding: str = "UTF-8") -> Iterator[None]:
    """Turn what the libraries raise about a file into errors with a remedy."""
    try:
        yield
    except UnicodeError as error:
        raise wrong_encoding(path, encoding) from error
    except RecursionError as error:
        raise LimitExceeded(f"{path} has a value that is nested too deeply.", "Flatten it, or leave it out.") from error
    except OSError as error:
        raise FileProblem(
            f"Cannot read {path}: {error.strerror or error}.", "Check the name and the permissions."
        ) from error
    except (csv.Error, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise unreadable(path, error) from error


def wrong_encoding(path: Path, encoding: str) -> FileProblem:
    remedy = "Save it with the encoding UTF-8."
    if path.suffix.lower() in (".csv", ".tsv"):
        remedy = (
            'Save it with the encoding UTF-8 (in Excel, as "CSV UTF-8"), or tell advisee decide which it has: '
            '--encoding cp1252 for Western Windows, --encoding utf-16 for Excel\'s "Unicode Text".'
        )
    return FileProblem(f"{path} is not {encoding} text.", remedy)


def unreadable(path: Path, error: BaseException) -> FileProblem:
    return FileProblem(
        f"Cannot read {path} as a {path.suffix} file: {first_line(error)}.",
        "Check that the file is complete and that its name ends in the right suffix.",
    )


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0][:200].rstrip(".")


def counting(first: int, count: int) -> pl.Series:
    return pl.int_range(first, first + count, eager=True)


def origin_of(frame: pl.DataFrame) -> Origin | None:
    return frame.origin if isinstance(frame, Batch) else None


def row_number(frame: pl.DataFrame, index: int) -> int:
    """The number that an editor or spreadsheet shows beside `frame[index]`. Rows of no file count from 1."""
    origin = origin_of(frame)
    return origin.numbers[index] if origin else index + 1


def cell_error(frame: pl.DataFrame, column: str, index: int, fault: str, remedy: str) -> BadCell:
    """An error such as: in.csv, row 7, column "rain": "maybe" is not yes or no. `fault` is "is not yes or no"."""
    origin = origin_of(frame)
    row = f"{origin.table.path}, row" if origin and not isinstance(origin.table, InMemory) else "Row"
    cell = frame.get_column(column).slice(index, 1).to_list()[0]
    text = "" if cell is None else str(cell)
    shown = text if len(text) <= 60 else text[:60] + "…"
    return BadCell(f'{row} {row_number(frame, index)}, column "{column}": "{shown}" {fault}.', remedy)


def settle(frame: pl.DataFrame, column: str, topic: str, shown: Callable[[pl.Series], str | None]) -> str | None:
    """The first answer that the column gives to `shown`, looking through the whole file if need be."""
    origin = origin_of(frame)
    if origin is None or column not in origin.table.columns:
        return shown(frame.get_column(column))
    settled = origin.table.settled
    if (column, topic) not in settled:
        answers = (shown(batch.get_column(column)) for batch in origin.table.batches())
        settled[column, topic] = shown(frame.get_column(column)) or next(filter(None, answers), "")
    return settled[column, topic] or None


def as_polars(frame: Any) -> pl.DataFrame:
    """A Polars frame from a Polars or pandas one. Columns that mix types become text; the index is left out."""
    if isinstance(frame, pl.DataFrame):
        return frame
    if isinstance(frame, pl.LazyFrame):
        return frame.collect()
    if not hasattr(frame, "iloc") or not hasattr(frame, "columns"):
        raise AdviseeError(f"A {type(frame).__name__} is not a table.", "Pass a Polars or pandas DataFrame.")
    refuse_duplicates([str(name) for name in frame.columns], "The table")
    return pl.DataFrame({str(name): _from_pandas(column) for name, column in frame.items()})


def _from_pandas(column: Any) -> pl.Series:
    # Made into one type with wider numbers, a 32-bit 0.1 would be 0.10000000149.
    if column.dtype == object and not {np.float32, np.float16}.isdisjoint(map(type, column.to_numpy())):
        return series_of(column.where(column.notna(), None).tolist(), str)
    try:
        return pl.from_pandas(column)  # pyright: ignore[reportReturnType]
    except (ImportError, TypeError, ValueError, OverflowError):  # No pyarrow, or mixed types, which it refuses.
        if str(column.dtype).lower() in ("float32", "float16"):
            return pl.Series(column.to_numpy(na_value=np.nan), nan_to_null=True)
        return series_of(column.astype(object).where(column.notna(), None).tolist())


def series_of(cells: Sequence[Any], dtype: Any = None) -> pl.Series:
    """Python values as one column: of their own type if they share one, or else as text."""
    dtype = dtype or shared_type(map(type, cells))
    if dtype is str:
        return pl.Series([cell if cell is None else str(cell) for cell in cells], dtype=pl.String)
    return pl.Series(cells, dtype=dtype)


def shared_type(types: Iterable[type]) -> type:
    kinds = set(types) - {type(None)}
    return float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else str
