"""Trials of likely situations, to spare the solver the rules that plainly win and plainly matter.

A trial can only show that something happens. Whatever no trial shows is left to the solver.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..errors import Contradiction
from ..logic.rules import Literal, Rule, Term
from .likely import LikelySituations, Tried, can_be_tried, tried
from .quantities import is_other_value
from .terrain import Terrain

_ATTEMPTS = 24
_ATTEMPTS_TO_SPARE_Z3 = 150

CaseKey = tuple[str, int | None]
"""The name and the rank that the rules of one row, or of one case of a chain, share."""


class Shown(NamedTuple):
    winning: set[CaseKey]
    needed: set[str]
    """The rules without which some conclusion or value changes."""


def shown_by_trials(
    terrain: Terrain, switches: Mapping[str, Literal], conclusions: Collection[Literal], asked: Sequence[Term]
) -> Shown:
    """`switches` has the fact that takes out each rule. `conclusions` and the values of `asked` are compared."""
    shown, universe, compared = Shown(set(), set()), terrain.universe, set(conclusions)
    if not can_be_tried(terrain):
        return shown

    def differ(one: Tried, other: Tried) -> bool:
        changed = {*one.verdicts.holds} ^ {*other.verdicts.holds}
        return not compared.isdisjoint(changed) or any(is_other_value(one.value(q), other.value(q)) for q in asked)

    def run(facts: list[Literal], name: str, head: Literal) -> None:
        before = tried(universe, 0, facts)
        winning = {(rule.name, rule.rank) for rule in before.verdicts.accepted()}
        shown.winning.update(winning)
        is_open = name not in shown.needed and any(each == name for each, _ in winning)
        if is_open and differ(before, tried(universe, 0, [*facts, switches[name]], without=name)):
            shown.needed.add(name)
            situations.note_telling(head, facts)

    situations, cases = LikelySituations(terrain), defaultdict[CaseKey, list[Rule]](list)
    for rule in (each for each in terrain.instances[0].rules if each.name):
        cases[rule.name, rule.rank].append(rule)
    for attempt in range(_ATTEMPTS_TO_SPARE_Z3 if terrain.quantities.arithmetic else _ATTEMPTS):
        for (name, rank), rules in cases.items():
            if (name, rank) not in shown.winning or name not in shown.needed:
                with suppress(Contradiction):
                    run(situations.meeting(rules, attempt), name, rules[0].head)
    return shown
