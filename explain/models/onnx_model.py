"""An ONNX model, run by ONNX Runtime."""

from functools import cached_property
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, extra
from .ensemble import Ensemble, Weights
from .failures import Unreadable, guarded, summary
from .onnx_scorers import READERS, coded_columns, options_of
from .trained import Columns, Preparation, TrainedModel

with extra("models"):
    import onnx
    import onnxruntime

_PASSING = ("Identity", "Cast", "Reshape")
_MOVING = (*_PASSING, "Concat", "Flatten", "Squeeze", "Unsqueeze", "Gather", "ArrayFeatureExtractor")
_LABELS = (onnx.TensorProto.INT64, onnx.TensorProto.INT32, onnx.TensorProto.STRING)


class OnnxModel(TrainedModel):
    def __init__(self, raw: Any) -> None:
        super().__init__(raw)
        graph = raw.graph
        self._constants = {tensor.name: tensor for tensor in graph.initializer}
        self._makers = {name: node for node in graph.node for name in node.output}
        self._feeds = {
            feed.name: (
                [axis.dim_value or -1 for axis in feed.type.tensor_type.shape.dim],
                onnx.helper.tensor_dtype_to_np_dtype(feed.type.tensor_type.elem_type),
            )
            for feed in graph.input
            if feed.name not in self._constants
        }
        self._sizes = [abs(int(np.prod(shape))) for shape, _ in self._feeds.values()]
        shapes = [shape for shape, _ in self._feeds.values()]
        if len(shapes) > 1 or (shapes[0] and shapes[0][-1] > 0):
            self.inputs = sum(self._sizes)
        self.input_names = list(self._feeds) if 1 < len(self._feeds) == self.inputs else None
        self.label_output = next((end.name for end in graph.output if end.type.tensor_type.elem_type in _LABELS), None)
        self.number_outputs = [end.name for end in graph.output if end.name != self.label_output]
        self.last_node = self._find_labels()
        """The operator that picks the label, or that makes the first output if there is no label."""
        self.preparation = self._preparation()
        self.has_trees = self.last_node is not None and self.last_node.op_type.startswith("TreeEnsemble")

    def _find_labels(self) -> Any:
        """Walk back from the label to what picks it, past the list of classes if there is one."""
        node = self._makers.get(self.label_output or self.number_outputs[0])
        passing = (*_PASSING, "ArrayFeatureExtractor", "Gather") if self.label_output else _PASSING
        while node is not None and node.op_type in passing:
            is_list = node.op_type not in _PASSING and node.input[0] in self._constants
            if is_list:
                self.classes = onnx.numpy_helper.to_array(self._constants[node.input[0]])
            node = self._makers.get(node.input[1 if is_list else 0])
        for name, labels in options_of(node).items() if node is not None and self.classes is None else ():
            if name.startswith("classlabels") and len(labels):
                self.classes = np.array(labels)
        return node

    def scores_name(self) -> str | None:
        """The tensor whose highest entry is the label, before any softmax."""
        if self.last_node is None or self.last_node.op_type != "ArgMax":
            return None
        name = self.last_node.input[0]
        while (node := self._makers.get(name)) and node.op_type in ("Softmax", "Identity"):
            name = node.input[0]
        return name

    def _preparation(self) -> Preparation:
        found = Preparation()
        if self.input_names:
            found.categories = {index: [] for index, (_, dtype) in enumerate(self._feeds.values()) if dtype.kind == "O"}
        waiting = list(self.last_node.input[:1]) if self.last_node is not None else []
        if list(self._feeds) == waiting:
            found.categories = {column: [] for column in coded_columns(options_of(self.last_node))}
        seen = set(waiting)
        while waiting:
            if (node := self._makers.get(waiting.pop())) is None:
                continue
            if not self._keeps_order(node):
                found.obstacle = f"the ONNX operator {node.op_type}"
            source = self._input_behind(node.input[0]) if node.input else None
            if node.op_type == "OneHotEncoder" and source is not None and self._keeps_order(node):
                found.categories.setdefault(source, []).extend(options_of(node)["cats_strings"])
            waiting += set(node.input) - seen
            seen.update(node.input)
        return found

    def _input_behind(self, name: str, place: int = 0) -> int | None:
        """The input that stands at a place of a tensor, if only operators that move entries lie between."""
        node = self._makers.get(name)
        if node is None:
            return self.input_names.index(name) if self.input_names and name in self.input_names else None
        if node.op_type in _PASSING:
            return self._input_behind(node.input[0], place)
        if node.op_type in ("Gather", "ArrayFeatureExtractor") and node.input[1] in self._constants:
            picked = onnx.numpy_helper.to_array(self._constants[node.input[1]]).ravel()
            return self._input_behind(node.input[0], int(picked[place]))
        if node.op_type == "Concat" and all(part in self._feeds for part in node.input):
            return self._input_behind(node.input[place])
        return None

    def _keeps_order(self, node: Any) -> bool:
        """Whether each entry of the result follows one entry of the argument, and never falls as a number rises."""
        options = options_of(node) if node.op_type in ("Scaler", "Imputer", "OneHotEncoder", "LabelEncoder") else {}
        match node.op_type:
            case "Scaler":
                return all(scale > 0 for scale in options["scale"])
            case "Imputer":
                return bool(np.isnan(options.get("replaced_value_float", 0)))
            case "OneHotEncoder" | "LabelEncoder":
                return "cats_strings" in options or "keys_strings" in options
            case "Cast":
                return options_of(node)["to"] != onnx.TensorProto.STRING
            case "Gather" | "ArrayFeatureExtractor":
                return node.input[1] in self._constants
        return node.op_type in _MOVING

    @cached_property
    def _session(self) -> Any:
        return _session(self.raw)

    @cached_property
    def _first_steps(self) -> Any:
        model = onnx.ModelProto()
        model.CopyFrom(self.raw)
        if self.last_node.input[0] not in [end.name for end in model.graph.output]:
            model.graph.output.add(name=self.last_node.input[0])
        return _session(model)

    def _run(self, session: Any, names: list[str], columns: Columns) -> np.ndarray:
        """These outputs, side by side."""
        shapes = [shape for shape, _ in self._feeds.values()]
        batched = all(shape[:1] in ([], [-1]) for shape in shapes) and (shapes != [[-1]] or len(columns) == 1)
        if batched:
            return self._batch(session, names, columns)
        rows = ([column[[row]] for column in columns] for row in range(len(columns[0])))
        return np.concatenate([self._batch(session, names, row) for row in rows])

    def _batch(self, session: Any, names: list[str], columns: Columns) -> np.ndarray:
        count, start, feeds = len(columns[0]), 0, {}
        for (name, (shape, dtype)), size in zip(self._feeds.items(), self._sizes, strict=True):
            own = columns[start : (start := start + size)] if len(self._feeds) > 1 else columns
            cells = np.stack(list(own), axis=1).astype(str if dtype.kind == "O" else dtype)
            feeds[name] = cells.reshape(
                [count, *shape[1:]] if shape[:1] == [-1] and shape[1:] else shape or [count, -1]
            )
        ends = session.run(names, feeds)
        labels = [] if self.classes is None else self.classes.tolist()
        for place, end in enumerate(ends):
            if isinstance(end, list):  # ZipMap makes a dictionary of each row's probabilities.
                ends[place] = [[row[each] for each in labels or row] for row in end]
        return np.hstack([np.reshape(end, (count, -1)) for end in ends])

    def _predict(self, columns: Columns) -> np.ndarray:
        """Without a label, several scores stand for the position of the highest."""
        first = self._run(self._session, [self.label_output or self.number_outputs[0]], columns)
        return first.argmax(axis=1) if first.shape[1] > 1 else first

    def _numbers(self, columns: Columns) -> np.ndarray:
        if not self.number_outputs:
            return np.empty((len(columns[0]), 0))
        return self._run(self._session, self.number_outputs, columns)

    def all_outputs(self, columns: Columns) -> np.ndarray:
        """Every output that is a tensor, in the model's order."""
        names = [each.name for each in self._session.get_outputs() if each.type.startswith("tensor")]
        with guarded():
            return self._run(self._session, names, columns)

    def prepared(self, columns: Columns) -> np.ndarray:
        return self._run(self._first_steps, list(self.last_node.input[:1]), columns).astype(float)

    def _scorer(self) -> Ensemble | Weights:
        kind = "Identity" if self.last_node is None else self.last_node.op_type
        if kind not in READERS:
            raise Unreadable("an ONNX model that is neither trees nor linear")
        narrow = any(dtype == np.float32 for _, dtype in self._feeds.values())
        return READERS[kind](options_of(self.last_node), np.float32 if narrow else np.float64)


def _session(model: Any) -> Any:
    options = onnxruntime.SessionOptions()
    # Errors come as exceptions. With more threads, trees are added in an order that depends on the batch.
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    try:
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:
        raise AdviseeError(f"ONNX Runtime cannot run the model: {summary(error)}", "Export it again.") from error
