import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from oracle import grounded_model, random_context, random_policy

from advisee.grammar import parse_context
from advisee.grammar.prudens import read_policy
from advisee.kb.errors import Contradiction, LimitExceeded
from advisee.kb.logic.rules import Force, Literal, Rule, Variable
from advisee.kb.policy import Policy

CASES = Path(__file__).parent.parent / "cases" / "grounded.jsonl"


def supported(rules, context):
    return {str(each) for each in read_policy("@KnowledgeBase\n" + rules).infer(parse_context(context)).literals}


def test_the_shared_cases():
    for case in map(json.loads, CASES.read_text().splitlines()):
        model = read_policy(case["policy"]).infer(parse_context("; ".join(case["context"])))
        assert (sorted(map(str, model.literals)), sorted(model.rules)) == (case["literals"], case["rules"]), case


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shape", [{"atoms": "pqr"}, {"atoms": "pqrst"}, {"atoms": "pqr", "general": True}], ids=str)
def test_every_path_agrees_with_listing_the_arguments(seed, shape):
    rng = random.Random(seed)
    for _ in range(60):
        policy = random_policy(rng, size=5 if "general" in shape else 9, **shape)
        for _ in range(3):
            context = random_context(rng, **shape)
            expected = grounded_model(policy, context.literals)
            for path in (policy.infer, policy.infer, policy.solve):
                if expected is None:
                    with pytest.raises(Contradiction):
                        path(context)
                else:
                    model = path(context)
                    assert (model.literals, set(model.rules)) == expected, (policy.rules, context, path)


def test_a_rule_reached_only_through_its_own_head_attacks_nothing():
    rules = "@Policy r1 :: a implies b; r2 :: a implies -b; r3 :: b implies c; r4 :: c implies b;"
    model = read_policy(rules + "@Priorities r2 > r1; r4 > r2;").infer(parse_context("a"))
    assert set(map(str, model.literals)) == {"a", "-b"}


def test_two_to_the_hundred_arguments():
    steps = [f"l{i} :: a{i} implies b{i}; r{i} :: a{i} implies c{i};" for i in range(100)]
    joins = [f"m{i} :: b{i} implies a{i + 1}; n{i} :: c{i} implies a{i + 1};" for i in range(100)]
    assert "a100" in supported("".join(steps + joins), "a0")


def test_a_total_order_is_linear_in_size():
    rules = [Rule(str(i), (Literal(f"x{i}"),), Literal("h", (), i % 2 == 0), i) for i in range(2000)]
    policy = Policy(rules, [("0", "1999")])
    solver = policy.instance.solver("{fact(1..2001)}.")
    solver.ground()
    assert len(solver.symbolic_atoms) < 30 * len(rules)
    assert Literal("h") in policy.infer([Literal("x0"), Literal("x1999")]).literals
    assert -Literal("h") in policy.infer([Literal("x2"), Literal("x1999")]).literals


def test_numbers_are_exact_beyond_32_bits():
    rules = "r :: n(X), ?=(Y, X*X+0.1+0.2), ?<(4294967296, Y) implies big(Y);"
    assert supported(rules, "n(65536); n(3)") == {"n(65536)", "n(3)", "big(4294967296.3)"}


@pytest.mark.parametrize("head", ["n(X+1)", "n(X*X)", "n(s(X))", "n(f(X, X))"])
def test_a_rule_that_never_stops_is_refused(head):
    with pytest.raises(LimitExceeded):
        supported(f"r :: n(X) implies {head};", "n(2)")


def test_a_huge_join_is_refused(monkeypatch):
    monkeypatch.setattr("advisee.kb.engine.joins.MAX_MATCHES", 1000)
    with pytest.raises(LimitExceeded, match="share no variable"):
        supported("r :: n(X), n(Y), n(Z) implies t(X, Y, Z);", ";".join(f"n({i})" for i in range(100)))


def test_a_policy_pickles_and_serves_threads():
    rng = random.Random(1)
    policy = random_policy(rng, extensions=False, size=30)
    contexts = [random_context(rng) for _ in range(200)]
    copy = pickle.loads(pickle.dumps(policy))
    with ThreadPoolExecutor(8) as pool:
        assert [m.literals for m in pool.map(copy.infer, contexts)] == [policy.solve(c).literals for c in contexts]


@pytest.mark.parametrize("seed", range(3))
def test_a_doubting_rule_attacks_and_never_concludes(seed):
    rng = random.Random(seed)
    for _ in range(80):
        plain = random_policy(rng, atoms="pqrs")
        rules = [each._replace(force=Force.DOUBTING) if rng.random() < 0.3 else each for each in plain.rules]
        policy, context = Policy(rules, plain.priorities.stated, plain.conflicts), random_context(rng, atoms="pqrs")
        if expected := grounded_model(policy, context.literals):
            for path in (policy.infer, policy.infer, policy.solve):
                assert path(context).literals == expected[0], (rules, context)


@pytest.mark.parametrize("seed", range(3))
def test_joins_agree_with_trying_every_value(seed):
    """Over two-place predicates, of which some are contested and the rest plain Datalog."""
    rng, terms = random.Random(seed), [Variable("X"), Variable("Y"), Variable("Z"), "a"]

    def literal(terms, names="pqr"):
        return Literal(rng.choice(names), (rng.choice(terms), rng.choice(terms)), rng.random() < 0.9)

    for _ in range(40):
        bodies = [tuple(literal(terms) for _ in range(rng.randint(1, 2))) for _ in range(2)]
        rules = [
            Rule(
                f"r{i}",
                body,
                literal([t for each in body for t in each.arguments]),
                i,
                ((literal(terms),),) * (rng.random() < 0.2),
            )
            for i, body in enumerate(bodies)
        ]
        facts = list({each.atom: each for each in (literal("ab") for _ in range(4))}.values())
        model = Policy(rules).infer(facts)
        assert (model.literals, set(model.rules)) == grounded_model(Policy(rules), facts), (rules, facts)


def test_a_join_that_explodes_inside_a_recursion_is_refused():
    with pytest.raises(LimitExceeded, match="share no variable"):
        supported(
            "r :: t(X, A, B), n(Y), n(Z) implies t(Y, Z, X);", "t(a, a, a);" + ";".join(f"n(x{i})" for i in range(9000))
        )
