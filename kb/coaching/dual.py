"""The dual representation (Theorem 4.1) of ground rules that may be asked once, or thousands of times."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from ..engine.arguments import crowns
from ..engine.compiled import Compiled
from ..engine.instance import Instance
from ..logic.context import Context
from ..logic.rules import Literal, Rule
from ..policy import Policy
from ..support.graphs import components
from .world import World

PATIENCE = 8
"""Compiling takes about as long as this many runs of the solver."""
_MAX_COMPILED_CYCLE = 100_000


class Dual:
    def __init__(
        self, world: World, rules: Sequence[Rule], priorities: Iterable[tuple[str, str]] = (), patience: int = PATIENCE
    ) -> None:
        self.world = world
        self.policy = Policy([*world.definitions, *rules], priorities, world.conflicts)
        self.patience = patience
        self.asked = 0

    @cached_property
    def instance(self) -> Instance:
        return Instance(self.policy.rules, self.policy.priorities, self.policy.conflicts, self.world.facts)

    @cached_property
    def compiled(self) -> Compiled:
        return Compiled(self.instance)

    @cached_property
    def _has_cycles(self) -> bool:
        """Only on a cycle can an accepted rule fail to crown an argument."""
        premises: dict[Literal, set[Literal]] = defaultdict(set)
        for rule in self.instance.rules:
            premises[rule.head].update(rule.body)
        found = components(list(premises), premises.__getitem__)
        return any(len(members) > 1 or members[0] in premises[members[0]] for members in found)

    def rules(self, situation: Context) -> list[Rule]:
        """The rules in the grounded model, with the definitions among them."""
        self.asked += 1
        if self.asked > self.patience and self.instance.cycle_size <= _MAX_COMPILED_CYCLE:
            accepted = self.compiled.accepted(self.instance.facts(situation))
            return crowns(accepted, situation) if self._has_cycles else accepted
        return crowns(self.accepted(situation), situation)

    def accepted(self, situation: Context) -> list[Rule]:
        """From one run of the solver."""
        debate = self.policy.debate(situation)
        return [rule for rule in debate.instance.rules if rule in debate.status.accepted]

    def holding(self, facts: Mapping[Literal, int], everywhere: int) -> dict[Literal, int]:
        """Where each conclusion holds, given where each fact is stated, with a bit for each situation."""
        numbers = self.instance.numbers
        stated = {numbers[literal]: bits for literal, bits in facts.items() if literal in numbers}
        return dict(zip(self.instance.conclusions, self.compiled.for_rows(stated, everywhere), strict=False))
