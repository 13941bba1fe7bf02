"""The defeasible cases of the package datalog-conformance.

Its logic has strict rules, which ours lacks: a strict rule is read as one that has priority over every defeasible one.
The grounded semantics propagates ambiguity, so that is the reading taken where a case gives two.
"""

import re
from importlib.metadata import distribution
from pathlib import Path

import pytest
import yaml

from advisee.kb.logic.rules import Conflict, Literal, Rule, Variable
from advisee.kb.policy import Policy

FOLDER = Path(str(distribution("datalog-conformance").locate_file("datalog_conformance/_tests/defeasible")))
FILES = [
    file for topic in ("ambiguity", "basic", "closure", "klm", "superiority") for file in FOLDER.glob(f"{topic}/*")
]
SUITES = [yaml.safe_load(file.read_text(encoding="utf-8")) for file in sorted(FILES) if file.suffix == ".yaml"]
CASES = [case for suite in SUITES for case in suite.get("tests", [suite])]

SKIPPED = {
    "bozzato_example1_bob_exception": "it expects the more specific rule to win, though no priority is stated",
    "spindle_racket_fact_conflict": "it states p and -p, which is not a context",
    "spindle_racket_fact_vs_strict_rule_conflict": "it expects p and -p both, from a fact and a strict rule",
    "morris_example6_students_movies_distinguishes_closures": "rational and lexicographic closure rank by specificity",
    "morris_example6_people_defaults_stable_across_supported_closures": "it is stated for those two closures only",
    "morris_relevant_or_counterexamples": "it tests the KLM postulate Or, which needs disjunctive premises",
}


def literal(text):
    name, *arguments = re.findall(r"[^~(), ]+", text)
    return Literal(name, tuple(Variable(each) if each[0].isupper() else each for each in arguments), text[0] != "~")


def literals(table):
    return {
        Literal(name.lstrip("~"), tuple(row), not name.startswith("~")) for name, rows in table.items() for row in rows
    }


def policy_of(theory):
    def rules(kind, rank):
        return [
            Rule(each["id"], tuple(map(literal, each["body"])), literal(each["head"]), rank)
            for each in theory.get(kind, ())
        ]

    # A defeater attacks but supports nothing, so it concludes an atom of its own that is declared to conflict.
    defeaters = rules("defeaters", 0)
    doubts = [rule._replace(head=Literal(f"doubt {rule.name}", rule.head.arguments)) for rule in defeaters]
    conflicts = [Conflict(doubt.head, -rule.head) for doubt, rule in zip(doubts, defeaters, strict=True)]
    conflicts += [Conflict(*map(literal, pair)) for pair in theory.get("conflicts", ())]
    every = [*rules("strict_rules", 1), *rules("defeasible_rules", 0), *doubts]
    return Policy(every, map(tuple, theory.get("superiority", ())), conflicts)


def test_the_cases_are_found():
    assert len(CASES) >= 74
    assert SKIPPED.keys() <= {case["name"] for case in CASES}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    if case["name"] in SKIPPED:
        pytest.skip(SKIPPED[case["name"]])
    expected = case.get("expect") or case["expect_per_policy"]["propagating"]
    policy, facts = policy_of(case["theory"]), literals(case["theory"]["facts"])
    holding = literals(expected.get("definitely", {})) | literals(expected.get("defeasibly", {}))
    failing = literals(expected.get("not_defeasibly", {})) | literals(expected.get("undecided", {}))
    for _ in range(2):  # By the solver, and then compiled.
        found = policy.infer(facts).literals
        assert (holding - found, failing & found) == (set(), set())
