"""Blocks: a sentence that ends in a colon, with a list of conditions or a decision table under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.rules import Conjunction, Rule
from ..lexicon.tokens import tidy
from ..meaning.lowering import crossed, is_impossible, variables_in
from ..meaning.meanings import Advice, Case, Hints, joined_advice
from ..meaning.reader import read_sentence
from ..meaning.scope import Use

MAX_ROWS = 100_000
_COMMENT = re.compile(r'"[^"]*"|(?P<comment>^#(?!\d+ (?:beats|is locked)).*| #(?: .*|$))')
_BULLET = re.compile(r"(?P<indent>\s*)(?:[-*•–+]|(?<=\s)\(?[\da-z][.)]|\([\da-z]\)) +(?P<text>\S.*)")
_RULER = re.compile(r"[\s|:+=–—-]+")
_TABLE = re.compile(
    r"(?i)(?:(?P<opening>.+), )?(?P<results>(?:the|an?|my|our|your) .+?) "
    r"(?:is|are) (?:given|set|determined|found) (?:by|in|from) "
    r'(?:this|the following|the) table(?: below| in "(?P<file>[^"]+)")?[:.]?'
)
_ANY = ("", "any", "-", "*", "anything", "–", "—", "otherwise", "else", "all", "other")
_TRUTHS = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}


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
    opener = next((each for each in block.lines[1:] if without_comment(each.strip())), "")
    if not opener:  # A blank line may stand before the list or the table.
        return not line.strip() or "|" in line or bool(_BULLET.match(line))
    if line.lstrip().startswith("# "):
        return line[:1].isspace()
    return (
        bool(_BULLET.match(line))
        if _BULLET.match(opener)
        else "|" in line or (bool(line.strip()) and bool(_RULER.fullmatch(line)))
    )


def table_file(sentence: str) -> str | None:
    """The name in 'The fee is given by the table in "rates.csv".'"""
    found = _TABLE.fullmatch(sentence) if "table" in sentence else None
    return found and found["file"]


def read_block(lead: str, lines: Sequence[str]) -> Advice:
    said = [
        (number, without_comment(each.rstrip()))
        for number, each in enumerate(lines, 1)
        if without_comment(each.strip())
    ]
    if said and _BULLET.match(said[0][1]):
        sentence = lead + _listed([_BULLET.fullmatch(each) for _, each in said])  # pyright: ignore[reportArgumentType]
        found = read_sentence(sentence, Hints(use=Use.CONCLUSION))
        assert isinstance(found, Advice)
        return found
    return read_table(lead, table_cells(lines))


def table_cells(lines: Sequence[str]) -> list[list[str]]:
    """The header and the rows of the table under a lead-in. A list has none."""
    said = [without_comment(each.rstrip()) for each in lines if without_comment(each.strip())]
    if said and _BULLET.match(said[0]):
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
    bullets = [found for each in rest if (found := _BULLET.fullmatch(each))]
    return lead + _listed(bullets) if rest and len(bullets) == len(rest) else " ".join([lead, *rest])


def _listed(bullets: list[re.Match[str]]) -> str:
    """The list on one line, with each item in brackets."""
    depths, text = [len(bullets[0]["indent"].expandtabs())], ""
    for bullet in bullets:
        depth = len(bullet["indent"].expandtabs())
        if depth > depths[-1] and text.endswith(":)"):
            text = text.removesuffix(")")
            depths.append(depth)
        while len(depths) > 1 and depth < depths[-1]:
            text += ")"
            depths.pop()
        item = re.sub(r"[,;]? (?:and|or)$|[.,;]$", "", tidy(bullet["text"]))
        is_plain = re.match("(The|An?|It|They|There|All|Any|At|None|My|Their|Its) ", item)
        text += f" ({item[0].lower() + item[1:] if is_plain else item})"
    return text + ")" * (len(depths) - 1)


def read_table(lead: str, rows: Sequence[Sequence[str]]) -> Advice:
    """The first matching row wins, so each row after the first is an "otherwise"."""
    found = _TABLE.fullmatch(lead)
    if found is None or len(rows) < 2:
        remedy = 'Put a list under "… if all of these hold:", or a table under "The fee is given by this table:".'
        raise NotUnderstood("I cannot tell what follows this colon.", remedy, Place(lead, 1, len(lead)))
    if len(rows) > MAX_ROWS:
        raise LimitExceeded(f"A table may have {MAX_ROWS:,} rows at most.", "Split it by one of its columns.")
    header, *body = rows
    names = [_bare(each) for each in re.split(r",? and |, ", found["results"])]
    if missing := [each for each in names if each not in map(_bare, header)]:
        raise NotUnderstood(
            f'The table has no column "{missing[0]}".',
            f"Its columns are: {', '.join(header)}.",
            Place(lead, 1, len(lead)),
        )
    opening = f"{found['opening']}, " if found["opening"] else ""
    cases, parts = [], {}
    for number, row in enumerate(body, 1):
        try:
            if len(row) != len(header):
                raise NotUnderstood(
                    f"It has {len(row)} cells, and the header has {len(header)}.", "Add or remove a | mark."
                )
            cells = [(name, cell) for name, cell in zip(header, row, strict=True) if cell.lower() not in _ANY]
            results = [_result(opening, name, cell) for name, cell in cells if _bare(name) in names]
            conditions = [_condition(name, cell) for name, cell in cells if _bare(name) not in names]
            parts |= {id(each): each for each in (*results, *(each for each, _ in conditions))}
            cases.append(_row(results, crossed(each for _, each in conditions), number > 1))
        except AdviseeError as error:
            error.cause = f"Row {number} of the table: {error.cause[0].lower()}{error.cause[1:]}".replace(
                ": i ", ": I "
            )
            raise
    values = {
        (_bare(name), cell.lower())
        for row in body
        for name, each in zip(header, row, strict=True)
        for cell in _values(each)
    }
    whole = joined_advice(list(parts.values()))
    return replace(whole, cases=tuple(cases), categories=whole.categories | values)


def _row(results: Sequence[Advice], conditions: Sequence[Conjunction], otherwise: bool) -> Case:
    rules: list[Rule] = [
        rule._replace(body=(*rule.body, *each))
        for result in results
        for rule in result.rules
        for each in conditions
        if not is_impossible((*rule.body, *each))
    ]
    if not rules:
        raise NotUnderstood("It has no result, or its conditions can never hold together.", "Fill it in, or remove it.")
    return replace(results[0].cases[0], rules=tuple(rules), otherwise=otherwise or results[0].cases[0].otherwise)


def _bare(name: str) -> str:
    return re.sub(r"^(the|an?|my|our|your) | ?\(.*\)$|\?$", "", name.lower().replace("_", " ")).strip()


def _clause(name: str, cell: str) -> str:
    """With the unit in "weight (kg)" after each bare number of the cell."""
    if unit := re.search(r" ?\((?:in )?([^()]+)\)$", name):
        name, sign = name[: unit.start()], unit[1] in "$€£¥₹"
        cell = re.sub(
            r"(?<![\w$€£.,])\d[\d,.]*(?![\d,.]*(?:-\d|%| ?(?!or|and|to)[a-z]))",
            lambda number: f"{unit[1]}{number[0]}" if sign else f"{number[0]} {unit[1]}",
            cell,
        )
    name = name.replace("_", " ")
    name = name if name.isupper() or (not name.istitle() and name[1:] != name[1:].lower()) else name.lower()
    return f"{name} is {cell}" if re.match("(the|my|our|your) ", name) else f"the {name} is {cell}"


def _values(cell: str) -> list[str]:
    """The values of a category that a cell names."""
    parts = re.split(r",? or |, ", cell.removeprefix("not ").removeprefix("one of "))
    return [
        each.strip('"') for each in parts if re.fullmatch(r'"[^"]+"|[^\W\d][\w -]*', each) and each.lower() not in _ANY
    ]


def _read(text: str, use: Use) -> Advice:
    found = read_sentence(text, Hints(use=use))
    assert isinstance(found, Advice)
    return found


@lru_cache(maxsize=200_000)
def _result(opening: str, name: str, cell: str) -> Advice:
    try:
        return _read(opening + _clause(name, cell), Use.CONCLUSION)
    except NotUnderstood:
        if not _values(cell):
            raise
    return _read(opening + _clause(name, f'"{cell}"'), Use.CONCLUSION)


@lru_cache(maxsize=200_000)
def _condition(name: str, cell: str) -> tuple[Advice, list[Conjunction]]:
    truth = _TRUTHS.get(cell.lower()) if cell != "NO" else None
    if truth is None:
        items = re.split(r", (?!and |or |but )", cell)
        listed = f"{', '.join(items[:-1])} or {items[-1]}" if len(items) > 1 and " or " not in cell else cell
        found = _read(_clause(name, listed), Use.CONDITION)
    else:
        said = name.rstrip("?").replace("_", " ")
        found = _read(said[0].lower() + said[1:], Use.CONDITION)
    bodies = [rule.body for rule in found.cases[truth is False].rules]
    if any(variables_in([literal]) and len(body) == 1 for body in bodies for literal in body):
        raise NotUnderstood(f'I cannot tell which thing "{name}" is about.', 'Name it with "the".')
    return found, bodies
