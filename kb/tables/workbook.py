"""Reading xlsx. Calamine gives the values; it drops error cells and number formats, so those come from the XML."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import polars as pl

from ..errors import FileProblem, LimitExceeded, extra
from .delimited import BLOCK, SAMPLE_LINES
from .names import find_header, refuse_duplicates
from .table import Origin, Table, counting, series_of, shared_type, unreadable

MAX_CELLS = 20_000_000  # A sheet is held whole, at 32 bytes a cell or more.

_CELL = rb'<c r="([A-Z]+)(\d+)"'
_STYLED_NUMBER = re.compile(_CELL + rb'(?: s="(\d+)")?(?: t="n")?>')
_ERROR = re.compile(_CELL + rb'[^>]* t="e"[^>]*>(?:<f[^>]*>[^<]*(?:</f>)?)?<v>([^<]*)')
_UNCALCULATED = re.compile(_CELL + rb'(?: s="\d+")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')
_BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"}


class Workbook(Table):
    """The first visible sheet that holds a table."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            self._sheet = _first_sheet(path)
            with ZipFile(path) as book:
                self._faults, styles, self.holds_more = _markup(book, self._sheet.name)
        except (BadZipFile, KeyError, ElementTree.ParseError) as error:
            raise unreadable(path, error) from error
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
        for place, name in self._names.items():
            codes = {code for row, code in styles[place] if row > self._header}
            if codes and None not in codes and (len(codes) == 1 or all("%" in code for code in codes)):
                self.formats[name] = max(codes)

    def _rows(self) -> Iterator[list[Any]]:
        """The sheet from its cell A1. A cell that is merged over several rows counts in each."""
        merged = defaultdict(list)
        for (top, left), (bottom, _) in self._sheet.merged_cell_ranges or ():
            merged[top].append((left, bottom))
        carried: dict[int, tuple[int, Any]] = {}
        for index, stored in enumerate(self._sheet.iter_rows()):
            row = [None] * (self._sheet.end[1] + 1 - len(stored))
            row += [
                None if c == "" else int(c) if type(c) is float and c % 1 == 0 and abs(c) < 1e15 else c for c in stored
            ]
            for place, text in self._faults.get(index, ()):
                if place < len(row):
                    row[place] = text
            for place, (bottom, cell) in carried.items():
                row[place] = cell if index <= bottom else row[place]
            carried |= {left: (bottom, row[left]) for left, bottom in merged.get(index, ()) if left < len(row)}
            yield row

    def _blocks(self) -> Iterator[list[list[Any]]]:
        rows = islice(self._rows(), self._header + 1, None)
        size = max(1, 500_000 // (self._sheet.end[1] + 1))
        yield list(islice(rows, size))
        while block := list(islice(rows, size)):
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
            for sheet in (book.get_sheet_by_name(name, load_merged_cells=True) for name in visible):
                if sheet.width * sheet.height > MAX_CELLS:
                    raise LimitExceeded(f"{path} has over {MAX_CELLS:,} cells in a sheet.", "Save the sheet as CSV.")
                if sheet.width > 1 and sheet.height > 1:
                    return sheet
                if sheet.height and fallback is None:  # One column: a cover page, unless nothing else follows.
                    fallback = sheet
    except CalamineError as error:
        raise unreadable(path, error) from error
    if fallback is None:
        raise FileProblem(f"{path} is empty.", "A table needs a header row that names its columns.")
    return fallback


class _Markup(NamedTuple):
    faults: dict[int, list[tuple[int, str]]]  # By row, the cells without a value: #DIV/0!, or never calculated.
    styles: dict[int, list[tuple[int, Any]]]  # By column, the row and format of its first numbers.
    holds_more: bool  # Formulas or other sheets.


def _markup(book: ZipFile, sheet: str) -> _Markup:
    def elements(part: str, path: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(book.read(part)).findall(path) if part in book.namelist() else []

    def place(letters: bytes) -> int:
        return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0) - 1

    links = {link.get("Id"): link.get("Target", "") for link in elements("xl/_rels/workbook.xml.rels", "*")}
    sheets = elements("xl/workbook.xml", "{*}sheets/*")
    holds_more = len(sheets) > 1
    entries = [entry.attrib for entry in sheets if entry.get("name") == sheet]
    target = next((links[value] for entry in entries for key, value in entry.items() if key.endswith("}id")), "")
    codes = {str(number): code for number, code in _BUILT_IN.items()}
    codes |= {f.get("numFmtId"): f.get("formatCode") for f in elements("xl/styles.xml", "{*}numFmts/*")}
    formats = {
        str(n): codes.get(f.get("numFmtId", "")) for n, f in enumerate(elements("xl/styles.xml", "{*}cellXfs/*"))
    }
    faults, styles = defaultdict(list), defaultdict(list)
    with book.open(target[1:] if target.startswith("/") else f"xl/{target}") as part:
        text = part.read(BLOCK)
        for letters, row, style in _STYLED_NUMBER.findall(text):
            styles[place(letters)].append((int(row) - 1, formats.get(style.decode() or "0")))
        while text:
            holds_more = holds_more or b"<f>" in text or b"<f " in text
            for sign, pattern, prefix in ((b't="e"', _ERROR, ""), (b"<f>", _UNCALCULATED, "=")):
                for letters, row, value in pattern.findall(text) if sign in text else ():
                    faults[int(row) - 1].append((place(letters), prefix + html.unescape(value.decode())))
            more = part.read(BLOCK)
            text = more and text[-20_000:] + more  # The overlap holds any cell that was cut.
    return _Markup(faults, styles, holds_more)
