import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from advisee.explain import CoachedClassifier, Extractor, extract
from advisee.grammar.bases import base_text, parse_base, parse_feedback
from advisee.kb import AdviseeError

X, Y = load_iris(return_X_y=True)
FEATURES = "".join(f"The x{index} is a number.\n" for index in range(4))
RULES = """Rule 1 (feedback): If the x0 is over 7 then the class is 0.
Rule 2 (feedback): If the x2 is under 1.3 then the class is 1 or 2.
"""
BASE = parse_base(f"{FEATURES}The class is one of 2, 0, 1.\n{RULES}")


def logistic():
    return LogisticRegression(max_iter=500)


def test_the_base_decides_where_it_speaks_and_the_model_elsewhere():
    model = logistic().fit(X, Y)
    coached = CoachedClassifier(model, BASE)
    ruled, narrowed = X[:, 0] > 7, X[:, 2] < 1.3
    second_best = 1 + model.predict_proba(X)[:, 1:].argmax(axis=1)
    assert (coached.predict(X) == np.select([ruled, narrowed], [0, second_best], model.predict(X))).all()
    assert (coached.decided_by(X) == np.select([ruled, narrowed], ["base", "both"], "model")).all()
    assert coached.predict(X).dtype == Y.dtype
    assert (coached.predict_proba(X).argmax(axis=1) == coached.predict(X)).all()
    assert coached.predict_proba(X).sum(axis=1) == pytest.approx(1)
    rows = coached.relabel(X)
    assert ((rows["class"] != rows["model class"]).to_numpy() == ruled | narrowed).all()


def test_it_works_with_the_tools_of_scikit_learn():
    coached = CoachedClassifier(logistic(), BASE)
    assert is_classifier(coached)
    with pytest.raises(NotFittedError):
        coached.predict(X)
    assert 0.7 < cross_val_score(coached, X, Y, cv=3).mean() < 0.9
    fitted = clone(coached).set_params(model__C=0.5).fit(X, Y)
    assert (pickle.loads(pickle.dumps(fitted)).predict(X) == fitted.predict(X)).all()
    assert not hasattr(CoachedClassifier(RidgeClassifier(), BASE), "predict_proba")


def test_a_base_about_other_classes_is_refused():
    with pytest.raises(AdviseeError, match="no class in common"):
        CoachedClassifier(logistic().fit(X, Y), parse_base(f"{FEATURES}The class is one of 7, 8.")).predict(X)


def applicants(count, seed):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "age": random.integers(18, 70, count),
            "hours": random.integers(10, 60, count),
            "job": random.choice(["clerk", "pilot", "none"], count),
        },
        index=np.arange(count) * 3 + 100,
    )
    return rows, np.where(rows["age"] + rows["hours"] + random.normal(0, 12, count) > 80, "yes", "no")


ROWS, TRUTH = applicants(80, 0)
NEW, NEW_TRUTH = applicants(300, 1)
STEPS = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["job"]), remainder="passthrough")
FOREST = make_pipeline(STEPS, RandomForestClassifier(5, max_depth=3, random_state=0)).fit(ROWS, TRUTH)


@pytest.fixture(scope="module")
def base():
    return extract(FOREST, ROWS).base


def corrected(base, sentence, **options):
    return CoachedClassifier(FOREST, base.revise(parse_feedback(sentence, base), **options).base)


@pytest.mark.parametrize("sampled", [False, True])
def test_without_feedback_everything_is_the_models_own(sampled):
    coached = CoachedClassifier(FOREST, extract(FOREST, ROWS, sampled=sampled, precision=0.7, seconds=1).base)
    assert (coached.predict_proba(NEW) == FOREST.predict_proba(NEW)).all()
    assert set(coached.decided_by(ROWS)) == {"model"}
    opposite = np.where(TRUTH == "yes", "no", "yes")
    assert (coached.fit(ROWS, opposite).predict(ROWS) == clone(FOREST).fit(ROWS, opposite).predict(ROWS)).all()


@pytest.mark.parametrize("setting", ["s1", "selective"])
def test_only_the_columns_that_a_correction_mentions_matter(base, setting):
    coached = corrected(base, "If the age is at most 25 then the class is yes.", setting=setting)
    odd = pd.DataFrame({"age": [20, 20, 20, 20.5], "hours": [11, np.nan, 11.5, 11], "job": ["diver", *["none"] * 3]})
    assert set(FOREST.predict(odd)) == {"no"}
    assert set(coached.predict(odd)) == set(coached.base.decide(odd, strict=False)) == {"yes"}
    unsure = odd.assign(age=[np.nan, 25.5, 26, 26.5])
    assert set(coached.decided_by(unsure)) == {"model"}


def test_feedback_that_repeats_an_explanation_outlasts_retraining(base):
    rule = base.rules[0]
    coached = CoachedClassifier(FOREST, base.revise(rule).base).fit(ROWS, np.where(TRUTH == "yes", "no", "yes"))
    assert (coached.predict(ROWS) == min(rule.head))[coached.decided_by(ROWS) == "base"].tolist() == [True] * (
        base.table.cover(rule.body).bit_count()
    )
    assert "Rule 1 (feedback)" in base_text(coached.base)


def test_retraining_keeps_the_true_labels_outside_the_correction(base):
    coached, young = corrected(base, "If the age is at most 25 then the class is yes."), NEW["age"] <= 25
    wanted = np.where(young, "yes", NEW_TRUTH)
    for rows in (coached.relabel(NEW, NEW_TRUTH), coached.relabel(NEW.assign(**{"class": NEW_TRUTH}))):
        assert rows.index.equals(NEW.index)
        assert (rows["class"] == wanted).all()
    effect = coached.effect(NEW, NEW_TRUTH)
    assert effect.accuracy_before == FOREST.score(NEW, NEW_TRUTH) > effect.accuracy_after
    assert effect.accuracy_after == coached.score(NEW, NEW_TRUTH)
    assert str(Extractor(FOREST, NEW.assign(**{"class": NEW_TRUTH})).effect(coached.base)) == str(effect)


def test_a_notebook_with_a_feature_called_class():
    rows = ROWS.rename(columns={"job": "class"})
    steps = make_column_transformer((OneHotEncoder(), ["class"]), remainder="passthrough")
    model = make_pipeline(steps, RandomForestClassifier(3, random_state=0)).fit(rows, rows["class"] == "pilot")
    extractor = Extractor(model, rows)
    assert extractor.rule(rows.iloc[[4]]).text == extractor.rule(rows.iloc[4]).text == extractor.rule(4).text
    assert "class" in extractor.counterfactual(0).changes
    result = extractor.cover()
    assert 'the "input class" is' in repr(result)
    assert result.to_frame()["rule"].tolist() == [each.text for each in result.explanations]
    decided = result.base.decide(rows)
    assert decided.equals(pd.Series(model.predict(rows).astype(str), rows.index, object))
    revision = result.base.revise(parse_feedback("If the input class is none then the class is True.", result.base))
    assert str(revision).startswith("I took all of the feedback")
    assert "<td" in revision._repr_html_()
    assert str(revision.postulates).startswith("The revision does all that S1 promises.")
    relabelled = CoachedClassifier(model, revision.base).relabel(rows)
    assert relabelled["class"].equals(rows["class"])
    assert relabelled["label"][rows["class"] == "none"].all()
