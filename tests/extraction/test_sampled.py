import numpy as np
import pandas as pd
import pytest
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from advisee.explain import extract, extract_rule
from advisee.kb import AdviseeError
from advisee.kb.bit_sets import as_flags
from advisee.kb.revision.point_frames import read_points
from advisee.kb.tables import as_polars


def people(count, seed):
    random = np.random.default_rng(seed)
    columns = {"job": random.choice(["clerk", "none", "pilot"], count), "age": random.integers(20, 40, count)}
    return pd.DataFrame({**columns, "debt": random.integers(0, 20, count) / 2})


def score(row):
    return "yes" if row[1] / 4 - row[2] + 3 * (row[0] == "pilot") > 3.1 else "no"


@pytest.mark.parametrize("kind", ["function", "scikit-learn", "onnx"])
def test_the_stated_precision_is_what_fresh_rows_show(kind):
    rows, fresh = people(150, 0), people(20_000, 1)
    encode = make_column_transformer((OneHotEncoder(), ["job"]), remainder="passthrough")
    fitted = make_pipeline(encode, LogisticRegression(max_iter=500)).fit(rows, list(map(score, rows.to_numpy())))
    model = {
        "function": lambda: score,
        "scikit-learn": lambda: fitted,
        "onnx": lambda: to_onnx(fitted, rows[:1].astype({"age": "float32", "debt": "float32"})),
    }[kind]()
    predict = (lambda frame: np.array(list(map(score, frame.to_numpy())))) if kind == "function" else fitted.predict
    result, truth = extract(model, rows, precision=0.9, sampled=True), predict(fresh)
    points, _ = read_points(as_polars(fresh), result.base.vocabulary.features)
    assert result.unexplained == 0
    assert result.base.is_consistent()
    assert result.base.incoherent() == []
    assert result.base.decide(rows).to_list() == predict(rows).tolist()
    assert len(result.explanations) < 30
    for found in result.explanations:
        right = truth[as_flags(points.cover(found.rule.body), len(fresh))] == min(found.rule.head)
        assert not found.exact
        assert found.rule.precision <= right.mean() + 0.06
        assert right.mean() >= 0.85


def test_precision_holds_on_real_rows_whose_columns_go_together():
    """The model errs only where two columns are nearly equal: in many real rows, and in few that are drawn apart."""

    def rows(count, seed):
        random = np.random.default_rng(seed)
        first = random.integers(0, 200, count)
        return pd.DataFrame({"a": first, "b": first + random.integers(-3, 4, count), "c": random.integers(0, 9, count)})

    def model(row):
        return row[2] > 4 and row[0] != row[1]

    result, fresh = extract(model, rows(60, 0), precision=0.8), rows(5000, 1)
    points, truth = (
        read_points(as_polars(fresh), result.base.vocabulary.features)[0],
        list(map(model, fresh.to_numpy())),
    )
    stated = real = 0
    for found in result.explanations:
        covered = as_flags(points.cover(found.rule.body), len(fresh))
        stated += found.rule.precision * covered.sum()
        real += (np.array(truth)[covered].astype(str) == min(found.rule.head)).sum()
    assert result.base.is_consistent()
    assert stated <= real * 1.02


def test_a_new_row_gets_a_rule_that_covers_it():
    row = {"job": "none", "age": 77, "debt": 0.25}
    found = extract_rule(score, people(100, 0), row)
    points, _ = read_points(as_polars(pd.DataFrame([row])), found.rule.body.hull)
    assert (found.rule.head, points.cover(found.rule.body)) == ({"yes"}, 1)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LogisticRegression(), "not fitted"),
        (LinearRegression().fit([[0, 0], [1, 3]], [0.1, 0.7]), "need a classifier"),
        (LogisticRegression().fit([[0], [1]], [0, 1]), "takes 1 input"),
        (lambda row: row[9], "IndexError"),
        ("model.skops", "no model file"),
        (3, "not a model"),
    ],
)
def test_what_cannot_be_explained(model, message):
    with pytest.raises(AdviseeError, match=message):
        extract(model, people(20, 0)[["age", "debt"]])
