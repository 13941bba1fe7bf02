"""Mending what no order of one conflict explains: rules that undermine each other in a circle, and dilemmas.

There a priority acts at a distance, so each repair is tried on the reasoner itself, against every silence at once.
"""

from collections.abc import Iterator
from random import Random

from ..logic.rules import Literal, Rule
from .dual import Dual
from .evidence import Evidence, places
from .hypothesis import Hypothesis, Pins

MAX_TRIALS = 40
_MAX_REPAIRS = 8


def untangle(hypothesis: Hypothesis, evidence: Evidence, rng: Random) -> None:
    """Pin pairs of rules so that fewer silences are contradicted: a local search that starts from the latest."""
    pins, dual = hypothesis.pins, hypothesis.dual()
    faults = _faults(dual, evidence)
    fewest, trials = faults.bit_count(), 0
    while faults and trials < MAX_TRIALS:
        place = rng.choice(places(faults)) if trials else faults.bit_length() - 1
        repairs = [repair for repair in _repairs(dual, evidence, place) if repair]
        rng.shuffle(repairs)
        # Among equally good repairs, one that leaves no dilemma comes first.
        repairs = sorted(repairs[:_MAX_REPAIRS], key=lambda repair: None in repair.values())
        trials += len(repairs) or _MAX_REPAIRS
        outcomes = []
        for repair in repairs:
            tried = hypothesis.dual({**pins, **repair})
            outcomes.append((_faults(tried, evidence), {**pins, **repair}, tried))
            if not outcomes[-1][0]:
                break
        if outcomes:
            faults, pins, dual = min(outcomes, key=lambda outcome: outcome[0].bit_count())
        if faults.bit_count() <= fewest:
            hypothesis.pins, fewest = pins, faults.bit_count()


def _faults(dual: Dual, evidence: Evidence) -> int:
    """The silences in which these rules would have drawn other conclusions."""
    wrong = 0
    for literal, holds in dual.holding(evidence.facts, evidence.everywhere).items():
        wrong |= holds ^ evidence.holds(literal)
    return wrong & evidence.silent


def _repairs(dual: Dual, evidence: Evidence, place: int) -> Iterator[Pins]:
    debate = dual.policy.debate(evidence.situations[place])
    instance, prefers = debate.instance, debate.instance.priorities.prefers

    def true(literal: Literal) -> bool:
        return bool(evidence.holds(literal) >> place & 1)

    def pair(one: Rule, other: Rule) -> frozenset[int]:
        return frozenset((int(one.name), int(other.name)))

    for literal in instance.conclusions:
        if true(literal) == debate.holds(literal):
            continue
        own = [rule for rule in instance.concluding(literal) if rule.name and evidence.applies(rule) >> place & 1]
        opponents = instance.opponents(literal)
        rivals = [rule for opponent in opponents for rule in instance.concluding(opponent) if rule.name]
        if true(literal):
            for rule in own:
                unbeaten = [rival for rival in rivals if rival.name != rule.name and not prefers(rule, rival)]
                yield {pair(rule, rival): int(rule.name) for rival in unbeaten}
                yield from ({pair(rule, rival): int(rule.name)} for rival in unbeaten if len(unbeaten) > 1)
        elif not any(map(true, opponents)):
            for rival in rivals:
                winners = [rule for rule in own if rival.name != rule.name and prefers(rule, rival)]
                yield {pair(rule, rival): int(rival.name) for rule in winners}
                yield {pair(rule, rival): None for rule in winners}
