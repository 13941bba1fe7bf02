"""Blocks: a sentence that ends in a colon, with a list of conditions or a decision table under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..lexicon.tokens import tidy
from ..meaning.meanings import Advice, Hints
from ..meaning.reader import read_sentence
from ..meaning.scope import Use
from .bullets import BULLET, as_sentence
from .decision_tables import read_table

_COMMENT = re.compile(r'"[^"]*"|(?P<comment>^#(?!\d+ (?:beats|is locked)).*| #(?: .*|$))')
_RULER = re.compile(r"[\s|:+=–—-]+")


class Paragraph(NamedTuple):
    """One line, or a block."""

    start: int
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def without_comment(line: str) -> str:
    return _COMMENT.sub(lambda found: "" if found["comment"] else found[0], line) if "#" in line else line


def paragraphs(lines: Iterable[str]) -> Iterator[Paragraph]:
    """A line is given as soon as it is read, unless it ends in a colon."""
    block: Paragraph | None = None
    for index, line in enumerate(lines):
        if block and _continues(block, line):
            block.lines.append(line.rstrip("\r\n"))
            continue
        if block:
            yield block
        block = Paragraph(index, [line.rstrip("\r\n")])
        if not without_comment(line.strip()).rstrip().endswith(":"):
            yield block
            block = None
    if block:
        yield block


def _continues(block: Paragraph, line: str) -> bool:
    opener = next((each for each in islice(block.lines, 1, None) if without_comment(each.strip())), "")
    if not opener:  # A blank line may stand before the list or the table.
        return not line.strip() or "|" in line or bool(BULLET.match(line))
    if line.lstrip().startswith("# "):
        return line[:1].isspace()
    return (
        bool(BULLET.match(line))
        if BULLET.match(opener)
        else "|" in line or (bool(line.strip()) and bool(_RULER.fullmatch(line)))
    )


def read_block(lead: str, lines: Sequence[str]) -> Advice:
    said = [
        (number, without_comment(each.rstrip()))
        for number, each in enumerate(lines, 1)
        if without_comment(each.strip())
    ]
    if said and BULLET.match(said[0][1]):
        sentence = as_sentence(lead, [bullet for _, each in said if (bullet := BULLET.fullmatch(each))])
        found = read_sentence(sentence, Hints(use=Use.CONCLUSION))
        assert isinstance(found, Advice)
        return found
    return read_table(lead, table_cells(lines))


def table_cells(lines: Sequence[str]) -> list[list[str]]:
    """The header and the rows of the table under a lead-in. A list has none."""
    said = [without_comment(each.rstrip()) for each in lines if without_comment(each.strip())]
    if said and BULLET.match(said[0]):
        return []
    return [
        [tidy(cell) for cell in _cells(each)]
        for each in said
        if not _RULER.fullmatch(each) or "-" not in each.replace("| - ", "")
    ]


def _cells(line: str) -> list[str]:
    line = line.strip()
    return line.removeprefix("|").removesuffix("|").split("|") if line.startswith("|") else line.split("|")


def on_one_line(block: Paragraph) -> str:
    """A lead-in and its list as one sentence. Anything else under it stays as it is."""
    lead, *rest = (said for each in block.lines if (said := without_comment(each.rstrip())).strip())
    bullets = [found for each in rest if (found := BULLET.fullmatch(each))]
    return as_sentence(lead, bullets) if rest and len(bullets) == len(rest) else " ".join([lead, *rest])
