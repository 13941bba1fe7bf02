"""Searches over computed values, against running the engine on a grid of situations."""

import itertools
import random
from fractions import Fraction

import pytest

from advisee.grammar.files.claims import read_claim
from advisee.grammar.files.document import Document
from advisee.kb.analysis import check as checking
from advisee.kb.analysis import diff as comparing
from advisee.kb.analysis.changes import changes_for, open_inputs
from advisee.kb.analysis.check import check
from advisee.kb.analysis.diff import diff
from advisee.kb.analysis.faults import NEVER_APPLIES, NEVER_WINS, REDUNDANT, UNWORKABLE
from advisee.kb.analysis.invariants import prove
from advisee.kb.analysis.quantities import value_atom
from advisee.kb.analysis.smt import Smt
from advisee.kb.analysis.universe import Universe
from advisee.kb.analysis.worlds import Search
from advisee.kb.engine.arithmetic import UNKNOWN, interval_of
from advisee.kb.logic.predicates import SHOULD, YOU, predicate
from advisee.kb.logic.ranges import Range
from advisee.kb.logic.rules import Literal, measure
from advisee.kb.logic.units import TEXT

AMOUNTS = [
    "${n}",
    "${n}0",
    "{n}0% of the price",
    "the price minus ${n}",
    "${n} per kg of the weight",
    "the lesser of the price and ${n}0",
    "the greater of ${n} and half of the price",
    "${n} per kg of the weight, rounded up to the nearest $10",
    "10% of the first ${n}0 of the price plus 50% of the rest",
    "the price divided by {n}",
]
CONDITIONS = [
    "the price is {over} ${n}0",
    "the weight is {over} {n} kg",
    "the weight is {over} {n}000 grams",
    'the country is "US"',
    'the country is not "GB"',
    "the parcel is fragile",
    "the parcel is not fragile",
]
FEES = [
    "The fee is {amount} if {condition}.",
    "The fee is {amount} if {condition}, otherwise {other}.",
    "By default the fee is {amount}.",
    "The fee is reduced by {n}0% if {condition}.",
    "Add ${n} to the fee if {condition}.",
    "The fee is capped at ${n}0.",
]
DECISIONS = [
    "Ship if the fee is {over} ${n}0.",
    "Ship if {condition}.",
    "Never ship if the fee is {over} the price.",
    "Ship only if the fee is {over} ${n}0.",
    "Do not ship if the fee plus the price is {over} ${n}0.",
    "Ship if {condition}, otherwise do not ship.",
]
SHIP = Literal(predicate("ship", mode=SHOULD), (YOU,))
FRAGILE = Literal(predicate("be", ["fragile"]), ("parcel",))
VALUES = {
    "price": [measure("price", Range.of("=", each, "USD")) for each in (0, 20, Fraction(71, 2), 200)],
    "weight": [measure("weight", Range.of("=", each, "kg")) for each in (1, 3, Fraction(19, 2))],
    "country": [measure("country", Range.of("=", each, TEXT)) for each in ("us", "gb")],
    FRAGILE: [FRAGILE, -FRAGILE],
}
GRID = [tuple(filter(None, each)) for each in itertools.product(*([None, *values] for values in VALUES.values()))]


def filled(rng, patterns):
    pattern = rng.choice(patterns)
    parts = {"condition": CONDITIONS, "amount": AMOUNTS, "other": AMOUNTS}
    return pattern.format(
        n=rng.randint(2, 5),
        over=rng.choice(["over", "under", "at least", "at most"]),
        **{name: filled(rng, each) for name, each in parts.items() if f"{{{name}}}" in pattern},
    )


def random_lines(rng):
    fees = [filled(rng, FEES[:3]), *(filled(rng, FEES) for _ in range(2))]
    return ['The fee is 30% of the price if the country is "GB".', *fees, *(filled(rng, DECISIONS) for _ in range(2))]


def policy_of(lines):
    return Document("\n".join(lines) + "\n", None).policy


def outcome(policy, facts):
    model = policy.infer(facts)
    return model.supported.known.get("fee", [None])[0], model.decides(SHIP)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_works_out_what_the_engine_does(seed):
    rng = random.Random(seed)
    for _ in range(3):
        policy = policy_of(lines := random_lines(rng))
        search = Search(Universe([policy]), asked=["fee"])
        world, calculator = search.worlds[0], search.calculator
        assert search.scope().exact, lines
        for facts in rng.sample(GRID, 12):
            fee, ships = outcome(policy, facts)
            stated = []
            for variable, options in search.space.variables.items():
                fact = next((each for each in facts if each in VALUES[variable]), None)
                if fact and options[0].is_free:
                    stated.append(search.among(variable, fact.range.to(options[0].fact.range.unit)))
                else:
                    settled = fact and search.space.settled(fact)
                    fitting = (each for each in options if search.space.settled(each.fact) == settled)
                    stated.append(search.chosen(variable, next(fitting, None)))
            wanted = interval_of(fee) if fee else UNKNOWN
            fees = (
                [when, calculator.same(each or UNKNOWN, wanted)] for each, when in world.appraisal.value("fee").items()
            )
            answers = [
                world.value("holds", each) * (1 if ships is sign else -1)
                for each, sign in ((SHIP, True), (-SHIP, False))
            ]
            alike = search.circuit.gate([[search.circuit.gate(fees), *answers]])
            assert search.is_possible(stated), (lines, facts)
            assert not search.is_possible([*stated, -alike]), (lines, facts)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("few", [0, 100], ids=["after trials", "solver alone"])
def test_diff_misses_no_difference_and_invents_none(seed, few, monkeypatch):
    monkeypatch.setattr(comparing, "_FEW_FORMULAS", few)
    rng = random.Random(seed)
    for _ in range(3):
        lines = random_lines(rng)
        changed = lines.copy()
        changed.insert(place := rng.randrange(1, 6), changed.pop(place - 1))
        old, new = policy_of(lines), policy_of(changed if rng.random() < 0.6 else [*lines, filled(rng, FEES)])
        found = diff(old, new)
        assert found.result in ("proved", "refuted")
        witnesses = dict(found.differences)
        for part, atom in enumerate([value_atom("fee"), SHIP]):
            tried = [witnesses[atom]] if atom in witnesses else GRID
            assert any(outcome(old, each)[part] != outcome(new, each)[part] for each in tried) == (atom in witnesses), (
                lines
            )


def test_a_small_change_among_many_formulas_is_found_where_the_answer_turns(monkeypatch):
    raised = [f'The fee is increased by {number + 1}% if the zone is "Z{number}".' for number in range(40)]
    old, new = (
        policy_of([f"The fee is 3% of the price plus ${base}.", *raised, "Ship if the fee is under $900."])
        for base in (120, 121)
    )
    monkeypatch.setattr(Smt, "_check", lambda *_: pytest.fail("z3 was asked"))
    witnesses = dict(diff(old, new).differences)
    for part, atom in enumerate([value_atom("fee"), SHIP]):
        assert outcome(old, witnesses[atom])[part] != outcome(new, witnesses[atom])[part]
        assert len(witnesses[atom]) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_claims_and_faults(seed):
    rng = random.Random(seed)
    for _ in range(2):
        policy = policy_of(lines := random_lines(rng))
        claim = read_claim(f"the fee is never above ${rng.choice([30, 100])} when the price is under $100", policy)
        (rule,), proof = claim.rules, prove(policy, claim.rules, never=True)
        tried = {"proved": GRID, "refuted": [proof.situation]}[proof.result]
        broken = any(all(map(policy.infer(each).decides, (*rule.body, rule.head))) for each in tried)
        assert broken == (proof.result == "refuted"), lines
        for kind, name, *_, case in check(policy).findings:
            if kind in (NEVER_APPLIES, NEVER_WINS) and case is None:
                assert not any(name in policy.infer(each).rules for each in GRID), lines
            elif kind == REDUNDANT:
                without = policy_of([each for number, each in enumerate(lines, 1) if str(number) != name])
                assert all(outcome(policy, each) == outcome(without, each) for each in GRID), (lines, name)


@pytest.mark.parametrize("seed", range(4))
def test_trials_and_the_plain_search_leave_the_findings_as_z3_gives_them(seed, monkeypatch):
    rng = random.Random(seed)
    for _ in range(2):
        lines = random_lines(rng)
        lines.insert(rng.randrange(6), rng.choice([*lines, filled(rng, FEES[:1])]))
        policy, results = policy_of(lines), []
        for few in (0, 1000):
            monkeypatch.setattr(checking, "_FEW", few)
            found = check(policy)
            results.append(([(each.kind, each.rule, each.case) for each in found.findings], found.scope))
        assert results[0] == results[1], lines


@pytest.mark.parametrize(
    ("lines", "faulty"),
    [
        (["The fee is $5 plus 3 kg."], ["1"]),
        (["The fee is $5 plus the weight.", "Ship if the weight is under 3 kg."], ["1"]),
        (["The load is the weight plus 2 kg.", "The fee is $5 plus the load.", "Ship if the weight is 3 kg."], ["2"]),
        (["The fee is 2 kg.", "Add $4 to the fee if the parcel is fragile."], ["2"]),
        (["Ship if the weight plus $5 is over $9.", "Wrap if the weight is under 3 kg."], ["1"]),
        (["The fee is $5 plus the surcharge."], []),
        (["The fee is $5 per kg of the weight.", "Ship if the weight is under 3 lb."], []),
        (["The share is the price divided by the difference between the price and the cost."], []),
    ],
)
def test_a_formula_that_can_have_no_value_is_named(lines, faulty):
    assert [each.rule for each in check(policy_of(lines)).findings if each.kind == UNWORKABLE] == faulty


@pytest.mark.parametrize("seed", range(3))
def test_what_it_would_take_and_what_is_needed(seed):
    rng = random.Random(seed)
    for _ in range(2):
        policy, now = policy_of(lines := random_lines(rng)), rng.choice(GRID)
        cheap = measure("fee", Range.of("<", 8, "USD"))

        def subject(fact):
            return fact.arguments[0] if fact.test else fact.atom

        distances = [len({*map(subject, {*now} ^ {*each})}) for each in GRID if policy.infer(each).decides(cheap)]
        ways, exact = changes_for(policy, now, [(cheap,)])
        assert exact
        assert not distances or len(ways[0]) <= min(distances), lines
        for way in ways:
            kept = [each for each in now if subject(each) not in {subject(change.fact) for change in way}]
            fitting = (
                [
                    each
                    for each in VALUES[subject(fact)]
                    if each == fact or (fact.test and each.range.decides(fact.range))
                ]
                for fact, stated in way
                if stated
            )
            assert all(policy.infer([*kept, *each]).decides(cheap) for each in itertools.product(*fitting)), (
                lines,
                way,
            )
        later = {frozenset(each): outcome(policy, each)[0] for each in GRID if {*now} <= {*each}}
        turning = {subject(fact) for each in later for fact in each - {*now} if later[each] != later[each - {fact}]}
        needed = set(open_inputs(policy, now, [[(value_atom("fee"),)]]).inputs)
        assert turning <= needed <= VALUES.keys() - {*map(subject, now)}, lines
