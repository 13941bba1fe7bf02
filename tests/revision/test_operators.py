"""One property suite for every operator, and what is particular to each."""

import os
import random
from dataclasses import replace

import pytest
from revision import oracle
from revision.oracle import AGE, COLOUR, POINTS, SIZE, VOCABULARY, clash, knowledge, meaning, points

from advisee.grammar.bases import base_text, parse_base
from advisee.grammar.bases.base_writer import written
from advisee.kb.errors import Contradiction
from advisee.kb.revision import TRUE, Base, ClassRule, Feature, Vocabulary, all_of
from advisee.kb.revision.sat import equivalent
from advisee.kb.revision.settings import REVISING, SETTINGS

TRIALS = int(os.environ.get("TRIALS", 40))
RED, SMALL = COLOUR.is_("red"), SIZE.is_("small")


def conflicts(base):
    rules = [*oracle.table_data(base), *map(meaning, base.rules)]
    return sum(clash(a, b) for a in rules for b in rules)


def compatible(rule, rules):
    return points(rule.body) - {x for body, head in rules if not head & rule.head for x in body}


def further_verdicts(base, rule, revision, setting, rng):
    """The postulates on several revisions, with the part that was taken as the proxy."""
    before, after = knowledge(base), knowledge(revision.base)
    proxy = replace(rule, body=revision.parts[0].taken)
    proxied = (
        points(proxy.body) <= points(rule.body)
        and bool(points(proxy.body) or not compatible(rule, before))
        and oracle.enforces(after, [meaning(proxy)])
        and knowledge(base.revise(proxy, setting).base) == after
    )
    others = [replace(rule, body=rule.body | oracle.instance(x)) for x in rng.sample(POINTS, 2)]
    alike = [each for each in others if all(clash(meaning(each), old) == clash(meaning(rule), old) for old in before)]

    def contested(base):
        return any(clash(row, other) for row in oracle.data(base) for other in knowledge(base))

    return {
        "proxy_success": proxied,
        "weak_proxy_success": proxied,
        "uniformity": all(before & knowledge(base.revise(each, setting).base) == before & after for each in alike),
        "data_consistency_preservation": contested(base) or not contested(revision.base),
        "inconsistency_bounded": conflicts(revision.base) <= conflicts(base),
    }


@pytest.mark.parametrize("setting", REVISING)
def test_every_operator_meets_the_postulates_that_it_claims(setting):
    rng = random.Random(setting)
    for turn in range(TRIALS):
        base = oracle.random_base(rng, tidy=turn % 2 == 0)
        for _ in range(2):
            rule = replace(oracle.random_rule(rng, "feedback"), backers=("a", "b", "c")[: rng.randint(0, 3)])
            revision = base.revise(rule, setting)
            verdicts = oracle.postulates(knowledge(base), {meaning(rule)}, knowledge(revision.base))
            assert {name: verdict.holds for name, verdict in revision.postulates.items()} == verdicts
            verdicts |= further_verdicts(base, rule, revision, setting, rng)
            assert [name for name in SETTINGS[setting].claims if not verdicts[name]] == [], turn
            base = revision.base


@pytest.mark.parametrize("setting", REVISING)
def test_protected_rules_never_change_and_several_rules_keep_a_base_consistent(setting):
    rng = random.Random(setting)
    for _ in range(TRIALS // 3):
        base = oracle.random_base(rng, tidy=True)
        base = base.protecting(rule.number for rule in base.rules if rng.random() < 0.3)
        feedback = [oracle.random_rule(rng, "feedback") for _ in range(2)]
        if not oracle.consistent(list(map(meaning, feedback))):
            with pytest.raises(Contradiction, match="conflict with each other"):
                base.revise(feedback, setting)
            continue
        after = base.revise(feedback, setting).base
        assert {meaning(rule) for rule in base.rules if rule.protected} <= knowledge(after)
        assert oracle.consistent(knowledge(after)) or setting == "data-consistent"


@pytest.mark.parametrize("setting", ["s1", "s2", "s3"])
def test_the_settings_give_up_no_more_than_they_must(setting):
    rng = random.Random(setting)
    for turn in range(TRIALS * 2):
        base = oracle.random_base(rng, tidy=turn % 4 > 0).revise(oracle.random_rule(rng), "s1").base
        rule = oracle.random_rule(rng, "feedback")
        revision = base.revise(rule, setting, by=["a", "b", "c"][: rng.randint(0, 3)])
        taken, after = points(revision.parts[0].taken), knowledge(revision.base)
        free = compatible(rule, knowledge(base))
        assert free <= taken <= points(rule.body)
        assert oracle.enforces(after, [(taken, rule.head)])
        if meaning(rule) not in knowledge(base):
            assert taken == {"s1": points(rule.body), "s2": taken, "s3": free}[setting]
            assert setting == "s1" or oracle.data(base) <= after
            for body, head in knowledge(base):
                left = body if head & rule.head else body - taken
                assert (left, head) in after or not left
        if points(rule.body):
            assert revision.shares[0][:2] == (len(taken) / len(points(rule.body)), True)


def test_balanced_revision_of_a_consistent_base_has_a_proxy():
    """In an inconsistent one, the part that is taken can weigh less than the whole."""
    rng = random.Random(8)
    for _ in range(TRIALS):
        base = oracle.random_base(rng, tidy=True)
        rule = replace(oracle.random_rule(rng, "feedback"), backers=("a", "b", "c")[: rng.randint(0, 3)])
        assert further_verdicts(base, rule, base.revise(rule, "s2"), "s2", rng)["proxy_success"]


def table_base(*rules):
    """Six red rows, all labelled keep but the last."""
    rows = [x for x in POINTS if x[0] == COLOUR.codes["red"]]
    return Base(VOCABULARY, rules).with_data(oracle.frame_of(rows, ["keep"] * 5 + ["sell"]))


def test_balanced_weighs_data_and_gathers_backers():
    base = Base(VOCABULARY, (ClassRule(SIZE.is_("large"), {"keep"}),)).with_data(
        table_frame := oracle.frame_of(POINTS[:1], ["keep"])
    )
    rule = ClassRule(RED & SIZE.is_("large"), {"sell"})
    for name in ("Ann", "ann", "Bob"):
        revision = base.revise(rule, "s2", by=name)
        assert not revision.base.enforces(rule)
        base = revision.base
    assert base.proposals[0].backers == ("Ann", "Bob")
    after = base.revise(ClassRule(~(~RED | SMALL), {"sell"}), "s2", by="Cy").base
    assert after.enforces(rule)
    assert (after.rules[-1].backers, after.proposals) == (("Ann", "Bob", "Cy"), ())
    assert after.decide(table_frame).to_list() == ["keep"]


@pytest.mark.parametrize("setting", ["s2", "s3", "screened", "selective", "semi-revision"])
def test_a_rule_that_is_coherent_enough_stands_beside_the_data(setting):
    base, rule = table_base(), ClassRule(RED, {"keep"})
    assert not base.revise(rule, setting, tau=0.9).base.enforces(rule)
    after = base.revise(rule, setting, tau=0.8).base
    assert after.enforces(rule)
    assert oracle.data(after) == oracle.data(base)


def test_credibility_screening_and_a_protected_set():
    base = table_base(ClassRule(COLOUR.is_("blue"), {"scrap"}))
    assert base.revise(ClassRule(RED, {"keep"}), "credibility-limited").base.enforces(ClassRule(RED, {"keep"}))
    assert base.revise(ClassRule(RED, {"sell"}), "credibility-limited").base is base
    assert base.revise(ClassRule(RED, {"keep"}), "credibility-limited", credible=lambda rule: False).base is base
    assert base.revise(ClassRule(RED, {"keep"}), "screened").base is base
    assert base.revise(ClassRule(~RED, {"keep"}), "screened").dropped
    assert base.revise(ClassRule(~RED, {"keep"}), "screened", protected=[1]).base is base


def test_consolidation_leaves_a_maximal_consistent_part():
    rng = random.Random(5)
    for _ in range(TRIALS):
        base = oracle.random_base(rng)
        before, after = knowledge(base), knowledge(base.consolidate().base)
        assert after <= before
        assert oracle.consistent(after)
        assert not any(oracle.consistent(after | {rule}) for rule in before - after)
    assert table_base(ClassRule(RED, {"keep"})).consolidate().dropped
    assert not table_base(ClassRule(RED, {"keep"})).consolidate(tau=0.8).dropped


def test_bounded_inconsistency_spends_what_it_mends():
    base = Base(
        VOCABULARY,
        (ClassRule(RED, {"keep"}), ClassRule(SMALL & ~AGE.is_(1), {"scrap"}), ClassRule(AGE.is_(1), {"keep"})),
    )
    revision = base.revise(ClassRule(RED & AGE.is_(1), {"sell"}), "bounded-inconsistency")
    assert [change.old.number for change in revision.dropped] == [1]
    assert revision.base.inconsistency() == base.inconsistency() == 1


@pytest.mark.parametrize("setting", REVISING)
def test_feedback_that_allows_no_class_is_refused(setting):
    with pytest.raises(Contradiction, match="allows no class"):
        table_base().revise(ClassRule(RED, ()), setting)


def test_drift_is_measured_against_the_labels_of_the_model():
    first = table_base().revise(ClassRule(RED & AGE.is_(1), {"scrap"}), "s1")
    assert (first.drift, first.retrain, first.withdrawn_rows.bit_count()) == (2 / 6, True, 2)
    second = first.base.revise(ClassRule(RED & AGE.is_(1), {"keep"}), "s1")
    assert (second.drift, second.retrain) == (0, False)
    assert table_base().revise(ClassRule(TRUE, {"scrap"}), "s3").shares[0] == (12 / 18, True, 0, 6)


def test_a_part_that_splits_along_a_sensitive_feature_is_reported():
    def splits(*rules):
        base = Base(replace(VOCABULARY, sensitive={"size"}), rules)
        return base.revise(ClassRule(RED, {"sell"}), "s3").splits

    (split,) = splits(ClassRule(SMALL & AGE.is_(1), {"keep"}))
    assert (split.taken, split.refused) == (~SMALL, SMALL)
    assert not splits(ClassRule(AGE.is_(1), {"keep"}))
    assert not splits(ClassRule(SMALL & AGE.is_(1), {"keep"}), ClassRule(~SMALL & AGE.is_(1), {"scrap"}))
    base = replace(table_base(), vocabulary=replace(VOCABULARY, sensitive={"size"}))
    assert base.revise(ClassRule(RED, {"keep"}), "s3").splits[0].refused is SMALL


@pytest.mark.parametrize("setting", ["s1", "s2", "s3"])
def test_rules_stay_short_after_hundreds_of_revisions(setting):
    rng, base = random.Random(6), Base(VOCABULARY)
    for turn in range(200):
        base = base.revise(oracle.random_rule(rng), setting, by=map(str, range(turn % 5))).base
        assert max((rule.body.size for rule in base.rules), default=0) <= 12
    assert knowledge(parse_base(base_text(base))) == knowledge(base)


@pytest.mark.parametrize("setting", ["s1", "s3"])
def test_lines_stay_short_where_exceptions_cannot_be_simplified_away(setting):
    rng, features = random.Random(7), [Feature.of(f"f{at}", "abc") for at in range(40)]
    base = Base(Vocabulary(features, ("yes", "no")))
    for _ in range(40):
        body = all_of(each.is_(rng.choice("abc")) for each in rng.sample(features, 3))
        base = base.revise(ClassRule(body, {rng.choice(["yes", "no"])}), setting).base
        base = written(base)[1]
    text = base_text(base)
    assert "in group" in text
    assert max(map(len, text.splitlines())) < 800
    assert all(equivalent(one.body, other.body) for one, other in zip(base.rules, parse_base(text).rules, strict=True))
