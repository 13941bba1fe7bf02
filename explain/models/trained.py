"""One face for every kind of model: columns in, a prediction for each row out, and its parts where they can be read."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...grammar.write.phrasing import listed
from ...kb.errors import AdviseeError
from .ensemble import Ensemble, Weights
from .failures import Unreadable, guarded

Columns = Sequence[np.ndarray] | np.ndarray
"""An array of cells for each input."""


@dataclass
class Preparation:
    """What a model does to its inputs first. Proofs need each prepared column to follow one input, in a known way."""

    categories: dict[int, list[Any]] = field(default_factory=dict)
    """The values that the model knows for an input."""
    bin_edges: dict[int, list[float]] = field(default_factory=dict)
    takes_gaps: set[int] = field(default_factory=set)
    obstacle: str | None = None
    """A step that mixes inputs, or that is not known."""


class TrainedModel(ABC):
    inputs: int | None = None
    input_names: list[str] | None = None
    classes: np.ndarray | None = None
    """A classifier's labels, in the order of its scores, if it tells them."""
    preparation = Preparation()
    has_trees = False
    """Whether its last step is a kind of trees that `scorer` knows."""

    def __init__(self, raw: Any) -> None:
        self.raw = raw

    def predict(self, columns: Columns) -> np.ndarray:
        """A label or a number for each row, or a row of numbers."""
        with guarded():
            predictions = self._predict(columns)
        return predictions[:, 0] if predictions.shape[1:] == (1,) else predictions

    def numbers(self, columns: Columns) -> np.ndarray:
        """A row for each row: the model's outputs, which for a classifier are its probabilities, or none."""
        with guarded():
            return np.asarray(self._numbers(columns), float).reshape(len(columns[0]), -1)

    def scorer(self) -> Ensemble | Weights:
        """The last step, which takes the `prepared` columns. Raises `Unreadable`."""
        with guarded():
            scorer = self._scorer()
        if self.preparation.obstacle:
            raise Unreadable(self.preparation.obstacle)
        return scorer

    def spelled(self, label: str) -> str:
        """What `predict` calls a class that a table's label column names."""
        return label

    def prepared(self, columns: Columns) -> Any:
        """The dense or sparse matrix that the last step sees, by the model's own code."""
        raise Unreadable("Python code")

    @abstractmethod
    def _predict(self, columns: Columns) -> np.ndarray: ...

    def _numbers(self, columns: Columns) -> np.ndarray:
        return self._predict(columns)

    def _scorer(self) -> Ensemble | Weights:
        raise Unreadable("Python code, which I can run but not read")


class NamedClasses(TrainedModel):
    """A classifier whose classes go by other names, as "rejected" and "approved" for a booster's 0 and 1."""

    def __init__(self, model: TrainedModel, names: Sequence[str]) -> None:
        super().__init__(model.raw)
        if model.classes is None or not _are_numbered(model.classes):
            raise AdviseeError(
                "The model does not number its classes, so they cannot be named.", "Leave the names out."
            )
        self.numbered, self._own = model, model.classes
        if not stand_for(names, self._own) or len(set(names)) != len(names) or not all(names):
            raise AdviseeError(
                f"The model has {len(self._own):,} classes: {listed(list(map(str, self._own)), most=12)}.",
                "Give each a name of its own, in that order.",
            )
        self.classes = self.names = np.array(names)
        self.inputs, self.input_names = model.inputs, model.input_names
        self.preparation, self.has_trees = model.preparation, model.has_trees

    def spelled(self, label: str) -> str:
        names = {class_key(own): name for own, name in zip(self._own.tolist(), self.names.tolist(), strict=True)}
        return names.get(class_key(label), label)

    def prepared(self, columns: Columns) -> Any:
        return self.numbered.prepared(columns)

    def _predict(self, columns: Columns) -> np.ndarray:
        return self.names[(self.numbered.predict(columns)[:, None] == self._own).argmax(axis=1)]

    def _numbers(self, columns: Columns) -> np.ndarray:
        return self.numbered.numbers(columns)

    def _scorer(self) -> Ensemble | Weights:
        return self.numbered.scorer()


def class_key(label: Any) -> str:
    """A label from a file is text, where the model's may be a number or a truth value."""
    text = str(label).strip().removesuffix(".0")
    return {"false": "0", "true": "1"}.get(text.lower(), text)


def stand_for(names: Sequence[str], own: np.ndarray | None) -> bool:
    """Whether a base's classes are names for a model's numbered ones, in their order."""
    if own is None or not _are_numbered(own) or len(names) != len(own):
        return False
    return set(map(class_key, names)).isdisjoint(map(class_key, own))


def _are_numbered(classes: np.ndarray) -> bool:
    return classes.dtype.kind in "iufb"
