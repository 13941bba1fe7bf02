"""Ground once, answer many times: the fast path for a policy without variables."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from threading import Lock
from typing import Any, NamedTuple

from ..logic.context import Context
from ..logic.rules import Rule
from ..support.collector import collection_paused
from .evaluator import BITS, BOOLEANS, Evaluator, Logic, evaluator
from .ground_program import FALSE, Program
from .instance import Instance
from .standing import Standing, Verdicts


class Routine(NamedTuple):
    slots: dict[int, int]
    """The place among the inputs of each literal that may be a fact, by its number."""
    run: Evaluator
    """Gives a value for each head, or for each rule, and last whether the facts clash."""


class Compiled:
    """Facts are given by their numbers in the instance."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self._program = Program(instance)
        self._concluded = frozenset(sign * head for head in instance.rules_for for sign in (1, -1))
        self._routines: dict[object, Routine] = {}
        self._lock = Lock()

    def routine(self, facts: Iterable[int], logic: Logic, predicate: str = "holds") -> Routine:
        """A function for situations that state literals like these, giving one of the fields of `Standing`."""
        # Few situations state what rules conclude, and leaving those facts out halves the work.
        key = self._concluded.isdisjoint(facts), logic, predicate
        if key not in self._routines:
            with self._lock:
                self._routines[key] = self._routines.get(key) or self._build(*key)
        return self._routines[key]

    def for_rows(self, facts: Mapping[int, int], everywhere: int, predicate: str = "holds") -> tuple[int, ...]:
        """The same for many situations. A set of them is an integer, and `facts` has the set for each literal."""
        slots, run = self.routine([number for number, rows in facts.items() if rows], BITS, predicate)
        return run([facts.get(number, 0) for number in slots], everywhere)

    def verdicts(self, context: Context) -> Verdicts | None:
        """None if the facts clash."""
        facts, conclusions = self.instance.facts(context), self.instance.conclusions
        holds = self._run(facts, "holds")
        if holds[-1]:
            return None
        return Verdicts(
            list(compress(conclusions, holds)),
            lambda: list(compress(conclusions, self._run(facts, "possible"))),
            lambda: self.accepted(facts),
        )

    def accepted(self, facts: Sequence[int]) -> list[Rule]:
        return list(compress(self.instance.rules, self._run(facts, "accepted")))

    def standing(self, context: Context) -> Standing:
        """For facts that do not clash."""
        instance, facts = self.instance, self.instance.facts(context)
        stated = {*context.literals, *map(instance.literal, facts)}
        return Standing(
            stated.union(compress(instance.heads, self._run(facts, "holds"))),
            stated.union(compress(instance.heads, self._run(facts, "possible"))),
            set(compress(instance.rules, self._run(facts, "live"))),
            set(self.accepted(facts)),
        )

    def _run(self, facts: Sequence[int], predicate: str) -> tuple[Any, ...]:
        slots, run = self.routine(facts, BOOLEANS, predicate)
        inputs = [False] * len(slots)
        for fact in facts:
            inputs[slots[fact]] = True
        return run(inputs, True)

    @collection_paused()
    def _build(self, inputs_only: bool, logic: Logic, predicate: str) -> Routine:
        instance, program = self.instance, self._program
        facts = [number for number in instance.numbers.values() if not (inputs_only and number in self._concluded)]
        inputs = [program.atoms("fact")[number] for number in facts]
        is_of_rules = predicate in ("live", "accepted")
        wanted = range(len(instance.rules)) if is_of_rules else map(instance.number, instance.heads)
        outputs = [*(program.atoms(predicate).get(number, FALSE) for number in wanted), program.clash]
        return Routine({each: slot for slot, each in enumerate(facts)}, evaluator(program, inputs, outputs, logic))
