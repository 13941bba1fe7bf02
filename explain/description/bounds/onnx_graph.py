"""Reading an ONNX feed-forward network as layers."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from . import functions
from .enclosure import Unsupported
from .graph import Layer, Linear

PRECISIONS = {onnx.TensorProto.FLOAT: np.float32, onnx.TensorProto.DOUBLE: np.float64}


class Tensor(NamedTuple):
    """A tensor for a batch of one point: a vector, and the place in it of each element."""

    vector: Linear
    places: np.ndarray

    @staticmethod
    def of(vector: Linear, shape: Sequence[int]) -> "Tensor":
        return Tensor(vector, np.arange(len(vector)).reshape(shape))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.places.shape

    def flat(self, shape: Sequence[int] | None = None) -> Linear:
        return self.vector.take(self.places if shape is None else np.broadcast_to(self.places, shape))

    def changed(self, change: Callable[[Linear], Linear]) -> "Tensor":
        return Tensor.of(change(self.flat()), self.shape)


TensorValue = Tensor | np.ndarray


def translate(model: onnx.ModelProto, wanted: Sequence[str]) -> tuple[Layer, list[Linear], type[np.floating]]:
    """The inputs, the tensors named `wanted`, and the precision in which the model computes them."""
    graph = model.graph
    values: dict[str, TensorValue] = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    feeds = [feed for feed in graph.input if feed.name not in values]
    shapes = [[axis.dim_value or 1 for axis in feed.type.tensor_type.shape.dim] for feed in feeds]
    inputs, start = Layer(sum(int(np.prod(shape)) for shape in shapes)), 0
    for feed, shape in zip(feeds, shapes, strict=True):
        values[feed.name] = Tensor(inputs.values(), start + np.arange(np.prod(shape, dtype=int)).reshape(shape))
        start += int(np.prod(shape))
    types = {feed.type.tensor_type.elem_type for feed in feeds}
    opsets = {entry.domain: entry.version for entry in model.opset_import}
    for node in _needed(graph, wanted):
        options = {option.name: helper.get_attribute_value(option) for option in node.attribute}
        arguments = [values[name] if name else None for name in node.input]
        varies = any(isinstance(argument, Tensor) for argument in arguments)
        if node.op_type == "Cast" and varies:
            types.add(options["to"])
        if node.domain not in ("", "ai.onnx", "ai.onnx.ml"):
            raise Unsupported(f"the ONNX operator {node.domain}.{node.op_type}")
        if node.op_type == "Shape" or not varies:
            results = _evaluate(node, [_places(argument) for argument in arguments], opsets)
        elif node.op_type in MOVES and not any(isinstance(argument, Tensor) for argument in arguments[1:]):
            moved = _evaluate(node, [_places(argument) for argument in arguments], opsets)
            results = [Tensor(_tensor(arguments[0]).vector, places) for places in moved]
        elif node.op_type in OPERATORS:
            results = [OPERATORS[node.op_type](*arguments, **options)]
        else:
            raise Unsupported(f"the ONNX operator {node.op_type}")
        values.update(zip(node.output, results, strict=False))
    for kind in types - set(PRECISIONS):
        raise Unsupported(f"an input or a Cast of type {onnx.TensorProto.DataType.Name(kind)}")
    outputs = [_tensor(values[name]).flat() for name in wanted]
    return inputs, outputs, np.float32 if onnx.TensorProto.FLOAT in types else np.float64


def _needed(graph: onnx.GraphProto, wanted: Sequence[str]) -> list[onnx.NodeProto]:
    names, nodes = set(wanted), []
    for node in reversed(graph.node):
        if names.intersection(node.output):
            names.update(node.input)
            nodes.append(node)
    return nodes[::-1]


def _evaluate(node: onnx.NodeProto, arguments: list[Any], opsets: dict[str, int]) -> list[Any]:
    """Run one node on constants, with the reference implementation of ONNX."""
    if node.op_type == "Constant" and node.attribute[0].name == "value":  # Common enough to spare the import.
        return [numpy_helper.to_array(node.attribute[0].t)]
    if node.op_type.startswith("Random") or node.op_type in ("If", "Loop", "Scan", "Bernoulli", "Multinomial"):
        raise Unsupported(f"the ONNX operator {node.op_type}")
    from onnx.reference import ReferenceEvaluator

    feeds = {name: argument for name, argument in zip(node.input, arguments, strict=True) if name}
    inputs, outputs = [[helper.make_empty_tensor_value_info(name) for name in names] for names in (feeds, node.output)]
    return list(ReferenceEvaluator(helper.make_graph([node], "node", inputs, outputs), opsets=opsets).run(None, feeds))


def _places(value: TensorValue | None) -> np.ndarray | None:
    return value.places if isinstance(value, Tensor) else value


def _tensor(value: Any) -> Tensor:
    return value if isinstance(value, Tensor) else Tensor.of(Linear.constant(value), np.shape(value))


def _fixed(value: Any, operator: str) -> np.ndarray:
    if isinstance(value, Tensor):
        raise Unsupported(f"the ONNX operator {operator} with a parameter that depends on the input")
    return np.asarray(value, dtype=float)


def _pairwise(combine: Callable[[Linear, Linear], Linear]) -> Callable[..., Tensor]:
    def pair(left: TensorValue, right: TensorValue) -> Tensor:
        shape = np.broadcast_shapes(np.shape(_places(left)), np.shape(_places(right)))  # pyright: ignore
        first = _tensor(left).flat(shape)
        return Tensor.of(combine(first, first if left is right else _tensor(right).flat(shape)), shape)

    return lambda *arguments: reduce(pair, arguments)


def _minus(left: Linear, right: Linear) -> Linear:
    return left.plus(right.scaled(-1.0))


def _divided(left: Linear, right: Linear) -> Linear:
    return left.times(right.through(functions.RECIPROCAL)) if right.terms else left.scaled(1 / right.bias[0])


def _greater(left: Linear, right: Linear) -> Linear:
    return right.plus(_minus(left, right).through(functions.RELU))


def _lesser(left: Linear, right: Linear) -> Linear:
    return _minus(left, _minus(left, right).through(functions.RELU))


_add, _multiply = _pairwise(Linear.plus), _pairwise(Linear.times)


def _each(function: functions.Function) -> Callable[[Tensor], Tensor]:
    return lambda x: x.changed(lambda vector: vector.through(function))


def _linear(x: Tensor, step: Callable[[np.ndarray], np.ndarray]) -> Tensor:
    """Apply a linear step, found by its effect on each unit tensor."""
    images = np.stack([step(unit.reshape(x.shape)) for unit in np.eye(x.places.size)], axis=-1)
    return Tensor.of(x.flat().mapped(images.reshape(-1, x.places.size)), images.shape[:-1])


def _matmul(left: TensorValue, right: TensorValue) -> Tensor:
    if not isinstance(left, Tensor):
        return _linear(_tensor(right), lambda unit: left @ unit)
    matrix = _fixed(right, "MatMul")
    if matrix.ndim == 2 and left.places.size == left.shape[-1]:
        return Tensor.of(left.flat().mapped(matrix.T), (*left.shape[:-1], -1))
    return _linear(left, lambda unit: unit @ matrix)


def _gemm(
    a: TensorValue, b: TensorValue, c: TensorValue | None = None, alpha: float = 1.0, beta: float = 1.0, **flags: int
) -> Tensor:
    def turned(value: TensorValue, flag: str) -> TensorValue:
        if not flags.get(flag):
            return value
        return value._replace(places=value.places.T) if isinstance(value, Tensor) else value.T

    product = _multiply(_matmul(turned(a, "transA"), turned(b, "transB")), np.array(alpha))
    return product if c is None else _add(product, _multiply(c, np.array(beta)))


def _clip(x: Tensor, least: Any = None, most: Any = None, **limits: float) -> Tensor:
    least = limits.get("min", -np.inf) if least is None else _fixed(least, "Clip").item()
    most = limits.get("max", np.inf) if most is None else _fixed(most, "Clip").item()
    return _each(functions.clip(least, most))(x)


def _concat(*parts: TensorValue, axis: int) -> Tensor:
    tensors = [_tensor(part) for part in parts]
    starts = np.cumsum([0] + [tensor.places.size for tensor in tensors])
    places = [np.arange(a, b).reshape(t.shape) for t, a, b in zip(tensors, starts, starts[1:], strict=False)]
    return Tensor(Linear.joined([tensor.flat() for tensor in tensors]), np.concatenate(places, axis))


def _power(x: Tensor, exponent: TensorValue) -> Tensor:
    powers = np.unique(_fixed(exponent, "Pow")).tolist()
    if powers == [0.5]:
        return _each(functions.SQRT)(x)
    if len(powers) != 1 or powers[0] not in range(1, 17):
        raise Unsupported("the ONNX operator Pow with an exponent other than 0.5 or 1 to 16")
    return _multiply(*[x] * int(powers[0]))


def _softmax(x: Tensor, axis: int = -1) -> Tensor:
    if x.shape[axis] != x.places.size:
        raise Unsupported("the ONNX operator Softmax over part of a tensor")
    return x.changed(Linear.softmax)


def _normalise(x: Tensor, *parameters: TensorValue, epsilon: float = 1e-5, **options: float) -> Tensor:
    if options.get("training_mode"):
        raise Unsupported("the ONNX operator BatchNormalization in training mode")
    shape = (-1, *[1] * (len(x.shape) - 2))
    scale, bias, mean, variance = (_fixed(value, "BatchNormalization").reshape(shape) for value in parameters)
    return _add(_multiply(_multiply(_add(x, -mean), 1 / np.sqrt(variance + epsilon)), scale), bias)


def _reduction(reduction: Callable[..., np.ndarray]) -> Callable[..., Tensor]:
    def run(x: Tensor, axes: Any = None, keepdims: int = 1, noop_with_empty_axes: int = 0) -> Tensor:
        over = () if axes is None else tuple(int(axis) for axis in _fixed(axes, "Reduce"))
        if not over and noop_with_empty_axes:
            return x
        return _linear(x, lambda unit: reduction(unit, axis=over or None, keepdims=bool(keepdims)))

    return run


def _dropout(x: Tensor, _ratio: Any = None, training: Any = None, **_: Any) -> Tensor:
    if training is not None and _fixed(training, "Dropout").any():
        raise Unsupported("the ONNX operator Dropout in training mode")
    return x


def _regressor(x: Tensor, coefficients: list[float], intercepts: Any = 0.0, targets: int = 1, **options: Any) -> Tensor:
    if options.get("post_transform", b"NONE") != b"NONE":
        raise Unsupported("the ONNX operator LinearRegressor with a post_transform")
    return _add(_matmul(x, np.reshape(coefficients, (targets, -1)).T), np.array(intercepts))


def _prelu(x: Tensor, leak: TensorValue) -> Tensor:
    rise, fall = _each(functions.RELU)(x), _each(functions.clip(-np.inf, 0.0))(x)
    return _add(rise, _multiply(fall, leak))


MOVES = {"Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Slice", "Split", "Gather", "ArrayFeatureExtractor"}
"""Operators that only move elements, so they can be run on the elements' places."""

OPERATORS: dict[str, Callable[..., Tensor]] = {
    "Abs": _each(functions.ABS),
    "Add": _add,
    "BatchNormalization": _normalise,
    "Cast": lambda x, **_: x,
    "Clip": _clip,
    "Concat": _concat,
    "Cos": _each(functions.COS),
    "Div": _pairwise(_divided),
    "Dropout": _dropout,
    "Elu": lambda x, alpha=1.0: _each(functions.elu(alpha))(x),
    "Exp": _each(functions.EXP),
    "Gemm": _gemm,
    "HardSigmoid": lambda x, alpha=0.2, beta=0.5: _clip(x.changed(lambda v: v.scaled(alpha).shifted(beta)), 0.0, 1.0),
    "Identity": lambda x: x,
    "LeakyRelu": lambda x, alpha=0.01: _each(functions.leaky(alpha))(x),
    "LinearRegressor": _regressor,
    "Log": _each(functions.LOG),
    "MatMul": _matmul,
    "Max": _pairwise(_greater),
    "Min": _pairwise(_lesser),
    "Mul": _multiply,
    "Neg": lambda x: x.changed(lambda vector: vector.scaled(-1.0)),
    "PRelu": _prelu,
    "Pow": _power,
    "Reciprocal": _each(functions.RECIPROCAL),
    "ReduceMean": _reduction(np.mean),
    "ReduceSum": _reduction(np.sum),
    "Relu": _each(functions.RELU),
    "Scaler": lambda x, offset=0.0, scale=1.0: _multiply(_add(x, -np.array(offset)), np.array(scale)),
    "Sigmoid": _each(functions.SIGMOID),
    "Sin": _each(functions.SIN),
    "Softmax": _softmax,
    "Softplus": _each(functions.SOFTPLUS),
    "Sqrt": _each(functions.SQRT),
    "Sub": _pairwise(_minus),
    "Sum": _add,
    "Tanh": _each(functions.TANH),
    "ZipMap": lambda x, **_: x,
}
