"""Checking that a column does not matter to a classifier, or that more of it never hurts."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...grammar.write.phrasing import counted, listed, sentence
from ...kb.revision.display import Displayed
from ..models.coding import Coding
from ..models.inputs import Inputs
from .additive import Additive
from .certificate import differing_pair
from .counterfactuals import said
from .forest import Forest
from .prover import GaveUp

VALUES = 24
"""How many of a number's values each row is tried with."""
BORDER_POINTS = 400


@dataclass(frozen=True, repr=False)
class ClaimCheck(Displayed):
    claim: str
    column: str
    holds: bool | None
    """True if it is proved for every case, False with a `pair` against it, and None if neither was found."""
    pair: tuple[dict[str, Any], dict[str, Any]] | None
    """Two cases that differ in the column alone. The model has confirmed their `labels`."""
    labels: tuple[Any, Any] | None
    rows: int
    """How many of the table's rows were tried with other values."""
    failing: int
    """For how many of those it fails."""
    denial: str = ""
    """What is so if it fails."""

    def __str__(self) -> str:
        if self.holds:
            return f"{sentence(self.claim)} That is proved for every case."
        tried = f"{counted(self.rows, 'row')} that I tried"
        if self.pair is None or self.labels is None:
            return f"I found no case against the claim that {self.claim}, on or near the {tried}. It is not proved."
        one, other = (said(row[self.column]) for row in self.pair)
        rest = [f"the {name} is {said(cell)}" for name, cell in self.pair[0].items() if name != self.column]
        where = f"\nIn both cases {listed(rest)}." if rest else ""
        extent = f"for {self.failing:,} of the {tried}" if self.failing else f"for none of the {tried}, but elsewhere"
        return (
            f"{sentence(self.denial, ':')} it does so {extent}.\nFor example, the class is {self.labels[0]} "
            f"if the {self.column} is {one}, but {self.labels[1]} if it is {other}.{where}"
        )

    def records(self) -> list[dict[str, object]]:
        return [
            {**row, "the model gives": label} for row, label in zip(self.pair or (), self.labels or (), strict=True)
        ]

    def as_json(self) -> dict[str, object]:
        fields = {name: getattr(self, name) for name in ("claim", "column", "holds", "pair", "rows", "failing")}
        return fields | {"classes": self.labels and list(map(str, self.labels)), "text": str(self)}


class PairSearch:
    """For two points that differ in one input and get different classes.

    With `wanted`, the first must have that class, and the second a higher value, or a lower one if not `rising`.
    """

    def __init__(
        self, inputs: Inputs, readable: Forest | Additive | None, index: int, wanted: Any = None, *, rising: bool = True
    ) -> None:
        self._inputs, self._readable, self._index, self._wanted, self._rising = inputs, readable, index, wanted, rising
        self._values = inputs.some_values(index, VALUES, gap=wanted is None)
        self._random = np.random.default_rng(0)
        self.points: np.ndarray | None = None
        """The pair that was found, in the base's terms."""

    def run(self, claim: str, seconds: float, most_rows: int = 2000, denial: str = "") -> ClaimCheck:
        deadline, inputs = time.monotonic() + seconds, self._inputs
        rows = self._random.permutation(inputs.points)[:most_rows]
        failing, pair = self._vary(rows)
        proved = False
        if pair is None and isinstance(self._readable, Forest):
            proved, pair = self._in_trees(self._readable, deadline)
        elif pair is None and isinstance(self._readable, Additive):
            proved = self._in_weights(self._readable)
        if pair is None and not proved:
            pair = self._vary(self._borders(rows))[1]
        column, self.points = inputs.spelled[self._index], pair
        if pair is None:
            return ClaimCheck(claim, column, proved or None, None, None, len(rows), 0)
        first, second = inputs.predict(pair).tolist()
        return ClaimCheck(
            claim,
            column,
            False,
            (inputs.row(pair[0]), inputs.row(pair[1])),
            (first, second),
            len(rows),
            failing,
            denial,
        )

    def _vary(self, rows: np.ndarray) -> tuple[int, np.ndarray | None]:
        """For how many rows another value goes against the claim, and the pair whose two values are nearest."""
        if not len(rows) or not len(self._values):
            return 0, None
        index, values = self._index, self._values
        points = np.repeat(rows, len(values), axis=0)
        points[:, index] = np.tile(values, len(rows))
        own, others = self._inputs.predict(rows)[:, None], self._inputs.predict(points).reshape(len(rows), -1)
        cells = rows[:, [index]]
        if self._wanted is None:
            against = own != others
        else:
            beyond = values > cells if self._rising else values < cells
            lost, gained = (own == self._wanted) & (others != own), (others == self._wanted) & (others != own)
            against = np.isfinite(cells) & np.where(beyond, lost, gained)
        if not against.any():
            return 0, None
        with np.errstate(invalid="ignore"):
            apart = np.nan_to_num(np.abs(values - cells), nan=1e300, posinf=1e300)
        row, place = divmod(int(np.where(against, apart, np.inf).argmin()), len(values))
        pair = np.stack([rows[row], points[row * len(values) + place]])
        swapped = self._wanted is not None and own[row, 0] != self._wanted
        return int(against.any(axis=1).sum()), pair[::-1] if swapped else pair

    def _borders(self, rows: np.ndarray) -> np.ndarray:
        """Points between rows of different classes, where the class turns and a small effect would show."""
        inputs = self._inputs
        near, far = (rows[self._random.integers(0, len(rows), 4 * BORDER_POINTS)] for _ in range(2))
        far[:, self._index] = near[:, self._index]
        labels = inputs.predict(near)
        chosen = np.flatnonzero(labels != inputs.predict(far))[:BORDER_POINTS]
        near, far, labels = near[chosen], far[chosen], labels[chosen]
        numeric = np.array([feature.numeric for feature in inputs.features])
        whole = np.array([feature.whole for feature in inputs.features])
        for _ in range(24 if len(chosen) else 0):
            either = np.where(self._random.random(near.shape) < 0.5, near, far)
            middle = np.where(numeric & np.isfinite(near + far), near / 2 + far / 2, either)
            middle = np.where(whole, np.round(middle), middle)
            same = (inputs.predict(middle) == labels)[:, None]
            near, far = np.where(same, middle, near), np.where(same, far, middle)
        return np.concatenate([near, far])

    def _effects(self, scores: np.ndarray) -> np.ndarray:
        """Of the last axis of some scores: what must never fall along the input, or without `wanted` never change."""
        if self._wanted is None:
            return scores - scores[..., :1]
        leads = scores[..., self._inputs.places(np.array([self._wanted]))] - scores
        return leads if self._rising else -leads

    def _in_weights(self, model: Additive) -> bool:
        effects = self._effects(model.scores(self._index))
        if self._wanted is None:
            return bool((effects == effects[0]).all())
        return bool((np.diff(effects[model.codings[self._index].offset :], axis=0) >= 0).all())

    def _in_trees(self, forest: Forest, deadline: float) -> tuple[bool, np.ndarray | None]:
        """Whether the claim is proved, and else a pair against it if there was time to find one."""
        own = None if self._wanted is None else int(self._inputs.places(np.array([self._wanted]))[0])
        try:
            if self._each_tree_agrees(forest, deadline):
                return True, None
            codes = differing_pair(forest, self._index, own, self._rising, deadline)
        except GaveUp:
            return False, None
        if codes is None:
            return True, None
        middles = [float(np.median(coding.values)) for coding in forest.codings]
        return False, np.array([list(map(Coding.near, forest.codings, row, middles)) for row in codes.tolist()])

    def _each_tree_agrees(self, forest: Forest, deadline: float) -> bool:
        """The claim holds if it does for every two leaves of a tree that differ in this input alone."""
        coding, axis = forest.codings[self._index], forest.axes[self._index]
        codes = np.arange(0 if self._wanted is None else coding.offset, coding.size)
        for tree in range(forest.tree_count):
            if time.monotonic() > deadline:
                raise GaveUp
            leaves = np.flatnonzero(forest.tree == tree)
            takes = axis.groups(codes, leaves, len(codes) + 1)[1]
            if len(takes) == 1:
                continue
            follows = (takes[:-1].T.astype(np.float32) @ takes[1:]) > 0
            for index, (other, each) in enumerate(zip(forest.axes, forest.codings, strict=True)):
                if index != self._index:
                    shared = other.groups(np.arange(each.size), leaves, each.size + 1)[1].astype(np.float32)
                    follows &= shared.T @ shared > 0
            before, after = (self._effects(forest.scores[leaves[side]]) for side in follows.nonzero())
            if (after != before if self._wanted is None else after < before).any():
                return False
        return True
