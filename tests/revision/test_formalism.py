"""Definitions 1 to 7, Lemma 1 and Theorem 1, against brute force."""

import random
from dataclasses import replace

import pytest
from revision import oracle
from revision.oracle import AGE, COLOUR, POINTS, SIZE, VOCABULARY, meaning, points

from advisee.kb.revision import Base, ClassRule, Feature, Vocabulary, all_of, any_of, sat
from advisee.kb.revision.formulas import listed
from advisee.kb.revision.simplify import simplify


def with_table_leaves(rng):
    rows = rng.sample(POINTS, rng.choice([3, 12, 17, 18]))
    table = Base(VOCABULARY).with_data(oracle.frame_of(rows, rng.choices(VOCABULARY.classes, k=len(rows)))).table
    return listed(table, rng.sample(VOCABULARY.classes, rng.randint(1, 3)))


@pytest.mark.parametrize("greedy", [True, False])
def test_satisfiability_and_examples(monkeypatch, greedy):
    monkeypatch.setattr(sat, "GREEDY_SIZE", 300 * greedy)
    sat.region.cache_clear()
    rng, outcomes = random.Random(0), set()
    for turn in range(500):
        formula = all_of(oracle.random_formula(rng, 3) for _ in range(2))
        for _ in range(turn % 4 // 2 + turn % 8 // 7):
            formula &= ~with_table_leaves(rng) | oracle.random_formula(rng, 3) & oracle.random_formula(rng)
        point = sat.example(formula, VOCABULARY)
        outcomes.add(point is None)
        assert (point is None) == (not points(formula))
        if point is not None:
            assert points(all_of(each.is_(each.value(code)) for each, code in point.items())) <= points(formula)
    assert outcomes == {True, False}


def test_simplifying_keeps_the_interpretation_and_never_lengthens():
    rng = random.Random(1)
    for turn in range(500):
        parts = [~oracle.random_formula(rng, rng.randint(1, 4)) for _ in range(rng.randint(1, 4))]
        parts += [~(with_table_leaves(rng) & oracle.random_formula(rng))] * (turn % 10 == 0)
        formula = rng.choice([all_of, any_of])(parts)
        assert points(simplify(formula)) == points(formula)
        assert simplify(formula).size <= formula.size


def test_thresholds_are_exact():
    x, n = Feature.number("x"), Feature.number("n", whole=True)
    assert not sat.satisfiable(x.over(0.3) & x.at_most(0.3))
    assert sat.satisfiable(x.over(0.3) & x.at_most(0.1 + 0.2))
    assert x.at_least(2) & x.at_most(2) is x.is_(2)
    assert not sat.satisfiable(n.over(30) & n.under(31))
    assert n.over(30.5) is n.at_least(31)


def test_consistency_enforcement_and_the_measure():
    rng = random.Random(2)
    for turn in range(300):
        base, rule = oracle.random_base(rng, tidy=turn % 3 == 0), oracle.random_rule(rng)
        rules = oracle.knowledge(base)
        assert base.is_consistent() == oracle.consistent(rules)
        assert base.enforces(rule) == oracle.enforces(rules, [meaning(rule)])
        every = [*oracle.table_data(base), *map(meaning, base.rules)]
        assert 2 * base.inconsistency() == sum(oracle.clash(a, b) for a in every for b in every)


def test_lemma_1_and_theorem_1():
    rng, outcomes = random.Random(3), set()
    for _ in range(200):
        rows = rng.sample(POINTS, rng.randint(1, 5))
        model = {x: rng.choice(VOCABULARY.classes) for x in rows}
        base = Base(VOCABULARY).with_data(oracle.frame_of(rows * 2, list(model.values()) * 2))
        assert base.is_complete()
        rules = [oracle.random_rule(rng) for _ in range(rng.randint(1, 2))]
        for rule in rules:
            right = [model[x] in rule.head for x in points(rule.body) if x in model]
            assert base.coherence(rule) == (sum(right) / len(right) if right else 1)
            assert (base.coherence(rule) == 1) == all(right)  # Lemma 1
        if Base(VOCABULARY, rules).is_consistent():
            both = base.with_rules(rules)
            outcomes.add(both.is_consistent())
            assert (not both.incoherent()) == both.is_consistent()  # Theorem 1
    assert outcomes == {True, False}


def test_theorem_1_needs_the_rules_to_agree_away_from_the_data():
    base = Base(VOCABULARY).with_data(oracle.frame_of(POINTS[:1], ["keep"]))
    both = base.with_rules([ClassRule(AGE.is_(3), {"keep"}), ClassRule(AGE.is_(3), {"sell"})])
    assert not both.incoherent()
    assert not both.is_consistent()


def test_completeness_ends_when_feedback_overrules_a_row():
    base = Base(VOCABULARY).with_data(oracle.frame_of(POINTS[:3], ["keep"] * 3))
    assert not base.revise(ClassRule(AGE.is_(1), {"sell"}), "s1").base.is_complete()
    assert not base.with_rules([ClassRule(oracle.instance(POINTS[5]), {"keep"}, "data")]).is_complete()


def test_three_rules_can_agree_in_pairs_and_leave_no_class():
    base = Base(
        VOCABULARY, (ClassRule(COLOUR.is_("red"), {"keep", "sell"}), ClassRule(SIZE.is_("small"), {"sell", "scrap"}))
    )
    revision = base.revise(ClassRule(AGE.is_(1), {"keep", "scrap"}), "s1")
    assert revision.base.is_consistent()
    assert len(points(revision.base.classless())) == 1
    assert {rule.number for rule in revision.classless[1]} == {1, 2, 3}


def test_deciding_follows_every_rule_of_a_consistent_base():
    rng, frame = random.Random(4), oracle.frame_of(POINTS)
    for _ in range(60):
        base = oracle.random_base(rng, tidy=True).revise(oracle.random_rule(rng), rng.choice(["s1", "s2", "s3"])).base
        if not points(base.classless()):
            rules = oracle.knowledge(base)
            left = [set(VOCABULARY.classes).intersection(*(h for body, h in rules if x in body)) for x in POINTS]
            assert base.decide(frame).to_list() == [min(each) if len(each) == 1 else None for each in left]


def test_where_rules_conflict_data_goes_first_and_then_feedback():
    base = Base(VOCABULARY).with_data(oracle.frame_of(POINTS[:1], ["keep"]))
    rules = [ClassRule(AGE.at_most(2), {"sell"}, "feedback"), ClassRule(SIZE.is_("large"), {"scrap"})]
    base = base.with_rules([*rules, replace(rules[1], body=SIZE.is_("large") & COLOUR.is_("red"), head={"keep"})])
    rows = [POINTS[0], POINTS[1], POINTS[2], (COLOUR.codes["red"], SIZE.codes["large"], 3)]
    assert base.decide(oracle.frame_of(rows)).to_list() == ["keep", "sell", "scrap", None]


def test_a_formula_thousands_of_levels_deep_is_decided():
    features = [Feature.of(f"f{at}", "ab") for at in range(30)]
    formula = features[0].is_("a")
    for level in range(1, 3000):
        formula = ~(formula & features[level % 30].is_("a"))
    assert sat.example(formula, Vocabulary(features, "xy"))
    assert sat.equivalent(simplify(formula), formula)
