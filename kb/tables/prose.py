"""Cells that go on to be read as English, as those of a decision table do."""

import re

import polars as pl

from ..logic.spelling import SHEET_ERROR
from .cells import shown_text
from .table import cell_error, origin_of

_FIGURE = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)+(?![.,]?\d)")
_WITH_COMMA = re.compile(r"\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+")
_WITH_POINT = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+")


def english_cells(frame: pl.DataFrame) -> list[list[str]]:
    """Each column as text, with a point before its decimals whatever the file has there."""
    columns = {name: [cell or "" for cell in shown_text(frame, name)] for name in frame.columns}
    for name, cells in columns.items():
        for index, cell in enumerate(cells):
            if cell.startswith("#") and re.match(SHEET_ERROR, cell):
                raise cell_error(frame, name, index, "is a spreadsheet's error", "Mend the formula.")
    origin = origin_of(frame)
    if origin and origin.table.separator == ";" and _has_decimal_commas(frame, columns):
        return [[_FIGURE.sub(_with_point, cell) for cell in cells] for cells in columns.values()]
    return list(columns.values())


def _has_decimal_commas(frame: pl.DataFrame, columns: dict[str, list[str]]) -> bool:
    """Spreadsheets put semicolons between cells where that is the custom, so only a figure such as 5.5 says no."""
    figures = {
        figure: (name, index)
        for name, cells in columns.items()
        for index, cell in enumerate(cells)
        for figure in _FIGURE.findall(cell)
    }
    if any(_WITH_POINT.fullmatch(each) and not _WITH_COMMA.fullmatch(each) for each in figures):
        return False
    doubtful = [each for each in figures if _WITH_COMMA.fullmatch(each)]
    if doubtful and not any("," in each for each in doubtful):
        fault = "may have a decimal mark or a thousands separator"
        raise cell_error(frame, *figures[doubtful[0]], fault, "Write thousands with no separator, and decimals as 1,5.")
    return True


def _with_point(figure: re.Match[str]) -> str:
    return figure[0].replace(".", "").replace(",", ".") if _WITH_COMMA.fullmatch(figure[0]) else figure[0]
