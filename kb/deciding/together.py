"""Deciding several dicts of values in one run of the compiled program, with a byte of each integer for each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..evaluator import BITS
from ..policy import Policy
from .form import Form

_FEWEST = 4
"""Fewer are quicker one by one."""
_MOST = 256
"""Setting one row's byte copies the whole integer, so longer lists are cut."""


class _Layout(NamedTuple):
    names: list[str]
    answers: list[Any]
    """What each code stands for."""
    codes: list[list[tuple[int, int]]]
    """For each conclusion, the places among the names that it answers, each with the code of its answer."""


def decide_together(policy: Policy, situations: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The same as `policy.decide` of each. Values are booleans, numbers, text or None."""
    alike = defaultdict(list)
    for place, values in enumerate(situations):
        alike[tuple(values)].append(place)
    found: list[Any] = [None] * len(situations)
    for names, places in alike.items():
        for start in range(0, len(places), _MOST):
            part = places[start : start + _MOST]
            rows = [situations[place] for place in part]
            answers = _at_once(policy.form(names), rows) if len(rows) >= _FEWEST else None
            for place, answer in zip(part, answers or map(policy.decide, rows), strict=True):
                found[place] = answer
    return found


def _at_once(form: Form, rows: list[Mapping[str, Any]]) -> list[dict[str, Any]] | None:
    """None where the compiled program does not tell, or the values contradict each other."""
    if (layout := _layout(form)) is None:
        return None
    stated: dict[tuple[str, Any, type], int] = defaultdict(int)
    for place, values in enumerate(rows):
        byte = 1 << 8 * place
        for key in zip(values, values.values(), map(type, values.values()), strict=True):
            stated[key] |= byte
    everywhere = int.from_bytes(b"\1" * len(rows))
    facts = defaultdict(int, dict.fromkeys(form._given, everywhere))
    for (name, value, _), where in stated.items():
        for fact in form._settled(name, value) if name in form.fields else ():
            facts[fact] |= where
    slots, run = form.policy.compiled.routine(facts, BITS)
    *holding, clash = run([facts.get(fact, 0) for fact in slots], everywhere)
    if clash or (form._may_clash and any(where & facts.get(-fact, 0) for fact, where in facts.items())):
        return None
    columns = [0] * len(layout.names)
    for where, codes in zip(holding, layout.codes, strict=True):
        for place, code in codes if where else ():
            columns[place] = columns[place] & ~(255 * where) | code * where
    table = b"".join([column.to_bytes(len(rows), "little") for column in columns])
    meaning = layout.answers.__getitem__
    return [dict(zip(layout.names, map(meaning, table[row :: len(rows)]), strict=True)) for row in range(len(rows))]


@lru_cache(maxsize=8)
def _layout(form: Form) -> _Layout | None:
    policy = form.policy
    if not (form.fields and policy.is_ground and policy.is_compact) or policy.instance.comparisons.differences:
        return None
    places = {name: place for place, name in enumerate(form._blank)}
    answers: dict[Any, int] = {None: 0}
    codes = [
        [(places[name], answers.setdefault(answer, len(answers))) for name, answer in form._answers.get(literal, ())]
        for literal in policy.instance.conclusions
    ]
    return _Layout(list(places), list(answers), codes) if len(answers) <= 256 else None
