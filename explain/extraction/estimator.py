"""A scikit-learn classifier that follows a base, and a model wherever the base leaves the class open."""

from typing import Any, NamedTuple

import numpy as np

from ...kb.errors import AdviseeError, extra
from ...kb.revision import Base
from ...kb.revision.features import unknown
from .inputs import frame_of

with extra("models"):
    import polars as pl
    from sklearn.base import BaseEstimator, ClassifierMixin, clone
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted


class Decisions(NamedTuple):
    labels: np.ndarray
    decided_by: np.ndarray
    """For each row: "base", "model", or "both" where the base ruled out the model's class and left it a choice."""
    model_labels: np.ndarray


class CoachedClassifier(ClassifierMixin, BaseEstimator):
    """Ready to predict if `model` is fitted. `fit` trains a clone of the model and leaves the base as it is."""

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
        return getattr(self, "model_", self.model)

    @property
    def classes_(self) -> np.ndarray:
        """The model's classes, and any that only the base has, as values of the model's type."""
        own = np.asarray(self._model.classes_)
        new = sorted(set(self.base.vocabulary.classes) - set(map(str, own)))
        try:
            return np.union1d(own, np.array(new).astype(own.dtype if own.dtype.kind in "iufO" else str)) if new else own
        except ValueError as error:
            raise unknown(new[0], "a class of the model", map(str, own)) from error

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
        allowed, classes = self._allowed(X), self.classes_
        own = np.asarray(self._model.predict(X))
        chosen = classes.searchsorted(own)
        settled, kept = allowed.sum(axis=1) == 1, allowed[np.arange(len(own)), chosen]
        chosen[settled] = allowed[settled].argmax(axis=1)
        if (overruled := ~settled & ~kept).any():
            chosen[overruled] = self._shares(X, allowed)[overruled].argmax(axis=1)
        return Decisions(classes[chosen], np.where(settled, "base", np.where(kept, "model", "both")), own)

    @available_if(lambda self: hasattr(self._model, "predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        """The model's probabilities, given that the class is one that the base allows."""
        return self._shares(X, self._allowed(X))

    def relabel(self, X: Any) -> pl.DataFrame:
        """The rows for retraining, with the columns `class`, `model class` and `decided by`."""
        labels, decided_by, own = (column.tolist() for column in self.decisions(X))
        added = {"class": labels, "model class": own, "decided by": decided_by}
        return self._frame(X).with_columns(pl.Series(name, cells) for name, cells in added.items())

    def _frame(self, X: Any) -> pl.DataFrame:
        return frame_of(X, [feature.name for feature in self.base.vocabulary.features])

    def _allowed(self, X: Any) -> np.ndarray:
        """For each row and each of `classes_`. Where the base's rules leave no class, the model is free."""
        check_is_fitted(self)
        names, known = list(map(str, self.classes_)), self.base.vocabulary.classes
        if set(known).isdisjoint(map(str, self._model.classes_)):
            raise AdviseeError("The base and the model have no class in common.", "Extract the base from this model.")
        by_base = self.base.allowed(self._frame(X), strict=False)
        silent = by_base.all(axis=1) & (len(known) > 1) | ~by_base.any(axis=1)
        allowed = np.zeros((len(by_base), len(names)), bool)
        allowed[:, list(map(names.index, known))] = by_base
        return allowed | np.reshape(silent, (-1, 1))

    def _shares(self, X: Any, allowed: np.ndarray) -> np.ndarray:
        shares = np.zeros(allowed.shape)
        if hasattr(self._model, "predict_proba"):
            shares[:, self.classes_.searchsorted(self._model.classes_)] = self._model.predict_proba(X)
        shares *= allowed
        shares = np.where(shares.any(axis=1, keepdims=True), shares, allowed)
        return shares / shares.sum(axis=1, keepdims=True)
