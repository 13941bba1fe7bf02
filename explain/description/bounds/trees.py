"""Sound bounds on a weighted sum of decision trees."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .enclosure import Enclosure

FORKS = 4
"""After this many splits that a box straddles, a path stops and takes the range of the whole subtree."""

Rescaling = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes values and the column of each to what the trees see. It never falls as a value rises."""


class Trees:
    def __init__(self, trees: Sequence[Any], values: Sequence[np.ndarray], start: np.ndarray, seen: Rescaling) -> None:
        """`trees` are scikit-learn's `tree_` objects, and `values` holds each node's share of each output."""
        self._roots = np.cumsum([0] + [tree.node_count for tree in trees])[:-1]
        self._left = np.concatenate([tree.children_left + root for tree, root in zip(trees, self._roots, strict=True)])
        self._right = np.concatenate([tree.children_right + r for tree, r in zip(trees, self._roots, strict=True)])
        self._inner = np.concatenate([tree.children_left >= 0 for tree in trees])
        self._column = np.where(self._inner, np.concatenate([tree.feature for tree in trees]), 0)
        self._cut = np.concatenate([tree.threshold for tree in trees])
        self._cut[self._inner] = _last_to_the_left(self._cut[self._inner], self._column[self._inner], seen)
        self._least = np.concatenate(values).T.copy()
        self._most = self._least.copy()
        levels = [self._roots[self._inner[self._roots]]]
        while len(levels[-1]):
            children = np.concatenate([self._left[levels[-1]], self._right[levels[-1]]])
            levels.append(children[self._inner[children]])
        for nodes in reversed(levels):
            self._least[:, nodes] = np.minimum(self._least[:, self._left[nodes]], self._least[:, self._right[nodes]])
            self._most[:, nodes] = np.maximum(self._most[:, self._left[nodes]], self._most[:, self._right[nodes]])
        size = np.abs(start) + np.maximum(-self._least, self._most)[:, self._roots].sum(1)
        # One tree hands back a leaf's value as it is. A sum is rounded, by the model and by us.
        self._slack = (len(trees) > 1 or start.any()) * 4 * (len(trees) + 2) * np.finfo(float).eps * size
        self._start = start
        self.width = len(start)
        self.batch = max(8, min(4096, 2**15 // len(trees)))

    def enclose(self, low: np.ndarray, high: np.ndarray, outputs: Sequence[int]) -> Enclosure:
        inputs, boxes = low.shape
        box = np.tile(np.arange(boxes), len(self._roots))
        fork = self._descend(np.repeat(self._roots, boxes), box, low, high)
        paths, nodes = np.arange(len(box)), fork
        ends = []
        for _ in range(FORKS):
            inner = self._inner[nodes]
            ends.append((paths[~inner], nodes[~inner]))
            paths, nodes = (
                np.tile(paths[inner], 2),
                np.concatenate([self._left[nodes[inner]], self._right[nodes[inner]]]),
            )
            nodes = self._descend(nodes, box[paths], low, high)
        paths, nodes = (np.concatenate(parts) for parts in zip(*ends, (paths, nodes), strict=True))
        slot = self._column[fork] * boxes + box
        rows = []
        for output in outputs:
            least, most = np.full(len(box), np.inf), np.full(len(box), -np.inf)
            np.minimum.at(least, paths, self._least[output, nodes])
            np.maximum.at(most, paths, self._most[output, nodes])
            # Each tree votes with its spread for its first straddled split, and the widest names the place.
            spread = np.where(self._inner[fork], most - least + 1e-12, 0)
            widest, cut = np.zeros(inputs * boxes), np.full(inputs * boxes, np.nan)
            np.maximum.at(widest, slot, spread)
            winners = (spread == widest[slot]) & (spread > 0)
            cut[slot[winners]] = self._cut[fork[winners]]
            rows.append(
                (
                    self._start[output] + least.reshape(-1, boxes).sum(0) - self._slack[output],
                    self._start[output] + most.reshape(-1, boxes).sum(0) + self._slack[output],
                    np.bincount(slot, spread, inputs * boxes).reshape(inputs, boxes),
                    cut.reshape(inputs, boxes),
                )
            )
        return Enclosure.of_rows(rows)

    def _descend(self, nodes: np.ndarray, box: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """Follow each box down from its node, to a leaf or to a split that it straddles."""
        nodes = nodes.copy()
        moving = np.flatnonzero(self._inner[nodes])
        while len(moving):
            at = nodes[moving]
            column, cut, own = self._column[at], self._cut[at], box[moving]
            below = np.where(
                high[column, own] <= cut, self._left[at], np.where(low[column, own] > cut, self._right[at], at)
            )
            nodes[moving] = below
            moving = moving[(below != at) & self._inner[below]]
        return nodes


def _last_to_the_left(thresholds: np.ndarray, columns: np.ndarray, seen: Rescaling) -> np.ndarray:
    """The greatest input that goes left at each split, once it is rescaled and rounded to 32 bits as trees do."""

    def number(rank: np.ndarray) -> np.ndarray:
        return np.copysign(np.abs(rank).view(float), rank)  # Doubles are in the order of their bits.

    top = np.array(np.inf).view(np.int64)
    left, right = np.full(len(thresholds), -top), np.full(len(thresholds), top)
    with np.errstate(all="ignore"):
        for _ in range(64):
            middle = (left >> 1) + (right >> 1) + (left & right & 1)
            goes_left = seen(number(middle), columns).astype(np.float32) <= thresholds
            left, right = np.where(goes_left, middle, left), np.where(goes_left, right, middle)
    return number(left)
