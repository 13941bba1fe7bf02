"""Whether two policies decide alike, and where they do not."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ..logic.rules import Literal, Rule
from ..policy import Policy
from .universe import INDIVIDUALS, Universe
from .worlds import SECONDS, OutOfTime, Reach, Search, keys


class Difference(NamedTuple):
    atom: Literal
    situation: list[Literal]
    """A smallest one in which the two policies give the atom different answers."""


class Diff(NamedTuple):
    differences: list[Difference]
    complete: bool
    """False if time ran out, so that there may be more."""
    scope: Reach | None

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
        affected = _affected(universe)
        search = Search(universe, seconds, affected)
        scope, worlds = search.scope, search.worlds
        atoms = list(
            dict.fromkeys(rule.head.atom for policy, _ in universe.versions for rule in policy.rules if rule.name)
        )
        atoms = [
            atom
            for atom in atoms
            if (affected is None or atom in affected)
            and any(worlds[0].value("holds", each) != worlds[1].value("holds", each) for each in (atom, -atom))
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


def _affected(universe: Universe) -> set[Literal] | None:
    """The concluded atoms that the changed rules can reach; None if more than some rules has changed."""
    (old, old_given), (new, new_given) = universe.versions
    if (old.conflicts, old.priorities.stated, {*old_given}) != (new.conflicts, new.priorities.stated, {*new_given}):
        return None
    named = {name for pair in old.priorities.stated for name in pair}

    def content(rule: Rule) -> Rule:
        return rule._replace(name=rule.name * (rule.name in named), rank=None)

    counts = [Counter(map(content, policy.rules)) for policy in (old, new)]
    changed = {rule for one, other in (counts, counts[::-1]) for rule in one - other}
    orders = []
    for policy in (old, new):  # Adding a rule shifts the ranks of others, but must not reorder them.
        kept = [(each, rule.rank) for rule in policy.rules if (each := content(rule)) not in changed]
        places = {rank: place for place, rank in enumerate(sorted({rank for _, rank in kept if rank is not None}))}
        orders.append([(rule, None if rank is None else places[rank]) for rule, rank in kept])
    if orders[0] != orders[1]:
        return None
    reaching: dict[object, set[Literal]] = defaultdict(set)
    for policy in (old, new):
        for rule in policy.rules:
            opponents = policy.instance.opponents(rule.head) if policy.conflicts else ()
            for key in (key for each in (*rule.literals(), *opponents) for key in keys(each)):
                reaching[key].add(rule.head.atom)
    todo = list(found := {rule.head.atom for rule in changed})
    for atom in todo:
        reached = {each for key in keys(atom) for each in reaching.pop(key, ())} - found
        found |= reached
        todo += reached
    return found
