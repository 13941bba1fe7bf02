"""A decision table: each cell is read as a clause, and each row as a case of one chain."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.rules import Rule
from ..meaning.lowering import crossed, is_impossible, variables_in
from ..meaning.meanings import Advice, Case, Hints, joined_advice
from ..meaning.reader import read_sentence
from ..meaning.scope import Use
from .cell_notation import in_words
from .shapes import stand_in, template

MAX_ROWS = 100_000
_TABLE = re.compile(
    r"(?i)(?:(?P<opening>.+), )?(?P<results>(?:the|an?|my|our|your) .+?) "
    r"(?:is|are) (?:given|set|determined|found) (?:by|in|from) "
    r'(?:this|the following|the) table(?: below| in "(?P<file>[^"]+)")?[:.]?'
)
_FIGURE = re.compile(r"(?<![\w.,:/])((?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*)(?:\.[0-9]+)?)(?![\w:/]|[.,][0-9])")
_FEW_CELLS = 3
_ANY = ("", "any", "-", "*", "anything", "–", "—", "otherwise", "else", "all", "other")
_TRUTHS = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
_TRUTHS |= {"✓": True, "✔": True, "✗": False, "✘": False}


def table_file(sentence: str) -> str | None:
    """The name in 'The fee is given by the table in "rates.csv".'"""
    found = _TABLE.fullmatch(sentence) if "table" in sentence else None
    return found and found["file"]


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
    columns = [_Column(each, opening if _bare(each) in names else None) for each in header]
    cases = []
    for number, row in enumerate(body, 1):
        try:
            if len(row) != len(header):
                raise NotUnderstood(
                    f"It has {len(row)} cells, and the header has {len(header)}.", "Add or remove a | mark."
                )
            cases.append(_row(columns, row, number))
            if number < len(body) and not any(rule.body for rule in cases[-1].rules):
                raise NotUnderstood("It matches everything, so no later row could apply.", "Make it the last row.")
        except AdviseeError as error:
            error.cause = f"Row {number} of the table: {error.cause[0].lower()}{error.cause[1:]}".replace(
                ": i ", ": I "
            )
            raise
    values = {(_bare(each.name), value.lower()) for each in columns for cell in each.texts for value in _values(cell)}
    whole = joined_advice(
        [advice for each in sorted(columns, key=lambda each: not each.is_result) for advice in each.said]
    )
    return replace(whole, cases=tuple(cases), categories=whole.categories | values)


class _Cell(NamedTuple):
    advice: Advice
    rules: Sequence[Rule]
    """A condition has a rule for each of its branches."""


class _Column:
    """Cells that differ only in their numbers are read once, and so a long table takes a few readings."""

    def __init__(self, name: str, opening: str | None) -> None:
        """Only a column of results has an `opening`, which may be empty."""
        self.name, self.is_result, self._opening = name, opening is not None, opening or ""
        self.said: list[Advice] = []
        self.texts: list[str] = []
        """The cells that went through the grammar, as they were read and as they were written."""
        self._cells: dict[str, _Cell | None] = {}
        self._shapes: dict[object, Callable[[Sequence[str]], _Cell] | None] = {}

    def cell(self, text: str) -> _Cell | None:
        """None if it says nothing."""
        if text not in self._cells:
            self._cells[text] = None if text.lower() in _ANY else self._by_shape(text)
        return self._cells[text]

    def _by_shape(self, text: str) -> _Cell:
        parts = _FIGURE.split(text)
        shape, figures = tuple(parts[::2]), parts[1::2]
        key = shape, tuple([("." in each, len(each) == 4) for each in figures])  # Some could be part of a date.
        if fill := self._shapes.get(key):
            with suppress(ValueError):
                return fill(figures)
        found = self._read(text)
        self.said.append(found.advice)
        self.texts.append(text if self.is_result else in_words(text, False))
        if figures and len(self.texts) > _FEW_CELLS and key not in self._shapes:
            self._shapes[key] = self._filler(shape, figures, found)
        return found

    def _filler(
        self, shape: tuple[str, ...], figures: Sequence[str], read: _Cell
    ) -> Callable[[Sequence[str]], _Cell] | None:
        """It is trusted only if it gives what the grammar made of a real cell."""
        with suppress(AdviseeError, ValueError):
            model = self._read("".join(chain(*zip(shape, [*map(stand_in, range(len(figures))), ""], strict=True))))
            fill = template(tuple(model.rules), any_range=True)
            is_bare = not (model.advice.members or template(model.advice.implied))
            if fill and is_bare and fill(figures) == tuple(read.rules) and model.advice.usage == read.advice.usage:
                return lambda figures: _Cell(read.advice, fill(figures))
        return None

    def _read(self, text: str) -> _Cell:
        if not self.is_result:
            return _condition(self.name, text)
        found = _result(self._opening, self.name, text)
        return _Cell(found, found.rules)


def _row(columns: Sequence[_Column], texts: Sequence[str], number: int) -> Case:
    results, conditions = [], []
    for column, text in zip(columns, texts, strict=True):
        if cell := column.cell(text):
            (results if column.is_result else conditions).append(cell)
    bodies = crossed([[rule.body for rule in each.rules] for each in conditions])
    rules = [
        Rule("", body, rule.head, None, rule.exceptions, rule.guards, rule.force)
        for result in results
        for rule in result.rules
        for each in bodies
        if not is_impossible(body := (*rule.body, *each))
    ]
    if not rules:
        raise NotUnderstood("It has no result, or its conditions can never hold together.", "Fill it in, or remove it.")
    said = results[0].advice.cases[0]
    return Case(tuple(rules), said.requirements, said.firm, said.default, number > 1 or said.otherwise, said.despite)


def _bare(name: str) -> str:
    return re.sub(r"^(the|an?|my|our|your) | ?\(.*\)$|\?$", "", name.lower().replace("_", " ")).strip()


def _clause(name: str, cell: str) -> str:
    """With the unit in "weight (kg)" after each bare number of the cell."""
    if unit := re.search(r" ?\((?:in )?([^()]+)\)$", name):
        name, sign = name[: unit.start()], unit[1] in "$€£¥₹"
        cell = re.sub(
            r"(?<![\w$€£.,])\d[\d,.]*(?![\d,.]*(?:-\d|%| ?(?!or|and|to|up)[a-z]))",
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
    if not isinstance(found, Advice):
        raise NotUnderstood(f'"{text}" is no condition or value.', "Reword the cell, or the heading of its column.")
    return found


@lru_cache(maxsize=10_000)
def _result(opening: str, name: str, cell: str) -> Advice:
    try:
        return _read(opening + _clause(name, cell), Use.CONCLUSION)
    except NotUnderstood:
        if not _values(cell):
            raise
    return _read(opening + _clause(name, f'"{cell}"'), Use.CONCLUSION)


@lru_cache(maxsize=10_000)
def _condition(name: str, cell: str) -> _Cell:
    truth = _TRUTHS.get(cell.lower()) if cell != "NO" else None
    if truth is None:
        cell = in_words(cell, _bare(name) in ("day", "weekday", "day of the week"))
        items = re.split(r", (?!and |or |but )", cell)
        listed = f"{', '.join(items[:-1])} or {items[-1]}" if len(items) > 1 and " or " not in cell else cell
        found = _read(_clause(name, listed), Use.CONDITION)
    else:
        said = name.rstrip("?").replace("_", " ")
        found = _read(said[0].lower() + said[1:], Use.CONDITION)
    rules = found.cases[1 if truth is False else 0].rules
    bodies = [rule.body for rule in rules]
    if any(variables_in([literal]) and len(body) == 1 for body in bodies for literal in body):
        raise NotUnderstood(f'I cannot tell which thing "{name}" is about.', 'Name it with "the".')
    return _Cell(found, rules)
