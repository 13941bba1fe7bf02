"""One way to call any model that `load_model` gives: columns in, a prediction for each row out."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..kb.errors import AdviseeError, extra
from .models import is_onnx, summary

Columns = Sequence[np.ndarray]

_TENSORS = {"float": np.float32, "double": np.float64, "int64": np.int64, "int32": np.int32, "bool": bool}


def input_names(model: Any) -> list[str] | None:
    """The columns that the model asks for by name, if it does."""
    if is_onnx(model):
        inputs = _onnx_inputs(model)
        return [each.name for each in inputs] if len(inputs) > 1 else None
    names = getattr(model, "feature_names_in_", None)
    return None if names is None else [str(name) for name in names]


def input_count(model: Any) -> int | None:
    if names := input_names(model):
        return len(names)
    if is_onnx(model):
        dimensions = _onnx_inputs(model)[0].type.tensor_type.shape.dim
        return dimensions[-1].dim_value or None if len(dimensions) == 2 else None
    return getattr(model, "n_features_in_", None)


def as_input(model: Any, columns: Columns) -> Any:
    """The columns as a scikit-learn estimator takes them: a frame if it was fitted on one, or else a matrix."""
    names = input_names(model)
    if names is None:
        kind = object if any(column.dtype == object for column in columns) else float
        return np.array(columns, kind).T
    if find_spec("pandas"):
        import pandas

        return pandas.DataFrame(dict(zip(names, columns, strict=True)), copy=False)
    with extra("tables"):
        import polars

    return polars.DataFrame(dict(zip(names, map(np.ndarray.tolist, columns), strict=True)), strict=False)


def predictor(model: Any, *, scores: bool = False) -> Callable[[Columns], np.ndarray]:
    """For an ONNX model, anything with `predict`, or a function that takes one row.

    An ONNX model gives its first output, where several scores stand for the position of the highest. With `scores` it
    gives all its outputs side by side.
    """
    if is_onnx(model):
        return partial(_guarded, _onnx_predictor(model, scores))
    if hasattr(model, "predict"):
        return partial(_guarded, lambda columns: np.asarray(model.predict(as_input(model, columns))))
    if callable(model):
        return partial(_guarded, lambda columns: np.array([model(row) for row in _rows(columns)]))
    raise AdviseeError(
        f"A {type(model).__name__} is not a model.",
        "Give a scikit-learn estimator, an ONNX model or a function that takes one row.",
    )


def _rows(columns: Columns) -> list[tuple[Any, ...]]:
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _guarded(predict: Callable[[Columns], np.ndarray], columns: Columns) -> np.ndarray:
    try:
        predictions = predict(columns)
    except Exception as error:  # Models fail in ways of their own.
        raise AdviseeError(
            f"The model cannot predict: {summary(error)}",
            "Check that it is fitted, and that the inputs have the columns and values that it was trained on.",
        ) from error
    return predictions[:, 0] if predictions.shape[1:] == (1,) else predictions


def _onnx_inputs(model: Any) -> list[Any]:
    weights = {each.name for each in model.graph.initializer}
    return [each for each in model.graph.input if each.name not in weights]


def _onnx_predictor(model: Any, everything: bool) -> Callable[[Columns], np.ndarray]:
    with extra("models"):
        import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # Errors come as exceptions.
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise AdviseeError(f"ONNX Runtime cannot run the model: {summary(error)}", "Export it again.") from error
    inputs = session.get_inputs()
    outputs = [each.name for each in session.get_outputs() if each.type.startswith("tensor")]

    def tensor(slot: Any, values: np.ndarray) -> np.ndarray:
        kind = _TENSORS.get(slot.type.removeprefix("tensor(").removesuffix(")"), str)
        shape = [size if isinstance(size, int) else -1 for size in slot.shape]
        return values.astype(kind).reshape([len(values), *shape[1:]] if len(shape) > 1 else -1)

    def run(columns: Columns) -> np.ndarray:
        parts = columns if len(inputs) > 1 else [np.stack(columns, axis=1)]
        feed = {slot.name: tensor(slot, part) for slot, part in zip(inputs, parts, strict=True)}
        results = session.run(outputs if everything else outputs[:1], feed)
        return np.hstack([np.reshape(result, (len(columns[0]), -1)) for result in results])  # pyright: ignore

    def predict(columns: Columns) -> np.ndarray:
        shape = inputs[0].shape
        if shape[:1] == [1] or (len(shape) == 1 and len(inputs) < len(columns)):  # It takes one row at a time.
            scores = np.concatenate([run([each[[row]] for each in columns]) for row in range(len(columns[0]))])
        else:
            scores = run(columns)
        return scores.argmax(axis=1) if scores.shape[1] > 1 and not everything else scores

    return predict
