"""One face for every kind of model: its outputs at points, and bounds on them over boxes.

A classifier has one more output for each class, after any others: its lead, which is above 0 where it is picked.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...grammar.descriptions import number
from ...kb.errors import AdviseeError, LimitExceeded, extra
from ..models import is_onnx, summary
from ..predictors import as_input
from .bounds import Bounder, Leads, Linear, Network, Unsupported, bound_estimator, gives_probabilities, rivals

if TYPE_CHECKING:
    from ..extraction.inputs import Inputs

MAX_CLASSES = 40


class BoundedModel(ABC):
    inputs: int | None = None
    input_names: Sequence[str] | None = None
    classes: Sequence[str] = ()

    @staticmethod
    def of(model: Any) -> "BoundedModel":
        if is_onnx(model):
            wrapped = _guarded(_Onnx, model)
        elif hasattr(model, "predict"):
            wrapped = _guarded(_Estimator, model)
        elif callable(model):
            wrapped = _Function(model)
        else:
            raise AdviseeError(
                f"A {type(model).__name__} is not a model.",
                "Give an ONNX model, a scikit-learn estimator or a function.",
            )
        if len(wrapped.classes) == 1 or len(wrapped.classes) > MAX_CLASSES:
            raise LimitExceeded(
                f"A classifier may have 2 to {MAX_CLASSES} classes, and this one has {len(wrapped.classes)}.",
                "Describe one that was trained on another set of classes.",
            )
        return wrapped

    def run(self, points: np.ndarray) -> np.ndarray:
        """The outputs, by the model's own code. Points are columns, here and in the result."""
        numbers, picks = _guarded(self._run, np.ascontiguousarray(points.T))
        leads = [np.where(picks == place, 1.0, -1.0) for place in range(len(self.classes))]
        return np.vstack([numbers.T, *leads])

    def predict(self, columns: Sequence[np.ndarray]) -> np.ndarray:
        """For each row, the class that is picked, or else the first output."""
        numbers, picks = _guarded(self._run, np.stack(columns, axis=1))
        return numbers[:, 0] if picks is None else np.array(self.classes)[picks]

    def coded(self, frame: Any) -> "tuple[BoundedModel, Inputs] | None":
        """If the model takes named values from this table: the model that takes their codes, and the table."""
        return None

    def bounder(self, points: np.ndarray) -> Bounder:
        """The bounds, once they agree with the model's own code at some points: we read a model, and may misread it."""
        bounder, values = _guarded(self._bounder), self.run(points)
        numbers = len(values) - len(self.classes)
        if bounder.width == len(values):
            low, high = bounder.enclose(points, points, range(bounder.width))[:2]
            low[numbers:], high[numbers:] = np.where(low[numbers:] > 0, 1, -1), np.where(high[numbers:] > 0, 1, -1)
            if not ((values < low) | (values > high)).any():
                return bounder
        raise Unsupported("a step that does not compute what I take it to")

    @abstractmethod
    def _run(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """The numbers for each row, and the place of the class that is picked."""

    @abstractmethod
    def _bounder(self) -> Bounder: ...


def _guarded(step: Any, *arguments: Any) -> Any:
    """Models are other people's code and files, and fail in ways of their own."""
    try:
        return step(*arguments)
    except AdviseeError:
        raise
    except Exception as error:
        raise AdviseeError(
            f"The model cannot be run. {summary(error)}",
            "Check that it is trained, and takes the domain's inputs as numbers.",
        ) from error


def _label(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode()
    return number(float(value)) if isinstance(value, float | np.floating) else str(value)


def _places(picked: np.ndarray, labels: Sequence[Any]) -> np.ndarray:
    return (np.ravel(picked)[:, None] == np.asarray(labels)).argmax(1)


class _Function(BoundedModel):
    """Takes one sequence of numbers, and returns one number or several."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def _run(self, rows: np.ndarray) -> tuple[np.ndarray, None]:
        return np.array([np.ravel(self._function(row)) for row in rows], dtype=float), None

    def _bounder(self) -> Bounder:
        raise Unsupported("Python code, which I can run but not read")


class _Estimator(BoundedModel):
    def __init__(self, estimator: Any, table: "Inputs | None" = None) -> None:
        self._estimator, self._table = estimator, table
        self.inputs = getattr(estimator, "n_features_in_", None)
        names = getattr(estimator, "feature_names_in_", None)
        self.input_names = None if names is None else list(names)
        self.classes = [_label(label) for label in getattr(estimator, "classes_", ())]

    def _run(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        given = rows
        if self._table or (self.input_names and hasattr(self._estimator, "steps")):  # A step may pick columns by name.
            given = as_input(self._estimator, self._table.columns(rows) if self._table else list(rows.T))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "X does not have valid feature names")
            predictions = np.asarray(self._estimator.predict(given)).reshape(len(rows), -1)
            if not self.classes:
                return predictions.astype(float), None
            if predictions.shape[1] > 1:
                raise AdviseeError("This classifier gives several labels at once.", "Describe one for each label.")
            numbers = self._estimator.predict_proba(given) if gives_probabilities(self._estimator) else rows[:, :0]
        return numbers, _places(predictions, self._estimator.classes_)

    def _bounder(self) -> Bounder:
        assert self.inputs
        if self._table:
            raise Unsupported("inputs that are categories")
        return bound_estimator(self._estimator, self.inputs)

    def coded(self, frame: Any) -> "tuple[BoundedModel, Inputs] | None":
        from ..extraction.inputs import Inputs
        from ..extraction.pipelines import Preparation

        if not self.input_names or not Preparation(self._estimator, len(self.input_names)).categories:
            return None
        table = Inputs(self._estimator, frame)
        return _Estimator(self._estimator, table), table


class _Onnx(BoundedModel):
    def __init__(self, model: Any) -> None:
        with extra("models"):
            import onnx

        self._model, graph = model, model.graph
        constants = {tensor.name: tensor for tensor in graph.initializer}
        self._feeds = {
            feed.name: (
                [axis.dim_value or -1 for axis in feed.type.tensor_type.shape.dim],
                onnx.helper.tensor_dtype_to_np_dtype(feed.type.tensor_type.elem_type),
            )
            for feed in graph.input
            if feed.name not in constants
        }
        self._sizes = [abs(int(np.prod(shape))) for shape, _ in self._feeds.values()]
        self.inputs = sum(self._sizes)
        self.input_names = list(self._feeds) if 1 < len(self._feeds) == self.inputs else None
        labelled = (onnx.TensorProto.INT64, onnx.TensorProto.INT32, onnx.TensorProto.STRING)
        self._picks = [end.name for end in graph.output if end.type.tensor_type.elem_type in labelled][:1]
        self._numbers = [end.name for end in graph.output if end.name not in self._picks]
        self._labels: list[Any] = []
        self._scores: str | None = None
        makers = {name: node for node in graph.node for name in node.output}
        # Walk back from the label to the scores that it is the best of, past the list of classes if there is one.
        node = makers.get(self._picks[0]) if self._picks else None
        while node is not None and node.op_type in ("Identity", "Cast", "Reshape", "ArrayFeatureExtractor", "Gather"):
            listed = node.input[0] in constants
            if listed:
                self._labels = onnx.numpy_helper.to_array(constants[node.input[0]]).tolist()
            node = makers.get(node.input[listed])
        for option in node.attribute if node is not None else ():
            if option.name.startswith("classlabels"):
                self._labels = [*option.ints, *map(_label, option.strings)]
        self._last = node.op_type if node is not None else ""
        if node is not None and node.op_type == "ArgMax":
            self._scores = node.input[0]
            while (node := makers.get(self._scores)) and node.op_type in ("Softmax", "Identity"):
                self._scores = node.input[0]
            self._labels = self._labels or list(range(len(self._translated([str(self._scores)])[1][0])))
        if self._picks and not self._labels:
            raise AdviseeError(
                f"I cannot tell the classes of a label that the ONNX operator {self._last} makes.",
                "Export the model with its scores as the output.",
            )
        self.classes = [_label(label) for label in self._labels]

    @cached_property
    def _session(self) -> Any:
        with extra("models"):
            import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        return onnxruntime.InferenceSession(self._model.SerializeToString(), options, ["CPUExecutionProvider"])

    def _run(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        batched = all(shape[:1] == [-1] for shape, _ in self._feeds.values())
        batches = [self._batch(batch) for batch in ([rows] if batched else rows[:, None])]
        ends = [np.concatenate(parts) for parts in zip(*batches, strict=True)]
        numbers = np.hstack([rows[:, :0], *ends[: len(self._numbers)]]).astype(float)
        return numbers, _places(ends[-1], self._labels) if self._picks else None

    def _batch(self, rows: np.ndarray) -> list[np.ndarray]:
        parts = np.split(rows, np.cumsum(self._sizes)[:-1], axis=1)
        feeds = {
            name: part.astype(dtype).reshape([len(rows) if size < 0 else size for size in shape])
            for (name, (shape, dtype)), part in zip(self._feeds.items(), parts, strict=True)
        }
        ends = self._session.run(self._numbers + self._picks, feeds)
        # ZipMap makes a dictionary of each row's probabilities.
        ends = [[[row[c] for c in self._labels] for row in end] if isinstance(end, list) else end for end in ends]
        return [np.reshape(end, (len(rows), -1)) for end in ends]

    def _translated(self, names: list[str]) -> tuple[Any, list[Linear], type[np.floating]]:
        from .bounds.onnx_graph import translate

        return translate(self._model, names)

    def _bounder(self) -> Bounder:
        if self._picks and not self._scores:
            raise Unsupported(f"the ONNX operator {self._last}")
        inputs, parts, dtype = self._translated([*self._numbers, *filter(None, [self._scores])])
        if not self._scores:
            return Network(inputs, Linear.joined(parts), dtype)
        parts[-1] = parts[-1].mapped(rivals(len(self.classes)))
        return Leads(Network(inputs, Linear.joined(parts), dtype), len(self.classes), 64 * float(np.finfo(dtype).eps))
