"""What people put under a table, and must not be decided as a case: a row of totals, or a note."""

import re

import polars as pl

from ..errors import FileProblem

_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum):?\s*")
_NOTE = re.compile(
    r"(?i)\s*(?:[*†‡©¹²³]|#\s|[(\[]\w[)\]]\s|\(?\d+ rows?\b|n\.?b\.?\s|copyright\b|end of (?:report|table|file|data)\b"
    r"|(?:(?:foot)?notes?|(?:data )?sources?|key|legend|remarks?|disclaimer)\b[\w ]{0,10}:"
    r"|(?:generated|exported|printed|prepared|extracted|retrieved|last updated)(?::| on | at | by | from ))"
)
LOOKED_AT = 200  # Rows at the end of a table.

FilledRow = tuple[int, dict[int, object]]
"""A row's number, and its filled cells by their place."""


def refuse_non_cases(frame: pl.DataFrame, numbers: pl.Series, file: object) -> None:
    """`frame` is the end of the table, without its empty rows."""
    last = zip(numbers, frame.iter_rows(), strict=True)
    rows: list[FilledRow] = [
        (number, {place: cell for place, cell in enumerate(cells) if cell is not None and str(cell).strip()})
        for number, cells in last
    ]
    rows = [row for row in rows if row[1]]
    if len(rows) < 2:
        return
    # Notes are looked for among the last rows that have one cell each, or else in the very last row.
    start = max((at + 1 for at, (_, cells) in enumerate(rows) if len(cells) > 1), default=len(rows))
    start = min(start, len(rows) - 1)
    for row in rows[start:]:
        if _is_note(row, rows[:start], frame.width):
            raise _refusal(file, row, "a note under the table")
    if _is_total(rows[-1], frame):
        raise _refusal(file, rows[-1], "a row of totals")


def _is_note(row: FilledRow, cases: list[FilledRow], width: int) -> bool:
    """Whether it opens like a note, or is a lone piece of prose, where the cases above it do and are not."""
    number, cells = row
    text = cells.get(0)
    above = [str(each[0]) for _, each in cases if 0 in each]
    if not isinstance(text, str):
        return False
    if _NOTE.match(text) and not any(map(_NOTE.match, above)):
        return len(cells) == 1 or ":" in text
    if len(cells) > 1 or width == 1 or not any(map(str.isalpha, text)):
        return False
    words, most = len(text.split()), max((len(each.split()) for each in above), default=0)
    set_apart = number > cases[-1][0] + 1 and all(len(each) > 1 for _, each in cases)
    among_codes = all(any(map(str.isdigit, each)) for each in above)
    is_sentence = words >= 3 and text.rstrip().endswith(".")
    return words > most + 2 or (words > most and (set_apart or among_codes or is_sentence))


def _is_total(row: FilledRow, frame: pl.DataFrame) -> bool:
    """Whether it has numbers, and the word Total where no other row does."""
    cells = row[1]
    words = [place for place, cell in cells.items() if isinstance(cell, str) and any(map(str.isalpha, cell))]
    if words != [min(cells)] or len(cells) == 1 or frame.height <= 2:
        return False
    word = str(cells[words[0]])
    return bool(_TOTAL.fullmatch(word)) and (frame.to_series(words[0]) == word).sum() == 1


def _refusal(file: object, row: FilledRow, what: str) -> FileProblem:
    return FileProblem(
        f"{file}, row {row[0]} looks like {what}.", "Delete it. If it is a case like the others, move it up."
    )
