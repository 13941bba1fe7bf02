"""The active learner of Definition 4.1: the solver finds the situation that settles most of its doubts."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from ..engine.instance import Instance
from ..logic.context import Context
from ..logic.rules import Literal
from ..policy import Policy
from ..solver import encoding
from .evidence import Evidence
from .learners import Learner
from .world import World

MAX_DOUBTS = 200
"""That are put to the solver at once, the weightiest first."""
_CONFLICTS = 100
_IMAGINED = 8192
"""Uniformly random situations, which no coach sees. A doubt weighs as many of them as it bears on."""
_PRIORITY_WEIGHT = 10
"""A guessed priority is wrong far more often than a given exception exists."""


class _Doubt(NamedTuple):
    worth: int
    predicate: str
    rule: int
    other: int


class ActiveLearner(Learner):
    """Asks about situations of its own while it has doubts, and stays with each until there is no more advice."""

    def __init__(self, world: World, start: Policy | None = None, seed: int | str = 0, epsilon: float = 0.01) -> None:
        super().__init__(world, start, seed, epsilon)
        # Values between the same two thresholds are one option.
        self._options = [
            list({tuple(self._given(option)): option for option in choice}.items()) for choice in world.choices
        ]
        self._asked: set[frozenset[Literal]] = set()
        self._imagined = Evidence(world)
        for _ in range(_IMAGINED):
            self._imagined.add_silence(world.uniform(self.rng), ())
        self._imagined.read()

    def _given(self, option: Sequence[Literal]) -> list[Literal]:
        return [*(fact for fact in option if fact.test is None), *self.world.settled(Context(option))]

    def _stays(self, news: bool) -> bool:
        return True

    def choose(self) -> Context | None:
        self.evidence.read()
        policy = self.dual.policy
        instance = Instance(policy.rules, policy.priorities, policy.conflicts, self.world.facts)
        doubts = nlargest(MAX_DOUBTS, self._doubts(instance), key=lambda doubt: doubt.worth)
        if not doubts:
            return None
        lines = [f"{doubt.predicate}({doubt.rule},{doubt.other},{doubt.worth})." for doubt in doubts]
        for subject, options in enumerate(self._options):
            for place, (given, _) in enumerate(options):
                lines.append(f"option({subject},{place}).")
                lines += [f"gives({subject},{place},{instance.number(literal)})." for literal in given]
        for members in instance.rules_for.values():
            lines += [f"under({weak},{strong})." for weak, strong in pairwise(members)]
        situation, worth = self._best(instance, "".join(lines))
        # In a circle of rules the solver's promise can fail, and it would propose the same situation for ever.
        if worth <= self.epsilon * _IMAGINED or frozenset(situation) in self._asked:
            return None
        self._asked.add(frozenset(situation))
        return situation

    def _best(self, instance: Instance, facts: str) -> tuple[Context, int]:
        search = [f"--solve-limit={_CONFLICTS}", "--opt-heuristic=sign"]
        chance = [f"--seed={self.rng.getrandbits(30)}", "--sign-def=rnd"]
        solver = instance.solver(encoding("coaching_probe") + facts, [*search, *chance])
        solver.ground()
        picks = [(atom.literal, atom.symbol) for atom in solver.symbolic_atoms.by_signature("pick", 2)]
        best, worth = [], 0
        with solver.solve(yield_=True) as handle:
            for model in handle:
                best, worth = [symbol for literal, symbol in picks if model.is_true(literal)], -sum(model.cost)
        chosen = sorted((symbol.arguments[0].number, symbol.arguments[1].number) for symbol in best)
        return Context(fact for subject, place in chosen for fact in self._options[subject][place][1]), worth

    def _doubts(self, instance: Instance) -> Iterator[_Doubt]:
        imagined, rules = self._imagined, instance.rules
        imagined.true = self.dual.holding(imagined.facts, imagined.everywhere)
        seen, likely = _Roles(instance, self.evidence), _Roles(instance, imagined)
        inputs = (literal for options in self._options for given, _ in options for literal in given)
        cases = [
            (instance.number(literal), self.evidence.holds(literal), imagined.holds(literal))
            for literal in dict.fromkeys([*inputs, *instance.conclusions])
        ]
        beaten = [0] * len(rules)
        for index, rule in enumerate(rules):
            if not rule.name:
                continue
            for number, held, may_hold in cases if likely.exposed[index] else ():
                if not held & seen.exposed[index] and (worth := (may_hold & likely.exposed[index]).bit_count()):
                    yield _Doubt(worth, "untried", index, number)
            heads = map(instance.number, self.world.opponents(rule.head))
            rivals = sorted(each for head in heads for each in instance.rules_for.get(head, ()) if each < index)
            for rival in rivals:
                if seen.decides[index] & seen.applies[rival]:
                    beaten[index] |= beaten[rival] | 1 << rival
            rest, conditions = likely.decides[index], set(rule.body)
            for rival in reversed(rivals):
                met = rest & likely.applies[rival]
                if met and not beaten[index] >> rival & 1 and not conditions.issuperset(rules[rival].body):
                    yield _Doubt(_PRIORITY_WEIGHT * met.bit_count(), "unproved", index, rival)
                    rest ^= met


class _Roles:
    """The silences in which each rule applied, decided and was exposed, as coaching_probe.lp uses these words."""

    def __init__(self, instance: Instance, evidence: Evidence) -> None:
        self.applies = [evidence.applies(rule) & evidence.silent for rule in instance.rules]
        self.decides, self.exposed = self.applies.copy(), self.applies.copy()
        for head, members in instance.rules_for.items():
            rest, holds = evidence.won(instance.literal(head)), evidence.holds(instance.literal(head))
            for index in reversed(members):
                self.decides[index] &= rest
                self.exposed[index] &= rest | ~holds
                rest &= ~self.applies[index]
