"""Refinement: the input space is cut into boxes, on each of which a condition is proved, refuted or undecided.

Boxes are closed and disjoint: a cut at c leaves c on the lower side, and the next floating-point number on the upper.
The box that is cut next is the one that promises most volume for the work, across the input that blurs it most.
"""

import copy
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .bounds import Enclosure
from .terms import Terms, decimals
from .thresholds import Threshold, ThresholdFormula, columns_of, touches

NO, YES, UNDECIDED = range(3)
VERDICTS = ("no", "yes", "undecided")

MAX_NUMBERS = 16_000_000
"""Refinement stops when the boxes hold this many numbers."""
THINNEST = 1e-9
"""The volume that a flat side counts for, so that "when x is 0" has something to sample."""
WORDING = 2e-6
"""Seconds that are kept back for each box, to put the boxes into words."""
PARKED = -1.0


class Shares(NamedTuple):
    """Of the input space."""

    yes: float
    no: float
    undecided: float


class Budget(NamedTuple):
    deadline: float
    """On the clock of `time.monotonic`."""
    boxes: float = np.inf
    progress: Callable[[], None] = lambda: None


class _Boxes(NamedTuple):
    """The last axis of each array runs over the boxes."""

    low: np.ndarray
    """The inputs, and then the outputs that are watched."""
    high: np.ndarray
    verdict: np.ndarray
    volume: np.ndarray
    promise: np.ndarray
    """What cutting the box is worth; PARKED if it is too small to cut."""
    axis: np.ndarray
    cut: np.ndarray


class Partition:
    """Never changed once it is handed out: `refined` returns another."""

    def __init__(self, vocabulary: Terms, condition: ThresholdFormula, watched: Sequence[int] = ()) -> None:
        """With a condition on inputs alone, refinement goes to tightening the bounds on the `watched` outputs."""
        self._vocabulary, self._condition = vocabulary, condition
        self._inputs = inputs = vocabulary.inputs
        self._outputs = sorted({*watched, *(column for column in columns_of(condition) if column >= inputs)})
        self._tightening = bool(watched) and vocabulary.on_inputs(condition)
        self._bounder = vocabulary.bounder if self._outputs else None
        self._rows = {column: row for row, column in enumerate([*range(inputs), *self._outputs])}
        self._spans = (vocabulary.high - vocabulary.low)[:, None]
        marks = vocabulary.marks()
        self._marks = np.array([np.pad(own, (0, max(map(len, marks)) - len(own)), "edge") for own in marks])
        self._grains = 10.0 ** np.array([decimals(span, 1) for span in self._spans[:, 0]])
        self.epsilon, self._axes = 1.0, np.ones((inputs, 1), bool)
        self._inner = np.zeros((2, len(self._outputs), 1))
        self._scale = np.ones((len(self._outputs), 1))
        self._boxes = self._assess(vocabulary.low[:, None], vocabulary.high[:, None])
        self.count = 1
        self.finished = False
        """Whether refinement ended because nothing was left to cut at this ε."""

    @property
    def verdict(self) -> np.ndarray:
        return self._boxes.verdict[: self.count]

    @property
    def volume(self) -> np.ndarray:
        return self._boxes.volume[: self.count]

    @property
    def shares(self) -> Shares:
        no, yes, undecided = np.bincount(self.verdict, self.volume, 3) / self.volume.sum()
        return Shares(*(min(1.0, float(share)) for share in (yes, no, undecided)))

    def has(self, verdict: int) -> bool:
        return bool((self.verdict == verdict).any())

    def corners(self, chosen: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """The lower and upper corners of some boxes, as columns."""
        return tuple(end[: self._inputs, : self.count][:, chosen] for end in self._boxes[:2])  # pyright: ignore

    def bounds(self, chosen: np.ndarray) -> tuple[dict[int, np.ndarray], dict[int, np.ndarray]]:
        """The bounds on each watched output over some boxes."""
        ends = (end[:, : self.count] for end in self._boxes[:2])
        return tuple({c: end[self._rows[c], chosen] for c in self._outputs} for end in ends)  # pyright: ignore

    def refined(self, epsilon: float, budget: Budget, narrow: bool = False) -> "Partition":
        """Cut until every side that matters is at most `epsilon` of its range, or until the budget is spent.

        `narrow` cuts only across the inputs that the condition mentions, if it mentions any.
        """
        new = copy.copy(self)
        new._boxes = _Boxes(*(part[..., : self.count].copy() for part in self._boxes))
        mentioned = np.isin(range(self._inputs), list(columns_of(self._condition)))[:, None]
        new.epsilon, new._axes = epsilon, mentioned if narrow and mentioned.any() else np.ones_like(mentioned)
        new.finished = new._refine(budget, epsilon < self.epsilon)
        return new

    def unproved(self) -> "Partition":
        """The same boxes, for a stronger condition: what was proved true is undecided."""
        new = copy.copy(self)
        new._boxes = self._boxes._replace(verdict=np.where(self._boxes.verdict == NO, NO, UNDECIDED))
        return new

    def _refine(self, budget: Budget, wake: bool) -> bool:
        most = min(budget.boxes, MAX_NUMBERS // (2 * len(self._rows) + 4))
        # Once a large block has been freed, glibc keeps smaller ones, and batches no longer fault in fresh pages.
        np.empty(30_000_000, np.uint8)
        if wake:
            # A parked box has no cut yet. It is assessed again when its turn comes.
            parked = self._boxes.promise == PARKED
            self._boxes.promise[parked], self._boxes.axis[parked] = self._boxes.volume[parked], -1
        batch = self._bounder.batch if self._bounder else 4096
        while len(chosen := self._next()):
            for start in range(0, len(chosen), batch // 2):
                # The first few cuts are free of the clock, so that even no time gives the question's own box.
                if self.count >= most or (
                    self.count > 16 and time.monotonic() + self.count * WORDING > budget.deadline
                ):
                    return False
                self._cut(chosen[start : start + batch // 2])
                budget.progress()
        return True

    def _next(self) -> np.ndarray:
        """The boxes to cut in this round."""
        promise = self._boxes.promise[: self.count]
        if self._tightening:
            promise = self._looseness(promise)
        else:
            shares = self.shares
            if shares.undecided < self.epsilon / 4 * min(shares.yes, shares.no):
                return np.zeros(0, int)
        waiting = np.flatnonzero(promise > 0)
        size = max(64, len(waiting) // 8)
        return waiting if len(waiting) <= size else waiting[np.argpartition(promise[waiting], -size)[-size:]]

    def _looseness(self, promise: np.ndarray) -> np.ndarray:
        """How far each box's bounds reach past the values that the outputs are known to take."""
        low, high = (end[self._inputs :, : self.count] for end in self._boxes[:2])
        inside, possible = self.verdict == YES, self.verdict != NO
        if not inside.any():
            return promise
        self._inner = np.stack([high[:, inside].min(1), low[:, inside].max(1)])[..., None]
        spans = self._vocabulary.spans
        self._scale = np.array([[spans[column] or 1.0 if column < len(spans) else 1.0] for column in self._outputs])
        excess = self._excess(low, high).max(0)
        excess = np.where(excess > self.epsilon / 4, excess, 0.0)
        edge = self.volume[self.verdict == UNDECIDED].sum() > self.epsilon * self.volume[inside].sum()
        excess = np.where(edge & (self.verdict == UNDECIDED), np.maximum(excess, promise), excess)
        return np.where(possible & (promise != PARKED), excess, 0.0)

    def _excess(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        least, most = self._inner
        with np.errstate(invalid="ignore"):
            excess = np.maximum(least - low, high - most) / self._scale
        # All that matters of a class is whether it can be picked.
        leads = np.array(self._outputs)[:, None] >= self._vocabulary.numbers
        return np.nan_to_num(
            np.where(leads, np.where((most <= 0) & (high > 0), 1 + high, 0), excess), nan=1e9, posinf=1e9
        )

    def _cut(self, chosen: np.ndarray) -> None:
        boxes = self._boxes
        woken = boxes.axis[chosen] < 0
        if woken.any():
            self._store(chosen[woken], self._assess(*self.corners(chosen[woken])))
            chosen = chosen[~woken]
            if not len(chosen):
                return
        low, high = (np.tile(end, 2) for end in self.corners(chosen))
        axis, cut, places = boxes.axis[chosen], boxes.cut[chosen], np.arange(len(chosen))
        high[axis, places], low[axis, places + len(chosen)] = cut, np.nextafter(cut, np.inf)
        if self.count + len(chosen) > len(boxes.cut):
            self._boxes = _Boxes(*(np.concatenate([part, np.empty_like(part)], -1) for part in boxes))
        self._store(np.concatenate([chosen, self.count + places]), self._assess(low, high))
        self.count += len(chosen)

    def _store(self, places: np.ndarray, boxes: _Boxes) -> None:
        for old, new in zip(self._boxes, boxes, strict=True):
            old[..., places] = new

    def _assess(self, low: np.ndarray, high: np.ndarray) -> _Boxes:
        sides = np.divide(high - low, self._spans, out=np.ones_like(low), where=self._spans > 0)
        volume = np.maximum(sides, THINNEST).prod(0)
        if self._bounder:
            bounds = self._bounder.enclose(low, high, [column - self._inputs for column in self._outputs])
        else:
            bounds = Enclosure(low[:0], low[:0], np.zeros((0, *low.shape)))
        ends = np.vstack([low, bounds.low]), np.vstack([high, bounds.high])
        lows, highs = ({column: end[row] for column, row in self._rows.items()} for end in ends)
        sure, possible = self._condition.always(lows, highs), touches(self._condition, lows, highs)
        verdict = np.where(sure, YES, np.where(possible, UNDECIDED, NO)).astype(np.int8)
        with np.errstate(all="ignore"):
            lean, gain, source = self._advice(self._condition, lows, highs, bounds)
            if self._tightening:
                loosest = self._excess(bounds.low, bounds.high).argmax(0)
                source = np.where(sure, loosest, source)
                gain = np.where(sure, np.take_along_axis(bounds.gain, loosest[None, None], 0)[0], gain)
        # The work of deciding a box grows steeply as its middle nears the threshold.
        promise = volume * (np.minimum(np.abs(lean), 1) + 0.02) ** 2
        allowed = np.where((sides > self.epsilon * (1 + 1e-9)) & (high > low) & self._axes, gain, 0)
        axis, places = allowed.argmax(0), np.arange(len(volume))
        promise[allowed[axis, places] <= gain.max(0) / 100] = PARKED
        cut = self._middle(axis, low[axis, places], high[axis, places])
        if bounds.cut is not None:
            advised = bounds.cut[source, axis, places]
            cut = np.where((source >= 0) & ~np.isnan(advised), advised, cut)
        for atom in self._condition.thresholds():  # The question's own thresholds are cut first, and exactly.
            if atom.column < self._inputs and atom.rival is None:
                across = (low[atom.column] <= atom.cut) & (atom.cut < high[atom.column]) & (verdict == UNDECIDED)
                axis[across], cut[across], promise[across] = atom.column, atom.cut, 1.0
        promise[(verdict == NO) if self._tightening else (verdict != UNDECIDED)] = 0
        return _Boxes(*ends, verdict, volume, promise, axis, cut)

    def _advice(
        self, formula: ThresholdFormula, low: dict[int, np.ndarray], high: dict[int, np.ndarray], bounds: Enclosure
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of the comparison that decides: how far it leans to true, from -1 to 1, its gains, and its output or -1."""
        boxes, gains = len(low[0]), bounds.gain
        if not isinstance(formula, Threshold):
            if not formula.parts:
                return (
                    np.full(boxes, np.inf if formula.every else -np.inf),
                    np.zeros(gains.shape[1:]),
                    np.full(boxes, -1),
                )
            parts = [self._advice(part, low, high, bounds) for part in formula.parts]
            lean, gain, source = parts[0]
            for other in parts[1:]:
                better = other[0] < lean if formula.every else other[0] > lean
                lean, gain, source = (np.where(better, *pair) for pair in zip(other, (lean, gain, source), strict=True))
            return lean, gain, source
        gain, source = np.zeros(gains.shape[1:]), np.full(boxes, -1)
        widest = np.zeros(boxes)
        for column in columns_of(formula):
            width = high[column] - low[column]
            if column < self._inputs:
                gain[column] += width / 2
            else:
                gain += gains[self._rows[column] - self._inputs]
                source = np.where(width >= widest, self._rows[column] - self._inputs, source)
            widest = np.maximum(widest, width)
        other = (formula.number,) * 2 if formula.rival is None else (low[formula.rival], high[formula.rival])
        least, most = low[formula.column] - other[1], high[formula.column] - other[0]
        if bounds.margins and formula.rival is None and formula.column >= self._inputs:
            least, most = bounds.margins(self._rows[formula.column] - self._inputs, formula.number)
        lean = np.nan_to_num((least + most) / (most - least), posinf=0, neginf=0) * (1 if formula.upwards else -1)
        return (
            np.where(formula.always(low, high), np.inf, np.where(touches(formula, low, high), lean, -np.inf)),
            gain,
            source,
        )

    def _middle(self, axis: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """A cut near the middle: where a word changes if one does, since lines are proved box by box."""
        middle, width = low + (high - low) / 2, high - low
        grain = self._grains[axis]
        for _ in range(3):
            grain = np.where(grain * width < 5, grain * 10, grain)
        marks = self._marks[axis]
        nearest = marks[np.arange(len(axis)), np.abs(marks - middle[:, None]).argmin(1)]
        for nicer in (np.round(middle * grain) / grain, nearest):
            middle = np.where(np.abs(nicer - low - width / 2) <= width / 8, nicer, middle)
        return np.where(middle < high, middle, low)
