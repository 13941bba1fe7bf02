"""A policy's rules as a page lists them: by priority, and with each decision table as a grid."""

from collections.abc import Iterator
from functools import lru_cache

from ...grammar.files.blocks import table_cells
from ...grammar.files.document import Document
from ...grammar.files.statements import Piece, Ranking
from ...grammar.files.table_files import table_rows
from ...kb.engine.rivalry import rivals
from ..policy.listing import rule_lines
from ..policy.references import rule_names
from ..store import version_name
from .shown import Grid, Rules, ShownRule

MAX_GRID_ROWS = 500


@lru_cache(maxsize=8)
def policy_rules(document: Document) -> Rules:
    shown = []
    for number in _by_priority(document):
        piece, is_locked = document.pieces[number], number in document.locked
        beaten = sorted(map(int, document.policy.priorities.losers.get(str(number), ())))
        strength = "locked" if is_locked else "firm" if document.is_firm(number) else ""
        is_default = bool(piece.advice.cases) and all(each.default for each in piece.advice.cases)
        notes = (
            ([strength] if strength else [])
            + (["default"] if is_default else [])
            + ([f"beats {rule_names(beaten)}"] if beaten else [])
        )
        shown.append(ShownRule(number, piece.text, notes, bool(strength), _grid(piece, document)))
    ranked = {document.lines[index].strip() for index, each in document.statements if isinstance(each, Ranking)}
    others = [line for line in rule_lines(document)[len(shown) :] if line not in ranked]
    return Rules(version_name(document.text, document), shown, others)


def _by_priority(document: Document) -> Iterator[int]:
    """By rank, but a stated winner moves above its loser, and takes along the rules that beat it in turn.

    Priorities can form a circle, which no order shows truly. The notes on the rules still do.
    """
    policy, own = document.policy, {}
    for rule in policy.rules:
        own.setdefault(rule.name, []).append(rule)
    ranks = {str(number): own[str(number)][-1].rank or 0 if str(number) in own else 0 for number in document.pieces}
    entered: set[str] = set()
    for start in sorted(ranks, key=lambda name: -ranks[name]):
        todo = [(start, False)]
        while todo:
            name, is_ready = todo.pop()
            if is_ready:
                yield int(name)
            elif name not in entered:
                entered.add(name)
                above = set(policy.priorities.winners.get(name, ()))
                if name != start and (rules := own.get(name, [])[:200]):
                    above |= {each.name for each in rivals(policy, rules) if policy.priorities.prefers(each, rules[0])}
                todo += [(name, True), *((each, False) for each in sorted(above, key=lambda each: ranks[each]))]


def _grid(piece: Piece, document: Document) -> Grid | None:
    lead, *lines = piece.text.split("\n")
    rows = table_rows(piece.table, document.tables[piece.table]) if piece.table else table_cells(lines)
    if not rows or len(rows) > MAX_GRID_ROWS + 1:
        return None
    if piece.table:
        lead = lead.partition(' the table in "')[0] + " this table:"
    return Grid(lead, rows[0], rows[1:], piece.table)
