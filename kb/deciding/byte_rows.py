"""Many dicts with few different values, in one run of the compiled program. A row is one byte of an integer.

A server has no frame to hand, and with bytes the rows and the answers change places without NumPy.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..logic.context import Context
from .answer_sheet import AnswerSheet
from .cell_values import PLAIN

_FEWEST_ROWS = 24
_MOST_VALUES = 12
"""Each value of a column settles every test of it, which the decision list's index does not have to."""
_MOST_ANSWERS = 255
_FLAGGING = [bytes(code == wanted for code in range(256)) for wanted in range(_MOST_VALUES)]


def answers_at_once(form: AnswerSheet, rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]] | None:
    """Where each value bears on the rules by itself. None if one by one is quicker, or has something to refuse."""
    if len(rows) < _FEWEST_ROWS or form.currency or any(len(each.values) > _MOST_ANSWERS for each in form.outcomes):
        return None
    if (stated := _rows_by_value(form, rows)) is None or not form.policy.is_worth_compiling(len(rows)):
        return None
    instance, everywhere = form.policy.instance, int.from_bytes(b"\1" * len(rows))
    facts = defaultdict(int, dict.fromkeys(instance.facts(Context(form.given)), everywhere))
    for name, value, where in stated:
        for fact in instance.facts(Context(form.completed(form.stated(name, value)))):
            facts[fact] |= where
    *found, clash = form.policy.compiled.for_rows(facts, everywhere)
    if clash or any(rows & facts.get(-number, 0) for number, rows in facts.items() if number > 0):
        return None
    holds, columns = dict(zip(instance.heads, found, strict=True)), []
    for outcome in form.outcomes:
        answers, codes = [None], 0
        for answer, literals in outcome.answers:
            where = 0
            for each in literals:
                where |= holds.get(each) or facts.get(instance.numbers.get(each, 0), 0)
            codes = codes & ~(255 * where) | len(answers) * where
            answers.append(answer)
        columns.append(map(answers.__getitem__, codes.to_bytes(len(rows))))
    names = [each.name for each in form.outcomes]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)] if names else None


def _rows_by_value(form: AnswerSheet, rows: Sequence[Mapping[str, Any]]) -> list[tuple[str, Any, int]] | None:
    found = []
    for name in form.fields:
        values = [row[name] for row in rows]
        if not PLAIN.issuperset(sorts := list(map(type, values))):
            return None
        keys = list(zip(sorts, values, strict=True))  # True is not 1.
        if len(codes := {key: code for code, key in enumerate(dict.fromkeys(keys))}) > _MOST_VALUES:
            return None
        column = bytes(map(codes.__getitem__, keys))
        found += [(name, key[1], int.from_bytes(column.translate(_FLAGGING[code]))) for key, code in codes.items()]
    return found
