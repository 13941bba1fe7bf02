"""A scikit-learn classifier that follows a base's feedback where that applies, and a model everywhere else."""

from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, extra
from ...kb.revision import Base
from ...kb.revision.features import CLASS_INPUT
from ..models.inputs import Inputs, frame_of
from ..models.wrappers import trained
from .correction import Correction, CorrectionEffect, Decisions

with extra("models"):
    import polars as pl
    from sklearn.base import BaseEstimator, ClassifierMixin, clone
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted


class _BareModel:
    """A booster or an ONNX model, with the methods of a classifier."""

    def __init__(self, raw: Any) -> None:
        self.raw, self._model = raw, trained(raw)
        if self._model.classes is None:
            raise AdviseeError(
                "The model does not tell its classes.", "Give a classifier, with its labels if it is ONNX."
            )
        self.classes_ = self._model.classes

    def predict(self, X: Any) -> np.ndarray:
        inputs = Inputs(self._model, X)
        return inputs.predict(inputs.points)

    def predict_proba(self, X: Any) -> np.ndarray:
        inputs = Inputs(self._model, X)
        chances = self._model.numbers(inputs.columns(inputs.points))
        if chances.shape[1] != len(self.classes_):
            raise AdviseeError("The model gives no probabilities.", "Export it with them, or use predict.")
        return chances


class CoachedClassifier(ClassifierMixin, BaseEstimator):
    """Ready to predict if `model` is fitted. `fit` trains a clone of the model and leaves the base as it is.

    Only the feedback that the base has accepted overrides the model. Its explanations and data describe one model as it
    was, so they would undo any retraining.
    """

    def __init__(self, model: Any, base: Base) -> None:
        self.model = model
        self.base = base

    def fit(self, X: Any, y: Any, **parameters: Any) -> "CoachedClassifier":
        self.model_ = clone(self.model).fit(X, y, **parameters)  # pyright: ignore[reportAttributeAccessIssue]
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self._model, "classes_")

    @property
    def _model(self) -> Any:
        model = getattr(self, "model_", self.model)
        if hasattr(model, "fit") or hasattr(model, "classes_"):
            return model
        if getattr(self, "_bare", None) is None or self._bare.raw is not model:
            self._bare = _BareModel(model)
        return self._bare

    def __getstate__(self) -> dict[str, Any]:
        state: Any = super().__getstate__()
        return {name: value for name, value in state.items() if name != "_bare"}

    @property
    def classes_(self) -> np.ndarray:
        """The model's classes, and any that only the base has, as values of the model's type."""
        return self._correction.classes

    @property
    def _correction(self) -> Correction:
        return Correction(self.base, np.asarray(self._model.classes_))

    @property
    def n_features_in_(self) -> int:
        return self._model.n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self._model.feature_names_in_

    def predict(self, X: Any) -> np.ndarray:
        return self.decisions(X).labels

    def decided_by(self, X: Any) -> np.ndarray:
        return self.decisions(X).decided_by

    def decisions(self, X: Any) -> Decisions:
        allowed, own = self._allowed(X), np.asarray(self._model.predict(X))
        return self._correction.decisions(allowed, own, lambda: self._chances(X))

    @available_if(lambda self: hasattr(self._model, "predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        """The model's own probabilities, given that the class is one that the feedback allows."""
        allowed = self._allowed(X)
        return self._correction.shares(allowed, self._chances(X))

    def relabel(self, X: Any, y: Any = None) -> Any:
        """The rows for retraining, with the columns `class`, `model class` and `decided by`, as pandas if X is.

        `class` keeps the true labels `y`, or else those of X's own column `class`, wherever the feedback allows them.
        With no true labels it keeps the model's. If the model has an input called "class", the column is `label`.
        """
        name = "label" if any(each.name == CLASS_INPUT for each in self.base.vocabulary.features) else "class"
        if name in getattr(X, "columns", ()):
            y, X = X[name] if y is None else y, X[[column for column in X.columns if column != name]]
        labels, decided_by, own = self.decisions(X)
        if y is not None:
            truth = self._correction.true_places(y, len(labels))
            kept = self._allowed(X)[np.arange(len(truth)), truth]
            labels = np.where(kept, self.classes_[truth], labels)
            decided_by = np.where(kept, "label", np.where(decided_by == "base", "base", "both"))
        added = {name: labels, "model class": own, "decided by": decided_by}
        if hasattr(X, "assign"):
            return X.assign(**added)
        return self._frame(X).with_columns(pl.Series(name, cells.tolist()) for name, cells in added.items())

    def effect(self, X: Any, y: Any) -> CorrectionEffect:
        """The accuracy on these rows before and after the feedback."""
        decisions = self.decisions(X)
        return self._correction.effect(decisions, y)

    def _frame(self, X: Any) -> pl.DataFrame:
        names = [feature.name for feature in self.base.vocabulary.features]
        return frame_of(X.toarray() if hasattr(X, "toarray") else X, names)

    def _allowed(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._correction.allowed(self._frame(X))

    def _chances(self, X: Any) -> np.ndarray | None:
        return self._model.predict_proba(X) if hasattr(self._model, "predict_proba") else None
