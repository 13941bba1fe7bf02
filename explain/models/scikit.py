"""Reading the trees and weights of scikit-learn's estimators."""

from typing import Any

import numpy as np

from .ensemble import Ensemble, TreeNodes, ValueSet, Weights, as_scores
from .failures import Unreadable

FORESTS = {"DecisionTree", "ExtraTree", "RandomForest", "ExtraTrees"}
TREES = {*FORESTS, "GradientBoosting", "HistGradientBoosting"}
_LINEAR = {"LinearSVC", "LinearSVR", "LinearDiscriminantAnalysis"}
"""Besides those in sklearn.linear_model."""


def kind_of(step: Any) -> str:
    """The name of a class of scikit-learn's own. A subclass may do anything, so it has none."""
    return type(step).__name__ if type(step).__module__.startswith("sklearn.") else ""


def family_of(estimator: Any) -> str:
    return kind_of(estimator).removesuffix("Regressor").removesuffix("Classifier")


def is_linear(estimator: Any) -> bool:
    known = kind_of(estimator) in _LINEAR or type(estimator).__module__.startswith("sklearn.linear_model.")
    return known and hasattr(estimator, "coef_")


def coefficients(estimator: Any) -> np.ndarray:
    return np.atleast_2d(estimator.coef_.toarray() if hasattr(estimator.coef_, "toarray") else estimator.coef_)


def read_estimator(estimator: Any) -> Ensemble | Weights:
    family = family_of(estimator)
    if hasattr(estimator, "classes_") and getattr(estimator, "n_outputs_", 1) != 1:
        raise Unreadable("a classifier with several labels")
    if family in FORESTS:
        return _forest(estimator)
    if family == "GradientBoosting":
        return _boosted(estimator)
    if family == "HistGradientBoosting":
        return _histogram_boosted(estimator)
    if is_linear(estimator) and hasattr(estimator, "classes_"):
        return _linear(estimator)
    raise Unreadable(type(estimator).__name__)


def _nodes(tree: Any, scores: np.ndarray) -> TreeNodes:
    sides = tree.children_left, tree.children_right
    return TreeNodes(*sides, tree.feature, tree.threshold, tree.missing_go_to_left, scores)


def _forest(estimator: Any) -> Ensemble:
    members = [each.tree_ for each in getattr(estimator, "estimators_", [estimator])]
    trees = [_nodes(tree, tree.value.reshape(tree.node_count, -1)) for tree in members]
    return Ensemble(trees, np.zeros(trees[0].scores.shape[1]), compares=np.float32, averages=True, chances="scores")


def _widened(estimator: Any, start: np.ndarray) -> tuple[np.ndarray, int]:
    """The first scores, and the place of the first that has trees."""
    if hasattr(estimator, "classes_") and len(start) == 1:
        return np.array([0, start[0]]), 1
    return start, 0


def _boosted(estimator: Any) -> Ensemble:
    if estimator.init not in (None, "zero"):
        raise Unreadable("gradient boosting with an init estimator")
    start, first = _widened(estimator, estimator._raw_predict_init(np.zeros((1, estimator.n_features_in_)))[0])
    trees = [
        _nodes(member.tree_, as_scores(estimator.learning_rate * member.tree_.value[:, 0, 0], place, len(start)))
        for stage in estimator.estimators_
        for place, member in enumerate(stage, first)
    ]
    return Ensemble(trees, start, compares=np.float32)


def _histogram_boosted(estimator: Any) -> Ensemble:
    if not hasattr(estimator, "classes_") and type(estimator._loss.link).__name__ != "IdentityLink":
        raise Unreadable(f"the loss {estimator.loss}")
    start, first = _widened(estimator, np.ravel(estimator._baseline_prediction))
    trees = []
    for stage in estimator._predictors:
        for place, member in enumerate(stage, first):
            nodes, sets = member.nodes, {}
            for node in np.flatnonzero(nodes["is_categorical"] > nodes["is_leaf"]).tolist():
                bits = member.raw_left_cat_bitsets[nodes["bitset_idx"][node]].astype("<u4").view(np.uint8)
                sets[node] = ValueSet(np.flatnonzero(np.unpackbits(bits, bitorder="little")).tolist(), go_left=True)
            left, right = (np.where(nodes["is_leaf"], -1, nodes[side].astype(int)) for side in ("left", "right"))
            tests = nodes["feature_idx"], nodes["num_threshold"], nodes["missing_go_to_left"]
            trees.append(TreeNodes(left, right, *tests, as_scores(nodes["value"], place, len(start)), sets))
    return Ensemble(trees, start, compares=np.float64, chances="softmax")


def _linear(estimator: Any) -> Weights:
    matrix = coefficients(estimator).astype(float)
    start = np.broadcast_to(estimator.intercept_, len(matrix)).astype(float)
    if len(matrix) == 1:
        matrix, start = np.vstack([np.zeros_like(matrix), matrix]), np.array([0, start[0]])
    return Weights(matrix, start, np.float32 if estimator.coef_.dtype == np.float32 else np.float64)
