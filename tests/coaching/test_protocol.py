import random

import pytest
from oracle import arguments, random_context, random_policy

from advisee.grammar.prudens import read_context, read_policy
from advisee.kb.coaching import Coach, Kind, World
from advisee.kb.logic.rules import Literal, Rule
from advisee.kb.policy import Policy


def shape(rules):
    return frozenset((frozenset(rule.body), rule.head) for rule in rules)


def by_definition(policy, context, predicted):
    """The first kind of advice that applies and all its instances, from every argument and every attack."""

    def attacks(attacker, target):
        literal, _, rules = attacker
        crown = next((rule for rule in rules if rule.head == literal), None)
        return any(r.head == -literal and (crown is None or not policy.priorities.prefers(r, crown)) for r in target[2])

    def in_some(found):
        return {rule for _, _, rules in found for rule in rules}

    everything, inside = arguments(context, policy.rules), []
    while True:
        alive = [a for a in everything if not any(attacks(b, a) for b in inside)]
        if (grown := [a for a in alive if not any(attacks(b, a) for b in alive)]) == inside:
            break
        inside = grown
    own = arguments(context, predicted)
    missing = in_some(inside) - set(predicted)
    kinds = {
        Kind.UNRECOGNIZED: [[rule] for rule in predicted if rule not in policy.rules],
        Kind.SUPERFLUOUS: [[rule] for rule in predicted if rule not in in_some(own)],
        Kind.INCOMPLETE: [[rule] for rule in missing if rule in in_some(arguments(context, [*predicted, rule]))],
    }
    if not any(kinds.values()):
        kinds[Kind.INDEFENSIBLE] = [a[2] for a in alive if any(attacks(a, b) for b in own)]
    return next(((kind, {*map(shape, found)}) for kind, found in kinds.items() if found), (None, set()))


def test_every_kind_of_advice_meets_its_definition_with_chains_and_cycles():
    rng, seen = random.Random(0), []
    stranger = Rule("x", (Literal("z"),), Literal("p"))
    for _ in range(120):
        drawn = random_policy(rng, extensions=False, atoms="pqrs", size=7)
        policy = Policy({shape([rule]): rule for rule in drawn.rules}.values(), drawn.priorities.stated)
        contexts = [random_context(rng, atoms="pqrs") for _ in range(2)]
        coach = Coach(policy, World(policy, contexts))
        for context in contexts:
            model = policy.infer(context).rules
            argued = {rule for _, _, rules in arguments(context, policy.rules) for rule in rules}
            for others, slips in ((argued, 0), (argued, 0.3), (policy.rules, 0.3), (policy.rules, 0.1), (argued, 1)):
                predicted = [r for r in policy.rules if (r.name in model) != (r in others and rng.random() < slips)]
                predicted += [rule for rule in argued if rule not in predicted] * (slips == 1)
                predicted += [stranger] * (rng.random() < 0.05)
                kind, allowed = by_definition(policy, context, predicted)
                given = coach.objections(context, predicted)
                assert {each.kind for each in given} == {kind} - {None}
                shapes = {shape(each.rules) for each in given}
                # The coach offers one argument for each crown rule, and may leave out one that a fact makes needless.
                assert shapes <= allowed if kind is Kind.INDEFENSIBLE else shapes == allowed
                assert (kind is None) == ({rule.name for rule in predicted} == set(model))
                seen.append(kind)
    assert all(seen.count(kind) >= 30 for kind in (*Kind, None))


CHAIN = "A :: a implies b; B :: b implies c; C :: d implies e; D :: e implies -b;"
CYCLE = "A :: a implies b; B :: b implies c; C :: c implies b;"
MUTUAL = "A :: a implies p; B :: a implies q; C :: p implies -q; D :: q implies -p;"


@pytest.mark.parametrize(
    ("rules", "facts", "predicted", "kind", "offered"),
    [
        (CHAIN, "a", "AB", None, []),
        (CHAIN, "a", "B", Kind.SUPERFLUOUS, ["B"]),
        (CHAIN, "a", "", Kind.INCOMPLETE, ["A"]),
        (CHAIN, "a; d", "ABC", Kind.INCOMPLETE, ["D"]),
        (CHAIN, "a; d", "ABCD", Kind.INDEFENSIBLE, ["CD"]),
        (CHAIN, "a; -b", "A", Kind.INDEFENSIBLE, [""]),
        (CYCLE, "a", "ABC", Kind.SUPERFLUOUS, ["C"]),
        (CYCLE, "", "BC", Kind.SUPERFLUOUS, ["B", "C"]),
        (MUTUAL, "a", "A", Kind.INDEFENSIBLE, ["BD"]),
        (MUTUAL, "a", "", None, []),
    ],
)
def test_worked_examples(rules, facts, predicted, kind, offered):
    policy, context = read_policy(f"@KnowledgeBase {rules}"), read_context(facts)
    names = {shape([rule]): rule.name for rule in policy.rules}
    given = Coach(policy, World(policy, [context])).objections(
        context, [r for r in policy.rules if r.name in predicted]
    )
    assert [(each.kind, "".join(names[shape([r])] for r in each.rules)) for each in given] == [
        (kind, o) for o in offered
    ]


def test_advice_shows_no_name_or_rank():
    policy = read_policy(f"@KnowledgeBase {CHAIN}")
    given = Coach(policy, World(policy)).objections(read_context("a; d"), [])
    assert {(rule.name, rule.rank) for each in given for rule in (*each.rules, *each.general)} == {("advice", None)}
