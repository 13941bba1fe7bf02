"""Estimators, boosters and plain functions as trained models."""

import warnings
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, extra
from .boosters import boosted
from .ensemble import Ensemble, Weights
from .failures import guarded
from .pipelines import Tracing, stages
from .scikit import TREES, family_of, kind_of, read_estimator
from .trained import Columns, NamedClasses, TrainedModel, stand_for


def trained(model: Any) -> TrainedModel:
    """For an ONNX model, anything with `predict`, or a function that takes one row."""
    if isinstance(model, TrainedModel):
        return model
    with guarded():
        if type(model).__name__ == "ModelProto":
            from .onnx_model import OnnxModel

            return OnnxModel(model)
        if hasattr(model, "predict"):
            return EstimatorModel(model)
    if callable(model):
        return _Function(model)
    raise AdviseeError(
        f"A {type(model).__name__} is not a model.",
        "Give a scikit-learn estimator, an XGBoost, LightGBM or ONNX model, or a function that takes one row.",
    )


def with_names(model: Any, names: Sequence[str]) -> Any:
    """The model with these names for its classes 0, 1 and so on. With none, the model itself."""
    return NamedClasses(trained(model), names) if names else model


def in_terms_of(model: Any, classes: Sequence[str]) -> TrainedModel:
    """The model, with a base's names for its classes if it only numbers them."""
    found = trained(model)
    return NamedClasses(found, classes) if stand_for(classes, found.classes) else found


class _Function(TrainedModel):
    def _predict(self, columns: Columns) -> np.ndarray:
        if isinstance(columns, np.ndarray):
            return np.array([np.ravel(self.raw(row)) for row in columns.T])
        return np.array([self.raw(row) for row in zip(*(column.tolist() for column in columns), strict=True)])


class EstimatorModel(TrainedModel):
    def __init__(self, raw: Any) -> None:
        super().__init__(raw)
        if kind_of(raw) or type(raw).__module__ in ("xgboost.sklearn", "lightgbm.sklearn"):
            _refuse_unfitted(raw)
        *self.steps, self.last_step = stages(raw)
        self._boosted = boosted(self.last_step)
        self._bare = self._boosted if type(raw).__name__ == "Booster" else None
        names, self.inputs = getattr(raw, "feature_names_in_", None), getattr(raw, "n_features_in_", None)
        if self._boosted and not self.steps:
            names, self.inputs = self._boosted.names, self._boosted.width
        self.input_names = None if names is None else [str(name) for name in names]
        if hasattr(raw, "classes_"):
            if isinstance(raw.classes_, list) and np.ndim(raw.classes_[0]):
                raise AdviseeError("This classifier gives several labels at once.", "Train one for each label.")
            self.classes = np.asarray(raw.classes_)
        elif self._bare and self._bare.classes:
            self.classes = np.arange(self._bare.classes)
        self.has_trees = bool(self._boosted) or family_of(self.last_step) in TREES
        tracing = Tracing(self.steps, self.last_step, self._boosted, self.inputs)
        self.preparation, self._native = tracing.found, tracing.native
        self._known = self._boosted.categories() if self._boosted else {}

    def _arranged(self, columns: Columns) -> Any:
        """The columns as the model takes them: a frame if it was fitted on one, or else a matrix."""
        if self.input_names is None and not self._native:
            kind = np.result_type(*(column.dtype for column in columns))
            return np.array(columns, kind if kind in (object, np.float32) else float).T
        names = self.input_names or range(len(columns))
        if find_spec("pandas"):
            import pandas

            cells: list[Any] = list(columns)
            for index, known in self._native.items():
                # A value that the model never met stays, so that the library treats it as it always does.
                unknown = pandas.Series(cells[index]).dropna().unique().tolist()
                cells[index] = pandas.Categorical(cells[index], list(dict.fromkeys([*known, *unknown])))
            return pandas.DataFrame(dict(zip(names, cells, strict=True)), copy=False)
        if self._native:
            raise AdviseeError("The model takes pandas categories, and pandas is not installed.", "Install pandas.")
        with extra("tables"):
            import polars

        series = [column.tolist() if column.dtype == object else column for column in columns]
        return polars.DataFrame(dict(zip(map(str, names), series, strict=True)), strict=False)

    def _call(self, method: Callable[[Any], Any], columns: Columns) -> np.ndarray:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "X does not have valid feature names")
            return np.asarray(method(self._arranged(columns)))

    def _predict(self, columns: Columns) -> np.ndarray:
        if self._bare is None:
            return self._call(self.raw.predict, columns)
        predictions = self._call(self._bare.run, columns)
        return self._bare.labels(predictions) if self._bare.classes else predictions

    def _numbers(self, columns: Columns) -> np.ndarray:
        if self.classes is None:
            return self._predict(columns)
        if hasattr(self.raw, "predict_proba"):
            return self._call(self.raw.predict_proba, columns)
        if self._bare and not self._bare.gives_labels:
            chances = self._call(self._bare.run, columns)
            return chances if chances.ndim > 1 else np.stack([1 - chances, chances], axis=1)
        return np.empty((len(columns[0]), 0))

    def prepared(self, columns: Columns) -> Any:
        if not self.steps and not self._known and not self.preparation.categories:
            return np.array(columns, float).T
        with guarded(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The values that are tried lie far outside the data.
            rows: Any = self._arranged(columns)
            for step in self.steps:
                rows = step.transform(rows)
            if kind_of(self.last_step) and getattr(self.last_step, "_preprocessor", None):
                rows = self.last_step._preprocessor.transform(rows)
            if self._known and hasattr(rows, "iloc"):
                return _with_codes(rows, self._known)
            return rows.tocsr() if hasattr(rows, "tocsr") else np.asarray(rows, float)

    def _scorer(self) -> Ensemble | Weights:
        return self._boosted.ensemble() if self._boosted else read_estimator(self.last_step)


def _with_codes(frame: Any, known: dict[int, list[Any]]) -> np.ndarray:
    """The frame as a booster sees it: each category by its code from training, and any other as missing."""
    columns = [column for _, column in frame.items()]
    for index, values in known.items():
        columns[index] = columns[index].astype(object).map({value: code for code, value in enumerate(values)})
    return np.array([column.to_numpy(float) for column in columns]).T


def _refuse_unfitted(model: Any) -> None:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(model)
    except NotFittedError as error:
        raise AdviseeError(f"The {type(model).__name__} is not fitted.", "Call its fit method first.") from error
