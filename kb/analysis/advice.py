"""What a piece of advice does to a policy: where it overrides a rule, and whether it keeps the postulates."""

from collections.abc import Collection, Sequence

from ..policy import Policy
from ..rules import Literal, Rule, subterms
from .goals import Way, add_goals, head_at, probe, probed
from .invariants import Proof
from .search import SECONDS, OutOfTime, Search, cone
from .universe import INDIVIDUALS, Universe


def overriding(before: Policy, after: Policy, beaten: Collection[str], seconds: float) -> Proof:
    """A smallest situation in which new advice takes a conclusion away from one of the `beaten` rules."""
    lost = [rule.head for rule in before.rules if rule.name in beaten]
    if before.is_ground and after.is_ground and not after.conflicts:  # Most of a large policy has no bearing on it.
        before, after = (
            Policy(cone(each.rules, {}, lost), each.priorities.stated, (), each.wording) for each in (before, after)
        )
    universe = Universe([before, after], individuals=1)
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
    for situation in (facts, *(universe.situation(facts, [each]) for each in lost)):
        old, new = (each.solve(situation).literals for each in (before, after))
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
