"""The decision list answers as the solver does, or not at all."""

import random
from fractions import Fraction

import pytest
from oracle import grounded_model, random_context, random_policy

from advisee.grammar import parse_context
from advisee.grammar.files.document import Document
from advisee.kb.engine import decision_list, rule_index
from advisee.kb.engine.comparisons import Scale
from advisee.kb.engine.effort import Effort
from advisee.kb.logic.context import Context
from advisee.kb.logic.ranges import Range
from advisee.kb.logic.rules import measure


@pytest.fixture(autouse=True)
def small_policies_are_indexed(monkeypatch):
    monkeypatch.setattr(decision_list, "_FEWEST_USES", 2)
    monkeypatch.setattr(rule_index, "_RULES_PER_STEP", 4)


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_listing_the_arguments(seed):
    rng, told = random.Random(seed), 0
    for _ in range(150):
        policy = random_policy(rng, atoms="pqrstuv")
        for context in (random_context(rng, atoms="pqrstuv") for _ in range(4)):
            if found := policy.decision_list.verdicts(context):
                assert {*context, *found.holds} == grounded_model(policy, context.literals)[0], (policy.rules, context)
                told += 1
    assert told > 300


def random_advice(rng):
    def condition():
        low, name = rng.randrange(1, 8), rng.choice(["weight", "height"])
        return rng.choice(
            [
                f"the {name} is {rng.choice(['above', 'at most', 'not'])} {low}",
                f"the {name} is between {low} and {low + 2.5}",
                f"the colour is {rng.choice(['', 'not '])}{rng.choice(['red', 'blue'])}",
                f"it is {rng.choice(['', 'not '])}raining",
                f"it is {rng.choice(['Monday', 'the weekend'])}",
            ]
        )

    def row():
        cells = (
            rng.choice(["any", "red", "not blue"]),
            rng.choice(["under 3", "over 3", "2-5"]),
            rng.choice(["1", "2", "3"]),
        )
        return f"| {' | '.join(cells)} |"

    forms = [
        "Approve the claim if {}.",
        "Reject the claim if {} and {}.",
        "Never approve the claim if {}.",
        "Approve the claim only if {}.",
        "You may ring if {}, unless {}.",
        "Do not ring if {} and the fee is over 1.",
        "The fee is 1 if {}, 4 if {}, and 2 otherwise.",
        "The fee is 3 if {}.",
        "The tax is 10% of the weight if {}.",
        "Buzz if the tax is over 0.4 or the door is open.",
        "The door is open if {}.",
        "The fee is 5 if {}, 1 if it is noon, 6 if it is cold, and 3 if {}.",
        "\n".join(["The fee is given by this table:", "| colour | height | fee |", row(), row(), row(), ""]),
    ]
    while True:
        text = "\n".join(rng.choice(forms).format(condition(), condition()) for _ in range(7))
        if all(line.count(each) < 2 for line in text.split("\n") for each in ("weight", "height", "colour", "it is")):
            return text


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("compiled", [False, True])
def test_it_agrees_with_the_solver_on_comparisons_and_missing_values(seed, compiled, monkeypatch):
    monkeypatch.setattr(Effort, "favours_compiling", lambda *_: compiled)
    rng, told = random.Random(seed), 0
    said = [
        ["The weight is 3.", "The weight is 5.5.", "The weight is over 4.", "The weight is 9."],
        ["The height is 2.", "The height is 4.", "The height is between 1 and 3.", "The height is not 3."],
        ["The colour is red.", "The colour is blue.", "The colour is not red."],
        ["It is raining.", "It is not raining."],
        ["It is Monday.", "It is 2 January 2027."],
    ]
    for _ in range(10):
        policy = Document(random_advice(rng)).policy
        for _ in range(12):
            context = parse_context(" ".join(rng.choice(each) for each in said if rng.random() < 0.85) or "It is noon.")
            quick, solved = policy.infer(context), policy.solve(context)
            assert (quick.literals, set(quick.rules)) == (solved.literals, set(solved.rules)), policy.wording.text
            theory, prepared = policy.wording.prepare(policy, context)
            told += bool(theory.decision_list.verdicts(theory.valued(prepared).context))
    assert told > 40


def test_a_missing_value_leaves_only_the_open_rows_of_a_table_to_the_solver(monkeypatch):
    monkeypatch.undo()
    rows = [f"| Z{each % 50} | between {each} and {each + 60} | {each + 1} |" for each in range(300)]
    policy = Document("\n".join(["The fee is given by this table:", "| zone | weight | fee |", *rows])).policy
    for _ in range(10):
        report = policy.decide({"zone": "Z7", "weight": None}, rules=True)
        assert (report["fee"], report["missing"]) == (None, ["weight"])
    form = policy.form({"zone": "Z7", "weight": None})
    assert (
        len(form.policy.narrowed(form.context({"zone": "Z7", "weight": None})).rules)
        <= 4 * 6
        < len(form.policy.rules) / 30
    )
    assert "compiled" not in vars(form.policy)


def test_only_a_batch_that_pays_for_it_has_a_large_policy_compiled():
    small, large = Effort(3000), Effort(30_000)
    assert [any(each.favours_compiling(500) for _ in range(100)) for each in (small, large)] == [True, False]
    assert large.favours_compiling(50_000) and large.favours_compiling(500)


def test_the_index_sifts_as_each_comparison_would():
    rng = random.Random(0)

    def values():
        ends = [Range.of(rng.choice(["<", "<=", "=", ">", ">="]), Fraction(rng.randrange(12), 2)) for _ in range(2)]
        found = rng.choice([Range.union, Range.intersection])(*ends)
        return found if found.cuts and found.complement().cuts else values()

    tests = list(dict.fromkeys(measure("x", values()) for _ in range(60)))
    index = rule_index.RuleIndex({each: [place] for place, each in enumerate(tests)}, len(tests))
    for context in (Context([measure("x", values())]) for _ in range(200)):
        failed, undecided = index.sift(context, ["x"])
        found = [None if undecided >> place & 1 else not failed >> place & 1 for place in range(len(tests))]
        assert found == list(map(context.decides, tests))


def test_a_scale_settles_what_the_ranges_decide():
    rng = random.Random(0)

    def some_range():
        one, other = (Range.of(rng.choice(["<", "<=", "=", ">=", ">"]), rng.randrange(6)) for _ in "ab")
        return rng.choice([one, one.union(other), one.intersection(other), one.complement()])

    for _ in range(40):
        tests = [(some_range(), number) for number in range(1, 6)]
        for known in (each for each in (some_range() for _ in range(10)) if each.cuts):
            verdicts = [(known.decides(test), number) for test, number in tests]
            wanted = [number if verdict else -number for verdict, number in verdicts if verdict is not None]
            assert Scale(tests, "").settled_by(known) == wanted
