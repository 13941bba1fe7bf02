import pickle

import polars as pl
import pytest
import skops.io
from lightgbm import LGBMClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from advisee.explain import Extractor, load_model
from advisee.kb import AdviseeError


def tree():
    return DecisionTreeClassifier().fit([[0], [1]], ["no", "yes"])


def test_a_pickle_needs_permission(tmp_path):
    (tmp_path / "tree.pkl").write_bytes(pickle.dumps(tree()))
    with pytest.raises(AdviseeError, match=r"runs any code.*--allow-pickle"):
        load_model(tmp_path / "tree.pkl")
    assert load_model(tmp_path / "tree.pkl", allow_pickle=True).predict([[1]]) == ["yes"]


def test_a_skops_file_that_names_a_function_needs_permission(tmp_path):
    skops.io.dump(make_pipeline(FunctionTransformer(abs), tree()), tmp_path / "tree.skops")
    with pytest.raises(AdviseeError, match=r"could run code.*builtins\.abs"):
        load_model(tmp_path / "tree.skops")
    assert load_model(tmp_path / "tree.skops", allow_pickle=True)[0].func is abs


def test_a_damaged_tree_is_refused(tmp_path):
    model = tree()
    model.tree_.children_right[0] = 99
    skops.io.dump(model, tmp_path / "tree.skops")
    with pytest.raises(AdviseeError, match="damaged"):
        load_model(tmp_path / "tree.skops")


@pytest.mark.parametrize("name", ["model.skops", "model.onnx", "model.txt"])
@pytest.mark.parametrize("content", [None, b"", b"age,class\n1,yes\n"])
def test_files_that_hold_no_model(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(AdviseeError, match=name):
        load_model(tmp_path / name)


def test_import_paths():
    assert load_model("pickle:Pickler.dump") is pickle.Pickler.dump
    for source in ("pickle:nothing", "no_such_module:model", "nowhere/pickle.py:dumps"):
        with pytest.raises(AdviseeError, match="Cannot load"):
            load_model(source)


def test_searches_and_selectors_need_no_permission(tmp_path):
    rows, labels = [[0, 1], [1, 0], [0, 2], [1, 3]] * 2, [0, 1] * 4
    steps = make_pipeline(SelectKBest(chi2, k=1), HistGradientBoostingClassifier(max_iter=1))
    for scoring in (None, "f1"):
        search = GridSearchCV(steps, {"selectkbest__k": [1, 2]}, cv=StratifiedKFold(2), scoring=scoring).fit(
            rows, labels
        )
        skops.io.dump(search, tmp_path / "search.skops")
        assert (load_model(tmp_path / "search.skops").predict(rows) == search.predict(rows)).all()


@pytest.mark.parametrize("booster", [XGBClassifier(n_estimators=2), LGBMClassifier(n_estimators=2, verbose=-1)])
def test_a_skops_pipeline_with_a_booster_needs_no_permission(tmp_path, booster):
    rows = [[number] for number in range(60)]
    model = make_pipeline(StandardScaler(), booster).fit(rows, [int(row[0] >= 30) for row in rows])
    skops.io.dump(model, tmp_path / "boosted.skops")
    assert Extractor(load_model(tmp_path / "boosted.skops"), pl.DataFrame({"size": [0, 59]})).labels.tolist() == [0, 1]
