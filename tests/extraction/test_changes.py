"""Counterfactuals and expectations. The oracle is the model's own `predict`, on every point of a small space."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from advisee.explain import Extractor
from advisee.explain.extraction import counterfactuals
from advisee.explain.extraction.expectations import PairSearch
from advisee.kb import AdviseeError

SPACE = pd.DataFrame(itertools.product(range(4), repeat=5), columns=list("abcde"))
ROWS = SPACE.sample(200, random_state=0)
SIGNAL = ROWS @ [1, 1, 1, -1, 0.5] + np.random.default_rng(0).normal(0, 0.7, len(ROWS))
MODELS = {
    "forest": lambda: RandomForestClassifier(7, max_depth=4, random_state=0),
    "boosting": lambda: GradientBoostingClassifier(n_estimators=12, max_depth=2, learning_rate=0.5),
    "linear": lambda: LogisticRegression(max_iter=500),
    "neighbours": KNeighborsClassifier,
}


@pytest.mark.parametrize("cuts", [[6.5], [2, 6]])
@pytest.mark.parametrize("name", MODELS)
def test_the_changes_work_and_are_the_fewest(name, cuts, monkeypatch):
    model = MODELS[name]().fit(ROWS, np.digitize(SIGNAL, cuts))
    if name in ("forest", "boosting"):  # So that the proof must find the changes itself.
        monkeypatch.setattr(counterfactuals, "MOST_POINTS", 0)
        monkeypatch.setattr(counterfactuals, "BEAM", 0)
        monkeypatch.setattr(counterfactuals.ChangeSearch, "_by_scores", lambda self: [])
    extractor, truth, to, sizes = Extractor(model, ROWS), model.predict(SPACE), len(cuts), set()
    for place, fixed in itertools.product(range(10), ([], ["a", "b", "c"])):
        row, found = ROWS.iloc[[place]], extractor.counterfactual(place, to, fixed)
        apart = row.iloc[0] != SPACE
        fewest = min(apart.sum(axis=1)[(truth == to) & ~apart[fixed].any(axis=1)], default=math.inf)
        sizes.add(fewest)
        assert found.at_least <= fewest == (math.inf if found.changes is None else len(found.changes))
        if name != "neighbours" and (name != "linear" or len(cuts) == 1):
            assert found.at_least == fewest
        if found.changes:
            assert model.predict(row.assign(**found.changes)) == [to]
            assert set(found.changes).isdisjoint(fixed)
    assert {2, math.inf} <= sizes


def test_a_number_moves_no_further_than_it_must():
    rows = pd.DataFrame({"income": [10.0, 20.0, 80.0, 90.0] * 2, "job": [0] * 4 + [1] * 4})
    extractor = Extractor(
        DecisionTreeClassifier().fit(rows, np.where(rows["income"] > 50, "approved", "rejected")), rows
    )
    assert str(extractor.counterfactual(0)).startswith(
        "The class would be approved, not rejected, if the income were 50.1 (not 10)"
    )
    assert extractor.counterfactual({"income": 85, "job": 0}, "Rejected").changes == {"income": 50}
    assert [extractor.what_if(0, {"Income": income}) for income in (50, 50.1)] == ["rejected", "approved"]
    assert "That is proved" in str(extractor.counterfactual(0, fixed="income"))
    for options in ({"to": "maybe"}, {"fixed": ["salary"]}):
        with pytest.raises(AdviseeError, match="nearest"):
            extractor.counterfactual(0, **options)


def test_named_values_are_proved_for_any_model():
    rows = SPACE.map("wxyz".__getitem__)
    found = Extractor(lambda row: row.count("z") >= 3, rows).counterfactual(0)
    assert (list(found.changes.values()), found.fewest) == (["z"] * 3, True)


@pytest.mark.parametrize("most_rows", [0, 200])
@pytest.mark.parametrize("cuts", [[4], [2, 6]])
@pytest.mark.parametrize("name", ["forest", "boosting"])
def test_expectations_are_proved_or_have_a_pair(name, cuts, most_rows):
    model = MODELS[name]().set_params(max_depth=2).fit(ROWS, np.digitize(SIGNAL, cuts))
    extractor, grid, verdicts = Extractor(model, ROWS), model.predict(SPACE).reshape([4] * 5), set()
    for index, (wanted, rising) in itertools.product(range(5), [(None, True), (len(cuts), True), (len(cuts), False)]):
        found = PairSearch(extractor.inputs, extractor.readable, index, wanted, rising=rising).run("", 60, most_rows)
        if wanted is None:
            holds = not np.diff(grid, axis=index).any()
        else:
            holds = (np.diff((grid == wanted).astype(int), axis=index) * (1 if rising else -1) >= 0).all()
        assert found.holds == holds
        verdicts.add(found.holds)
        if found.pair:
            pair, column = pd.DataFrame(found.pair), SPACE.columns[index]
            assert pair.columns[pair.nunique() > 1].tolist() == [column]
            assert tuple(model.predict(pair)) == found.labels
            assert found.labels[0] != found.labels[1]
            assert wanted is None or (found.labels[0], pair[column].is_monotonic_increasing) == (wanted, rising)
    assert verdicts == {True, False}


def test_a_linear_model_and_a_black_box():
    linear = Extractor(LogisticRegression().fit(ROWS, SIGNAL > 4), ROWS)
    assert [linear.should_never_hurt(name, True).holds for name in "ad"] == [True, False]
    assert linear.should_never_hurt("d", True, higher=False).holds
    rows = np.random.default_rng(0).normal(size=(50, 3))
    box = Extractor(lambda row: row[0] + row[1] / 10_000 > 0, rows)
    slight, none = box.should_not_matter("x1"), box.should_not_matter("x2")
    assert (slight.holds, slight.failing, none.holds) == (False, 0, None)
    assert "not proved" in str(none)
