"""What a search ranges over: the rules that take part, their inputs, and the values that each input is tried with."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..deadline import check_time
from ..engine.instance import Instance
from ..logic.predicates import IS
from ..logic.rules import MEASURE, Literal, Term
from ..logic.units import TEXT
from .quantities import Quantities
from .situations import SituationSpace
from .turning_on import keys
from .universe import Grounding, Universe


class Reach(NamedTuple):
    """What "every situation" meant in a proof."""

    inputs: int
    individuals: int | None
    """How many unnamed individuals were tried, if the rules have variables."""
    exact: bool
    """False if only some situations were tried, so that to find none proves nothing."""
    inputs_only: bool
    """Whether some condition was never stated as a fact, because rules conclude it."""


class Terrain:
    def __init__(
        self,
        universe: Universe,
        roots: Iterable[Literal] | None = None,
        switches: Sequence[Literal] = (),
        asked: Sequence[Term] = (),
        computing: bool = True,
    ) -> None:
        """With `roots`, only the rules that bear on those literals take part. `asked` are quantities to appraise.

        Without `computing`, a comparison that takes arithmetic stays unknown. Such a search needs no z3, and is right
        about whatever no such comparison bears on.
        """
        self.universe = universe
        check_time()
        roots = None if roots is None else list(roots)
        self.instances = [_instance(version, roots) for version in universe.versions]
        used = {atom for instance in self.instances for atom in instance.atoms}.union(each.atom for each in roots or ())
        known = [*universe.present, *universe.pinned]
        quantities = self.quantities = Quantities(self.instances, asked, known, computing)
        units = {each: quantities.units.get(each, "") for each in quantities.involved if each in universe.quantities}
        texts = [each for each, unit in units.items() if unit == TEXT]
        inputs = [
            atom
            for atom in universe.inputs
            if atom in used and atom not in switches
            if not quantities.is_involved(atom) and not quantities.takes_arithmetic(atom)
        ]
        self.space = SituationSpace(
            [*inputs, *(atom for each in texts for atom in quantities.texts(each))],
            universe.wording.implied,
            universe.present,
            universe.pinned,
            {each: unit for each, unit in units.items() if unit != TEXT},
        )
        # To say who holds a role rewrites the rules about that role.
        has_roles = any(each.predicate == IS for each in inputs)
        self.is_exact = self.space.exact and universe.exact and not texts and not has_roles
        self._left_out = any(atom in used and atom not in universe.inputs for atom in universe.derived) or any(
            Literal(MEASURE, (each,)) in universe.derived
            for each in quantities.arithmetic
            if each not in universe.quantities
        )

    def scope(self) -> Reach:
        universe, arithmetic = self.universe, self.quantities.arithmetic
        inputs = {key for atom in universe.inputs for key in keys(atom) if key not in arithmetic}
        inputs.update(each for each in arithmetic if each in universe.quantities)
        individuals = None if universe.individuals is None or universe.has_twin else len(universe.individuals)
        return Reach(len(inputs), individuals, self.is_exact, self._left_out)


def _instance(version: Grounding, roots: list[Literal] | None) -> Instance:
    policy = version.policy
    if roots is None:
        return policy.instance
    rules = policy.bearing.cone(roots)
    opponents = policy.instance.other_opponents(rule.head for rule in rules) if policy.conflicts else []
    return Instance(rules, policy.priorities, policy.conflicts, [*version.given, *opponents])
