"""Invariants: what a policy must always, or must never, conclude under some conditions."""

from collections.abc import Sequence
from typing import NamedTuple

from ..matching import substituted
from ..policy import Policy
from ..rules import Literal, Rule
from .goals import Way, add_goals, probe, probed
from .search import SECONDS, OutOfTime, Scope, Search
from .universe import INDIVIDUALS, Universe


class Proof(NamedTuple):
    result: str
    """proved, refuted or out of time."""
    scope: Scope | None = None
    situation: Sequence[Literal] = ()
    about: Sequence[Literal] = ()
    """The conclusions that the situation gets wrong."""


def prove(
    policy: Policy,
    rules: Sequence[Rule],
    never: bool,
    *,
    seconds: float = SECONDS,
    individuals: int = INDIVIDUALS,
    any_facts: bool = False,
) -> Proof:
    """Wherever the body of one of `rules` holds, its head does too; with `never`, its head does not."""
    probes = [
        each for i, rule in enumerate(rules) for each in (probe(f"if {i}", rule), probe(f"then {i}", rule, [rule.head]))
    ]
    universe = Universe(
        [policy], probes, individuals=individuals, any_facts=any_facts, outputs=[rule.head for rule in rules]
    )
    cases = [
        (rule, given, given._replace(predicate=f"?then {i}"))
        for i, rule in enumerate(rules)
        for given in probed(universe, f"if {i}")
    ]
    try:
        search = Search(universe, seconds, [each for _, *both in cases for each in both])
        add_goals(
            search,
            {
                str(key): [Way([(0, then)]) if never else Way([(0, given)], [(0, then)])]
                for key, (_, given, then) in enumerate(cases)
            },
        )
        found = [
            (witness, cases[int(key)])
            for key in sorted(search.reachable(map(str, range(len(cases)))), key=int)[:8]
            if (witness := search.smallest(key)) is not None
        ]
    except OutOfTime:
        return Proof("out of time")
    if not found:
        return Proof("proved", search.scope)
    witness, (rule, given, _) = min(found, key=lambda each: len(each[0]))
    head = substituted(rule.head, dict(zip(probe("", rule).head.arguments, given.arguments, strict=True)))
    return Proof("refuted", search.scope, universe.situation(search.facts_of(witness), [head]), [head])
