"""What a piece of advice does to a policy: where it overrides a rule, and whether it keeps the postulates."""

import time
from collections.abc import Collection, Iterator, Sequence
from copy import copy

from ..logic.rules import Literal, Rule, subterms
from ..policy import Policy
from .goals import Way, add_goals, head_at, probe, probed
from .invariants import Proof
from .universe import INDIVIDUALS, Universe
from .worlds import SECONDS, OutOfTime, Search, cone

_SMALL = 150
"""Up to this many rules are searched at once."""
_FEW = 8
"""The same, for rules with variables."""


def overriding(before: Policy, after: Policy, beaten: Collection[str], seconds: float) -> Proof:
    """A situation in which new advice takes a conclusion away from one of the `beaten` rules.

    One that needs only short arguments is usually there, and far quicker to find. It counts once the whole of both
    policies bear it out.
    """
    deadline, proof = time.monotonic() + seconds, Proof("proved")
    lost = [rule.head for rule in before.rules if rule.name in beaten]
    for parts in _parts(before, after, lost, beaten):
        proof = _overriding((before, after), Universe(parts, individuals=1), beaten, deadline - time.monotonic())
        if proof.about or proof.result == "out of time":
            break
    return proof


def _parts(before: Policy, after: Policy, lost: list[Literal], beaten: Collection[str]) -> Iterator[list[Policy]]:
    """Of a large policy, the arguments of up to two steps; then all that bears on the conclusions."""
    if not (before.is_ground and after.is_ground):
        # Rules with variables multiply, so try the advice against a few of its rivals alone.
        others = {rule.name for rule in before.rules}
        for name in list(beaten)[-_FEW:] if len(before.rules) > _FEW else ():
            yield [
                _part(each, [rule for rule in each.rules if rule.name == name or rule.name not in others])
                for each in (before, after)
            ]
        yield [before, after]
        return
    opponents = {head: after.instance.opponents(head) for head in after.instance.conclusions} if after.conflicts else {}

    def part(policy: Policy, rules: Sequence[Rule]) -> Policy:
        return _part(policy, cone(rules, opponents, lost))

    whole = [part(each, each.rules) for each in (before, after)]
    if len(whole[1].rules) > _SMALL:
        concluded = {rule.head.atom for rule in whole[1].rules}
        contested = {each.atom for head in lost for each in (head, *opponents.get(head, ()))}
        direct = {rule.head for rule in whole[0].rules if concluded.isdisjoint(each.atom for each in rule.body)}

        def is_short(rule: Rule) -> bool:
            derived = {each for each in rule.body if each.atom in concluded}
            return not derived or (rule.head.atom in contested and derived <= direct)

        yield [part(each, list(filter(is_short, each.rules))) for each in whole]
    yield whole


def _part(policy: Policy, rules: Sequence[Rule]) -> Policy:
    # A wording remembers what it made of its policy, so a part needs its own.
    return Policy(rules, policy.priorities.stated, policy.conflicts, copy(policy.wording))


def _overriding(policies: Sequence[Policy], universe: Universe, beaten: Collection[str], seconds: float) -> Proof:
    rules = universe.versions[1].policy.rules
    lost = list(dict.fromkeys(rule.head for rule in rules if rule.name in beaten))
    try:
        search = Search(universe, seconds, lost)
        add_goals(search, {"0": [Way([(0, each)], [(1, each)]) for each in lost]})
        witness = search.smallest("0")
    except OutOfTime:
        return Proof("out of time")
    if witness is None:
        return Proof("proved", search.scope)
    facts = universe.situation(search.facts_of(witness), [])
    mentioned = set(subterms(term for each in facts for term in each.arguments))
    lost.sort(key=lambda each: len({*each.arguments} - mentioned))
    for situation in dict.fromkeys(
        tuple(universe.situation(facts, about)) for about in ([], *([each] for each in lost))
    ):
        old, new = (each.solve(situation).literals for each in policies)
        if taken := [each for each in lost if each in old and each not in new]:
            return Proof("refuted", search.scope, situation, taken[:1])
    return Proof("refuted", search.scope, [*facts, *universe.examples])


def advice_postulates(
    before: Policy, advice: Sequence[Rule], after: Policy, *, seconds: float = SECONDS, individuals: int = INDIVIDUALS
) -> dict[str, Proof]:
    """Success, no new unresolved conflict, and no change where the advice does not apply."""
    names = ("success", "no_new_conflict", "locality")
    universe = Universe(
        [before, after], [probe(str(i), rule) for i, rule in enumerate(advice)], individuals=individuals
    )
    advised = [(each, head_at(rule, each)) for i, rule in enumerate(advice) for each in probed(universe, str(i))]
    heads = list(dict.fromkeys(rule.head for policy, _ in universe.versions for rule in policy.rules if rule.name))
    found: dict[str, Proof] = dict.fromkeys(names, Proof("out of time"))
    try:
        search = Search(universe, seconds)
        number = search.number
        pairs = [
            (one, other)
            for one in dict.fromkeys([*heads, *(head for _, head in advised)])
            for other in search.instances[1].opponents(one)
        ]
        changing = [
            each for each in heads if search.worlds[0].value("holds", each) != search.worlds[1].value("holds", each)
        ]
        for world in range(2):
            search.show("holds", world, [*changing, *(each for pair in advised for each in pair)])
            search.show("possible", world, (each for pair in pairs for each in pair))
        given = universe.versions[1].given
        facts = [
            f"advised({number(probe)},{number(head)})." for probe, head in advised if given.decides(head) is not False
        ]
        facts += [f"conclusion({number(each)})." for each in changing]
        search.ground(
            "search_advice",
            [*facts, *(f"opposed({key},{number(one)},{number(other)})." for key, (one, other) in enumerate(pairs))],
        )
        for name in names:
            witness = search.smallest(name)
            if witness is None:
                found[name] = Proof("proved", search.scope)
            else:
                about = _at_fault(name, universe, search.facts_of(witness), advised, pairs)
                found[name] = Proof("refuted", search.scope, universe.situation(search.facts_of(witness), about), about)
    except OutOfTime:
        pass
    return found


def _at_fault(
    name: str,
    universe: Universe,
    facts: list[Literal],
    advised: list[tuple[Literal, Literal]],
    pairs: list[tuple[Literal, Literal]],
) -> list[Literal]:
    old, new = (policy.debate([*given, *facts]).status for policy, given in universe.versions)
    if name == "success":
        return [head for condition, head in advised if condition in new.holds and head not in new.holds][:1]
    if name == "locality":
        return sorted((each for each in old.holds ^ new.holds if not each.predicate.startswith("?")), key=str)[:1]
    return [one for one, other in pairs if {one, other} <= new.possible and not {one, other} <= old.possible][:1]
