"""The twelve verdicts on one revision, against the shared cases and brute force."""

import json
import os
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from revision import oracle
from revision.oracle import VOCABULARY, knowledge, meaning, points

from advisee.grammar import parse_feedback
from advisee.grammar.bases import parse_base
from advisee.kb import AdviseeError, check_postulates
from advisee.kb.revision import Base, ClassRule, all_of
from advisee.kb.revision.base import Withdrawal


def test_shared_cases():
    for line in (Path(__file__).parent.parent / "cases" / "postulates.jsonl").read_text().splitlines():
        case = json.loads(line)
        before = parse_base(case["before"])
        report = check_postulates(before, parse_feedback(case["feedback"], before), parse_base(case["after"]))
        assert {name: verdict.holds for name, verdict in report.items()} == case["holds"]


def some_other_tool(rng, base, feedback):
    """Anything that another tool might do: reword, narrow, drop, invent, spell out the table or swap it."""
    rules = []
    for rule in (*base.rules, *feedback):
        other = oracle.random_formula(rng, 1)
        reworded = replace(rule, body=rule.body & other | rule.body & ~other)
        rules += rng.choice([[rule], [rule], [reworded], [], [], [replace(rule, body=rule.body & ~feedback[0].body)]])
    rules += [oracle.random_rule(rng)] * (rng.random() < 0.1)
    rules += [ClassRule(oracle.random_formula(rng), ())] * (rng.random() < 0.05)
    data = [(min(body), min(head)) for body, head in sorted(oracle.table_data(base), key=lambda d: (*d[0], *d[1]))]
    data, luck = [row for row in data if rng.random() < 0.8], rng.random()
    if luck < 0.2:
        return Base(VOCABULARY).with_rules([*rules, *(ClassRule(oracle.instance(x), {label}) for x, label in data)])
    if luck < 0.4 and data:
        return Base(VOCABULARY).with_rules(rules).with_data(oracle.frame_of(*map(list, zip(*data, strict=True))))
    withdrawn = [Withdrawal(rng.choice([feedback[0].body, oracle.random_formula(rng)]), frozenset(["keep", "sell"]))]
    return replace(base, rules=(), withdrawn=tuple(withdrawn[: luck < 0.8])).with_rules(rules)


def test_any_revision_agrees_with_brute_force():
    rng, seen = random.Random(0), Counter()
    for turn in range(int(os.environ.get("TRIALS", 300))):
        before = oracle.random_base(rng, tidy=turn % 2 == 0)
        before = before.with_rules([ClassRule(oracle.random_formula(rng), ())] * (rng.random() < 0.05))
        feedback = [oracle.random_rule(rng, "feedback", oracle.POINTS[:9]) for _ in range(rng.choice([1, 1, 1, 2]))]
        feedback[0] = rng.choice([*[feedback[0]] * 20, *before.rules, replace(feedback[0], head=frozenset())])
        after = some_other_tool(rng, before, feedback)
        report = check_postulates(before, feedback, after)
        verdicts = {name: verdict.holds for name, verdict in report.items()}
        assert verdicts == oracle.postulates(knowledge(before), set(map(meaning, feedback)), knowledge(after)), turn
        seen.update(verdicts.items())
        for name, rules in (("consistency", None), ("success", knowledge(after)), ("inclusion_s1", knowledge(before))):
            if witness := report[name].witness:
                there = points(all_of(each.is_(each.value(code)) for each, code in witness.point.items()))
                assert there <= points(witness.rule.body) & points(witness.other.body)
                if rules is None:
                    assert not witness.rule.head & witness.other.head
                else:
                    assert not any(oracle.enforces(rules, [({x}, witness.rule.head)]) for x in there)
    assert len(seen) == 24


def test_the_order_of_declarations_does_not_matter_but_their_content_does():
    before = parse_base("The a is one of x, y.\nThe class is one of p, q.\nIf a is x then p.")
    after = parse_base("The class is one of q, p.\nThe a is one of y, x.\nIf a is not y then p.")
    assert check_postulates(before, before.rules[0], after).holds
    with pytest.raises(AdviseeError, match="do not declare the a alike"):
        check_postulates(before, before.rules[0], parse_base("The class is one of q, p.\nThe a is one of y, x, z."))
