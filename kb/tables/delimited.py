"""CSV and TSV. Every cell is read as text, so that it comes out as it went in."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
import polars as pl

from ..errors import FileProblem, LimitExceeded
from .names import find_header, usual_width
from .table import Origin, Table, counting, wrong_encoding

BLOCK = 4_000_000  # Characters that are parsed at once.
MAX_LINE = 4_000_000
SAMPLE_LINES = 200

# Python's own limit is 131,072. Never lower what the host program has set.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


class Delimited(Table):
    def __init__(self, path: Path, encoding: str = "UTF-8") -> None:
        super().__init__(path)
        self.encoding = encoding
        with path.open(encoding=encoding, newline="") as file:
            lines = list(islice(io.StringIO(read_lines(file, BLOCK // 4), newline=""), SAMPLE_LINES))
        first = lines[0] if lines else ""
        if "\0" in first:
            raise wrong_encoding(path, encoding)
        self._opens_with_mark = first.startswith("\ufeff")
        # The output is UTF-8. Without a mark, the program that wrote another encoding would not notice.
        self.byte_order_mark = self._opens_with_mark or codecs.lookup(encoding).name != "utf-8"
        self.line_end = "\r\n" if first.endswith("\r\n") else "\n"
        lines[:1] = [first.removeprefix("\ufeff")]
        if stated := re.fullmatch(r'"?sep=([\t,;|:])"?[,;]*\s*', lines[0], re.IGNORECASE):
            self.separator, lines[0] = stated[1], "\n"
        else:
            self.separator = _separator(lines, "\t" if path.suffix.lower() == ".tsv" else ",")
        rows = list(csv.reader(lines, delimiter=self.separator))
        at, self._names = find_header(rows, path)
        self._header_row = at + 1
        self._width = len(rows[at])
        self._line_length = sum(map(len, lines[at + 1 :])) // max(1, len(lines) - at - 1) + 1
        self.columns = list(self._names.values())

    def _parts(self) -> Iterator[Origin]:
        with self.path.open(encoding=self.encoding, newline="") as file:
            if self._opens_with_mark:
                file.read(1)
            row = self._header_row
            for _ in islice(csv.reader(_lines(file), delimiter=self.separator), row):
                pass
            size = min(BLOCK, self._line_length * self.batch_rows * 9 // 10)
            while True:
                block = read_lines(file, size)
                if '"' in block and block.count('"') % 2:  # Perhaps cut inside a cell of several lines.
                    block += "".join(_to_closing_quote(file))
                if (frame := self._regular(block)) is not None:
                    numbers, row = counting(row + 1, frame.height), row + frame.height
                else:
                    frame, numbers, row = self._irregular(block, file, row)
                yield Origin(self, self._named(frame, numbers), numbers)
                if len(block) < size:
                    return

    @property
    def _schema(self) -> dict[str, type[pl.String]]:
        return {str(place): pl.String for place in range(self._width)}

    def _regular(self, block: str) -> pl.DataFrame | None:
        """The block as Polars reads it, unless it has what Polars would refuse, pad or misread."""
        data = block.encode()
        codes = np.frombuffer(data, np.uint8)
        try:
            # Polars treats a first line specially (it may skip or measure it), so that one is ours.
            header = self.separator.join(self._schema).encode() + b"\n"
            frame = pl.read_csv(header + data, separator=self.separator, infer_schema=False, null_values="")
        except pl.exceptions.PolarsError:
            return None
        separators = codes == ord(self.separator)
        if '"' in block:
            quotes = codes == ord('"')
            inside = np.logical_xor.accumulate(quotes)
            before_opening = codes[:-1][(quotes & inside)[1:]]
            if inside[-1] or not np.isin(before_opening, list(f'{self.separator}\n"'.encode())).all():
                return None
            separators &= ~inside
        if "\r" in block and np.any((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))):
            return None
        return frame if np.count_nonzero(separators) == frame.height * (self._width - 1) else None

    def _irregular(self, block: str, file: TextIO, row: int) -> tuple[pl.DataFrame, pl.Series, int]:
        """Read row by row: skip blank lines, take stray quotes as text, and name the row that is at fault."""
        lines = io.StringIO(block, newline="")
        reader = csv.reader(chain(iter(lines.readline, ""), _lines(file)), delimiter=self.separator, strict=True)
        rows, numbers = [], []
        while lines.tell() < len(block):
            row += 1
            try:
                cells = next(reader) or [""]
            except csv.Error as error:
                raise FileProblem(
                    f"{self.path}, row {row}: a cell opens with a quotation mark but does not end with one "
                    f"within {MAX_LINE:,} characters.",
                    'Put the whole cell in quotation marks, and double those inside it: "a ""big"" one".',
                ) from error
            if len(cells) != self._width:
                if not "".join(cells).strip():
                    continue
                if len(cells) <= max(self._names) or "".join(cells[self._width :]).strip():
                    raise self._ragged(row, len(cells))
                cells = (cells + [""] * self._width)[: self._width]
            rows.append(cells)
            numbers.append(row)
        frame = pl.DataFrame(list(zip(*rows, strict=True)), self._schema, orient="col")
        return frame.select(pl.all().replace("", None)), pl.Series(numbers, dtype=pl.Int64), row

    def _ragged(self, row: int, count: int) -> FileProblem:
        return FileProblem(
            f"{self.path}, row {row} has {count} {'cell' if count == 1 else 'cells'}, "
            f"but the header in row {self._header_row} has {self._width}.",
            f"Put a cell that contains {self.separator!r} in quotation marks, or delete what is not part of the table."
            if count > self._width
            else f"Write a {self.separator!r} for each empty cell, or delete the row if it is not part of the table.",
        )

    def _named(self, frame: pl.DataFrame, numbers: pl.Series) -> pl.DataFrame:
        for place in set(range(self._width)) - set(self._names):
            filled = frame.to_series(place).str.strip_chars() != ""
            if filled.any():
                raise FileProblem(
                    f"{self.path}, row {numbers[filled.arg_true()[0]]}: column {place + 1} has a value but no name.",
                    f"Name the column in row {self._header_row}.",
                )
        return pl.DataFrame({name: frame.to_series(place) for place, name in self._names.items()})


def read_lines(file: TextIO, size: int) -> str:
    """This many characters, and the rest of the line that they end in."""
    text = file.read(size)
    return text + _rest_of_line(file, len(text) - max(text.rfind("\n"), text.rfind("\r")) - 1)


def _lines(file: TextIO) -> Iterator[str]:
    return iter(lambda: _rest_of_line(file, 0), "")


def _rest_of_line(file: TextIO, begun: int) -> str:
    rest = file.readline(MAX_LINE + 2)
    if begun + len(rest.rstrip("\r\n")) > MAX_LINE:
        raise LimitExceeded(
            f"{file.name} has a line of over {MAX_LINE:,} characters.",
            "Check that it has one row on each line, and shorten or remove the longest.",
        )
    return rest


def _to_closing_quote(file: TextIO) -> Iterator[str]:
    for line in islice(_lines(file), 100):
        yield line
        if line.count('"') % 2:
            return


def _separator(lines: list[str], default: str) -> str:
    """The separator that splits most rows alike. The comma loses a tie, since it is also found in numbers."""

    def agreement(separator: str) -> int:
        width, count = usual_width(csv.reader(lines, delimiter=separator))
        return count if width > 1 else 0

    best = max("\t;,|", key=agreement)
    if agreement(best):
        return best
    return next((mark for mark in (default, *";\t,") if len(next(csv.reader(lines, delimiter=mark), [])) > 1), default)
