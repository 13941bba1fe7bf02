"""A table that a client sends: decided as `advisee decide` does it, looked through, and written back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ...grammar.files.document import Document
from ...grammar.files.situation import read_situation
from ...kb.deciding.form import Form
from ...kb.deciding.frames import Decider, table_form
from ...kb.errors import AdviseeError, LimitExceeded, extra
from ...kb.tables import Table, open_table, row_number, table_writer
from ...kb.tables.cells import shown_text
from ..policy import asking, past
from ..replies.decided_table import row_in, tally_notes
from ..replies.inquiry import Inquiry
from ..store import Version, version_name
from . import fact_form, views
from .shown import Argument, SheetColumn, SheetPage, SheetRow, ShownRow

with extra("tables"):
    import polars as pl

MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
PAGE = 50
_TALLIED = 6
_NO_INPUTS = "No column has the name of an input of the rules.", "Say which is which."


class Upload(NamedTuple):
    name: str
    content: bytes
    encoding: str | None = None
    called: tuple[tuple[str, str], ...] = ()
    """Columns, each with the name by which the policy knows it."""


class _Rules:
    """A version as the key of a cache."""

    def __init__(self, version: Version[Any]) -> None:
        self.content, self.name = version.content, version_name(version.text, version.content)
        self._key = self.name, version.table and version.table.digest

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Rules) and self._key == other._key


class _Decided(NamedTuple):
    cells: pl.DataFrame
    """As text."""
    numbers: pl.Series
    columns: list[SheetColumn]
    notes: list[str]
    unmatched: list[str]
    unused: list[str]
    batches: tuple[pl.DataFrame, ...] = ()
    """With their own types, kept so that a download need not decide them again."""


def sheet_page(
    version: Version[Any], upload: Upload, start: int = 0, search: str = "", only: tuple[str, str] | None = None
) -> SheetPage:
    """The rows from `start` on, among those that have the words and, with `only`, that value in that column."""
    found = _decided(rules := _Rules(version), upload)
    cells, wanted = found.cells, pl.repeat(True, len(found.cells), eager=True)
    for word in search.lower().split()[:20] if cells.width else ():
        tests = (column.str.to_lowercase().str.contains(word, literal=True) for column in cells)
        wanted &= pl.DataFrame(list(tests)).max_horizontal()
    if only and only[0] in cells.columns:
        wanted &= cells[only[0]] == only[1]
    places = wanted.arg_true()
    rows = [SheetRow(found.numbers[at], list(cells.row(at))) for at in places.slice(start, PAGE)]
    return SheetPage(
        rules.name, found.columns, rows, len(cells), len(places), found.notes, found.unmatched, found.unused
    )


def sheet_row(version: Version[Any], upload: Upload, number: int) -> ShownRow:
    content = version.content
    with _opened(upload) as table:
        if not isinstance(content, Document):
            from . import base_views

            return base_views.table_row(version, table, number)
        form = _form(content, table, upload)
        values = row_in(form, table, number)
    inquiry = Inquiry(content, past.row_situation(content, form, values))
    argument = views.argument(inquiry, asking.summary(inquiry))
    said = fact_form.sentences_for(inquiry.situation.literals, content, form.each, values.values())
    return ShownRow(argument, _if_faithful(said, inquiry, argument))


def sheet_file(version: Version[Any], upload: Upload, suffix: str) -> bytes:
    """The table with its decisions. Its cells come from strangers, so no spreadsheet may run them either."""
    found = _decided(_Rules(version), upload)
    if not found.batches:
        raise AdviseeError(*_NO_INPUTS)
    with TemporaryDirectory() as folder:
        with table_writer(output := Path(folder, f"decided{suffix}"), guarding=True) as write:
            for batch in found.batches:
                write(batch)
        return output.read_bytes()


@contextmanager
def _opened(upload: Upload) -> Iterator[Table]:
    """The client's name for the file gives only its format."""
    suffix = PurePath(upload.name).suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx"):
        raise AdviseeError(f"I cannot tell what kind of table {upload.name} is.", "Use a .csv, .tsv or .xlsx file.")
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"table{suffix}")).write_bytes(upload.content)
        try:
            yield open_table(path, upload.encoding if suffix != ".xlsx" else None)
        except AdviseeError as error:
            cause, remedy = (each.replace(str(path), upload.name) for each in (error.cause, error.remedy))
            if "--encoding" in remedy:
                remedy = "Choose its encoding, or save it as UTF-8."
            raise AdviseeError(cause, remedy) from None  # The fault is the upload's, not that of the server's files.


def _batches(table: Table) -> Iterator[pl.DataFrame]:
    rows = 0
    for batch in table.batches():
        if (rows := rows + len(batch)) > MAX_ROWS or rows * batch.width > MAX_CELLS:
            cause = f"The page takes {MAX_ROWS:,} rows and {MAX_CELLS:,} cells at most."
            raise LimitExceeded(cause, "For more, run: advisee decide")
        yield batch


def _form(document: Document, table: Table, upload: Upload) -> Form:
    if not document.pieces:
        raise AdviseeError("There are no rules yet.", "Give some advice first.")
    called = dict(upload.called)
    form = table_form(lambda names, lists: document.policy.form(names, None, called, lists), next(table.batches()))
    form.refuse_unknown_names()
    return form


def _decider(content: Any, table: Table, upload: Upload) -> tuple[Callable[..., pl.DataFrame], Callable[[], list[str]]]:
    """What decides a batch, and what gives the notes on all batches."""
    if isinstance(content, Document):
        decider = Decider(_form(content, table, upload), rules=True, counting=True)
        return decider, lambda: [*_form_notes(decider.form), *tally_notes(decider, rules=True)]
    from ...grammar.bases.decided_rows import BaseDecider

    by_base = BaseDecider(content, rules=True)
    return by_base, by_base.notes


def _form_notes(form: Form) -> list[str]:
    return [f'Where "{name}" is filled in, it is a fact and beats the rules.' for name in form.overruling]


@lru_cache(maxsize=4)
def _decided(rules: _Rules, upload: Upload) -> _Decided:
    with _opened(upload) as table:
        form = _form(rules.content, table, upload) if isinstance(rules.content, Document) else None
        unmatched, unused = (
            (form.missing, [each for each in table.columns if each not in form.read]) if form else ([], [])
        )
        if form and unmatched and not form.read:
            return _Decided(pl.DataFrame(), pl.Series([]), [], [" ".join(_NO_INPUTS)], unmatched, unused)
        decide, notes = _decider(rules.content, table, upload)
        results, parts, numbers = [], [], []
        for batch in _batches(table):
            result, own = decide(batch), batch.width
            results.append(result)
            given = [
                shown_text(batch, name).alias(new) for name, new in zip(batch.columns, result.columns, strict=False)
            ]
            parts.append(pl.DataFrame([*given, *map(_as_text, result.get_columns()[own:])]).fill_null(""))
            numbers += [row_number(batch, index) for index in range(len(batch))]
        cells, notes = pl.concat(parts), [each.replace(str(table.path), upload.name) for each in notes()]
    gaps = list(form.gap_columns.values()) if form else []
    columns = [SheetColumn(name, "given") for name in cells.columns[: len(table.columns)]]
    for name in cells.columns[len(columns) :]:
        is_rule = columns[-1].role == "decision" and name in (f"{columns[-1].name} rule", f"{columns[-1].name} (rule)")
        role = "rule" if is_rule else "gap" if name in gaps else "decision"
        columns.append(SheetColumn(name, role, _tally(cells[name]) if role == "decision" else []))
    return _Decided(cells, pl.Series(numbers), columns, notes, unmatched, unused, tuple(results))


def _as_text(column: pl.Series) -> pl.Series:
    text = column.cast(pl.String)
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def _tally(column: pl.Series) -> list[tuple[str, int]]:
    """How often each answer is given, where they are few. Otherwise only how often there is none."""
    counts = sorted(column.alias("answer").value_counts().rows(), key=lambda each: (not each[0], -each[1], each[0]))
    return counts if len(counts) <= _TALLIED else [each for each in counts if not each[0]]


def _if_faithful(said: list[str], row: Inquiry, argument: Argument) -> list[str] | None:
    """The sentences, if they read back with the row's conclusions."""
    try:
        again = Inquiry(row.document, read_situation("\n".join(said)))
        return (
            said if set(again.conclusions) >= set(row.conclusions) and views.marks_of(again) == argument.marks else None
        )
    except AdviseeError:
        return None
