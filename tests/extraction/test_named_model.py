"""A base that names its model: what-ifs, counterfactuals and claims in English."""

import random
import shutil
from itertools import product

import joblib
import polars as pl
import pytest
import skops.io
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from advisee.dialogue import Assistant, open_store
from advisee.dialogue.bases import BaseDialogue, base_store
from advisee.dialogue.serving.clients import Coached
from advisee.explain import CoachedClassifier, Extractor
from advisee.grammar import load_base, parse_feedback
from advisee.grammar.bases import save_base

GRID = {"age": range(20, 70, 10), "income": range(10, 60, 10), "gender": ["female", "male"], "home": ["own", "rent"]}
ROWS = pl.DataFrame(list(product(*GRID.values())), list(GRID), orient="row")


def approves(age, income, gender, home):
    return age >= 30 and income >= (40 if gender == "female" else 30)


@pytest.fixture(scope="module")
def model():
    encoder = make_column_transformer((OneHotEncoder(), ["gender", "home"]), remainder="passthrough")
    labels = ["approved" if approves(*row) else "rejected" for row in ROWS.rows()]
    return make_pipeline(encoder, DecisionTreeClassifier(random_state=0)).fit(ROWS, labels)


@pytest.fixture(scope="module")
def made(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    skops.io.dump(model, folder / "m.skops")
    save_base(Extractor(model, ROWS).cover(max_rules=1).base.with_model(folder / "m.skops"), folder / "b.advice")
    return folder


@pytest.fixture
def path(made, tmp_path):
    return shutil.copytree(made, tmp_path / "moved") / "b.advice"


def said(dialogue, text):
    reply = dialogue.say(text)
    assert not reply.refused, reply.text
    return reply


def test_the_model_answers_where_no_rule_does_and_the_journal_keeps_that(path):
    assistant = Assistant(path)
    said(assistant, "Forget rule 1. Take row 2.")
    assert said(assistant, "What if the age is 45 and the income is 44?").value == "approved"
    assert "then the class is approved" in said(assistant, "Why?").text
    assert "I need the income" in said(assistant, "What if the income is over 5?").text
    assert said(assistant, "The age is 46 and the income is 44. Is it approved?").answer == "yes"
    path.with_name("m.skops").unlink()
    assert "The class is approved. I asked the model." in said(Assistant(path), "Explain decision 2.").text
    assert "I could not ask the model" in said(assistant, "What is the class?").text


def test_the_page_shows_the_class_that_the_model_gave(path):
    client = Coached(open_store(path))
    assert client.say("Forget rule 1. Take row 2. The age is 46 and the income is 44. What is the class?", None).value
    view, past = client.view(), client.explain(2)
    for lines in (view.present.lines, view.answer.lines, past.argument.lines, client.decisions(1, 2, "")[0].outcome):
        assert lines[0].startswith("The class is approved.")


def test_a_counterfactual_leaves_alone_what_may_not_change(path):
    assistant = Assistant(path)  # Row 30 is a woman of 30 who earns 30.
    assert "the gender is female" in said(assistant, "Take row 30.").text
    text = said(assistant, "What would it take for row 30 to be approved, without changing the income?").text
    assert "if the gender were male" in text
    said(assistant, "The gender is sensitive.")
    assert "if the income were 36 (not 30)" in said(assistant, "What would it take to be approved?").text
    said(assistant, "The income cannot change.")
    assert "That is proved." in said(Assistant(path), "How could row 30 be approved?").text
    said(assistant, "The income can change. Approve only if the home is rent.")
    assert "rule 2 rules that out" in said(assistant, "What would it take, keeping the home?").text
    assert '"happy" is not a class' in assistant.say("What would it take to be happy?").text


@pytest.mark.parametrize("seed", range(12))
def test_a_counterfactual_under_feedback_claims_no_more_than_is_so(model, made, seed):
    rng, base = random.Random(seed), load_base(made / "b.advice")
    conditions = ["age is 20", "income is at most 20", "home is rent", "gender is male", "income is over the age"]
    for label in rng.sample(["approve", "reject", "approve"], 2):
        base = base.revise(parse_feedback(f"{label} if {' and '.join(rng.sample(conditions, 2))}", base)).base
    decided = dict(zip(ROWS.rows(), CoachedClassifier(model, base).predict(ROWS), strict=True))
    row, fixed = rng.choice([each for each in decided if decided[each] == "rejected"]), rng.choice(list(GRID))
    found = Extractor(model, ROWS).corrected(base).counterfactual(row, "approved", [fixed])
    at = list(GRID).index(fixed)
    ways = [each for each in decided if decided[each] == "approved" and each[at] == row[at]]
    fewest = min((sum(a != b for a, b in zip(each, row, strict=True)) for each in ways), default=float("inf"))
    assert found.at_least <= fewest and (found.changes is not None or not ways)
    if found.changes is not None:
        changed = pl.DataFrame([dict(zip(GRID, row, strict=True)) | found.changes])
        assert len(found.changes) <= fewest and CoachedClassifier(model, base).predict(changed)[0] == "approved"


def test_claims_are_checked_kept_and_checked_again(path, advisee):
    assistant = Assistant(path)
    text = said(assistant, "The gender should not matter.").text
    assert "approved if the gender is male, but rejected if it is female" in text
    assert "proved for every case" in said(assistant, "A higher income should never hurt.").text
    assert said(assistant, "Does the home matter?").answer == "no"
    assert "which is sensitive" in said(assistant, "Reject if the gender is female and the age is over 50.").text
    assert "A higher income can cost the class approved" in said(assistant, "Reject if the income is over 45.").text
    assert said(Assistant(path), "Check the policy.").answer == "no"
    result = advisee("audit", path.with_name("m.skops"), path.with_name("b.data.csv"), "--base", path)
    assert result.status == 1 and result.out.count("For example") == 2


@pytest.mark.parametrize("name", ["m.pkl", "scoring.py:MODEL"])
def test_naming_a_model_runs_no_code_without_the_flag(model, path, advisee, monkeypatch, name):
    monkeypatch.setattr("sys.path", list(__import__("sys").path))
    joblib.dump(model, path.with_name("m.pkl"))
    ran = path.with_name("ran")
    path.with_name("scoring.py").write_text(
        f"import joblib\nopen({str(ran)!r}, 'w').close()\nMODEL = joblib.load({str(path.with_name('m.pkl'))!r})\n"
    )
    question = "What would it take for row 2 to be approved?"
    said(Assistant(path), f'The model is in "{name}".')
    assert "--allow-pickle" in Assistant(path).say(question).text and not ran.exists()
    assert "would be approved" in said(BaseDialogue(base_store(path), allow_pickle=True), question).text
    path.with_name("script.txt").write_text(question)
    assert advisee("run", path.with_name("script.txt"), "--policy", path, "--allow-pickle").status == 0


def test_extract_names_the_model_from_the_folder_of_the_base(made, tmp_path, advisee):
    assert Extractor(made / "m.skops", ROWS).rule(0).to_frame()["class"].to_list() == ["rejected"]
    ROWS.write_csv(tmp_path / "rows.csv")
    shutil.copy(made / "m.skops", tmp_path)
    (tmp_path / "out").mkdir()
    advisee("extract", tmp_path / "m.skops", tmp_path / "rows.csv", "-o", tmp_path / "out" / "b.advice")
    assert 'The model is in "../m.skops".' in (tmp_path / "out" / "b.advice").read_text()


def test_numbered_classes_take_names_that_the_base_keeps(advisee, tmp_path):
    rows, file, table, path = (
        ROWS.select("age", "income"),
        tmp_path / "m.json",
        tmp_path / "t.csv",
        tmp_path / "b.advice",
    )
    labels = (rows["income"] >= 30).cast(int)
    (model := XGBClassifier(n_estimators=3).fit(rows.to_pandas(), labels)).save_model(file)
    rows.with_columns(labels.alias("class")).write_csv(table)
    assert "2 classes: 0 and 1" in advisee("extract", file, table, "-o", path, "--class-names", "rejected").err
    assert advisee("extract", file, table, "-o", path, "--class-names", "rejected, approved").status == 0
    named = file, "--class-names", "rejected,approved"
    assert "the income is" in advisee("describe", *named, "--table", table, "When is it rejected?", "--no-learn").out
    assert "the answer is approved" in advisee("relevant", *named, table).out
    dialogue = BaseDialogue(base_store(path))
    assert dialogue.say("The age is 20 and the income is 10. What is the class?").value == "rejected"
    assert "income" in dialogue.say("What would it take to be approved?").text
    assert not dialogue.say("Reject if the age is under 30.").refused
    assert "spoils 12" in advisee("audit", file, table, "--base", path).out
    applicants = pl.DataFrame({"age": [20, 40], "income": [50, 50]})
    assert CoachedClassifier(model, load_base(path)).predict(applicants.to_pandas()).tolist() == [0, 1]
