import itertools
import random
import runpy
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from advisee.explain import Numbers, PolicyBox, relevant_inputs
from advisee.grammar import load_base, load_policy
from advisee.kb import AdviseeError
from advisee.kb.revision import all_of, any_of
from advisee.kb.revision.formulas import conjuncts
from advisee.kb.revision.sat import implies

EXAMPLES = Path(__file__).parents[2] / "examples" / "relevant"


def test_saved_rules_are_the_function_and_have_nothing_to_spare(tmp_path):
    domains = {
        "colour": ("red", "green", "blue"),
        "age": Numbers(0, 99, [17, 64]),
        "idle": (0, 1),
        "member": (True, False),
    }
    rows = list(itertools.product(domains["colour"], (0, 17, 18, 64, 65, 99), (0, 1), (True, False)))
    frame = pl.DataFrame(rows, schema=list(domains), orient="row")
    for seed in range(25):

        def function(row, seed=seed):
            return random.Random(f"{seed} {row[0]} {(row[1] > 17) + (row[1] > 64)} {row[3]}").choice(
                ["go", "go", "stop", "ask"]
            )

        learned = relevant_inputs(function, domains, seed=seed).rules
        learned.save(tmp_path / "box.advice")
        base = load_base(tmp_path / "box.advice")
        assert base.decide(frame).to_list() == list(map(function, rows))
        assert learned.agreement == 1
        for rule in base.rules:
            kin = [other.body for other in base.rules if other.head == rule.head]
            assert not implies(rule.body, any_of(body for body in kin if body is not rule.body))
            for spare in conjuncts(rule.body):
                assert not implies(all_of(part for part in conjuncts(rule.body) if part is not spare), any_of(kin))


def test_english():
    domains = {"age": Numbers(18, 90, [25, 60]), "job": ("clerk", "none", "pilot"), "pets": range(4)}
    found = relevant_inputs(lambda row: row[0] <= 25 and row[1] != "pilot", domains)
    assert (
        str(found.rules)
        == "If the age is at most 25 and the job is not pilot then the answer is yes.\nOtherwise it is no."
    )


def test_a_wrong_threshold_shows_in_the_agreement():
    assert 0.6 < relevant_inputs(lambda row: row[0] > 0.7, [Numbers(0.0, 1.0, [0.5])]).rules.agreement < 0.9


def test_a_coached_policy(tmp_path):
    path = tmp_path / "phone.prudens"
    path.write_text(
        "@KnowledgeBase\nR1 :: call implies ring;\nR2 :: call, busy implies -ring;\nR3 :: rain implies wet;\n"
    )
    box = PolicyBox(load_policy(path), "ring")
    found = relevant_inputs(box, box.domains, of=lambda answer: answer == "yes")
    assert found.names == ["call", "busy"]
    assert str(found.rules).startswith("If the call is true and the busy is not true then the answer is yes.")
    with pytest.raises(AdviseeError, match='nearest is "ring"'):
        PolicyBox(load_policy(path), "rang")


def test_a_policy_in_english(advisee, tmp_path):
    advice = "If the income is above 30000 then approve.\nIf the debt is at least 500 then don't approve.\n"
    (tmp_path / "loan.advice").write_text(advice + "If it is raining then close the window.\n")
    result = advisee("relevant", tmp_path / "loan.advice", "--conclusion", "approve", "--equals", "yes")
    assert "2 of the 3 inputs matter: income and debt." in result.out
    assert "If the income is over 30,000 and the debt is under 500 then the answer is yes." in result.out


def test_the_base_dependencies_are_enough():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['polars', 'sklearn', 'onnx', 'scipy', 'pandas']))\n"
        "from advisee.explain import relevant_inputs\n"
        "found = relevant_inputs(lambda row: row[2] == 1, [(0, 1)] * 9, 2); print(found, found.rules)"
    )
    assert "If the x2 is 1 then" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_bridges_example():
    found = runpy.run_path(EXAMPLES / "bridges.py")["explain"]()
    assert found.names == ["cell 11/25", "cell 12/25", "cell 38/25", "cell 39/25"]
    assert found.rules.agreement == 1


def test_explorer_example():
    assert runpy.run_path(EXAMPLES / "explorer.py")["explain"]().names == ["wall at -1/0", "hazard at 1/0"]


def test_trigger_example():
    example = runpy.run_path(EXAMPLES / "trigger.py")
    assert sorted(each.input for each in example["suspects"](example["screen"](True))) == example["TRIGGER"]
    assert example["suspects"](example["screen"](False)) == []
