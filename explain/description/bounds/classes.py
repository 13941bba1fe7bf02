"""Bounds on which class a classifier picks."""

from collections.abc import Sequence

import numpy as np

from .enclosure import Bounder, Enclosure, rivals
from .graph import Layer, Linear
from .network import Network


class Leads:
    """Replaces the last outputs of `inner`, which are those of `rivals`, by each class's lead over its best rival.

    A class is picked where its lead is above 0. Scores nearer than `tie` may be equal by the time that the model
    compares them.
    """

    def __init__(self, inner: Bounder, classes: int, tie: float, *, chances: bool = False) -> None:
        """With `chances`, the other outputs are known to lie between 0 and 1."""
        self._inner, self._rivals, self._tie = inner, classes - 1, tie
        self._chances = chances
        self._plain = inner.width - classes * (classes - 1)
        self.width = self._plain + classes
        self.batch = max(8, inner.batch // self._rivals)

    def enclose(self, low: np.ndarray, high: np.ndarray, outputs: Sequence[int]) -> Enclosure:
        groups = [self._group(output) for output in outputs]
        inner = self._inner.enclose(low, high, [member for group in groups for member in group])
        rows, start = [], 0
        for output, group in zip(outputs, groups, strict=True):
            own = slice(start, start := start + len(group))
            tie = self._tie if output >= self._plain else 0.0
            least, most = inner.low[own] - tie, inner.high[own] + tie
            if self._chances and output < self._plain:
                least, most = least.clip(0, 1), most.clip(0, 1)
            with np.errstate(invalid="ignore"):
                nearest = np.where(least > 0, np.inf, least + most).argmin(0)[None, None]
            advice = [part if part is None else np.take_along_axis(part[own], nearest, 0)[0] for part in inner[2:4]]
            rows.append((least.min(0), most.min(0), *(part for part in advice if part is not None)))
        return Enclosure.of_rows(rows)

    def _group(self, output: int) -> range:
        if output < self._plain:
            return range(output, output + 1)
        start = self._plain + (output - self._plain) * self._rivals
        return range(start, start + self._rivals)


def picking(inputs: Layer, outputs: Linear, dtype: type[np.floating], sign: int) -> Bounder:
    """A network. With a `sign`, the leads of its highest or lowest output follow, bounded as differences."""
    if not sign:
        return Network(inputs, outputs, dtype)
    network = Network(inputs, Linear.joined([outputs, outputs.mapped(sign * rivals(len(outputs)))]), dtype)
    return Leads(network, len(outputs), float(np.finfo(float).tiny))


class Softmax:
    """Puts each class's probability before the outputs of `inner`, which are those of `rivals`."""

    ROUNDING = 1e-6

    def __init__(self, inner: Bounder, classes: int) -> None:
        self._inner, self._classes = inner, classes
        self.width, self.batch = classes + inner.width, inner.batch

    def enclose(self, low: np.ndarray, high: np.ndarray, outputs: Sequence[int]) -> Enclosure:
        classes, others = self._classes, self._classes - 1
        groups = [range(each * others, (each + 1) * others) if each < classes else [each - classes] for each in outputs]
        inner = self._inner.enclose(low, high, [member for group in groups for member in group])
        assert inner.cut is not None
        rows, start = [], 0
        for output, group in zip(outputs, groups, strict=True):
            own = slice(start, start := start + len(group))
            least, most = inner.low[own][0], inner.high[own][0]
            if output < classes:
                with np.errstate(over="ignore"):
                    least, most = (1 / (1 + np.exp(-end[own]).sum(0)) for end in inner[:2])  # pyright: ignore
                least, most = (least - self.ROUNDING).clip(0, 1), (most + self.ROUNDING).clip(0, 1)
            nearest = inner.low[own].argmin(0)[None, None]
            rows.append(
                (least, most, *(np.take_along_axis(part[own], nearest, 0)[0] for part in (inner.gain, inner.cut)))
            )
        return Enclosure.of_rows(rows)
