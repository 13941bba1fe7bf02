"""A trained model as a description needs it: its outputs at points, and bounds on them over boxes.

A classifier has one more output for each class, after any others: its lead, which is above 0 where it is picked.
"""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...grammar.descriptions import number
from ...kb.errors import AdviseeError, LimitExceeded
from ..models.ensemble import Ensemble
from ..models.failures import Unreadable, guarded
from ..models.inputs import Inputs
from ..models.trained import Columns, NamedClasses, TrainedModel
from ..models.translation import translate
from ..models.wrappers import EstimatorModel, trained
from .bounds import Bounder, Leads, Linear, Network, Unsupported, bound_estimator, gives_probabilities, rivals
from .bounds.classes import picking
from .bounds.scaling import Rescaled, Scaling
from .bounds.trees import bound_trees
from .domain import Domain

MAX_CLASSES = 40


class BoundedModel:
    def __init__(self, model: TrainedModel, table: Inputs | None = None, names: Sequence[str] = ()) -> None:
        """With a `table`, a named value stands as its place among the input's values, plus any fraction.

        `names` are for the classes, in place of the model's own labels.
        """
        self.model, self._table = model, table
        self.inputs, self.input_names = model.inputs, model.input_names
        self._onnx: Any = model if hasattr(model, "last_node") else None
        self._labels = self._onnx_labels() if self._onnx else model.classes
        self.classes = [] if self._labels is None else list(names or map(_label, self._labels))
        if len(self.classes) == 1 or len(self.classes) > MAX_CLASSES:
            raise LimitExceeded(
                f"A classifier may have 2 to {MAX_CLASSES} classes, and this one has {len(self.classes)}.",
                "Describe one that was trained on another set of classes.",
            )
        self._scaling: Scaling | None = None
        self._sign = 0
        """1 if the class is the highest output, and -1 if it is the lowest."""
        self._has_numbers = not self.classes or not isinstance(model, EstimatorModel) or gives_probabilities(model)

    @staticmethod
    def of(model: Any) -> "BoundedModel":
        if isinstance(model, NamedClasses):
            return BoundedModel(model.numbered, names=model.names.tolist())
        return BoundedModel(trained(model))

    def within(self, domain: Domain) -> "BoundedModel":
        """The model in the domain's units, and with the output that the domain picks as its class."""
        new = copy.copy(self)
        if domain.scaling:
            given = [domain.scaling.get(name, {}) for name in domain.inputs]
            means, scales = ([[each.get(key, usual)] for each in given] for key, usual in (("mean", 0), ("scale", 1)))
            new._scaling = Scaling(np.array(means, float), np.array(scales, float))
        if domain.picks:
            if self.classes or len(domain.outputs) > MAX_CLASSES:
                raise AdviseeError(
                    f"Only a model that gives 2 to {MAX_CLASSES} numbers and no class can have an output picked.",
                    "Take the line with picks out of the domain.",
                )
            new.classes, new._sign = list(domain.outputs), -1 if domain.picks == "lowest" else 1
        return new

    def run(self, points: np.ndarray) -> np.ndarray:
        """The outputs, by the model's own code. Points are columns, here and in the result."""
        columns = self._columns(points)
        numbers = self.model.numbers(columns).T if self._has_numbers else points[:0]
        if self._sign:
            picked = (self._sign * numbers).argmax(0)
            return np.vstack([numbers, np.where(picked == np.arange(len(self.classes))[:, None], 1.0, -1.0)])
        if self._labels is None:
            return numbers
        picked = self.model.predict(columns)
        return np.vstack([numbers, np.where(picked == self._labels[:, None], 1.0, -1.0)])

    def predict(self, columns: Sequence[np.ndarray]) -> np.ndarray:
        """For each row, the class that is picked, or else the first output."""
        outputs = self.run(np.array(columns))
        return np.array(self.classes)[outputs[-len(self.classes) :].argmax(0)] if self.classes else outputs[0]

    def coded(self, frame: Any) -> "tuple[BoundedModel, Inputs] | None":
        """If the model takes named values from this table: the model that takes their codes, and the table."""
        if not self.input_names or not self.model.preparation.categories:
            return None
        table = Inputs(self.model, frame, real=True)
        return BoundedModel(self.model, table, self.classes), table

    def bounder(self, points: np.ndarray) -> Bounder:
        """The bounds, once they agree with the model's own code at some points: we read a model, and may misread it."""
        values = self.run(points)
        numbers = len(values) - len(self.classes)
        try:
            with guarded():
                bounder = self._bounder(points, numbers)
        except Unreadable as error:
            raise Unsupported(str(error)) from error
        if self._scaling:
            bounder = Rescaled(bounder, self._scaling)
        if bounder.width == len(values):
            low, high = bounder.enclose(points, points, range(bounder.width))[:2]
            low[numbers:], high[numbers:] = np.where(low[numbers:] > 0, 1, -1), np.where(high[numbers:] > 0, 1, -1)
            if not ((values < low) | (values > high)).any():
                return bounder
        raise Unsupported("a step that does not compute what I take it to")

    def _columns(self, points: np.ndarray) -> Columns:
        if self._scaling:
            points = self._scaling.applied(points)
        return self._table.columns(points.T) if self._table else np.asarray(points, float)

    def _bounder(self, points: np.ndarray, numbers: int) -> Bounder:
        if self.model.has_trees:
            ensemble = self.model.scorer()
            assert isinstance(ensemble, Ensemble)
            if self.model.preparation.categories and not self._table:
                raise Unreadable("categories, for which it needs named inputs and I need a table")
            routings = translate(self._table or Inputs(self.model, points.T, real=True), ensemble)
            return bound_trees(ensemble, routings, len(self.classes), chances=numbers > 0, sign=self._sign)
        if self._table:
            raise Unreadable("inputs that are categories")
        if self._onnx:
            return self._bound_graph()
        if isinstance(self.model, EstimatorModel):
            return bound_estimator(self.model, len(points), self._sign)
        raise Unreadable("Python code, which I can run but not read")

    def _onnx_labels(self) -> np.ndarray | None:
        model = self._onnx
        if model.classes is not None or not model.label_output:
            return model.classes
        if scores := model.scores_name():
            return np.arange(len(self._translated([scores])[1][0]))
        raise AdviseeError(
            f"I cannot tell the classes of the ONNX model's label {model.label_output}.",
            "Export the model with its scores as the output.",
        )

    def _translated(self, names: list[str]) -> tuple[Any, list[Linear], type[np.floating]]:
        from .bounds import onnx_graph

        with guarded():
            return onnx_graph.translate(self.model.raw, names)

    def _bound_graph(self) -> Bounder:
        model, scores = self._onnx, self._onnx.scores_name()
        if model.label_output and not scores:
            raise Unreadable(f"the ONNX operator {model.last_node.op_type}")
        inputs, parts, dtype = self._translated([*model.number_outputs, *filter(None, [scores])])
        if not scores:
            return picking(inputs, Linear.joined(parts), dtype, self._sign)
        parts[-1] = parts[-1].mapped(rivals(len(self.classes)))
        return Leads(Network(inputs, Linear.joined(parts), dtype), len(self.classes), 64 * float(np.finfo(dtype).eps))


def _label(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode()
    return number(float(value)) if isinstance(value, float | np.floating) else str(value)
