"""Writing a table batch by batch, whole or not at all."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, partial
from io import BytesIO
from itertools import accumulate
from math import isfinite
from pathlib import Path
from queue import Full, Queue
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from ..errors import FileProblem, LimitExceeded, extra
from ..files import StrPath, replacing
from .numeric import file_mark
from .opening import JsonLines, suffix_of
from .table import BATCH_ROWS, Origin, Table, as_polars, cell_error, first_line, origin_of
from .workbook import Workbook

Write = Callable[[pl.DataFrame], None]

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_FORMULA = r"^\s*([=@]|[+-].*[^\d.,%\s]|[+-].*\n)"
_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


@contextmanager
def table_writer(path: StrPath, guarding: bool = False) -> Iterator[Write]:
    """Yield a function that appends a frame. The file appears only when the block ends without an error.

    With `guarding`, the input's own cells too get an apostrophe where a spreadsheet would run them.
    """
    writer = _WRITERS[suffix_of(path)]
    writer = partial(_delimited, guarding=guarding) if writer is _delimited else writer
    columns: list[str] = []

    def append(frame: pl.DataFrame) -> None:
        frame = as_polars(frame)
        if columns and columns != frame.columns:
            raise ValueError("Every batch must have the same columns.")
        if not columns:
            _refuse_loss(Path(path), frame)
            columns.extend(frame.columns)
        with _failures(path):
            write(frame)

    with replacing(path) as draft, ExitStack() as stack:
        write = stack.enter_context(writer(draft))
        yield append
        with _failures(path):
            stack.close()


def refuse_too_long(path: StrPath, source: Table) -> None:
    """Reading a table is far quicker than writing a sheet, so count its rows before any goes into one."""
    if suffix_of(path) == ".xlsx" and source.rows is None and source.path.stat().st_size >= SHEET_ROWS:
        for rows in accumulate(map(len, source.batches())):
            _refuse_overflow(rows, len(source.columns))


def _refuse_overflow(rows: int, columns: int) -> None:
    if rows >= SHEET_ROWS or columns > SHEET_COLUMNS:
        raise LimitExceeded(
            f"An xlsx sheet holds at most {SHEET_ROWS - 1:,} rows under its header, and {SHEET_COLUMNS:,} columns.",
            "This table has more: write it to a .csv or .parquet file.",
        )


def _refuse_loss(path: Path, frame: pl.DataFrame) -> None:
    if suffix_of(path) != ".parquet" and pl.Binary in frame.dtypes:
        name = frame.columns[frame.dtypes.index(pl.Binary())]
        raise FileProblem(f'Cannot write {path}: the column "{name}" holds bytes.', "Write a .parquet file.")
    table = origin.table if (origin := origin_of(frame)) else None
    if isinstance(table, Workbook) and table.holds_more and table.path.resolve() == path.resolve():
        raise FileProblem(
            f"{path} has formulas or other sheets, which writing over it would lose.", "Give the output another name."
        )


@contextmanager
def _failures(path: StrPath) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise FileProblem(
            f"Cannot write {path}: {first_line(error)}.",
            "Nothing was changed. Check the free space, or try another format.",
        ) from error


def write_table(path: StrPath, frame: pl.DataFrame) -> None:
    with table_writer(path) as write:
        write(frame)


def _untouched(frame: pl.DataFrame, kind: type[Table]) -> Origin | None:
    """The frame's origin, if that is a file of this kind whose columns the frame still starts with."""
    origin = origin_of(frame)
    if origin and isinstance(origin.table, kind) and origin.frame.equals(frame[:, : origin.frame.width]):
        return origin
    return None


def _flat(column: pl.Series) -> pl.Series:
    """Lists and records as JSON text, and durations as ISO 8601, for formats that have no such cells."""
    if column.dtype.is_nested():
        cell = pl.first()
        text = pl.struct(cell).struct.json_encode().str.slice(len('{"":')).str.head(-1)
        return column.alias("").to_frame().select(pl.when(cell.is_not_null()).then(text)).to_series().alias(column.name)
    return column


def _for_sheet(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():  # Through text, a 32-bit 0.1 stays 0.1.
        return column.alias("").fill_nan(None).cast(pl.String).cast(pl.Float64)
    return _flat(column)


def _short(column: pl.Series, decimal_comma: bool) -> pl.Series:
    """15 and not 15.0, and a time without its nanoseconds."""
    if column.dtype in (pl.Time, pl.Datetime):
        return column.dt.to_string("%H:%M:%S%.f" if column.dtype == pl.Time else "%Y-%m-%d %H:%M:%S%.f")
    if column.dtype != pl.Float64:
        return column
    text = column.alias("").cast(pl.String).str.strip_suffix(".0")
    return (text.str.replace(".", ",", literal=True) if decimal_comma else text).alias(column.name)


def _inert(column: pl.Series) -> pl.Series:
    """The column with an apostrophe before any text that a spreadsheet would run as a formula."""
    if isinstance(column.dtype, pl.Enum) and all(name[:1].isalnum() for name in column.dtype.categories):
        return column
    if column.dtype not in (pl.String, pl.Enum, pl.Categorical):
        return column
    text = column.cast(pl.String)
    if str(text.min()) >= "A":  # Every sign that opens a formula sorts before the letters.
        return text
    return text.alias("").str.replace(_FORMULA, "'$0").alias(column.name)


@contextmanager
def _delimited(draft: Path, guarding: bool = False) -> Iterator[Write]:
    options: dict[str, Any] = {}

    def write(frame: pl.DataFrame) -> None:
        origin = origin_of(frame)
        own = {column.name: column for column in origin.frame} if origin else {}
        added = set(frame.columns) - own.keys() if own else set()
        own = {} if guarding else own
        if not options:
            separator = "\t" if draft.suffix.lower() == ".tsv" else ","
            if origin and origin.table.path.suffix.lower() == draft.suffix.lower():
                separator = origin.table.separator or separator
            fractions = any(dtype.is_float() or dtype.is_decimal() for dtype in frame.dtypes)
            options["separator"] = separator
            options["line_terminator"] = origin.table.line_end if origin else "\n"
            options["decimal_comma"] = separator == ";" and fractions and file_mark(frame) != "."
            safe = _inert(pl.Series(frame.columns, dtype=pl.String))
            header = [
                [(name if name in own else inert) or None] for name, inert in zip(frame.columns, safe, strict=True)
            ]
            mark = bool(origin and origin.table.byte_order_mark)
            pl.DataFrame(header, orient="col").write_csv(file, include_header=False, include_bom=mark, **options)
        columns = (c if c.name in own and c.equals(own[c.name]) else _inert(c) for c in frame)
        flat = {c.name: c.dt.to_string("iso") if c.dtype == pl.Duration else _flat(c) for c in columns}
        flat |= {name: _short(flat[name], options["decimal_comma"]) for name in added}
        pl.DataFrame(flat).write_csv(file, include_header=False, **options)

    with draft.open("wb") as file:
        yield write


@contextmanager
def _json_lines(draft: Path) -> Iterator[Write]:
    def write(frame: pl.DataFrame) -> None:
        origin = _untouched(frame, JsonLines)
        if origin is None or origin.raw is None:
            frame.write_ndjson(file)
            return
        # Add to the lines as they were: a frame would turn 1 into 1.0, and a missing key into null.
        lines = origin.raw
        if frame.width > origin.frame.width:
            added = frame[:, origin.frame.width :].to_struct().struct.json_encode().str.slice(1)
            lines = (lines.str.head(-1) + "," + added).str.replace(r"^\{\s*,", "{")
        lines.to_frame().write_csv(file, include_header=False, quote_style="never")

    with draft.open("wb") as file:
        yield write


@contextmanager
def _parquet(draft: Path) -> Iterator[Write]:
    """Polars pulls the batches that it writes to Parquet, so it runs in a thread and a queue hands them over."""
    queue: Queue[pl.DataFrame | None] = Queue(1)
    sinks = []

    def take(*_: object) -> Iterator[pl.DataFrame]:
        while (frame := queue.get()) is not None:
            yield frame

    def sink(schema: pl.Schema) -> None:
        source = register_io_source(take, schema=schema)
        with draft.open("wb") as file:
            source.sink_parquet(file, row_group_size=BATCH_ROWS)

    def put(frame: pl.DataFrame | None) -> None:
        while not sinks[0].done():
            with suppress(Full):
                return queue.put(frame, timeout=0.1)
        return sinks[0].result()

    def write(frame: pl.DataFrame) -> None:
        if not sinks:
            sinks.append(pool.submit(sink, frame.schema))
        put(pl.DataFrame(frame))

    with ThreadPoolExecutor(1) as pool:
        try:
            yield write
        finally:
            if sinks:
                put(None)
        if sinks:
            sinks[0].result()


@contextmanager
def _workbook(draft: Path) -> Iterator[Write]:
    with extra("tables"):
        from xlsxwriter import Workbook as Book
        from xlsxwriter.exceptions import XlsxFileError

    done = 0

    def write(frame: pl.DataFrame) -> None:
        nonlocal done
        origin = origin_of(frame)
        rows = max(max(done, 1) - 1 + frame.height, (origin and origin.table.rows) or 0)
        _refuse_overflow(rows, frame.width)
        if not done:
            for place, name in enumerate(frame.columns):
                put(place, name)
                sheet.set_column(
                    place, place, 19 if frame[name].dtype.is_temporal() else min(40, max(9, len(name) + 2))
                )
            done = 1
        codes = [origin and origin.table.formats(name, origin.numbers) for name in frame.columns]
        shown = {place: each.to_list() for place, each in enumerate(codes) if each is not None}
        origin = _untouched(frame, Workbook)
        for index, row in enumerate(pl.DataFrame({column.name: _for_sheet(column) for column in frame}).iter_rows()):
            if origin and origin.raw is not None:
                row = (*origin.raw[index], *row[origin.frame.width :])
            for place, cell in enumerate(row):
                if cell is not None and put(place, cell, shown[place][index] if place in shown else None):
                    fault = f"is longer than the {CELL_CHARACTERS:,} characters that an xlsx cell holds"
                    raise cell_error(frame, frame.columns[place], index, fault, "Write a .csv or .parquet file.")
            done += 1

    @cache
    def styled(code: str) -> Any:
        return book.add_format({"num_format": code})

    def put(place: int, cell: Any, code: str | None = None) -> object:
        """Write a cell. What a spreadsheet would round or shift goes in as text."""
        kind = type(cell)
        if kind is bool:
            return sheet.write_boolean(done, place, cell)
        if (kind is float and isfinite(cell)) or (kind in (int, Decimal) and Decimal(f"{cell:.15g}") == cell):
            return sheet.write_number(done, place, cell, styled(code) if code else None)
        if kind in _FORMATS and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1901) > 1900:
            return sheet.write_datetime(done, place, cell, styled(_FORMATS[kind]))
        text = str(cell)
        if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take this for its own markup.
            return sheet.write_rich_string(done, place, text[:1], text[1:2], text[2:])
        return sheet.write_string(done, place, text)

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Packed in memory, since xlsxwriter leaves its archive open when the disk is full.
        packed = BytesIO()
        book = Book(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        try:
            yield write
            book.close()
            draft.write_bytes(packed.getbuffer())
        except XlsxFileError as error:
            # Let go of that archive now. Left until exit, it would fail again and print a traceback.
            clear_frames((error.__context__ or error).__traceback__)
            raise OSError(str(error)) from error
        finally:
            with suppress(OSError):  # On a full disk, closing fails as the writing did.
                sheet.fh.close()  # pyright: ignore


_WRITERS = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".parquet": _parquet,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".xlsx": _workbook,
}
