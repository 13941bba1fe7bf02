"""Each search against trying every situation."""

import itertools
import random
from fractions import Fraction

import pytest
from oracle import conflict_test

from advisee.kb.analysis import check as checking
from advisee.kb.analysis.advice import advice_postulates, overriding
from advisee.kb.analysis.changes import changes_for, open_inputs
from advisee.kb.analysis.check import check
from advisee.kb.analysis.diff import diff
from advisee.kb.analysis.faults import NEVER_APPLIES, NEVER_WINS, REDUNDANT, UNRESOLVED
from advisee.kb.analysis.invariants import prove
from advisee.kb.analysis.undecided import open_decision
from advisee.kb.errors import Contradiction
from advisee.kb.logic.context import Context
from advisee.kb.logic.ranges import Range
from advisee.kb.logic.rules import Conflict, Literal, Rule, difference, measure
from advisee.kb.policy import Policy

OUTPUTS = [Literal(name, (), sign) for name in "pqr" for sign in (True, False)]
# Enough values for every order of two quantities around the thresholds 1 and 2.
VALUES = [Fraction(n, 3) for n in range(1, 9)]


def random_rule(rng, name, rank, numeric):
    def condition():
        if rng.random() < 0.35:
            return rng.choice(OUTPUTS)
        if not numeric:
            return Literal(rng.choice("abc"), (), rng.random() < 0.6)
        relation = rng.choice(["<", "<=", ">", ">=", "="])
        if rng.random() < 0.25:
            return difference("m", "n", 1, Range.of(relation, 0))
        return measure(rng.choice("mn"), Range.of(relation, rng.choice([1, 2])))

    body = tuple(condition() for _ in range(rng.randint(1, 2)))
    return Rule(name, body, rng.choice(OUTPUTS), rank, ((condition(),),) * (rng.random() < 0.15))


def random_policy(rng, numeric=False):
    ranked = rng.random() < 0.6
    rules = [random_rule(rng, f"r{i}", i if ranked else rng.choice([1, 2]), numeric) for i in range(rng.randint(3, 8))]
    # Every output is concluded by something, so that the inputs are the same for every version.
    rules += [Rule(f"s{each}", (each,), each, 0) for each in OUTPUTS[::2]]
    return Policy(rules, conflicts=[Conflict(OUTPUTS[0], OUTPUTS[2])] * (rng.random() < 0.3))


def situations(numeric=False):
    if numeric:
        options = [[None, *(measure(name, Range.of("=", value)) for value in VALUES)] for name in "mn"]
    else:
        options = [[None, Literal(name), -Literal(name)] for name in "abc"]
    return [[each for each in chosen if each] for chosen in itertools.product(*options)]


def decided(policy, facts):
    return {each for each in policy.infer(facts).literals if each in OUTPUTS}


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_diff_finds_a_smallest_witness_for_each_conclusion(seed, numeric):
    rng = random.Random(seed)
    for _ in range(15):
        old = random_policy(rng, numeric)
        new = Policy([*old.rules[rng.randint(0, 1) :], random_rule(rng, "new", 20, numeric)], conflicts=old.conflicts)
        smallest = {}
        for facts in situations(numeric):
            for literal in decided(old, facts) ^ decided(new, facts):
                smallest[literal.atom] = min(len(facts), smallest.get(literal.atom, 9))
        found = diff(old, new)
        assert found.complete
        assert {each.atom: len(each.situation) for each in found.differences} == smallest
        for atom, facts in found.differences:
            assert {atom, -atom} & (decided(old, facts) ^ decided(new, facts))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("few", [0, 100], ids=["after trials", "solver alone"])
def test_check_finds_exactly_the_faults(seed, few, monkeypatch):
    monkeypatch.setattr(checking, "_FEW", few)
    rng = random.Random(seed)
    for _ in range(10):
        policy = random_policy(rng)
        statuses = [policy.debate(facts).status for facts in situations()]
        expected, conflicting = set(), conflict_test(policy, ())
        for rule in policy.rules:
            without = Policy([each for each in policy.rules if each != rule], conflicts=policy.conflicts)
            applying = [
                s for s in statuses if s.holds >= {*rule.body} and not any(s.holds >= {*e} for e in rule.exceptions)
            ]
            if not applying:
                expected.add((NEVER_APPLIES, rule.name))
            elif not any(rule in each.accepted for each in applying):
                expected.add((NEVER_WINS, rule.name))
            elif all(decided(policy, facts) == decided(without, facts) for facts in situations()):
                expected.add((REDUNDANT, rule.name))
        pairs = [frozenset(pair) for pair in itertools.combinations(OUTPUTS, 2) if conflicting(*pair)]
        expected |= {(UNRESOLVED, pair) for pair in pairs if any(each.possible >= pair for each in statuses)}
        found = check(policy).findings
        assert {(each.kind, each.rule or frozenset(each.about)) for each in found} == expected
        for each in found:
            if each.kind == UNRESOLVED:
                assert policy.debate(each.situation).status.possible >= set(each.about)


@pytest.mark.parametrize("seed", range(2))
def test_invariants_and_open_decisions(seed):
    rng = random.Random(seed)
    for _ in range(20):
        policy, head, never = random_policy(rng), rng.choice(OUTPUTS), rng.random() < 0.5
        broken = [
            facts for facts in situations() if Literal("a") in facts and (head in decided(policy, facts)) == never
        ]
        proof = prove(policy, [Rule("", (Literal("a"),), head)], never)
        assert proof.result == ("refuted" if broken else "proved")
        assert not broken or sorted(proof.situation) in map(sorted, broken)
        gaps = [facts for facts in situations() if len(facts) == 3 and not {head, -head} & decided(policy, facts)]
        assert open_decision(policy, [head, -head]).result == ("refuted" if gaps else "proved")


@pytest.mark.parametrize("seed", range(2))
def test_what_it_would_take_and_what_is_still_needed(seed):
    rng = random.Random(seed)
    for _ in range(20):
        policy, goal, now = random_policy(rng), rng.choice(OUTPUTS), rng.choice(situations())

        def distance(one, other):
            return len({each.atom for each in {*one} ^ {*other}})

        reaching = [distance(now, facts) for facts in situations() if goal in decided(policy, facts)]
        ways = changes_for(policy, now, [(goal,)]).changes
        assert [len(way) for way in ways[:1]] == sorted(reaching)[:1]
        for way in ways:
            kept = [each for each in now if each.atom not in {change.fact.atom for change in way}]
            assert goal in decided(policy, kept + [change.fact for change in way if change.stated])
        later = {
            frozenset(facts): {goal, -goal} & decided(policy, facts) for facts in situations() if {*now} <= {*facts}
        }
        turning = {
            next(iter(one ^ other)).atom
            for one in later
            for other in later
            if distance(one, other) == 1 and later[one] != later[other]
        }
        assert set(open_inputs(policy, now, [[(goal,)], [(-goal,)]]).inputs) == turning


@pytest.mark.parametrize("seed", range(2))
def test_postulates_of_advice(seed):
    rng = random.Random(seed)
    for _ in range(15):
        before = random_policy(rng)
        advice = random_rule(rng, "new", rng.choice([1, 20]), False)._replace(exceptions=())
        after = Policy([*before.rules[rng.randint(0, 1) :], advice], conflicts=before.conflicts)
        conflicting, failed = conflict_test(after, ()), set()
        for facts in situations():
            old, new = before.debate(facts).status, after.debate(facts).status
            unresolved = [
                {(a, b) for a in each.possible for b in each.possible if conflicting(a, b)} for each in (old, new)
            ]
            applies = new.holds >= {*advice.body} or old.holds >= {*advice.body}
            failed |= {"success"} if new.holds >= {*advice.body} and advice.head not in new.holds else set()
            failed |= {"no_new_conflict"} if unresolved[1] - unresolved[0] else set()
            failed |= {"locality"} if not applies and old.holds != new.holds else set()
        proofs = advice_postulates(before, [advice], after)
        assert {name for name, proof in proofs.items() if proof.result == "refuted"} == failed
        assert all(proofs[name].about for name in failed)


def test_an_example_of_overriding_holds_in_the_whole_of_a_large_policy():
    rng, rules = random.Random(0), []
    for place in range(300):
        names = [f"x{each}" for each in rng.sample(range(12), 2)] + [f"y{rng.randrange(place // 10 or 1)}"] * (
            place > 9
        )
        *body, head = (Literal(name, (), rng.random() < 0.5) for name in (*names, f"y{place // 10}"))
        rules.append(Rule(f"r{place}", tuple(body), head, place))
    before, results = Policy(rules), set()
    for rule in rules[-6:]:
        after = Policy([*rules, rule._replace(name="new", head=-rule.head, rank=300)])
        proof = overriding(before, after, [rule.name], 60)
        results.add(proof.result)
        if proof.result == "refuted":
            assert rule.head in before.infer(proof.situation).literals - after.infer(proof.situation).literals
    assert "refuted" in results


def test_a_witness_holds_in_the_grounded_model_and_not_just_in_some_answer_set():
    a, p, q, r = map(Literal, "apqr")
    rules = [Rule("1", (a,), p, 1, ((q,),)), Rule("2", (a,), q, 2, ((p,),)), Rule("3", (p,), r, 3)]
    assert prove(Policy(rules), [Rule("", (), r)], never=True).result == "proved"


def test_no_witness_breaks_a_declared_conflict():
    a, b, p = map(Literal, "abp")
    policy = Policy([Rule("1", (a, b), p, 1)], conflicts=[Conflict(a, b)])
    assert [each.kind for each in check(policy).findings] == [NEVER_APPLIES]
    with pytest.raises(Contradiction):
        policy.infer(Context([a, b]))


def test_running_out_of_time_is_not_a_proof():
    policy = random_policy(random.Random(0))
    assert diff(policy, policy, seconds=0).result == "out of time"
    assert not check(policy, seconds=0).complete
