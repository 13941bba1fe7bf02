"""Reading scikit-learn estimators as layers."""

from typing import Any

import numpy as np

from ...models.scikit import coefficients, is_linear, kind_of
from ...models.wrappers import EstimatorModel
from . import functions
from .classes import Leads, picking
from .enclosure import Bounder, Unsupported, rivals
from .graph import Layer, Linear
from .network import Network

ACTIVATIONS = {"relu": functions.RELU, "tanh": functions.TANH, "logistic": functions.SIGMOID, "exp": functions.EXP}
SCALERS = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}


def bound_estimator(model: EstimatorModel, inputs: int, sign: int) -> Bounder:
    transformers, estimator = model.steps, model.last_step
    start = Layer(inputs)
    values = start.values()
    for transformer in transformers:
        values = _transformed(values, transformer)
    if kind_of(estimator) in ("MLPRegressor", "MLPClassifier"):
        hidden = [estimator.activation] * (len(estimator.coefs_) - 1)
        last = "identity" if hasattr(estimator, "classes_") else estimator.out_activation_
        for weights, bias, name in zip(estimator.coefs_, estimator.intercepts_, [*hidden, last], strict=True):
            values = values.mapped(weights.T).shifted(bias)
            values = values if name == "identity" else values.through(ACTIVATIONS[name])
        weights = estimator.coefs_[0]
    elif is_linear(estimator):
        weights = coefficients(estimator)
        values = values.mapped(weights).shifted(estimator.intercept_)
        if type(getattr(getattr(estimator, "_base_loss", None), "link", None)).__name__ == "LogLink":
            values = values.through(functions.EXP)
    else:
        raise Unsupported(type(estimator).__name__)
    # A model that was trained on 32-bit numbers is likely to be run on them.
    dtype = np.float32 if weights.dtype == np.float32 else np.float64
    if not hasattr(estimator, "classes_"):
        return picking(start, values, dtype, sign)
    scores = Linear.joined([Linear.constant([0.0]), values]) if len(values) == 1 else values
    parts = [scores.softmax()] if gives_probabilities(model) else []
    network = Network(start, Linear.joined([*parts, scores.mapped(rivals(len(scores)))]), dtype)
    return Leads(network, len(scores), 64 * float(np.finfo(dtype).eps))


def gives_probabilities(model: EstimatorModel) -> bool:
    """Whether we offer a classifier's probabilities. For some kinds they are not a softmax or a mean of trees."""
    estimator = model.last_step
    one_against_rest = getattr(estimator, "solver", "") == "liblinear" or getattr(estimator, "multi_class", "") == "ovr"
    unusual = kind_of(estimator) in ("SGDClassifier", "GradientBoostingClassifier", "LinearDiscriminantAnalysis")
    return not unusual and not (one_against_rest and len(model.raw.classes_) > 2)


def _transformed(values: Linear, transformer: Any) -> Linear:
    if kind_of(transformer) in SCALERS:
        minus, over, times, plus = _scaling(transformer)
        values = values.shifted(-minus).scaled(times / over).shifted(plus)
        return values.through(functions.clip(*_limits(transformer))) if getattr(transformer, "clip", False) else values
    if kind_of(transformer) == "PolynomialFeatures":
        return _monomials(values, transformer.powers_)
    if kind_of(transformer) == "PCA" and not transformer.whiten:
        return values.shifted(-transformer.mean_).mapped(transformer.components_)
    raise Unsupported(type(transformer).__name__)


def _scaling(scaler: Any) -> list[np.ndarray]:
    """The four steps of (x - minus) / over * times + plus, as the scaler takes them."""
    minus, over, times, plus = 0.0, 1.0, 1.0, 0.0
    if kind_of(scaler) == "MinMaxScaler":
        times, plus = scaler.scale_, scaler.min_
    elif scaler.scale_ is not None:
        over = scaler.scale_
    if getattr(scaler, "with_mean", False) or getattr(scaler, "with_centering", False):
        minus = scaler.mean_ if kind_of(scaler) == "StandardScaler" else scaler.center_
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
