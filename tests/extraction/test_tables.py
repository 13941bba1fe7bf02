"""A model trained through pandas, and the same table as the command reads it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from advisee.grammar import load_base, parse_feedback
from advisee.grammar.bases import save_base
from advisee.kb.tables import read_table


def customers(count, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "doors": random.choice(["2", "4", "5more"], count),
            "work class": random.choice([" Private", " Self-emp", "not, or"], count),
            "garage": random.choice(["attached", "None"], count),
            "member": random.choice([True, False], count),
            "zone": random.choice([1, 2, 10], count),
            "rate": random.choice([0.5, 1.25, 3.0, np.nan], count),
        }
    )


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers(200, 0).to_csv("train.csv", index=False)
    rows = pd.read_csv("train.csv")
    labels = (
        rows["member"] * 1 + rows["garage"].isna() + (rows["zone"] == 2) + (rows["rate"] > 1) + (rows["doors"] == "2")
        > 2
    )
    names = [*make_column_selector(dtype_exclude=["number", "bool"])(rows), "zone"]
    encode = make_column_transformer((OneHotEncoder(), names), remainder="passthrough")
    fitted = make_pipeline(encode, RandomForestClassifier(5, max_depth=4, random_state=0)).fit(rows, labels * 1)
    skops.io.dump(fitted, "model.skops")
    # Too few rows to show every value, with a column that the model never saw, and labels that are not the model's.
    rows = customers(60, 1).query("doors != '5more'").assign(id=lambda rows: rows.index, **{"class": "?"})
    rows[rows.columns[::-1]].to_csv("table.csv", index=False)
    return fitted


def test_the_base_reproduces_the_model_on_and_off_the_table(advisee, model):
    result = advisee("extract", "model.skops", "table.csv", "-o", "base.advice", "--verify", "--sensitive", "zone")
    assert result.status == 0
    assert "exact rules cover every row" in result.out
    assert load_base("base.advice").vocabulary.sensitive == {"zone"}
    for name, share in (("table.csv", 1), ("train.csv", 0.5)):
        assert advisee("decide", "base.advice", name, "-o", "out.csv").status == 0
        decided = read_table("out.csv")["class"].cast(float).to_numpy()
        truth = model.predict(pd.read_csv(name, dtype={"doors": str}))
        assert np.mean(decided == truth) >= share
        assert ((decided == truth) | np.isnan(decided)).all()


def test_one_row(advisee, model):
    report = json.loads(advisee("extract", "model.skops", "table.csv", "--row", 2, "--json").out)
    assert report["class"] == str(model.predict(pd.read_csv("table.csv", dtype={"doors": str}))[0])
    assert (report["exact"], report["minimal"]) == (True, True)
    assert report["rule"].startswith("If the ")
    assert "rows 2 to" in advisee("extract", "model.skops", "table.csv", "--row", 1).err


def test_running_out_of_time_is_said(advisee):
    assert "Time ran out" in advisee("extract", "model.skops", "table.csv", "-o", "base.advice", "--seconds", 0).out


def test_feedback_and_tables_are_not_overwritten(advisee):
    command = ("extract", "model.skops", "table.csv", "-o", "base.advice")
    assert advisee(*command).status == advisee(*command).status == 0
    assert "would replace the table" in advisee("extract", "model.skops", "base.data.csv", "-o", "base.advice").err
    base = load_base("base.advice")
    save_base(base.revise(parse_feedback("If the zone is 10 then the class is 1.", base)).base, "base.advice")
    coached = Path("base.advice").read_text()
    assert "--force" in advisee(*command).err
    assert Path("base.advice").read_text() == coached
    assert advisee(*command, "--force").status == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.drop(columns="zone"), 'no column "zone"'),
        (lambda rows: rows[:0], "no rows"),
        (lambda rows: rows.assign(doors="7"), "unknown categories"),
    ],
)
def test_a_table_that_does_not_fit(advisee, change, message):
    change(pd.read_csv("table.csv")).to_csv("other.csv", index=False)
    result = advisee("extract", "model.skops", "other.csv", "-o", "base.advice")
    assert result.status == 2
    assert message in result.err
    assert not Path("base.advice").exists()


def test_one_rare_category_costs_only_its_own_row(advisee):
    advisee("extract", "model.skops", "table.csv", "-o", "base.advice")
    advisee("revise", "base.advice", "If the zone is 10 then the class is 1.")
    rows = pd.read_csv("table.csv", keep_default_na=False)
    odd = [rows.index[rows["zone"] == zone][0] for zone in (10, 2)]
    rows.loc[odd, "work class"] = "Astronaut"
    rows.to_csv("new.csv", index=False)
    result = advisee("decide", "base.advice", "new.csv", "-o", "out.csv", "--rules", "--explain", odd[0] + 2)
    assert result.status == 0
    assert "only feedback applies.\n  Rule" in result.out
    assert "In 2 rows, a value is not one that the base declares" in result.out
    out, feedback = pd.read_csv("out.csv"), load_base("base.advice").feedback[0]
    assert out.index[out["class"].isna()].tolist() == odd[1:]
    assert set(out["class (rule)"][out["zone"] == 10]) == {feedback.number}


def test_counterfactuals_and_audits_from_the_command_line(advisee, model):
    found = json.loads(
        advisee("counterfactual", "model.skops", "table.csv", "--row", 2, "--fixed", "zone", "--json").out
    )
    row = pd.read_csv("table.csv", dtype={"doors": str})[:1]
    assert str(model.predict(row.assign(**found["changes"]))[0]) == found["to"] != str(model.predict(row)[0])
    assert advisee("counterfactual", "model.skops", "table.csv", "--row", 2, "--to", "2").status == 2
    result = advisee("audit", "model.skops", "train.csv", "--ignores", "member")
    assert (result.status, result.out.startswith("The member alone can change the class:")) == (1, True)

    rows = pd.read_csv("train.csv", dtype={"doors": str})
    rows.assign(**{"class": model.predict(rows)}).to_csv("test.csv", index=False)
    assert "held-out rows" in advisee("extract", "model.skops", "table.csv", "-o", "base.advice", "--max-rules", 3).out
    advisee("revise", "base.advice", "In every case the class is 0.")
    result = advisee("audit", "model.skops", "test.csv", "--base", "base.advice", "--ignores", "member", "--json")
    report = json.loads(result.out)
    assert (result.status, report["checks"][0]["holds"], report["effect"]["accuracy_before"]) == (0, None, 1)
    assert report["effect"]["accuracy_after"] == (model.predict(rows) == 0).mean()


def test_an_order_that_nothing_confirms_is_stated(advisee):
    rows = pd.DataFrame({"a": range(8), "b": [0, 1] * 4})
    skops.io.dump(RandomForestClassifier(3, random_state=0).fit(rows.to_numpy(), rows["a"] > 3), "plain.skops")
    rows.to_csv("plain.csv", index=False)
    rows.assign(**{"class": rows["a"] > 3}).to_csv("labelled.csv", index=False)
    for command in (
        ("extract", "--row", 2),
        ("extract", "-o", "b.advice"),
        ("relevant",),
        ("counterfactual", "--row", 2),
    ):
        assert "takes a and b in that order" in advisee(command[0], "plain.skops", "plain.csv", *command[1:]).out
        assert "order" not in advisee(command[0], "plain.skops", "labelled.csv", *command[1:]).out
