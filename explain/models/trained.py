"""One face for every kind of model: columns in, a prediction for each row out, and its parts where they can be read."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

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

    def prepared(self, columns: Columns) -> Any:
        """The dense or sparse matrix that the last step sees, by the model's own code."""
        raise Unreadable("Python code")

    @abstractmethod
    def _predict(self, columns: Columns) -> np.ndarray: ...

    def _numbers(self, columns: Columns) -> np.ndarray:
        return self._predict(columns)

    def _scorer(self) -> Ensemble | Weights:
        raise Unreadable("Python code, which I can run but not read")
