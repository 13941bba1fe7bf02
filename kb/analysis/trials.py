"""Likely situations, tried all at once as the bits of a number, to spare the solver the easy cases."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from operator import or_

from ..deadline import check_time
from ..engine.ground_program import TRUE
from ..logic.rules import Literal, Rule
from ..logic.units import MONTH
from .worlds import Search

_ROUNDS = 6
_TRIALS = 8000
_DEPTH = 3


def shown_to_matter(search: Search, switches: Mapping[str, Literal], near: Mapping[str, Sequence[Literal]]) -> set[str]:
    """Some of the rules in `near` without which one of those literals changes. Of the others, nothing is known."""
    if (
        search.space.pinned
        or search.quantities.involved
        or not all(isinstance(step, int) for step in search.worlds[0].copy.program.steps)
    ):
        return set()
    trials, found = _Trials(search), set[str]()
    for _ in range(_ROUNDS):
        names = [name for name in near if name not in found]
        new = trials.run(names * min(100, max(1, _TRIALS // len(names))), switches, near) if names else set[str]()
        if not new:
            break
        found |= new
    return found


class _Trials:
    def __init__(self, search: Search) -> None:
        self.search, self.world, self.random = search, search.worlds[0], random.Random(0)
        space = search.space
        # The values of these depend on each other, so they stay unknown.
        linked = {MONTH, *(quantity for atom in space.differences for quantity in atom.quantities)}
        self.sizes = [len(options) for options in space.variables.values()]
        self.ways: dict[Literal, list[tuple[int, int, int]]] = defaultdict(list)
        for v, variable in enumerate(search.variables):
            for first, last, literal in () if variable in linked else space.stretches(variable):
                self.ways[literal].append((v, first, last))
        self.named: dict[str, list[Rule]] = defaultdict(list)
        self.concluding: dict[Literal, list[Rule]] = defaultdict(list)
        for rule in self.world.instance.rules:
            self.named[rule.name].append(rule)
            self.concluding[rule.head].append(rule)

    def run(self, names: list[str], switches: Mapping[str, Literal], near: Mapping[str, Sequence[Literal]]) -> set[str]:
        """One trial for each of the names."""
        picks, own = [[0] * size for size in self.sizes], defaultdict(int)
        for trial, name in enumerate(names):
            own[name] |= 1 << trial
            for v, o in self._situation(self.random.choice(self.named[name])).items():
                picks[v][o] |= 1 << trial
        upto = [[0, *accumulate(each, or_)] for each in picks]
        facts: dict[Literal, int] = defaultdict(int)
        for literal, ways in self.ways.items():
            for v, first, last in ways:
                facts[literal] |= upto[v][last + 1] & ~upto[v][first]
        before = self._values(facts)
        after = self._values(facts | {switches[name]: bits for name, bits in own.items()})
        impossible = self._read(before, self.world.program.clash)
        for literal, bits in facts.items():
            impossible |= bits & facts.get(-literal, 0)
        return {
            name
            for name, bits in own.items()
            for atom in (self.world.atom("holds", each) for each in near[name])
            if (self._read(before, atom) ^ self._read(after, atom)) & bits & ~impossible
        }

    def _situation(self, rule: Rule) -> dict[int, int]:
        """An option for some variables, so that the rule applies, and often a rival too."""
        picks = list(self._picks(rule, _DEPTH))
        if (rivals := self.concluding.get(-rule.head)) and self.random.random() < 0.7:
            others = list(self._picks(self.random.choice(rivals), _DEPTH))
            picks = self.random.choice([picks + others, others + picks])
        return dict(picks)

    def _picks(self, rule: Rule, depth: int) -> Iterator[tuple[int, int]]:
        for literal in rule.body:
            if literal in self.ways:
                v, first, last = self.random.choice(self.ways[literal])
                yield v, self.random.choice((first, last))
            elif depth and literal in self.concluding:
                yield from self._picks(self.random.choice(self.concluding[literal]), depth - 1)

    def _values(self, facts: Mapping[Literal, int]) -> dict[int, int]:
        check_time()
        copy, values = self.world.copy, {}
        for literal in self.world.instance.numbers:
            atom = self.world.atom("fact", literal)
            values[atom] = -1 if copy.values.get(atom) == TRUE else facts.get(literal, 0)
        for step in (step for step in copy.program.steps if isinstance(step, int)):
            values[step] = 0
            for body in copy.program.bodies[step]:
                bits = -1
                for each in body:
                    bits &= values[each] if each > 0 else ~values[-each]
                values[step] |= bits
        return values

    def _read(self, values: Mapping[int, int], atom: int) -> int:
        literal = self.world.copy.program.values.get(atom, -TRUE)
        bits = -1 if abs(literal) == TRUE else values[abs(literal)]
        return bits if literal > 0 else ~bits
