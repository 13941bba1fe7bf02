"""Reading the trees and linear classifiers of ONNX, as ONNX Runtime computes them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...kb.errors import extra
from .ensemble import Chances, Ensemble, TreeNodes, ValueSet, Weights
from .failures import Unreadable

with extra("models"):
    import onnx

NodeOptions = dict[str, Any]
_CHANCES: dict[str, Chances] = {"NONE": "scores", "SOFTMAX": "softmax"}


def options_of(node: Any) -> NodeOptions:
    """An operator's attributes, with text decoded and tensors as arrays."""
    options = {}
    for attribute in node.attribute:
        value = onnx.helper.get_attribute_value(attribute)
        if isinstance(value, onnx.TensorProto):
            value = onnx.numpy_helper.to_array(value)
        elif isinstance(value, bytes):
            value = value.decode()
        elif attribute.strings:
            value = [each.decode() for each in attribute.strings]
        options[attribute.name.removesuffix("_as_tensor")] = value
    return options


def _trees(options: NodeOptions, scores: np.ndarray, precision: type[np.floating]) -> list[TreeNodes]:
    modes, trees, ids = (np.array(options[f"nodes_{name}"]) for name in ("modes", "treeids", "nodeids"))
    values, columns = np.array(options["nodes_values"], precision), np.array(options["nodes_featureids"])
    true, false = np.array(options["nodes_truenodeids"]), np.array(options["nodes_falsenodeids"])
    # A missing value fails every test but "not equal", unless the node says that it passes.
    gap_passes = np.array(options.get("nodes_missing_value_tracks_true") or 0, bool) | (modes == "BRANCH_NEQ")
    flipped = np.isin(modes, ("BRANCH_GT", "BRANCH_GTE", "BRANCH_NEQ"))
    below = np.nextafter(values, precision(-np.inf))
    thresholds = np.where(np.isin(modes, ("BRANCH_LT", "BRANCH_GTE")), below, values)
    sides = np.where(flipped, false, true), np.where(flipped, true, false)
    found = []
    for tree in np.unique(trees):
        own = np.flatnonzero(trees == tree)  # The first is the root.
        place = np.zeros(ids[own].max() + 1, int)
        place[ids[own]] = np.arange(len(own))
        left, right = (np.where(modes[own] == "LEAF", -1, place.take(side[own], mode="clip")) for side in sides)
        equal = np.flatnonzero(np.isin(modes[own], ("BRANCH_EQ", "BRANCH_NEQ"))).tolist()
        sets = {node: ValueSet([values[own[node]]], go_left=True) for node in equal}
        nodes = TreeNodes(left, right, columns[own], thresholds[own], (gap_passes != flipped)[own], scores[own], sets)
        found.append(_with_chains_joined(nodes))
    return found


def _with_chains_joined(tree: TreeNodes) -> TreeNodes:
    """A split on several categories is exported as a chain of tests for one, which all lead to the same child."""
    sets = dict(tree.sets)
    for node in sets:
        while (link := int(tree.right[node])) in sets and link != node:
            if tree.left[link] != tree.left[node] or tree.column[link] != tree.column[node]:
                break
            sets[node] = ValueSet([*sets[node].values, *sets[link].values], go_left=True)
            tree.right[node] = tree.right[link]
            tree.missing_goes_left[node] |= tree.missing_goes_left[link]
            if len(sets[node].values) > len(tree.left):
                raise Unreadable("trees that run in a circle")
    return tree._replace(sets=sets)


def coded_columns(options: NodeOptions) -> set[int]:
    """The columns that some trees test for equality, and so take as categories."""
    tests = zip(options.get("nodes_featureids", ()), options.get("nodes_modes", ()), strict=True)
    return {column for column, mode in tests if mode in ("BRANCH_EQ", "BRANCH_NEQ")}


def _scores(options: NodeOptions, prefix: str, count: int) -> np.ndarray:
    """A row for each node."""
    place = {key: at for at, key in enumerate(zip(options["nodes_treeids"], options["nodes_nodeids"], strict=True))}
    nodes = [place[key] for key in zip(options[f"{prefix}_treeids"], options[f"{prefix}_nodeids"], strict=True)]
    scores = np.zeros((len(place), count))
    np.add.at(scores, (nodes, options[f"{prefix}_ids"]), options[f"{prefix}_weights"])
    return scores


def _start(options: NodeOptions, count: int) -> np.ndarray:
    given = options.get("base_values", ())
    return np.zeros(count) + given if len(given) else np.zeros(count)


def _classifier(options: NodeOptions, precision: type[np.floating]) -> Ensemble:
    count = len(options.get("classlabels_strings") or options["classlabels_int64s"])
    scores, start = _scores(options, "class", count), _start(options, count)
    transform = options.get("post_transform", "NONE")
    chances = _CHANCES.get(transform)
    if count == 2:
        # Of two classes, the runtime looks at one score alone: against 0.5 if no weight is negative, or else against 0.
        if len(set(options["class_ids"])) > 1:
            raise Unreadable("ONNX trees that score each of two classes")
        total, first = scores.sum(axis=1), start[options["class_ids"][0]]
        if min(options["class_weights"]) >= 0:
            scores, start = np.stack([-total, total], axis=1), np.array([1 - first, first])
            chances = "scores" if transform == "NONE" else None
        else:
            scores, start = np.stack([np.zeros_like(total), total], axis=1), np.array([0, first])
            chances = "softmax" if transform == "LOGISTIC" else None
    return Ensemble(_trees(options, scores, precision), start, compares=precision, adds=np.float32, chances=chances)


def _regressor(options: NodeOptions, precision: type[np.floating]) -> Ensemble:
    scores, aggregate = _scores(options, "target", options["n_targets"]), options.get("aggregate_function", "SUM")
    if aggregate not in ("SUM", "AVERAGE") or options.get("post_transform", "NONE") != "NONE":
        raise Unreadable("ONNX trees whose output is not their sum or mean")
    if aggregate == "AVERAGE":
        scores /= len(set(options["nodes_treeids"]))
    start = _start(options, options["n_targets"])
    return Ensemble(_trees(options, scores, precision), start, compares=precision, adds=np.float32)


def _linear(options: NodeOptions, precision: type[np.floating]) -> Weights:
    start = np.array(options["intercepts"], float)
    matrix = np.reshape(options["coefficients"], (len(start), -1))
    if len(start) == 1:
        matrix, start = np.vstack([np.zeros_like(matrix), matrix]), np.array([0, start[0]])
    return Weights(matrix, start, np.float32)


READERS: dict[str, Callable[[NodeOptions, type[np.floating]], Ensemble | Weights]] = {
    "TreeEnsembleClassifier": _classifier,
    "TreeEnsembleRegressor": _regressor,
    "LinearClassifier": _linear,
}
