"""A first look at a workbook, with openpyxl: which sheet holds the table, how large it is, its formats and formulas."""

import warnings
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ..errors import AdviseeError, FileProblem, LimitExceeded, extra
from .table import unreadable

# A sheet is held whole, at 32 bytes a cell or more, and a text that the file stores once is held for each of its cells.
MAX_CELLS = 20_000_000
MAX_CHARACTERS = 500_000_000
MAX_UNPACKED_BYTES = 2_000_000_000

# openpyxl's copy of the built-in accounting format lacks the semicolons between its sections.
_ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
_MENDED = {_ACCOUNTING.replace(";", ""): _ACCOUNTING}


@dataclass
class Survey:
    """Rows and columns count from 0."""

    sheet: str
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """By column and row, where a number or a formula has one other than General."""
    formulas: dict[int, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))
    """By row, each with its column."""
    top: int = -1
    left: int = -1
    bottom: int = -1
    right: int = -1
    has_other_sheets: bool = False

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1


def survey(path: Path) -> Survey:
    """Of the first visible sheet that holds a table."""
    with extra("tables"):
        from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large(path, f"{MAX_UNPACKED_BYTES // 10**9} GB of content")
        # Its warnings are about what it could not save again, such as data validation.
        with (
            warnings.catch_warnings(action="ignore"),
            path.open("rb") as file,
            closing(load_workbook(file, read_only=True, keep_links=False)) as book,
        ):
            return _first_table(book, path)
    except (AdviseeError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a faulty file.
        raise unreadable(path, error) from error


def _first_table(book: Any, path: Path) -> Survey:
    if not book.worksheets:
        raise FileProblem(f"{path} has no sheet that I can read.", 'Save it as "Excel Workbook", not as "Strict".')
    chosen = None
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        found = _survey_sheet(sheet, path)
        if found.width > 1 and found.height > 1:
            chosen = found
            break
        if found.top >= 0 and chosen is None:  # One column: a cover page, unless nothing else follows.
            chosen = found
    if chosen is None:
        raise FileProblem(f"{path} is empty.", "A table needs a header row that names its columns.")
    chosen.has_other_sheets = len(book.sheetnames) > 1
    return chosen


def _survey_sheet(sheet: Any, path: Path) -> Survey:
    found, characters = Survey(sheet.title), 0
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for row, cells in enumerate(sheet.iter_rows()):
        places = [place for place, cell in enumerate(cells) if cell.value is not None]
        for place in places:
            cell = cells[place]
            if cell.data_type == "s":
                characters += len(cell.value)
                continue
            if cell.data_type == "f":
                found.formulas[row].append((place, cell.value if isinstance(cell.value, str) else "={…}"))
            if cell.has_style and (code := cell.number_format) != "General":
                found.formats[place][row] = _MENDED.get(code) or code
        if places:
            if found.top < 0:
                found.top, found.left = row, places[0]
            found.bottom, found.left, found.right = row, min(found.left, places[0]), max(found.right, places[-1])
        if (found.right + 1) * (found.bottom + 1) > MAX_CELLS or row > MAX_CELLS:
            raise _too_large(path, f"{MAX_CELLS:,} cells in a sheet")
        if characters > MAX_CHARACTERS:
            raise _too_large(path, f"{MAX_CHARACTERS:,} characters in a sheet")
    return found


def _too_large(path: Path, what: str) -> LimitExceeded:
    return LimitExceeded(f"{path} has over {what}.", "Save the sheet as CSV, which may have any length.")
