"""Colour and tables for a terminal. A pipe or a file gets the same words as plain text."""

import re
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from .output import columns, fitted, printable, show

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table
    from rich.text import Text

    from ..grammar.bases.matrix import MatrixRow
    from ..kb.revision.verdicts import Report

_GAP = 2
_JUDGED = re.compile(r"\S.*?  +\S")
_TOPIC = re.compile(r"(\w[\w ]{0,18}?)(?:: +|  +)(\S.*)", re.DOTALL)
_NUMBERED = re.compile(r"(?:Rule )?(\d+)[.:]? (.*)")
_MARK = r"  \((?:un)?locked\)$"
_VERDICTS = {
    "holds": "green",
    "fails": "bold red",
    "out of time": "yellow",
    "no counterexample up to this size": "green",
    "no counterexample found, but no proof": "yellow",
}


def show_styled(text: str, style: str, rest: str | None = None) -> None:
    """`rest` is the style of the lines after the first, if that differs."""
    if not sys.stdout.isatty():
        return show(text)
    lines = fitted(text, sys.stdout).split("\n")
    count = len(lines) if rest is None else fitted(text.partition("\n")[0], sys.stdout).count("\n") + 1
    console = _console()
    for place, line in enumerate(lines):
        console.print(line, style=style if place < count else rest, soft_wrap=True)
    return None


def show_verdict(text: str, passes: bool) -> None:
    """A report whose last line sums it up."""
    findings, _, verdict = text.rpartition("\n")
    for finding in re.split(r"\n(?=\S)", findings) if findings else ():
        show_styled(finding, "bold", rest="")
    show_styled(verdict, "green" if passes else "red")


def show_postulates(text: str) -> None:
    """Each postulate beside its verdict, with the witness under that."""
    if not sys.stdout.isatty():
        return show(text)
    for is_verdict, entries in groupby(re.split(r"\n(?! )", text), key=lambda entry: bool(_JUDGED.match(entry))):
        if is_verdict:
            rows = [re.split("  +", re.sub(r"\n +", "\n", entry), maxsplit=1) for entry in entries]
            room = _room([name for name, _ in rows], 0)
            _show_pairs([(name, _cell(words, room)) for name, words in rows], 0)
        else:
            show("\n".join(entries))
    return None


def show_help(text: str, indent: int) -> None:
    """Each topic beside its examples, none of which is split while it fits on a line."""
    topics = [_TOPIC.match(entry) for entry in re.split(r"\n(?! )", text)]
    if not all(topics):
        return show(textwrap.indent(text, " " * indent))
    rows = [(each[1], re.split(r"\s+\|\s+|\s{2,}", each[2])) for each in topics if each]
    room = _room([topic for topic, _ in rows], indent)
    return _show_pairs([(topic, _cell(_packed(examples, room), room)) for topic, examples in rows], indent)


def show_rules(text: str, indent: int) -> None:
    """Each rule beside its number, with its decision table as a table."""
    from rich.console import Group

    from ..grammar.files.blocks import paragraphs, table_cells

    rows = []
    for _, (first, *block) in paragraphs(text.split("\n")):
        numbered = _NUMBERED.fullmatch(first)
        rows.append((numbered[1], numbered[2], block) if numbered else ("", first, block))
    room, pairs = _room([number for number, _, _ in rows], indent), []
    for number, words, block in rows:
        whole = "\n".join([words, *block])
        if cells := table_cells(re.sub(_MARK, "", whole).split("\n")[1:]):
            pairs.append(
                (number, Group(_cell(words + "".join(re.findall(_MARK, whole)), room), _decision_table(cells)))
            )
        else:
            pairs.append((number, _cell(whole, room)))
    _show_pairs(pairs, indent)


def show_matrix(reports: Mapping[str, "Report"]) -> None:
    """The operators against the postulates."""
    from ..grammar.bases.matrix import matrix_notes, matrix_rows, matrix_text

    if sys.stdout.isatty():
        _console().print(_matrix_table(*matrix_rows(reports)))
        show("\n".join(["", *matrix_notes(reports)]))
    else:
        show(matrix_text(reports))


def _matrix_table(headings: "MatrixRow", *rows: "MatrixRow") -> "Table":
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, padding=0, show_edge=False, title="Computed, and Table 1 (S1 to S3)")
    table.add_column("postulate", overflow="fold")
    for names, style in ((headings.computed, "bold"), (headings.paper, "bold cyan")):
        for name in names:
            table.add_column(name, justify="center", header_style=style, no_wrap=True)
    for name, computed, paper in rows:
        verdicts = (Text(each, "green" if each == "yes" else "bold red") for each in computed)
        table.add_row(Text(name), *verdicts, *(Text(each, "cyan") for each in paper))
    return table


def _decision_table(cells: Sequence[Sequence[str]]) -> "Table":
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in cells[0]:
        table.add_column(printable(heading), overflow="fold")
    for row in cells[1:]:
        table.add_row(*map(printable, row))
    return table


def _packed(examples: Sequence[str], room: int) -> str:
    lines = list(examples[:1])
    for example in examples[1:]:
        if len(joined := f"{lines[-1]}   {example}") <= room:
            lines[-1] = joined
        else:
            lines.append(example)
    return "\n".join(lines)


def _room(labels: Iterable[str], indent: int) -> int:
    """The width of the column that follows the labels."""
    return max(columns(sys.stdout) - indent - max(map(len, labels)) - _GAP, 1)


def _cell(words: str, room: int) -> "Text":
    from rich.text import Text

    from .wrapping import wrapped

    cell, first = Text(wrapped(printable(words), room)), words.partition("\n")[0]
    if first in _VERDICTS:
        cell.stylize(_VERDICTS[first], 0, len(first))
    cell.highlight_regex(_MARK.lstrip(), "yellow")
    return cell


def _show_pairs(rows: Iterable[tuple[str, "RenderableType"]], indent: int) -> None:
    from rich.padding import Padding
    from rich.table import Table

    table = Table.grid(padding=(0, _GAP))
    table.add_column(style="bold cyan", no_wrap=True)
    table.add_column(overflow="fold")
    for label, cell in rows:
        table.add_row(printable(label), cell)
    _console().print(Padding(table, (0, 0, 0, indent), expand=False))


def _console() -> "Console":
    """A new one each time, since the window may have been resized."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=columns(sys.stdout))
