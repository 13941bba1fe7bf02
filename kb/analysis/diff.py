"""Whether two policies decide alike, and where they do not."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..deadline import OutOfTime, check_time, time_limit
from ..engine.debate import Debate
from ..errors import Contradiction
from ..logic.expressions import INTERNAL, Operator, operator_of, valued
from ..logic.rules import MEASURE, Compound, Literal, Rule, Term
from ..logic.units import TEXT
from ..policy import Policy
from .appraisal import differing
from .likely import LikelySituations
from .quantities import is_revalued, read_by, value_atom
from .stumbling import stumbled_on
from .terrain import Reach, Terrain
from .turning_on import influenced, keys
from .universe import INDIVIDUALS, Universe
from .worlds import SECONDS, Search, with_events

_FEW_FORMULAS = 30
"""Up to this many, z3 is quick to find the smallest example."""
_ATTEMPTS = 200
"""Shared among the conclusions that may differ."""


class Difference(NamedTuple):
    atom: Literal
    """A `value_atom` where they give a quantity different values."""
    situation: list[Literal]
    """A smallest one in which the two policies give the atom different answers."""


class Diff(NamedTuple):
    differences: list[Difference]
    complete: bool
    """False if time ran out, so that there may be more."""
    scope: Reach | None

    @property
    def result(self) -> str:
        if self.differences or not self.complete:
            return "refuted" if self.differences else "out of time"
        return "proved" if self.scope and self.scope.exact else "no proof"


def decided_by(rules: Iterable[Rule]) -> list[Literal]:
    """What advice decides: the atoms that it concludes, and a `value_atom` for each quantity that it gives a value."""
    heads = list(dict.fromkeys(rule.head for rule in rules if rule.name))
    quantities: dict[Term, None] = {}
    for head in heads:
        quantity = valued(head)
        while type(quantity) is Compound and quantity.functor is Operator.UNADJUSTED:
            quantity = quantity.arguments[0]
        if quantity is not None or (_is_figure(head) and head.range.unit != TEXT):
            quantities[head.arguments[0] if quantity is None else quantity] = None
    plain = (each for each in heads if not (_is_figure(each) and each.arguments[0] in quantities))
    return [*dict.fromkeys(each.atom for each in plain if each.predicate not in INTERNAL), *map(value_atom, quantities)]


def _is_figure(head: Literal) -> bool:
    return head.predicate == MEASURE and head.range.point is not None


def differ_on(atom: Literal, old: Debate, new: Debate) -> bool:
    if (quantity := valued(atom)) is not None:
        return is_revalued(old, new, quantity)
    return any(old.holds(each) != new.holds(each) for each in (atom, -atom))


def diff(
    old: Policy, new: Policy, *, seconds: float = SECONDS, individuals: int = INDIVIDUALS, any_facts: bool = False
) -> Diff:
    found: dict[object, Difference] = {}
    with suppress(OutOfTime), time_limit(seconds):
        universe = Universe([old, new], individuals=individuals, any_facts=any_facts)
        affected = _affected(universe)
        atoms = decided_by(rule for policy, _ in universe.versions for rule in policy.rules)
        atoms = [atom for atom in atoms if affected is None or not affected.isdisjoint(keys(atom))]

        def note(atom: Literal, situation: list[Literal]) -> None:
            difference, shape = Difference(atom, situation), universe.shape(atom)
            found[shape] = min(found.get(shape, difference), difference, key=lambda each: len(each.situation))

        if sum(valued(rule.head) is not None for rule in universe.versions[0].policy.rules) > _FEW_FORMULAS:
            plain = Terrain(universe, None if affected is None else atoms, computing=False)
            for atom, situation in _stumbled_on(plain, atoms):
                note(atom, situation)
            atoms = [each for each in atoms if universe.shape(each) not in found]
            if not atoms:
                return Diff(list(found.values()), True, plain.scope())
        asked = [each for each in map(valued, atoms) if each is not None]
        search = Search(universe, None if affected is None else atoms, asked=asked)
        worlds, facts, questions = search.worlds, [], {}
        for key, atom in enumerate(atoms):
            if (quantity := valued(atom)) is not None:
                # Two figures make a better example than a figure and "unknown".
                questions[atom] = 2 * key, 2 * key + 1
                values = [each.appraisal.value(quantity) for each in worlds]
                for number, exactly in zip(questions[atom], (True, False), strict=True):
                    search.show_unequal(number, differing(search.calculator, values[0], values[1], exactly))
                    facts.append(f"appraise(step,{number},1).")
            elif any(worlds[0].value("holds", each) != worlds[1].value("holds", each) for each in (atom, -atom)):
                questions[atom] = (2 * key,)
                facts += [f"compare(step,{2 * key},0,1,{search.number(each)})." for each in (atom, -atom)]
        for world in range(2):
            search.show("holds", world, (each for atom in questions if valued(atom) is None for each in (atom, -atom)))
        search.ground("search_diff", facts)
        for atom in sorted(questions, key=lambda each: universe.strangers(each.arguments)):
            examples = (search.example(str(key), [atom], partial(differ_on, atom)) for key in questions[atom])
            if (situation := next((each for each in examples if each is not None), None)) is not None:
                note(atom, situation)
        return Diff(list(found.values()), True, search.scope())
    return Diff(list(found.values()), False, None)


def _stumbled_on(plain: Terrain, atoms: list[Literal]) -> Iterator[tuple[Literal, list[Literal]]]:
    universe, situations = plain.universe, LikelySituations(plain)
    for atom in sorted(atoms, key=lambda each: universe.strangers(each.arguments)):
        if (facts := stumbled_on(plain, situations, atom, max(2, _ATTEMPTS // len(atoms)))) is not None:
            situation = universe.situation(with_events(facts), [atom])
            with suppress(Contradiction):
                if differ_on(atom, *universe.replayed(situation)):
                    yield atom, situation


def _affected(universe: Universe) -> set[object] | None:
    """The keys of the conclusions that the changed rules can reach; None if more than some rules has changed."""
    (old, old_given), (new, new_given) = universe.versions
    if (old.conflicts, old.priorities.stated, {*old_given}) != (new.conflicts, new.priorities.stated, {*new_given}):
        return None
    named = {name for pair in old.priorities.stated for name in pair}

    def content(rule: Rule) -> Rule:
        check_time()
        return rule._replace(name=rule.name if rule.name in named else "", rank=None)

    counts = [Counter(map(content, policy.rules)) for policy in (old, new)]
    changed = {rule for one, other in (counts, counts[::-1]) for rule in one - other}
    orders = []
    for policy in (old, new):  # Adding a rule shifts the ranks of others, but must not reorder them.
        kept = [(each, rule.rank) for rule in policy.rules if (each := content(rule)) not in changed]
        places = {rank: place for place, rank in enumerate(sorted({rank for _, rank in kept if rank is not None}))}
        orders.append([(rule, None if rank is None else places[rank]) for rule, rank in kept])
    if orders[0] != orders[1]:
        return None
    leaves = (leaf for policy in (old, new) for rule in policy.rules for leaf in read_by(rule.head))
    if Operator.ONLY in map(operator_of, leaves):
        return None
    return influenced([old, new], (rule.head for rule in changed))
