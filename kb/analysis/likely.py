"""Situations that are likely to meet a given rule, and what the engine makes of them."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..engine.standing import Verdicts
from ..engine.valuation import Working
from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import Literal, Rule, Term, measure
from ..logic.units import MONTH, TEXT
from .situations import samples
from .terrain import Terrain
from .universe import Universe

_DEPTH = 3
_MOST_OTHERS = 64
"""How many inputs a situation states besides those that its rule asks for."""


class Tried(NamedTuple):
    verdicts: Verdicts
    workings: Mapping[Term, Working]

    def value(self, quantity: Term) -> Range | None:
        """What is worked out for it."""
        return self.workings[quantity].value if quantity in self.workings else None


def tried(universe: Universe, place: int, facts: Sequence[Literal], without: str | None = None) -> Tried:
    """In one ground version. `without` names advice that the facts switch off."""

    def implied(fact: Literal) -> Collection[Literal]:
        return tuple(universe.wording.implied(fact))

    (policy, given), valuation = universe.versions[place], universe.sources[place].valuation
    context, workings = Context([*given, *facts, *(each for fact in facts for each in implied(fact))]), {}
    if valuation:
        valuation = valuation if without is None else valuation.without(without)
        context, workings = valuation.work_out(context, policy.verdicts_in, implied)
    return Tried(policy.verdicts_in(context), workings)


def can_be_tried(terrain: Terrain) -> bool:
    return not terrain.space.pinned and all(policy.is_compact for policy, _ in terrain.universe.versions)


class LikelySituations:
    def __init__(self, terrain: Terrain) -> None:
        """For a terrain that is not `computing`, so that each input is cut at its thresholds."""
        self._random, self._instance = random.Random(0), terrain.instances[0]
        space, quantities = terrain.space, terrain.quantities
        self.facts = {each: [option.fact for option in options] for each, options in space.variables.items()}
        self.operands = [each for each in quantities.arithmetic if each in terrain.universe.quantities]
        for quantity in self.operands:
            unit = quantities.units.get(quantity, "")
            if quantity not in self.facts and unit != TEXT:
                self.facts[quantity] = [measure(quantity, each) for each in samples(unit)]
        self.facts.pop(MONTH, None)  # Not every month has every day.
        self._variables = [each for each, facts in self.facts.items() if facts]
        self._variable_of = {fact: variable for variable, facts in self.facts.items() for fact in facts}
        self._telling: dict[Literal, list[list[Literal]]] = defaultdict(list)
        self._ways: dict[Literal, list[tuple[Literal | Term, int, int]]] = defaultdict(list)
        for variable in (each for each in self._variables if each in space.variables):
            for first, last, literal in space.stretches(variable):
                self._ways[literal].append((variable, first, last))

    def meeting(self, rules: Sequence[Rule], attempt: int) -> list[Literal]:
        """Facts that are likely to meet one of the rules: by turns just those, with the operands, and with others."""
        others = []
        if attempt % 3:
            others += self.operands
        if attempt % 3 == 2:
            others += self._random.sample(self._variables, min(len(self._variables), _MOST_OTHERS))
        chosen = {each: self._random.choice(self.facts[each]) for each in others if each in self.facts}
        rule = self._random.choice(rules)
        # What let one rule decide, such as meeting an "only if", is likely to let the others for its conclusion.
        if attempt > 2 and attempt % 3 != 2 and (telling := self._telling.get(rule.head)):
            chosen.update((self._variable_of[each], each) for each in self._random.choice(telling))
        # A rule that repeats another's conclusion may matter just because it also beats a rival.
        if attempt and (rivals := self._instance.concluding(-rule.head)) and self._random.random() < 0.7:
            chosen.update(self._picks(self._random.choice(rivals), _DEPTH))
        chosen.update(self._picks(rule, _DEPTH))
        return list(chosen.values())

    def note_telling(self, head: Literal, facts: list[Literal]) -> None:
        """In these facts, which `meeting` gave, some rule for the head made a difference."""
        self._telling[head].append(facts)

    def _picks(self, rule: Rule, depth: int) -> Iterator[tuple[Literal | Term, Literal]]:
        for literal in rule.body:
            if literal in self._ways:
                variable, first, last = self._random.choice(self._ways[literal])
                place = self._random.choice((first, last, self._random.randint(first, last)))
                yield variable, self.facts[variable][place]
            elif depth and (giving := self._instance.concluding(literal)):
                yield from self._picks(self._random.choice(giving), depth - 1)
