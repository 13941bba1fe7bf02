"""The parts of a policy that a test can depend on, and the policy without one of them."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from ...grammar.files.document import Document
from ...grammar.meaning.chains import DEFAULT_RANK, LOCKED_RANK
from ...grammar.write.writer import write_advice
from ...kb.engine.debate import Debate
from ...kb.logic.expressions import MET
from ...kb.logic.rules import Literal, Rule


class PolicyPart(NamedTuple):
    """A rule, a row of its table, or one case of a rule that has several."""

    rule: int
    text: str
    """Of the whole rule, so that a rule that a script rewords is another one."""
    place: int = 0
    """Counted from 1. A rule of one case has 0."""
    is_row: bool = False

    @property
    def label(self) -> str:
        return (
            f"rule {self.rule}, {'row' if self.is_row else 'case'} {self.place}" if self.place else f"rule {self.rule}"
        )


def parts_in(document: Document) -> Iterator[PolicyPart]:
    """One for each case, in order."""
    for number, piece in document.pieces.items():
        count, is_table = len(piece.advice.cases), bool(piece.table) or "|" in piece.text.partition("\n")[2]
        for place in range(1, count + 1):
            yield PolicyPart(number, piece.text, place if count > 1 else 0, is_table)


def part_words(document: Document, part: PolicyPart) -> str:
    advice = document.pieces[part.rule].advice
    if not part.place:
        return " ".join(part.text.split())
    return write_advice(replace(advice, cases=(advice.cases[part.place - 1],)))


def without_part(document: Document, part: PolicyPart) -> Document:
    """It keeps its text and its vocabulary, so that a script's sentences are read as before."""
    other = copy(document)
    for made in ("wording", "policy"):
        vars(other).pop(made, None)
    other.wording  # noqa: B018
    vars(other).pop("_advice")
    cases = {number: list(piece.advice.cases) for number, piece in document.pieces.items()}
    index = max(part.place - 1, 0)
    gone = cases[part.rule].pop(index)
    if not gone.otherwise:  # What was its "otherwise" now opens the chain.
        heir, index = (part.rule, index) if index < len(cases[part.rule]) else (document.continuing(part.rule), 0)
        if heir is not None:
            cases[heir][index] = replace(cases[heir][index], otherwise=False)
    other.pieces = {
        number: replace(piece, advice=replace(piece.advice, cases=tuple(cases[number])))
        for number, piece in document.pieces.items()
    }
    if not cases[part.rule]:  # It may still define a group, but must not stand in the middle of a chain.
        other.pieces[part.rule] = other.pieces.pop(part.rule)
    return other


def parts_at_work(parts: list[PolicyPart], debate: Debate) -> set[PolicyPart]:
    """Those whose conditions may be met. Taking out any other changes nothing, which spares most of a long table."""

    def is_open(literal: Literal) -> bool:
        return debate.context.decides(literal) is not False if literal.test else literal in debate.status.possible

    found = set()
    for rule in debate.instance.rules:
        if rule.name and all(map(is_open, rule.body)):
            order = _order(rule)
            if 0 < order <= len(parts) and str(parts[order - 1].rule) == rule.name:
                found.add(parts[order - 1])
            else:
                found.update(each for each in parts if str(each.rule) == rule.name)
    return found


def _order(rule: Rule) -> int:
    """The place of its case among all cases, from which `Chains` makes the rank."""
    if rule.head.predicate == MET and isinstance(following := rule.head.arguments[1], int):
        return following - 1
    rank = rule.rank or 0
    return min(abs(rank - start) for start in (0, DEFAULT_RANK, LOCKED_RANK))
