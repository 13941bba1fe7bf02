"""Whether two policies decide alike, and where they do not."""

from typing import NamedTuple

from ..policy import Policy
from ..rules import Literal
from .search import SECONDS, OutOfTime, Scope, Search
from .universe import INDIVIDUALS, Universe


class Difference(NamedTuple):
    atom: Literal
    situation: list[Literal]
    """A smallest one in which the two policies give the atom different answers."""


class Diff(NamedTuple):
    differences: list[Difference]
    complete: bool
    """False if time ran out, so that there may be more."""
    scope: Scope | None

    @property
    def result(self) -> str:
        return "refuted" if self.differences else "proved" if self.complete else "out of time"


def diff(
    old: Policy, new: Policy, *, seconds: float = SECONDS, individuals: int = INDIVIDUALS, any_facts: bool = False
) -> Diff:
    universe = Universe([old, new], individuals=individuals, any_facts=any_facts)
    found: dict[object, Difference] = {}
    scope = None
    try:
        search = Search(universe, seconds)
        scope, worlds = search.scope, search.worlds
        atoms = list(
            dict.fromkeys(rule.head.atom for policy, _ in universe.versions for rule in policy.rules if rule.name)
        )
        atoms = [
            atom
            for atom in atoms
            if any(worlds[0].value("holds", each) != worlds[1].value("holds", each) for each in (atom, -atom))
        ]
        for world in range(2):
            search.show("holds", world, (each for atom in atoms for each in (atom, -atom)))
        search.ground(
            "search_diff",
            (
                f"compare(step,{key},0,1,{search.number(each)})."
                for key, atom in enumerate(atoms)
                for each in (atom, -atom)
            ),
        )
        for key, atom in sorted(enumerate(atoms), key=lambda each: universe.strangers(each[1].arguments)):
            if (witness := search.smallest(str(key))) is not None:
                difference = Difference(atom, universe.situation(search.facts_of(witness), [atom]))
                known = found.setdefault(universe.shape(atom), difference)
                found[universe.shape(atom)] = min(known, difference, key=lambda each: len(each.situation))
    except OutOfTime:
        return Diff(list(found.values()), False, scope)
    return Diff(list(found.values()), True, scope)
