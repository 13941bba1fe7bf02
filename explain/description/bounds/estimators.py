"""Reading scikit-learn estimators as layers or trees."""

from typing import Any

import numpy as np

from . import functions
from .classes import Leads
from .enclosure import Bounder, Unsupported, rivals
from .graph import Layer, Linear
from .network import Network
from .trees import Trees

ACTIVATIONS = {"relu": functions.RELU, "tanh": functions.TANH, "logistic": functions.SIGMOID, "exp": functions.EXP}
SCALERS = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}
TREES = {"DecisionTree", "ExtraTree", "RandomForest", "ExtraTrees", "GradientBoosting"}
LINEAR = {"LinearSVC", "LinearSVR", "LinearDiscriminantAnalysis"}
"""Besides those in sklearn.linear_model."""


def stages(model: Any) -> list[Any]:
    """The transformers and then the estimator, out of any pipelines and searches around them."""
    if hasattr(model, "best_estimator_"):
        return stages(model.best_estimator_)
    if _kind(model) == "Pipeline":
        return [stage for _, step in model.steps if step not in (None, "passthrough") for stage in stages(step)]
    return [model]


def bound_estimator(model: Any, inputs: int) -> Bounder:
    *transformers, estimator = stages(model)
    if _kind(estimator).removesuffix("Regressor").removesuffix("Classifier") in TREES:
        return _trees(transformers, estimator)
    start = Layer(inputs)
    values = start.values()
    for transformer in transformers:
        values = _transformed(values, transformer)
    if _kind(estimator) in ("MLPRegressor", "MLPClassifier"):
        hidden = [estimator.activation] * (len(estimator.coefs_) - 1)
        last = "identity" if hasattr(estimator, "classes_") else estimator.out_activation_
        for weights, bias, name in zip(estimator.coefs_, estimator.intercepts_, [*hidden, last], strict=True):
            values = values.mapped(weights.T).shifted(bias)
            values = values if name == "identity" else values.through(ACTIVATIONS[name])
        weights = estimator.coefs_[0]
    elif hasattr(estimator, "coef_") and (
        _kind(estimator) in LINEAR or type(estimator).__module__.startswith("sklearn.linear_model.")
    ):
        weights = estimator.coef_.toarray() if hasattr(estimator.coef_, "toarray") else estimator.coef_
        values = values.mapped(np.atleast_2d(weights)).shifted(estimator.intercept_)
        if type(getattr(getattr(estimator, "_base_loss", None), "link", None)).__name__ == "LogLink":
            values = values.through(functions.EXP)
    else:
        raise Unsupported(type(estimator).__name__)
    # A model that was trained on 32-bit numbers is likely to be run on them.
    dtype = np.float32 if weights.dtype == np.float32 else np.float64
    if not hasattr(estimator, "classes_"):
        return Network(start, values, dtype)
    scores = Linear.joined([Linear.constant([0.0]), values]) if len(values) == 1 else values
    parts = [scores.softmax()] if gives_probabilities(model) else []
    network = Network(start, Linear.joined([*parts, scores.mapped(rivals(len(scores)))]), dtype)
    return Leads(network, len(scores), 64 * float(np.finfo(dtype).eps))


def gives_probabilities(model: Any) -> bool:
    """Whether we offer a classifier's probabilities. For some kinds they are not a softmax or a mean of trees."""
    estimator = stages(model)[-1]
    one_against_rest = getattr(estimator, "solver", "") == "liblinear" or getattr(estimator, "multi_class", "") == "ovr"
    unusual = _kind(estimator) in ("SGDClassifier", "GradientBoostingClassifier", "LinearDiscriminantAnalysis")
    return hasattr(model, "predict_proba") and not unusual and not (one_against_rest and len(model.classes_) > 2)


def _kind(part: Any) -> str:
    """The class's name, if it is scikit-learn's own: a subclass may compute something else."""
    return type(part).__name__ if type(part).__module__.startswith("sklearn.") else ""


def _transformed(values: Linear, transformer: Any) -> Linear:
    if _kind(transformer) in SCALERS:
        minus, over, times, plus = _scaling(transformer)
        values = values.shifted(-minus).scaled(times / over).shifted(plus)
        return values.through(functions.clip(*_limits(transformer))) if getattr(transformer, "clip", False) else values
    if _kind(transformer) == "PolynomialFeatures":
        return _monomials(values, transformer.powers_)
    if _kind(transformer) == "PCA" and not transformer.whiten:
        return values.shifted(-transformer.mean_).mapped(transformer.components_)
    raise Unsupported(type(transformer).__name__)


def _scaling(scaler: Any) -> list[np.ndarray]:
    """The four steps of (x - minus) / over * times + plus, as the scaler takes them."""
    minus, over, times, plus = 0.0, 1.0, 1.0, 0.0
    if _kind(scaler) == "MinMaxScaler":
        times, plus = scaler.scale_, scaler.min_
    elif scaler.scale_ is not None:
        over = scaler.scale_
    if getattr(scaler, "with_mean", False) or getattr(scaler, "with_centering", False):
        minus = scaler.mean_ if _kind(scaler) == "StandardScaler" else scaler.center_
    return [np.broadcast_to(step, scaler.n_features_in_).astype(float) for step in (minus, over, times, plus)]


def _limits(scaler: Any) -> tuple[float, float]:
    return getattr(scaler, "feature_range", (-1.0, 1.0))


def _monomials(values: Linear, powers: np.ndarray) -> Linear:
    """Each monomial as the square of a smaller one, or else as a product of two, with one layer for each degree."""
    wanted = [tuple(np.repeat(np.arange(len(row)), row).tolist()) for row in powers]
    halves: dict[tuple[int, ...], tuple[tuple[int, ...], tuple[int, ...]]] = {}
    pending = list(wanted)
    while pending:
        if len(factors := pending.pop()) > 1 and factors not in halves:
            halves[factors] = factors[::2], factors[1::2]
            pending += halves[factors]
    known = Linear.joined([Linear.constant([1.0]), values])
    place: dict[tuple[int, ...], int] = {(): 0}
    place.update({(column,): column + 1 for column in range(len(values))})
    for degree, square in sorted({(len(factors), left == right) for factors, (left, right) in halves.items()}):
        group = [f for f, (left, right) in halves.items() if (len(f), left == right) == (degree, square)]
        left, right = (known.take([place[halves[factors][side]] for factors in group]) for side in (0, 1))
        place |= {factors: len(known) + row for row, factors in enumerate(group)}
        known = Linear.joined([known, left.times(left if square else right)])
    return known.take([place[factors] for factors in wanted])


def _trees(transformers: list[Any], estimator: Any) -> Bounder:
    for transformer in transformers:
        if _kind(transformer) not in SCALERS:
            raise Unsupported(f"{type(transformer).__name__} before trees")
    steps = [(_scaling(scaler), _limits(scaler) if getattr(scaler, "clip", False) else None) for scaler in transformers]

    def seen(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
        for (minus, over, times, plus), limits in steps:
            values = (values - minus[columns]) / over[columns] * times[columns] + plus[columns]
            values = np.clip(values, *limits) if limits else values
        return values

    members = [estimator] if hasattr(estimator, "tree_") else np.ravel(estimator.estimators_).tolist()
    trees = [member.tree_ for member in members]
    classes = len(getattr(estimator, "classes_", ()))
    boosted = _kind(estimator).startswith("GradientBoosting")
    if boosted:
        if estimator.init not in (None, "zero"):
            raise Unsupported("gradient boosting with an init estimator")
        start = estimator._raw_predict_init(np.zeros((1, estimator.n_features_in_)))[0]
        units = estimator.learning_rate * np.eye(len(start))
        values = [tree.value[:, 0] * units[place % len(start)] for place, tree in enumerate(trees)]
    else:
        values = [tree.value.reshape(tree.node_count, -1) / len(trees) for tree in trees]
        start = np.zeros(values[0].shape[1])
    if not classes:
        return Trees(trees, values, start, seen)
    contest = rivals(classes)[:, -len(start) :].T  # Boosting gives two classes one score, that of the second.
    if boosted:
        return Leads(Trees(trees, [value @ contest for value in values], start @ contest, seen), classes, 1e-9)
    # One tree breaks a tie for the first class, so its pick is known leaf by leaf.
    scores = [np.eye(classes)[values[0].argmax(1)]] if len(trees) == 1 else values
    both = [np.hstack([value, score @ contest]) for value, score in zip(values, scores, strict=True)]
    return Leads(Trees(trees, both, np.zeros(classes * classes), seen), classes, 1e-9, chances=True)
