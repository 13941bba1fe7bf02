import json
import shlex
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import skops.io
from skl2onnx import to_onnx
from sklearn.tree import DecisionTreeClassifier

from advisee.explain import ModelBox, relevant_inputs, table_domains
from advisee.grammar import load_base

DOMAIN = '[inputs]\ncolour = ["red", "green"]\nage = {low = 0, high = 99, thresholds = [17]}\nspeed = [0.0, 2.0]\n'


def program(body):
    return shlex.join(
        [sys.executable, "-S", "-c", f"import json, sys, time\nfor row in map(json.loads, sys.stdin): {body}"]
    )


def test_a_function_by_import_path(advisee, tmp_path):
    (tmp_path / "gate_box.py").write_text("def gate(bits):\n    return {'open': bits[5] and not bits[70]}\n")
    box, saved = f"{tmp_path / 'gate_box.py'}:gate", tmp_path / "gate.advice"
    result = advisee(
        "relevant", box, "--bits", 96, "--max-relevant", 3, "--part", "open", "--equals", "true", "-o", saved
    )
    assert result.status == 0
    assert "2 of the 96 inputs matter: x5 and x70. No other input matters, with confidence 95%" in result.out
    assert "If the x5 is 1 and the x70 is 0 then the answer is yes." in result.out
    assert len(load_base(saved).rules) == 3


def test_a_program_that_answers_in_json_lines(advisee, tmp_path):
    (tmp_path / "inputs.toml").write_text(DOMAIN)
    box = program("print(json.dumps(row['age'] > 17 and row['colour'] == 'red'))")
    result = advisee("relevant", box, "--command", "--domain", tmp_path / "inputs.toml", "--influence", 100, "--json")
    report = json.loads(result.out)
    assert (report["names"], report["complete"], report["agreement"]) == (["colour", "age"], False, 1)
    assert "may matter between them" in report["text"]  # A range without thresholds was tried at four values.
    assert all(each["low"] < 0.5 < each["high"] for each in report["influence"])
    assert sorted(report["witnesses"]["age"]["answers"]) == [False, True]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("time.sleep(60)", "was stopped"),
        ("print('hello')", "not JSON"),
        ("pass", "0 answers"),
    ],
)
def test_a_failing_program(advisee, body, message):
    result = advisee("relevant", program(body), "--command", "--bits", 8, "--timeout", 0.3 if "sleep" in body else 60)
    assert result.status == 2
    assert message in result.err
    assert "cut short" in result.out


@pytest.mark.parametrize("suffix", ["skops", "onnx"])
def test_a_model_and_its_table(advisee, tmp_path, suffix):
    rows = np.random.default_rng(0).integers(0, 4, (300, 5))
    model, path = (
        DecisionTreeClassifier().fit(rows, ((rows[:, 1] > 1) & (rows[:, 3] > 2)).astype(int)),
        tmp_path / f"m.{suffix}",
    )
    path.write_bytes(
        skops.io.dumps(model) if suffix == "skops" else to_onnx(model, rows[:1].astype(np.float32)).SerializeToString()
    )
    rows[0] = 3, 3, 3, 0, 3
    pl.DataFrame(rows, schema=list("abcde")).write_csv(tmp_path / "rows.csv")
    assert json.loads(advisee("relevant", path, tmp_path / "rows.csv", "--json").out)["names"] == ["b", "d"]
    near = advisee("relevant", path, tmp_path / "rows.csv", "--near", 2, "--radius", 1, "--json")
    assert json.loads(near.out)["names"] == ["d"]


@pytest.mark.parametrize(
    "text", ["", "[inputs", "[inputs]\na = 3", "[inputs]\na = {low = 5, high = 1}", "[inputs]\na = []"]
)
def test_a_bad_domain_file(advisee, tmp_path, text):
    (tmp_path / "inputs.toml").write_text(text)
    result = advisee("relevant", "builtins:sum", "--domain", tmp_path / "inputs.toml")
    assert result.status == 2
    assert "inputs.toml" in result.err


def test_a_prudens_predicate_is_bound(advisee, tmp_path):
    policy = tmp_path / "p.prudens"
    policy.write_text("@KnowledgeBase\nR1 :: distance(X), ?checkFar(X) implies drive;\nR2 :: rain implies wet;\n")
    outcome = advisee("relevant", policy, "--conclusion", "drive", "--bind", "checkFar=above 10", "--json")
    assert (outcome.status, outcome.err) == (0, "")
    report = json.loads(outcome.out)
    assert (report["names"], report["agreement"]) == (["distance"], 1)
    assert "10" in report["rules"][0]


def rare_table(tmp_path):
    """The class turns on a narrow band of `dose`, on `gain` where that is not 0, and on a gap in `age`."""
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"dose": random.uniform(0, 100, 800).round(1), "age": random.integers(20, 60, 800) * 1.0})
    rows["gain"] = np.where(random.random(800) < 0.03, random.integers(1, 9000, 800), 0)
    rows["noise"] = random.normal(size=800)
    rows.loc[:20, "age"] = np.nan
    model = DecisionTreeClassifier(random_state=0).fit(
        rows, rows["dose"].between(40, 42) | (rows["gain"] > 0) | rows["age"].isna()
    )
    rows.to_csv(tmp_path / "rare.csv", index=False)
    skops.io.dump(model, tmp_path / "rare.skops")
    return model, rows


def test_a_tree_is_asked_at_its_own_thresholds_and_influence_follows_the_table(advisee, tmp_path):
    rare_table(tmp_path)
    report = json.loads(
        advisee("relevant", tmp_path / "rare.skops", tmp_path / "rare.csv", "--influence", 2000, "--json").out
    )
    assert (report["names"], report["complete"], report["agreement"]) == (["dose", "age", "gain"], True, 1)
    assert all(0.01 < each["score"] < 0.1 for each in report["influence"])
    (tmp_path / "d.toml").write_text("[inputs]\ndose = [0, 100]\nage = [20, 60]\ngain = [0, 9000]\nnoise = [-3, 3]")
    assert "dose and gain" in advisee("relevant", tmp_path / "rare.skops", "--domain", tmp_path / "d.toml").out


def test_bands_that_are_not_the_models_own_prove_nothing(tmp_path):
    model, rows = rare_table(tmp_path)
    found = relevant_inputs(ModelBox(model), table_domains(rows)[0])
    assert "dose" not in found.names
    assert not found.complete
    assert "every case" not in str(found)
    assert "may matter between them" in str(found)
