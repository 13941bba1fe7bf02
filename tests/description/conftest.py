import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn import ensemble, linear_model, preprocessing
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from advisee.explain.description import Describer

EXAMPLES = Path(__file__).parents[2] / "examples" / "describe"


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test may teach the real user's learner."""
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def brake():
    describer = Describer(EXAMPLES / "brake.onnx", EXAMPLES / "brake.toml", seconds=600)
    describer.boxes = 3000
    return describer


def _recipes():
    """Each estimator, and what it is trained to predict."""
    relu = {"hidden_layer_sizes": (6, 5), "max_iter": 25, "solver": "lbfgs", "random_state": 0}
    few = {"n_estimators": 5, "max_depth": 4, "random_state": 0}
    return {
        "linear": (linear_model.LinearRegression(), "number"),
        "ridge": (make_pipeline(preprocessing.RobustScaler(), linear_model.Ridge()), "numbers"),
        "poisson": (linear_model.PoissonRegressor(), "count"),
        "polynomial": (make_pipeline(preprocessing.PolynomialFeatures(4), linear_model.Ridge()), "number"),
        "MLP": (make_pipeline(preprocessing.StandardScaler(), MLPRegressor(**relu)), "numbers"),
        "logistic MLP": (MLPRegressor(activation="logistic", **relu), "number"),
        "MLP classifier": (MLPClassifier(**relu), "class"),
        "binary MLP": (MLPClassifier(activation="tanh", **relu), "binary"),
        "logistic": (make_pipeline(preprocessing.MinMaxScaler(clip=True), linear_model.LogisticRegression()), "class"),
        "scaled tree": (make_pipeline(preprocessing.StandardScaler(), DecisionTreeRegressor(max_depth=3)), "number"),
        "tree classifier": (DecisionTreeClassifier(max_depth=7, random_state=0), "class"),
        "forest": (ensemble.RandomForestRegressor(**few), "numbers"),
        "forest classifier": (ensemble.ExtraTreesClassifier(**few), "class"),
        "boosting": (ensemble.GradientBoostingRegressor(**few), "number"),
        "binary boosting": (ensemble.GradientBoostingClassifier(**few), "binary"),
        "boosting classifier": (ensemble.GradientBoostingClassifier(**few), "class"),
    }


@pytest.fixture(scope="session")
def estimators():
    """Trained on three inputs from -2 to 2."""
    points = np.random.default_rng(0).uniform(-2, 2, (200, 3))
    number = np.sin(points[:, 0]) + points[:, 1] * points[:, 2] / 3
    targets = {
        "number": number,
        "numbers": np.column_stack([number, points[:, 1] ** 2]),
        "count": np.exp(number),
        "binary": (number > 0).astype(int),
        "class": np.array(["keep", "sell", "scrap"])[np.digitize(number, [-0.5, 0.5])],
    }
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        return {name: model.fit(points, targets[target]) for name, (model, target) in _recipes().items()}


@pytest.fixture(params=_recipes())
def estimator(request, estimators):
    return estimators[request.param]
