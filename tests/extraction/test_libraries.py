"""Boosted trees of each library. The oracle is its own `predict`, at and just beside every threshold."""

import json
import pickle
from functools import cache

import lightgbm
import numpy as np
import onnx
import pandas as pd
import pytest
import xgboost
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from advisee.explain import CoachedClassifier, Describer, Domain, Extractor, load_model
from advisee.explain.models.coding import codes_of
from advisee.explain.models.wrappers import trained
from advisee.grammar import parse_feedback
from advisee.kb import AdviseeError
from advisee.kb.tables import as_polars

JOBS = ["pilot", "clerk", "none", "cook", "nurse"]
NUMBERS = ["net pay", "debts"]


def table(classes):
    random = np.random.default_rng(classes)
    rows = pd.DataFrame(
        {
            "net pay": random.choice([0, np.nan, *random.normal(size=12).round(2)], 240),
            "job": pd.Categorical(random.choice([*JOBS, None], 240), JOBS),
            "debts": random.integers(-2, 5, 240),
        }
    )
    signal = rows["net pay"].fillna(0.7).abs() + rows["job"].isin(["none", "nurse"]) + (rows["debts"] == 0) + 0.3
    return rows, (signal + random.normal(0, 0.3, 240)).to_numpy().astype(int) % classes


def xgb(**options):
    return xgboost.XGBClassifier(**{"n_estimators": 6, "max_depth": 3, "n_jobs": 1, **options})


def lgb(**options):
    small = {"min_child_samples": 3, "min_data_per_group": 3, "cat_smooth": 1, "learning_rate": 0.4}
    return lightgbm.LGBMClassifier(n_estimators=6, num_leaves=6, n_jobs=1, verbose=-1, **small, **options)


def behind(encoder, model, numbers="passthrough", **options):
    return make_pipeline(make_column_transformer((encoder, ["job"]), (numbers, NUMBERS), **options), model)


MODELS = {
    "XGBoost": lambda: xgb(enable_categorical=True, max_cat_to_onehot=1),
    "XGBoost, pruned dart": lambda: behind(
        OrdinalEncoder(), xgb(booster="dart", rate_drop=0.5, tree_method="exact", gamma=3)
    ),
    "XGBoost, sparse": lambda: behind(OneHotEncoder(), xgb(), sparse_threshold=1),
    "LightGBM": lgb,
    "LightGBM, zero as missing": lambda: behind(OneHotEncoder(), lgb(zero_as_missing=True)),
    "LightGBM, no missing": lambda: behind(OneHotEncoder(), lgb(use_missing=False), StandardScaler()),
    "histograms": lambda: HistGradientBoostingClassifier(
        max_iter=6, max_depth=3, learning_rate=0.5, min_samples_leaf=3
    ),
    "ONNX forest": lambda: RandomForestClassifier(4, max_depth=5, random_state=0),
    "ONNX boosting": lambda: GradientBoostingClassifier(n_estimators=6, learning_rate=0.5),
}


@cache
def fitted(name, classes):
    """The model, its table, and its own `predict`."""
    rows, labels = table(classes)
    if not name.startswith("ONNX"):
        model = MODELS[name]().fit(rows, labels)
        return model, rows, model.predict
    import onnxruntime

    rows = rows.rename(columns={"net pay": "pay"}).assign(job=rows["job"].astype(object).fillna("other"))
    steps = (OneHotEncoder(), ["job"]), (make_pipeline(SimpleImputer(), StandardScaler()), ["pay", "debts"])
    pipeline = make_pipeline(make_column_transformer(*steps), MODELS[name]()).fit(rows, labels)
    model = to_onnx(pipeline, rows[:1].astype({"pay": "float32", "debts": "float32"}))
    session = onnxruntime.InferenceSession(model.SerializeToString())

    def predict(frame):
        feeds = {name: frame[[name]].to_numpy(object if name == "job" else np.float32) for name in frame}
        return np.concatenate(
            [session.run(None, {n: f[at : at + 40] for n, f in feeds.items()})[0] for at in range(0, len(frame), 40)]
        )

    return model, rows, predict


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


def at_thresholds(extractor, rows):
    random, trials = np.random.default_rng(0), {}
    for name, coding in zip(rows, extractor.readable.codings, strict=True):
        values = rows[name].unique()
        if coding.feature.numeric:
            values = [*values, *coding.ends, *map(coding.after, coding.ends)]
        trials[name] = pd.Series(values, dtype=rows[name].dtype).sample(1500, replace=True, random_state=random).array
    return pd.DataFrame(trials)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", MODELS)
def test_trees_and_rules_agree_with_predict(name, classes):
    model, rows, predict = fitted(name, classes)
    extractor = Extractor(model, rows)
    assert extractor.obstacle is None
    forest, trials = extractor.readable, at_thresholds(extractor, rows)
    truth, codes = predict(trials), codes_of(forest.codings, extractor.inputs.read(as_polars(trials)))
    assert [forest.vote(forest.leaves_at(each)) for each in codes] == truth.tolist()
    base = extractor.cover().base
    decided = base.decide(trials)
    assert base.is_consistent()
    assert decided.notna().mean() > 0.5
    assert (decided == truth.astype(str))[decided.notna()].all()


@pytest.mark.parametrize("name", MODELS)
def test_proved_descriptions_agree_with_predict(name):
    model, rows, predict = fitted(name, 3)
    describer = Describer(model, table=rows)
    describer.samples = 256
    answer = describer.ask("When is the class 1?")
    assert min(answer.shares.yes, answer.shares.no) > 0.02 > answer.shares.undecided
    partition, jobs = answer.partition, np.array(describer.vocabulary.categories["job"], object)
    proved = np.flatnonzero(partition.verdict != 2)
    for corner in partition.corners(proved):
        trials = pd.DataFrame(dict(zip(rows, corner, strict=True)))
        trials["job"] = pd.Series(jobs[corner[1].astype(int)]).replace("missing", None).astype(rows["job"].dtype)
        assert ((predict(trials) == 1) == (partition.verdict[proved] == 1)).all()
    assert describer.ask("When is the probability of 1 at least 0.5?").shares.undecided < 0.02


@pytest.mark.parametrize(
    "model",
    [
        xgboost.XGBRegressor(n_estimators=5, max_depth=2, n_jobs=1),
        lightgbm.LGBMRegressor(n_estimators=20, num_leaves=4, verbose=-1, n_jobs=1),
    ],
    ids=["XGBoost", "LightGBM"],
)
def test_boosted_numbers_are_described(model):
    points = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    model.fit(points, points.sum(axis=1) + 3)
    partition = Describer(model, Domain(dict.fromkeys("ab", (-1, 1)), ["y"])).ask("When is y above 3?").partition
    proved = np.flatnonzero(partition.verdict != 2)
    assert partition.shares.undecided < 0.02
    for corner in partition.corners(proved):
        assert ((model.predict(corner.T) > 3) == (partition.verdict[proved] == 1)).all()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("file", ["model.json", "model.ubj", "bare.json", "model.txt"])
def test_the_libraries_own_files(advisee, tmp_path, file, classes):
    model, rows, predict = fitted("LightGBM" if file.endswith("txt") else "XGBoost", classes)
    saved = model.booster_ if file.endswith("txt") else model.get_booster() if "bare" in file else model
    saved.save_model(tmp_path / file)
    rows.to_csv(tmp_path / "rows.csv", index=False)
    assert (Extractor(load_model(tmp_path / file), tmp_path / "rows.csv").labels == predict(rows)).all()
    assert json.loads(advisee("extract", tmp_path / file, tmp_path / "rows.csv", "--row", 2, "--json").out)["exact"]
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:1500])
    with pytest.raises(AdviseeError, match=file):
        load_model(tmp_path / file)


@pytest.mark.parametrize("name", ["LightGBM", "ONNX forest"])
def test_a_model_without_an_estimator_can_be_corrected(name):
    model, rows, predict = fitted(name, 2)
    bare = getattr(model, "booster_", model)
    base = Extractor(bare, rows).cover(max_rules=1, seconds=0).base
    coached = CoachedClassifier(bare, base.revise(parse_feedback("If the debts is 4 then the class is 0.", base)).base)
    wanted = np.where(rows["debts"] == 4, 0, predict(rows))
    assert (coached.predict(rows) == wanted).all()
    assert (pickle.loads(pickle.dumps(coached)).predict_proba(rows)[rows["debts"] == 4, 0] == 1).all()


def test_onnx_trees_that_split_on_several_categories():
    """As LightGBM is exported: "is 1 or 4" is two tests that share a leaf."""
    trees = onnx.helper.make_node(
        "TreeEnsembleClassifier",
        ["x"],
        ["label", "chances"],
        domain="ai.onnx.ml",
        classlabels_int64s=[0, 1],
        nodes_treeids=[0] * 4,
        nodes_nodeids=[0, 1, 2, 3],
        nodes_featureids=[0] * 4,
        nodes_modes=["BRANCH_EQ", "BRANCH_EQ", "LEAF", "LEAF"],
        nodes_values=[1.0, 4.0, 0.0, 0.0],
        nodes_truenodeids=[2, 2, 0, 0],
        nodes_falsenodeids=[1, 3, 0, 0],
        class_treeids=[0, 0],
        class_nodeids=[2, 3],
        class_ids=[0, 0],
        class_weights=[1.0, -1.0],
    )
    header = '<ir_version: 8, opset_import: ["" : 17, "ai.onnx.ml" : 1]>'
    model = onnx.parser.parse_model(f"{header} g (float[n, 1] x) => (int64[n] label, float[n, 2] chances) {{}}")
    model.graph.node.append(trees)
    found = Extractor(model, pd.DataFrame({"zone": range(6)})).rule(1, widen=True)
    assert (found.text, found.exact) == ("If the zone is 1 or 4 then the class is 1.", True)


def test_a_booster_that_gives_labels_has_no_probabilities():
    points = np.arange(20.0)[:, None]
    options = {"objective": "multi:softmax", "num_class": 2, "nthread": 1}
    booster = xgboost.train(options, xgboost.DMatrix(points, points > 9), 2)
    answer = Describer(booster, Domain({"x": (0, 20)})).ask("When is the class 1?")
    assert (answer.shares.yes, answer.vocabulary.names) == (pytest.approx(0.5), ["x"])


def test_early_stopping_is_kept(tmp_path):
    rows, labels = table(2)
    model = xgb(n_estimators=30, enable_categorical=True, early_stopping_rounds=8)
    model.fit(rows, labels, eval_set=[(rows, 1 - labels)], verbose=False).save_model(tmp_path / "model.json")
    assert model.best_iteration + 1 < model.get_booster().num_boosted_rounds()
    for each in (model, load_model(tmp_path / "model.json")):
        extractor = Extractor(each, rows)
        assert extractor.readable.tree_count == model.best_iteration + 1
        assert (extractor.labels == model.predict(rows)).all()


@pytest.mark.parametrize(
    ("model", "part"), [(lgb(linear_tree=True), "linear leaves"), (xgb(missing=0, enable_categorical=True), "missing")]
)
def test_what_no_proof_sees_through_is_sampled(model, part):
    rows, labels = table(2)
    extractor = Extractor(model.fit(rows, labels), rows)
    assert part in extractor.obstacle
    assert not extractor.rule(0).exact


def test_a_model_that_is_misread_is_never_called_exact():
    model, rows, _ = fitted("LightGBM", 2)
    wrapped = trained(model)
    ensemble = wrapped.scorer()
    ensemble.scores *= -1
    wrapped.scorer = lambda: ensemble
    assert "does not compute" in Extractor(wrapped, rows).obstacle
