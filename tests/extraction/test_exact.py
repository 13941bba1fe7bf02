"""The oracle is the model's own `predict`, on every point of a small space."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    KBinsDiscretizer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    PolynomialFeatures,
    StandardScaler,
    TargetEncoder,
)
from sklearn.tree import DecisionTreeClassifier

from advisee.explain import Extractor, extract
from advisee.explain.extraction import exact, prover
from advisee.explain.extraction.certificate import certified
from advisee.grammar.bases import Words, load_base, save_base
from advisee.kb.bit_sets import as_flags
from advisee.kb.revision import all_of
from advisee.kb.revision.formulas import condition, conjuncts
from advisee.kb.revision.point_frames import read_points
from advisee.kb.tables import as_polars

NAMED, NUMBERS = ["colour", "shape"], ["size", "age"]


def space(gaps):
    values = {
        "colour": ["red", "green", "blue", *[np.nan] * gaps],
        "size": [*range(-1, 6), *[np.nan] * gaps],
        "shape": ["flat", "round"],
        "age": range(-1, 25),
    }
    return pd.DataFrame(itertools.product(*values.values()), columns=list(values))


def training(everything, seed, classes):
    random = np.random.default_rng(seed)
    rows = everything[everything["age"].between(0, 23) & ~everything["size"].isin([-1, 5])].sample(
        90, random_state=seed
    )
    signal = (rows["colour"] == "red") * 1.0 + rows["age"] / 12 + rows["size"].isna() + random.normal(0, 0.4, len(rows))
    return rows, np.array(list("abc"))[signal.astype(int) % classes]


def encoded(names, numbers="passthrough", **options):
    return make_column_transformer((names, NAMED), (numbers, NUMBERS), **options)


def forest(**options):
    return RandomForestClassifier(**{"n_estimators": 6, "max_depth": 4, "random_state": 0, **options})


MODELS = {
    "tree": lambda: make_pipeline(encoded(OrdinalEncoder()), DecisionTreeClassifier(random_state=0)),
    "forest": lambda: make_pipeline(encoded(OneHotEncoder(drop="first"), StandardScaler()), forest()),
    "ties": lambda: make_pipeline(encoded(OneHotEncoder(), sparse_threshold=1), forest(max_depth=None)),
    "weights": lambda: make_pipeline(encoded(OrdinalEncoder()), MinMaxScaler(), forest(class_weight="balanced")),
    "extra": lambda: make_pipeline(encoded(TargetEncoder(cv=2)), ExtraTreesClassifier(4, random_state=0)),
    "bins": lambda: make_pipeline(
        encoded(OneHotEncoder(), KBinsDiscretizer(4, strategy="uniform")), VarianceThreshold(0.16), forest()
    ),
    "search": lambda: GridSearchCV(make_pipeline(encoded(OneHotEncoder(max_categories=2)), forest()), {}, cv=2),
    "boosting": lambda: make_pipeline(
        encoded(OneHotEncoder()), GradientBoostingClassifier(n_estimators=8, learning_rate=0.5)
    ),
    "linear": lambda: make_pipeline(encoded(OneHotEncoder(), StandardScaler()), LogisticRegression()),
    "linear bins": lambda: make_pipeline(
        encoded(OneHotEncoder(), KBinsDiscretizer(4, strategy="uniform")), RidgeClassifier()
    ),
    "linear with gaps": lambda: make_pipeline(
        encoded(OneHotEncoder(), SimpleImputer(add_indicator=True)), RidgeClassifier()
    ),
    "gaps": lambda: make_pipeline(encoded(OneHotEncoder()), forest()),
    "imputed gaps": lambda: make_pipeline(
        encoded(
            make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()),
            make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()),
        ),
        forest(),
    ),
}


def covered_by(points, formula):
    return as_flags(points.cover(formula), points.size)


def shorter(body):
    """The body without one of its conditions, or without one end of a range."""
    for part in conjuncts(body) if body.size else ():
        others = all_of(other for other in conjuncts(body) if other is not part)
        yield others
        feature = part.feature
        if feature.numeric and len(part.cuts) == 2:
            for end in (feature.at_most(-1e6), feature.at_least(1e6)):
                cuts = (min(part.cuts[0], end.cuts[0]), max(part.cuts[1], end.cuts[1]))
                if cuts != part.cuts and np.isfinite(part.cuts[0]):
                    yield others & condition(feature, cuts)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", MODELS)
def test_rules_are_exact_and_minimal(name, classes, monkeypatch):
    monkeypatch.setattr(prover, "GROUPS", 2 * classes)  # So that cells need a search of their own.
    monkeypatch.setattr(exact, "LARGE_SPACE", 64 if classes == 2 else 0)  # So that the bound alone goes first.
    everything = space("gaps" in name)
    rows, labels = training(everything, classes, classes)
    model = MODELS[name]().fit(rows, labels)
    table = rows.astype({"size": "Int64"})
    result, truth = extract(model, table), model.predict(everything)
    points, _ = read_points(as_polars(everything), result.base.vocabulary.features)
    assert result.unexplained == 0
    assert result.base.is_consistent()
    assert result.base.is_complete()
    for found in result.explanations:
        (label,) = found.rule.head
        assert (found.exact, found.minimal, found.rule.precision) == (True, True, None)
        assert set(truth[covered_by(points, found.rule.body)]) == {label}
        for body in shorter(found.rule.body) if "bins" not in name and "linear" not in name else ():
            assert set(truth[covered_by(points, body)]) != {label}


@pytest.mark.parametrize("scale", [1e-3, 1, 1e5])
def test_real_numbers_at_the_very_edge_of_a_saved_rule(scale, tmp_path):
    random = np.random.default_rng(1)
    rows = pd.DataFrame(random.normal(size=(80, 3)) * scale, columns=list("abc")).assign(
        d=random.choice([-1.0, 1.0], 80)
    )
    labels = (rows["a"] * rows["d"] + rows["b"] > 0).astype(int)
    model = make_pipeline(*[StandardScaler()] * (scale != 1), forest(max_depth=3)).fit(rows, labels)
    save_base(extract(model, rows).base, tmp_path / "numbers.advice")
    base = load_base(tmp_path / "numbers.advice")
    cuts = {
        name: [cut for rule in base.rules for cut in rule.body.hull.get(base.vocabulary[name], ())] for name in rows
    }
    edges = {name: [cut for cut in each if abs(cut) < 1e30] or [0.0] for name, each in cuts.items()}
    trials = pd.DataFrame(
        {name: random.choice([*each, *np.nextafter(each, -np.inf)], 5000) for name, each in edges.items()}
    )
    decided = base.decide(trials).to_numpy()
    known = pd.notna(decided)
    assert known.sum() > 1000
    assert (decided[known] == model.predict(trials).astype(str)[known]).all()
    assert "e-4" not in (tmp_path / "numbers.advice").read_text()


@pytest.mark.parametrize("given", ["float32", "float64"])
@pytest.mark.parametrize("step", [StandardScaler(), MinMaxScaler(), KBinsDiscretizer(3, strategy="uniform")])
@pytest.mark.parametrize("seed", range(4))
def test_a_model_trained_on_32_bits(given, step, seed):
    """The table may come in either size of float, and the rules hold in both."""
    incomes = np.random.default_rng(seed).integers(100, 999, 7) / 10 if seed else [10.5, 20.5, 80.5]
    rows = pd.DataFrame({"income": sorted(incomes)})
    model = make_pipeline(step, DecisionTreeClassifier()).fit(
        rows.astype("float32"), np.arange(len(rows)) > len(rows) / 2
    )
    base = extract(model, rows.astype(given)).base
    cuts = np.array([cut for rule in base.rules for cuts in rule.body.hull.values() for cut in cuts if abs(cut) < 1e30])
    near = np.concatenate([cuts + step * 2e-6 for step in range(-8, 9)] + [np.nextafter(cuts, 0)])
    for kind in ("float32", "float64"):
        trials = pd.DataFrame({"income": np.setdiff1d(near, incomes if kind != given else []).astype(kind)})
        decided = base.decide(trials)
        assert decided.notna().any()
        assert (decided == model.predict(trials).astype(str))[decided.notna()].all()


def test_many_real_columns_get_a_quick_rule_unless_it_is_to_be_thorough():
    random = np.random.default_rng(0)
    rows = random.normal(size=(300, 16))
    extractor = Extractor(forest(n_estimators=30, max_depth=5).fit(rows, rows[:, :6].sum(axis=1) > 0), rows)
    quick, thorough = ([extractor.rule(row, thorough=flag, verify=True) for row in range(3)] for flag in (False, True))
    assert not any(each.minimal for each in quick)
    assert all(each.minimal for each in thorough)
    assert sum(each.rule.body.size for each in thorough) <= sum(each.rule.body.size for each in quick) < 3 * 16


def test_held_out_rows_show_what_the_table_hides():
    random = np.random.default_rng(0)
    rows, fresh = (pd.DataFrame(random.integers(0, 9, (count, 5))).add_prefix("x") for count in (600, 5000))
    model = forest(max_depth=6).fit(rows, rows.sum(axis=1) + random.normal(0, 4, 600) > 24)
    extractor, later = Extractor(model, rows), Extractor(model, fresh)
    whole, few = extractor.cover(), extractor.cover(max_rules=6)
    assert (whole.unexplained, len(few.base.rules), whole.held_out.rows) == (0, 6, 120)
    assert {min(rule.head) for rule in few.base.rules} == {"True", "False"}
    for result in (whole, few):
        for name, real in later.coverage(result.base).items():
            assert real.fidelity == result.held_out[name].fidelity == 1
            assert result.held_out[name].coverage == pytest.approx(real.coverage, abs=0.2)
    assert whole.held_out["True"].coverage < 0.9


def test_a_forest_averages_and_does_not_vote():
    rows = np.random.default_rng(0).integers(0, 3, (150, 4))
    model = forest(n_estimators=5, max_depth=2).fit(rows, np.random.default_rng(1).integers(0, 2, 150))
    majority = np.mean([tree.predict(rows) for tree in model.estimators_], axis=0).round()
    disputed = np.flatnonzero(majority != model.predict(rows))
    assert len(disputed)
    extractor = Extractor(model, rows)
    assert [extractor.rule(row).rule.head for row in disputed] == [
        {str(label)} for label in model.predict(rows[disputed])
    ]


@pytest.mark.parametrize("name", ["forest", "ties", "gaps"])
def test_both_provers_agree_with_predict_on_any_region(name):
    everything, random = space("gaps" in name), np.random.default_rng(0)
    rows, labels = training(everything, 0, 3)
    model = MODELS[name]().fit(rows, labels)
    extractor = Extractor(model, rows.astype({"size": "Int64"}))
    inputs, trees = extractor.inputs, extractor.readable
    codings = trees.codings
    points, truth = inputs.read(as_polars(everything)), model.classes_.searchsorted(model.predict(everything))
    codes = [coding.codes(column) for coding, column in zip(codings, points.T, strict=True)]
    verdicts = set()
    for _ in range(40):
        region = [np.unique(random.choice(each, random.integers(1, 4))) for each in codes]
        found = set(truth[np.all(list(map(np.isin, codes, region)), axis=0)])
        own, reached = min(found), np.all(list(trees.reached(region)), axis=0)
        duels = [prover.Duel(trees, own, rival) for rival in range(3) if rival != own]
        proved = all(duel.counterexample(region, reached, prover.Allowance(np.inf)) is None for duel in duels)
        assert proved == certified(trees, region, own) == (len(found) == 1)
        verdicts.add(proved)
    assert verdicts == {True, False}


def test_trees_with_more_leaves_than_a_word_has_bits():
    everything = np.array(list(itertools.product(range(4), repeat=6)))
    random = np.random.default_rng(0)
    rows = random.permutation(everything)[:1500]
    model = forest(max_depth=None).fit(rows, rows[:, :3].sum(axis=1) + random.normal(0, 1.5, 1500) > 4.5)
    assert model.estimators_[0].get_n_leaves() > 200
    extractor, truth = Extractor(model, rows), model.predict(everything).astype(str)
    points, _ = read_points(as_polars(pd.DataFrame(everything).add_prefix("x")), extractor.vocabulary.features)
    for row in range(15):
        rule = extractor.rule(row, widen=True, verify=row < 3).rule
        assert set(truth[covered_by(points, rule.body)]) == rule.head
        assert all(set(truth[covered_by(points, body)]) != rule.head for body in shorter(rule.body))


def test_out_of_time_the_rule_is_exact_but_not_minimal():
    everything = space(False)
    rows, labels = training(everything, 0, 2)
    model = MODELS["ties"]().fit(rows, labels)
    extractor = Extractor(model, rows)
    points, _ = read_points(as_polars(everything), extractor.vocabulary.features)
    hurried, truth = [extractor.rule(row, seconds=0) for row in range(10)], model.predict(everything)
    assert not all(found.minimal for found in hurried)
    assert all(found.exact and set(truth[covered_by(points, found.rule.body)]) == found.rule.head for found in hurried)
    result = extractor.cover(seconds=0)
    assert result.unexplained > 0
    assert result.base.decide(rows).to_list() == model.predict(rows).tolist()


def test_a_row_that_is_not_in_the_table():
    rows = pd.DataFrame({"age": [20.5, 30.5, 40.5, 50.5], "pets": [0, 1, 0, 1]})
    extractor = Extractor(DecisionTreeClassifier().fit(rows, ["no", "no", "yes", "yes"]), rows)
    said = [
        Words(extractor.vocabulary).rule(extractor.rule(row).rule) for row in (3, {"age": 35.51, "pets": 7}, [1, 0])
    ]
    assert said == [
        "If the age is at least 35.6 then the class is yes.",
        "If the age is at least 35.51 then the class is yes.",
        "If the age is at most 35.5 then the class is no.",
    ]


def test_a_step_that_mixes_inputs_is_never_called_exact():
    rows = np.random.default_rng(0).integers(0, 5, (60, 2))
    extractor = Extractor(make_pipeline(PolynomialFeatures(), forest()).fit(rows, rows.prod(axis=1) > 3), rows)
    assert "PolynomialFeatures" in extractor.obstacle
    assert not extractor.rule(0).exact
