"""Sound bounds on a weighted sum of decision trees."""

from collections.abc import Sequence

import numpy as np

from ...models.coding import Coding
from ...models.ensemble import Ensemble
from ...models.translation import Routing
from .classes import Leads, Softmax
from .enclosure import Bounder, Enclosure, Unsupported, rivals

FORKS = 4
"""After this many splits that a box straddles, a path stops and takes the range of the whole subtree."""


def bound_trees(ensemble: Ensemble, routings: Sequence[Routing], classes: int, *, chances: bool, sign: int) -> Bounder:
    """With `chances`, a classifier's probabilities come before its leads. See `picking` for `sign`."""
    scores, start = ensemble.scores, ensemble.start
    if ensemble.averages:
        scores = scores / len(ensemble.roots)
    # One tree of scikit-learn hands back a leaf's value as it is. A sum is rounded, by the model and by us.
    single = ensemble.averages and len(ensemble.roots) == 1
    slack = 0.0 if single else 4 * ensemble.rounding
    if not classes:
        return Trees(ensemble, routings, scores, start, slack)
    contest = rivals(classes).T
    if sign:
        scores, start = (np.concatenate([each, sign * each @ contest], axis=-1) for each in (scores, start))
        return Leads(Trees(ensemble, routings, scores, start, slack), classes, 1e-9)
    # One tree breaks a tie for the first class, so its pick is known leaf by leaf.
    leads = (np.eye(classes)[scores.argmax(1)] if single else scores) @ contest
    if not chances:
        return Leads(Trees(ensemble, routings, leads, start @ contest, slack), classes, 1e-9)
    if ensemble.chances == "softmax":
        return Leads(Softmax(Trees(ensemble, routings, leads, start @ contest, slack), classes), classes, 1e-9)
    if ensemble.chances is None:
        raise Unsupported("probabilities that are neither a softmax nor a sum of its trees")
    both = Trees(ensemble, routings, np.hstack([scores, leads]), np.concatenate([start, start @ contest]), slack)
    return Leads(both, classes, 1e-9, chances=ensemble.averages)


class Trees:
    def __init__(
        self, ensemble: Ensemble, routings: Sequence[Routing], values: np.ndarray, start: np.ndarray, slack: float
    ) -> None:
        """`values` holds each leaf's share of each output."""
        self._roots, self._left, self._right = ensemble.roots, ensemble.left, ensemble.right
        self._inner, self._codings = ~ensemble.is_leaf, [routing.coding for routing in routings]
        self._read_splits(routings)
        self._least, self._most = values.T.copy(), values.T.copy()
        for nodes in reversed(ensemble.levels):
            self._least[:, nodes] = np.minimum(self._least[:, self._left[nodes]], self._least[:, self._right[nodes]])
            self._most[:, nodes] = np.maximum(self._most[:, self._left[nodes]], self._most[:, self._right[nodes]])
        self._start, self._slack = start, slack
        self.width = len(start)
        self.batch = max(8, min(4096, 2**15 // len(self._roots)))

    def _read_splits(self, routings: Sequence[Routing]) -> None:
        """A split on codes in order has its `_last_left`. Any other has a row in `_lefts` and `_run_ends`."""
        self._column, self._last_left = np.zeros((2, len(self._inner)), int)
        self._row = np.full(len(self._inner), -1)
        lefts, run_ends, tops, used = [np.zeros(0, bool)], [np.zeros(0, int)], [], 0
        for index, (coding, splits, last_left, goes_left) in enumerate(routings):
            self._column[splits] = index
            if coding.feature.numeric:
                tops.append(np.concatenate([coding.examples()[:-1], [np.inf]]))
            else:
                tops.append(np.nextafter(coding.examples() + 1, 0))
            if last_left is not None:
                self._last_left[splits] = last_left
                continue
            self._row[splits] = used + coding.size * np.arange(len(splits))
            used += goes_left.size
            turns = np.vstack([goes_left[1:] != goes_left[:-1], np.ones((1, len(splits)), bool)])
            ends = np.where(turns, np.arange(coding.size)[:, None], coding.size)
            lefts.append(goes_left.T.ravel())
            run_ends.append(np.minimum.accumulate(ends[::-1])[::-1].T.ravel())
        self._lefts, self._run_ends = np.concatenate(lefts), np.concatenate(run_ends)
        self._tops = np.concatenate(tops)
        """The greatest value with each code of each input."""
        self._first_top = np.cumsum([0, *map(len, tops)])

    def _turns(self, nodes: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Whether each code goes left at its split, and up to which code the following ones go with it."""
        last = self._last_left[nodes]
        left = codes <= last
        last[~left] = np.iinfo(int).max
        if len(self._lefts):
            listed = self._row[nodes] >= 0
            slots = self._row[nodes[listed]] + codes[listed]
            left[listed], last[listed] = self._lefts[slots], self._run_ends[slots]
        return left, last

    def enclose(self, low: np.ndarray, high: np.ndarray, outputs: Sequence[int]) -> Enclosure:
        inputs, boxes = low.shape
        low, high = (np.array(list(map(Coding.codes, self._codings, corner))) for corner in (low, high))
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
        last = self._turns(fork, low[self._column[fork], box])[1]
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
            cut[slot[winners]] = self._tops[self._first_top[self._column[fork[winners]]] + last[winners]]
            rows.append(
                (
                    self._start[output] + least.reshape(-1, boxes).sum(0) - self._slack,
                    self._start[output] + most.reshape(-1, boxes).sum(0) + self._slack,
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
            column, own = self._column[at], box[moving]
            left, last = self._turns(at, low[column, own])
            below = np.where(high[column, own] > last, at, np.where(left, self._left[at], self._right[at]))
            nodes[moving] = below
            moving = moving[(below != at) & self._inner[below]]
        return nodes
