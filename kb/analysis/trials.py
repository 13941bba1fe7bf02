"""Likely situations, put to the engine, to spare the solver the rules that plainly win and plainly matter.

A trial can only show that something happens. Whatever no trial shows is left to the solver.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..engine.standing import Verdicts
from ..engine.valuation import Valuation, Working
from ..errors import Contradiction
from ..logic.context import Context
from ..logic.rules import Literal, Rule, Term, measure
from ..logic.units import MONTH, TEXT
from .quantities import is_other_value
from .situations import samples
from .worlds import Search

_ATTEMPTS = 24
_DEPTH = 3
_MOST_OTHERS = 64
"""How many inputs a trial states besides those that its rule asks for."""

CaseKey = tuple[str, int | None]
"""The name and the rank that the rules of one row, or of one case of a chain, share."""


class Shown(NamedTuple):
    winning: set[CaseKey]
    needed: set[str]
    """The rules without which some conclusion or value changes."""


def shown_by_trials(
    search: Search, switches: Mapping[str, Literal], conclusions: Collection[Literal], asked: Sequence[Term]
) -> Shown:
    """Over the inputs of a search that is not `computing`, so that each is cut at its thresholds.

    `switches` has the fact that takes out each rule. `conclusions` and the values of `asked` are compared.
    """
    shown = Shown(set(), set())
    if search.space.pinned or not search.universe.versions[0].policy.is_compact:
        return shown
    situations, trials = _Situations(search), _Trials(search, switches, {*conclusions}, asked, shown)
    cases: dict[CaseKey, list[Rule]] = defaultdict(list)
    for rule in search.instances[0].rules:
        if rule.name:
            cases[rule.name, rule.rank].append(rule)
    for attempt in range(_ATTEMPTS):
        for key, rules in cases.items():
            if key not in shown.winning or key[0] not in shown.needed:
                with suppress(Contradiction):
                    trials.run(situations.meeting(rules, attempt), key[0])
    return shown


class _Result(NamedTuple):
    verdicts: Verdicts
    workings: Mapping[Term, Working]


class _Trials:
    def __init__(
        self,
        search: Search,
        switches: Mapping[str, Literal],
        conclusions: set[Literal],
        asked: Sequence[Term],
        shown: Shown,
    ) -> None:
        self._policy, self._given = search.universe.versions[0]
        self._valuation, self._wording = search.universe.sources[0].valuation, search.universe.wording
        self._switches, self._conclusions, self._asked, self._shown = switches, conclusions, asked, shown

    def run(self, facts: list[Literal], name: str) -> None:
        """Note the rules that win. If the named one does, see what changes without it."""
        facts = [*self._given, *facts, *(each for fact in facts for each in self._implied(fact))]
        before = self._result(facts, self._valuation)
        winning = {(rule.name, rule.rank) for rule in before.verdicts.accepted()}
        self._shown.winning.update(winning)
        if name not in self._shown.needed and any(each == name for each, _ in winning):
            after = self._result([*facts, self._switches[name]], self._valuation and self._valuation.without(name))
            if self._differ(before, after):
                self._shown.needed.add(name)

    def _implied(self, fact: Literal) -> Collection[Literal]:
        return tuple(self._wording.implied(fact))

    def _result(self, facts: list[Literal], valuation: Valuation | None) -> _Result:
        context, workings = Context(facts), {}
        if valuation:
            context, workings = valuation.work_out(context, self._policy.verdicts_in, self._implied)
        return _Result(self._policy.verdicts_in(context), workings)

    def _differ(self, one: _Result, other: _Result) -> bool:
        if not self._conclusions.isdisjoint({*one.verdicts.holds} ^ {*other.verdicts.holds}):
            return True
        pairs = ((one.workings.get(each), other.workings.get(each)) for each in self._asked)
        return any(is_other_value(ours and ours.value, theirs and theirs.value) for ours, theirs in pairs)


class _Situations:
    def __init__(self, search: Search) -> None:
        self._random, self._instance = random.Random(0), search.instances[0]
        space, quantities = search.space, search.quantities
        self._facts = {each: [option.fact for option in options] for each, options in space.variables.items()}
        self._operands = [each for each in quantities.arithmetic if each in search.universe.quantities]
        for quantity in self._operands:
            unit = quantities.units.get(quantity, "")
            if quantity not in self._facts and unit != TEXT:
                self._facts[quantity] = [measure(quantity, each) for each in samples(unit)]
        self._facts.pop(MONTH, None)  # Not every month has every day.
        self._variables = [each for each, facts in self._facts.items() if facts]
        self._ways: dict[Literal, list[tuple[Literal | Term, int, int]]] = defaultdict(list)
        for variable in (each for each in self._variables if each in space.variables):
            for first, last, literal in space.stretches(variable):
                self._ways[literal].append((variable, first, last))

    def meeting(self, rules: Sequence[Rule], attempt: int) -> list[Literal]:
        """Facts that are likely to meet one of the rules: by turns just those, with the operands, and with others."""
        others = []
        if attempt % 3:
            others += self._operands
        if attempt % 3 == 2:
            others += self._random.sample(self._variables, min(len(self._variables), _MOST_OTHERS))
        chosen = {each: self._random.choice(self._facts[each]) for each in others if each in self._facts}
        rule = self._random.choice(rules)
        # A rule that repeats another's conclusion may matter just because it also beats a rival.
        if attempt and (rivals := self._instance.concluding(-rule.head)) and self._random.random() < 0.7:
            chosen.update(self._picks(self._random.choice(rivals), _DEPTH))
        chosen.update(self._picks(rule, _DEPTH))
        return list(chosen.values())

    def _picks(self, rule: Rule, depth: int) -> Iterator[tuple[Literal | Term, Literal]]:
        for literal in rule.body:
            if literal in self._ways:
                variable, first, last = self._random.choice(self._ways[literal])
                place = self._random.choice((first, last, self._random.randint(first, last)))
                yield variable, self._facts[variable][place]
            elif depth and (giving := self._instance.concluding(literal)):
                yield from self._picks(self._random.choice(giving), depth - 1)
