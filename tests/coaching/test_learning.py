import itertools
import json
import random
from pathlib import Path

import pytest
from oracle import grounded_model, random_context, random_policy

from advisee.grammar import load_policy
from advisee.grammar.files.document import Document
from advisee.grammar.prudens import read_context, read_policy
from advisee.kb.coaching import Kind, World, learn, quiet_run
from advisee.kb.coaching.ordering import Record, fit
from advisee.kb.errors import AdviseeError
from advisee.kb.logic.context import Context
from advisee.kb.logic.rules import Literal, Rule
from advisee.kb.policy import Policy
from advisee.kb.solver import ENCODINGS, control

PHONE = Path(__file__).parents[2] / "examples/coaching/phone.prudens"
QUICK = {"epsilon": 0.03, "delta": 0.1, "fresh": 200}
NESTED = read_policy("""@KnowledgeBase
    A :: a implies h; B :: a, b implies -h; C :: a, c implies -h; D :: a, c, d implies h; E :: a, c, d, e implies -h;
    F :: f implies h; G :: f, -b implies -h; H :: f, -b, g implies h; I :: f, -b, g, e implies -h; J :: f, d implies -h;
""")


def test_the_stopping_rule_spends_at_most_delta_over_all_attempts():
    for epsilon, delta in ((0.01, 0.01), (0.3, 0.5), (0.001, 0.2)):
        assert delta / 2 < sum((1 - epsilon) ** quiet_run(epsilon, delta, n) for n in range(1, 5000)) <= delta
    assert quiet_run(1, 1) == 1


@pytest.mark.parametrize(("epsilon", "delta"), [(0, 0.1), (0.1, 0), (2, 0.1), (float("nan"), 0.1), (1e-320, 0.1)])
def test_impossible_aims_are_refused(epsilon, delta):
    with pytest.raises(AdviseeError, match=r"ε|δ"):
        quiet_run(epsilon, delta)


def test_the_fitted_order_agrees_with_the_evidence_whenever_some_order_does():
    rng = random.Random(0)
    for _ in range(200):
        sides = [rng.random() < 0.5 for _ in range(8)]
        applying = [[rule for rule in range(8) if rng.random() < 0.4] or [0] for _ in range(20)]

        def bits(rule, agrees, applying=applying, sides=sides):
            return sum(1 << i for i, s in enumerate(applying) if rule in s and (sides[s[-1]] == sides[rule]) == agrees)

        records = [Record(tuple(rng.sample("abc", rng.randint(0, 2))), bits(r, True), bits(r, False)) for r in range(8)]
        order = fit(records, (1 << 20) - 1, keep_order=rng.random() < 0.3)
        assert all(sides[min(each, key=order.index)] == sides[each[-1]] for each in applying)


@pytest.mark.parametrize("linear", [True, False])
def test_cyclic_targets_are_learned_from_an_adversary(linear):
    for seed in range(14):
        rng = random.Random(seed)
        drawn = random_policy(rng, extensions=False, atoms="pqr", size=8)
        rules = [rule._replace(body=(*rule.body[:1], Literal(rng.choice("uv")))) for rule in drawn.rules]
        target = Policy(rules, drawn.priorities.stated)
        if linear:
            target = Policy(rule._replace(rank=rank) for rank, rule in enumerate(rules))
        inputs = [[Literal(atom) for atom in atoms] for atoms in ("u", "v", "uv")]
        contexts = [Context([*facts, *more]) for facts in inputs for more in ((), random_context(rng, atoms="p"))]
        result = learn(target, situations=contexts, ties="adversarial", epsilon=0.08, delta=0.05, fresh=0, seed=seed)
        assert result.certified
        for context in contexts:
            assert grounded_model(result.policy, context)[0] == grounded_model(target, context)[0]


@pytest.mark.parametrize(
    "text",
    [
        "@KnowledgeBase A :: a implies p; B :: b implies q; C :: p implies -q; D :: q implies -p;",
        "@KnowledgeBase C :: p implies -q; B :: b implies q; D :: q implies -p; A :: a implies p;",
        "@Policy A :: a implies p; B :: b implies -p; C :: c implies -p; @Priorities A > C;",
        "@Policy A :: a implies p; B :: b implies -p; C :: c implies p; D :: d implies -p;"
        "@Priorities A > B; B > C; C > D; D > A;",
        "@KnowledgeBase A :: a implies v(1); B :: b implies v(2); C :: c implies v(3); X :: v(X) # v(Y);",
    ],
)
def test_circles_dilemmas_and_conflicts_are_learned_exactly(text):
    target = read_policy(text)
    learned = learn(target, ties="adversarial", **QUICK).policy
    for signs in itertools.product([True, False], repeat=4):
        context = [Literal(atom, (), sign) for atom, sign in zip("abcd", signs, strict=True)]
        assert learned.infer(context).literals == target.infer(context).literals
    assert learn(target, start=target, **QUICK).advice == 0


def test_remembering_needs_little_advice_where_the_papers_learner_does_not_settle():
    assert sum(learn(NESTED, seed=seed, **QUICK).advice for seed in range(3)) <= 3 * 1.25 * len(NESTED.rules)
    assert learn(NESTED, ties="adversarial", **QUICK).certified
    assert not learn(NESTED, learner="paper", ties="adversarial", max_advice=60, **QUICK).certified
    assert learn(NESTED, learner="paper", ties="strongest", **QUICK).certified


def test_the_passive_learner_answers_once_for_each_situation():
    result = learn(NESTED, learner="passive", **QUICK)
    assert result.certified
    assert result.predictions == result.situations


def test_the_active_learner_needs_fewer_situations():
    active, drawing = (learn(NESTED, learner=learner, fresh=300) for learner in ("active", "remembering"))
    assert active.conformance == drawing.conformance == 1
    assert active.situations < drawing.situations / 2


def test_the_probe_encoding_runs_on_its_own():
    solver = control("semantics", "knowledge", "coaching_probe")
    solver.load(str(ENCODINGS / "instances/coaching_probe.lp"))
    solver.ground()
    with solver.solve(yield_=True) as handle:
        *_, best = ({*map(str, model.symbols(shown=True))} for model in handle)
    assert {f"pick({fact},yes)" for fact in ("call", "busy", "boss", "night")} <= best


def test_a_starting_policy_is_kept_where_it_is_right():
    wrong = Rule("W", (Literal("g"),), Literal("h"), 99)
    result = learn(NESTED, start=Policy([*NESTED.rules[:4], *NESTED.rules[5:], wrong]), **QUICK)
    assert (result.kinds[Kind.UNRECOGNIZED], result.conformance) == (1, 1)
    assert result.advice <= 4


def test_rules_with_variables_are_learned_whole():
    target = read_policy("""@KnowledgeBase A :: calls(X) implies ring(X); B :: spam(X) implies -ring(X);
                            C :: heat(T), ?<(30, T) implies fan;""")
    model = learn(target, **QUICK).policy.infer(read_context("calls(ann); calls(bo); spam(bo); heat(99)"))
    assert {*map(str, model.conclusions)} == {"ring(ann)", "-ring(bo)", "fan"}


def test_an_english_target_with_amounts_and_exceptions_is_learned():
    target = Document("Open the window if the temperature is above 25, unless it is raining.\n"
                      "Don't open the window if the temperature is above 35.\n").policy  # fmt: skip
    result = learn(target, **QUICK)
    assert (result.rules, result.conformance) == (2, 1)
    assert len(World(target).choices) == 2


def test_the_command_writes_a_policy_that_decides_as_the_target(advisee, tmp_path):
    outcome = advisee("learn", PHONE, "-o", tmp_path / "out.prudens", "--seed", 1, "--fresh", 100, "--json")
    report, target, learned = json.loads(outcome.out), load_policy(PHONE), load_policy(tmp_path / "out.prudens")
    assert (outcome.status, report["rules"], report["conformance"]) == (0, 12, 1)
    assert report["advice"] == len(report["curve"]) <= 15
    for context in itertools.islice(World(target).draws(random.Random(5)), 200):
        assert learned.infer(context).literals == target.infer(context).literals


def test_the_command_reports_giving_up_and_guards_its_target(advisee):
    outcome = advisee("learn", PHONE, "--max-advice", 3, "--fresh", 50)
    assert outcome.status == 1
    assert "3 pieces of advice" in outcome.out
    assert "gave up" in outcome.out
    assert "would replace one of the inputs" in advisee("learn", PHONE, "-o", PHONE).err


@pytest.mark.parametrize(
    "advice", ["Ring only if I am free.", "Buzz if I am free; otherwise beep.", "The sum is the fee plus the tax."]
)
def test_what_the_protocol_cannot_teach_is_named(advice, advisee, tmp_path):
    (target := tmp_path / "target.advice").write_text(f"Ring if it is cold.\n{advice}\n")
    status, _, err = advisee("learn", target, "-o", tmp_path / "learned.advice")
    assert (status, "which rule 2 uses" in " ".join(err.split())) == (2, True)


def test_categories_and_firm_rules_are_learned(advisee, tmp_path):
    advice = "Ship if the country is not US.\nNever ship if the weight is over 30 kg.\nShip if the country is GB.\n"
    (target := tmp_path / "target.advice").write_text(advice)
    assert advisee("learn", target, "-o", learned := tmp_path / "learned.advice", "--seed", 1).status == 0
    (table := tmp_path / "t.csv").write_text("country,weight\nUS,1\nGB,1\nFR,1\nUS,40\nGB,40\nFR,40\n")
    assert advisee("diff", target, learned, "--on", table).out == "No row changes, of 6 rows.\n"
