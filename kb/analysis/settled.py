"""Literals that are never left in dispute, so that a search need not learn as much again for each of them."""

from collections import defaultdict
from collections.abc import Iterator

from ..engine.ground_program import Program
from ..engine.instance import Instance
from ..engine.priorities import Priorities
from ..logic.rules import Literal, Rule
from ..support.graphs import components


class SearchedProgram(Program):
    """The ground program with possible(L) replaced by holds(L) wherever the two cannot differ."""

    def __init__(self, instance: Instance, priorities: Priorities, searching: bool) -> None:
        super().__init__(instance, searching)
        holds, possible = self.atoms("holds"), self.atoms("possible")
        for atom in settled_atoms(instance, priorities):
            for number in (instance.numbers[atom], instance.numbers[-atom]):
                self._bodies[possible[number]] = [[holds[number]]]


def settled_atoms(instance: Instance, priorities: Priorities) -> Iterator[Literal]:
    """Concluded atoms that, like their negations, hold in every situation in which they are possible.

    By induction: if the conditions of an atom's rules are settled, each rule either applies or is out. If the ranks
    also decide between any two that conflict, the highest that applies is in and its rivals are out.
    """
    rules: dict[Literal, list[Rule]] = defaultdict(list)
    for rule in instance.rules:
        rules[rule.head.atom].append(rule)
    premises = {
        atom: {lit.atom for rule in own for part in (rule.body, *rule.exceptions) for lit in part} & rules.keys()
        for atom, own in rules.items()
    }
    settled: set[Literal] = set()
    for atom, *_ in components(list(rules), lambda atom: list(premises[atom])):
        plain = not (instance.has_other_opponents(atom) or instance.has_other_opponents(-atom))
        if (
            plain
            and not any(rule.force for rule in rules[atom])
            and premises[atom] <= settled
            and _is_ranked(rules[atom], priorities)
        ):
            settled.add(atom)
            yield atom


def _is_ranked(rules: list[Rule], priorities: Priorities) -> bool:
    pro, con = ({rule.rank for rule in rules if rule.head.positive == sign} for sign in (True, False))
    names = {rule.name for rule in rules}
    stated = any(not names.isdisjoint(priorities.losers.get(name, ())) for name in names)
    return not pro or not con or (pro.isdisjoint(con) and None not in pro | con and not stated)
