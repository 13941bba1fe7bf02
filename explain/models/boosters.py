"""XGBoost and LightGBM, as bare boosters or inside their scikit-learn estimators."""

import json
from abc import ABC, abstractmethod
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError
from .ensemble import Ensemble, TreeNodes, ValueSet, as_scores
from .failures import Unreadable

LIGHTGBM_ZERO = float(np.float32(1e-35))


class Boosted(ABC):
    """What the two libraries tell in different ways."""

    width: int
    names: list[str] | None
    classes: int
    """How many there are, or 0 for a model that gives numbers."""
    gives_labels = False
    """Whether the bare booster gives a class, and no probabilities."""

    @abstractmethod
    def categories(self) -> dict[int, list[Any]]:
        """The columns that it takes as pandas categories, with the value of each code."""

    @abstractmethod
    def coded_columns(self) -> list[int]:
        """The columns that it splits as categories, whether they come as values or as codes."""

    @abstractmethod
    def ensemble(self) -> Ensemble: ...

    @abstractmethod
    def run(self, rows: Any) -> np.ndarray:
        """The bare booster's own prediction."""

    def labels(self, predictions: np.ndarray) -> np.ndarray:
        """The classes that the library's estimator would pick from these predictions."""
        if self.gives_labels:
            return predictions.astype(int)
        return predictions.argmax(axis=1) if predictions.ndim > 1 else (predictions > 0.5).astype(int)


def boosted(model: Any) -> Boosted | None:
    """A subclass may compute something else, so only the libraries' own classes count."""
    module = type(model).__module__
    if module in ("xgboost.core", "xgboost.sklearn"):
        return _XGBoost(model)
    if module in ("lightgbm.basic", "lightgbm.sklearn"):
        return _LightGBM(model)
    return None


class _XGBoost(Boosted):
    """It goes left below a threshold, right for a listed category, and compares and adds in 32 bits."""

    def __init__(self, model: Any) -> None:
        self._model, self._is_bare = model, not hasattr(model, "get_booster")
        self._booster = model if self._is_bare else model.get_booster()
        self.width, self.names = self._booster.num_features(), self._booster.feature_names
        settings = json.loads(self._booster.save_config())["learner"]
        self._objective = settings["objective"]["name"]
        self.gives_labels = self._objective == "multi:softmax"
        self.classes = 2 if self._objective.startswith("binary:") else int(settings["learner_model_param"]["num_class"])

    @cached_property
    def _learner(self) -> dict[str, Any]:
        return json.loads(self._booster.save_raw("json"))["learner"]

    def coded_columns(self) -> list[int]:
        return [column for column, kind in enumerate(self._booster.feature_types or ()) if kind == "c"]

    def categories(self) -> dict[int, list[Any]]:
        if not self.coded_columns():
            return {}
        booster = self._learner["gradient_booster"]
        stored = booster.get("gbtree", booster)["model"].get("cats", {}).get("enc", [])
        return {column: _stored_values(each) for column, each in enumerate(stored) if each["values"]}

    def run(self, rows: Any) -> np.ndarray:
        return self._booster.inplace_predict(rows)

    def ensemble(self) -> Ensemble:
        booster, parameters = self._learner["gradient_booster"], self._learner["learner_model_param"]
        if booster["name"] == "gblinear":
            raise Unreadable("XGBoost's linear booster")
        if self._objective not in _XGBOOST_OBJECTIVES:
            raise Unreadable(f"the objective {self._objective}")
        if not self._is_bare and not np.isnan(self._model.missing):
            raise Unreadable("a number that stands for a missing value")
        if self.classes and int(parameters["num_target"]) > 1:
            raise Unreadable("a classifier with several labels")
        model, count = booster.get("gbtree", booster)["model"], self.classes or int(parameters["num_target"])
        start = np.array(json.loads(parameters["base_score"]), np.float32).astype(float) + np.zeros(count)
        logistic = self._objective == "binary:logistic"
        if logistic:
            start = np.array([0, np.log(start[0] / (1 - start[0]))])
        used = len(model["trees"])
        if not self._is_bare and (best := self._booster.attr("best_iteration")) is not None:
            used = model["iteration_indptr"][int(best) + 1]  # The estimator stops there, and a bare booster does not.
        weights = booster.get("weight_drop") or [1.0] * used
        trees = [
            _xgboost_tree(tree, weight, 1 if logistic else place, count)
            for tree, weight, place in zip(model["trees"][:used], weights, model["tree_info"], strict=False)
        ]
        return Ensemble(trees, start, compares=np.float32, adds=np.float32, chances="softmax", absent_is_missing=True)


_XGBOOST_OBJECTIVES = {
    "binary:logistic",
    "multi:softprob",
    "multi:softmax",
    "reg:squarederror",
    "reg:absoluteerror",
    "reg:pseudohubererror",
    "reg:quantileerror",
    "reg:squaredlogerror",
}
"""Those that leave a sum as it is, or pick the class with the highest."""


def _stored_values(stored: dict[str, Any]) -> list[Any]:
    if "offsets" not in stored:
        return stored["values"]
    if not all(0 <= byte < 128 for byte in stored["values"]):
        raise AdviseeError(
            "XGBoost has cut short the names of this model's categories, because some are not plain ASCII.",
            "Train it with ASCII names, or behind an OrdinalEncoder in a Pipeline.",
        )
    return [bytes(stored["values"][start:stop]).decode() for start, stop in pairwise(stored["offsets"])]


def _xgboost_tree(tree: dict[str, Any], weight: float, place: int, count: int) -> TreeNodes:
    if int(tree["tree_param"]["size_leaf_vector"]) > 1:
        raise Unreadable("trees with several outputs")
    numbers = np.array(tree["split_conditions"], np.float32)  # A split's threshold, or a leaf's value.
    spans = zip(tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"], strict=True)
    return TreeNodes(
        np.array(tree["left_children"]),
        np.array(tree["right_children"]),
        np.array(tree["split_indices"]),
        np.nextafter(numbers, np.float32(-np.inf)),
        np.array(tree["default_left"]),
        as_scores(numbers.astype(float) * weight, place, count),
        {node: ValueSet(tree["categories"][start : start + size], go_left=False) for node, start, size in spans},
    )


class _LightGBM(Boosted):
    """It goes left up to a threshold or for a listed category, and compares and adds in 64 bits."""

    def __init__(self, model: Any) -> None:
        self._booster = getattr(model, "booster_", model)
        self.width, self.names = self._booster.num_feature(), self._booster.feature_name()
        if self.names == [f"Column_{column}" for column in range(self.width)]:
            self.names = None
        heading = self._booster.dump_model(num_iteration=1)
        self._objective, *self._options = heading.get("objective", "custom").split()
        self.classes = 0
        if self._objective in ("binary", "multiclass", "multiclassova"):
            self.classes = max(2, heading["num_class"])

    def coded_columns(self) -> list[int]:
        parameters = self._booster.params
        listed = parameters.get("categorical_column") or parameters.get("categorical_feature") or []
        return sorted(column for column in listed if isinstance(column, int))

    def categories(self) -> dict[int, list[Any]]:
        stored, columns = self._booster.pandas_categorical or [], self.coded_columns()
        if stored and len(stored) != len(columns):
            raise AdviseeError(
                "This LightGBM model does not record which of its columns were pandas categories.",
                "Train it with every categorical feature as an unordered category, or with none as a category.",
            )
        return dict(zip(columns, stored, strict=False))

    def run(self, rows: Any) -> np.ndarray:
        return self._booster.predict(rows)

    def ensemble(self) -> Ensemble:
        plain = ("binary", "multiclass", "regression", "regression_l1", "huber", "fair", "quantile", "mape")
        if self._objective not in plain or "sqrt" in self._options:
            raise Unreadable(f"the objective {self._objective}")
        model = self._booster.dump_model()  # Up to the best iteration, as in predict.
        each_round, count = model["num_tree_per_iteration"], self.classes or 1
        weight = each_round / len(model["tree_info"]) if model["average_output"] else 1.0
        if self._objective == "binary":
            weight *= float(self._options[0].removeprefix("sigmoid:"))
        trees = [
            _lightgbm_tree(tree["tree_structure"], weight, count - each_round + place % each_round, count)
            for place, tree in enumerate(model["tree_info"])
        ]
        return Ensemble(trees, np.zeros(count), compares=np.float64, chances="softmax", tiny=LIGHTGBM_ZERO)


def _lightgbm_tree(root: dict[str, Any], weight: float, place: int, count: int) -> TreeNodes:
    nodes, rows, sets = [root], [], {}
    for number, node in enumerate(nodes):  # The list grows as children are found.
        if "leaf_coeff" in node:
            raise Unreadable("trees with linear leaves")
        if "leaf_value" in node:
            rows.append((-1, -1, 0, 0.0, False, node["leaf_value"] * weight, False))
            continue
        threshold, gaps = node["threshold"], node["missing_type"]
        if node["decision_type"] == "==":
            sets[number] = ValueSet(list(map(int, str(threshold).split("||"))), go_left=True)
            threshold, gaps, missing_goes_left = 0.0, "NaN", False
        elif gaps == "None":  # It met no gap in training, and takes one as 0.
            missing_goes_left = threshold >= 0
        else:
            missing_goes_left = node["default_left"]
        children = len(nodes), len(nodes) + 1
        rows.append((*children, node["split_feature"], threshold, missing_goes_left, 0.0, gaps == "Zero"))
        nodes += node["left_child"], node["right_child"]
    left, right, column, thresholds, missing, values, zero = map(np.array, zip(*rows, strict=True))
    return TreeNodes(left, right, column, thresholds, missing, as_scores(values, place, count), sets, zero)
