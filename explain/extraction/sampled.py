"""Regions where any model nearly always gives one class.

A region's precision τ is measured on points whose inputs are drawn independently, each from the table's values in the
region. Beyond that, a region holds no row of another class and meets no earlier region of another class, so that the
base is consistent (Definition 4 and Theorem 1 of Rago and Martinez).
"""

import math
import time

import numpy as np

from .coding import Coding
from .forest import Region
from .growth import Growth
from .inputs import Inputs

MEASURING_POINTS = 2000
_RANKING_POINTS = 32


def codings_of(inputs: Inputs, points: np.ndarray) -> list[Coding]:
    """A stretch for each number in the table, so that rows with different classes can always be told apart."""
    codings = []
    for feature, column in zip(inputs.features, points.T, strict=True):
        values = np.unique(column[np.isfinite(column)]) if feature.numeric else np.empty(0)
        middles = values[:-1] / 2 + values[1:] / 2
        ends = np.floor(middles) if feature.whole else np.where(middles < values[1:], middles, values[:-1])
        codings.append(Coding(feature, column, ends))
    return codings


class Sampler:
    def __init__(self, inputs: Inputs, points: np.ndarray, labels: np.ndarray, precision: float, seed: int) -> None:
        self.inputs, self.labels, self.precision = inputs, labels, precision
        self.random = np.random.default_rng(seed)
        self.codings = codings_of(inputs, points)
        self.codes = np.array([coding.codes(column) for coding, column in zip(self.codings, points.T, strict=True)])
        self.claimed: list[tuple[object, Region]] = []
        # A value that only the encoder knows counts as one row, so that rules are tried on it too.
        self._weights = [np.maximum(1, np.bincount(row, minlength=each.size)) for each, row in self._coded()]
        self._values = [each.values if each.feature.numeric else each.examples() for each in self.codings]

    def _coded(self) -> list[tuple[Coding, np.ndarray]]:
        return list(zip(self.codings, self.codes, strict=True))

    def draw(self, region: Region, count: int) -> np.ndarray:
        """Codes, with a row for each input."""
        drawn = np.empty((len(region), count), int)
        for row, codes, weights in zip(drawn, region, self._weights, strict=True):
            if len(codes) == 1:
                row[:] = codes[0]
            else:
                totals = weights[codes].cumsum()
                row[:] = codes[totals.searchsorted(self.random.random(count) * totals[-1], "right")]
        return drawn

    def wrong(self, drawn: np.ndarray, label: object) -> np.ndarray:
        points = np.array([values.take(row, mode="clip") for values, row in zip(self._values, drawn, strict=True)]).T
        return self.inputs.predict(points) != label

    def measure(self, region: Region, label: object) -> float:
        """τ, on points that had no part in choosing the region."""
        return 1 - int(self.wrong(self.draw(region, MEASURING_POINTS), label).sum()) / MEASURING_POINTS


class SampledGrowth(Growth):
    always_moves_bounds = True  # A stretch here holds a single number of the table.

    def __init__(self, sampler: Sampler, row: int, deadline: float, *, strict: bool) -> None:
        super().__init__(sampler.codings, sampler.codes[:, row])
        self.sampler, self.label, self.deadline = sampler, sampler.labels[row], deadline
        self.minimal = True
        # Half the errors that τ allows, so that luck in many trials rarely takes a region below it.
        self._count = min(MEASURING_POINTS, math.ceil(12 / max(1 - sampler.precision, 1e-6)))
        self._tolerated = 0 if strict else (1 - sampler.precision) * self._count / 2
        self._rows = sampler.codes[:, sampler.labels != self.label]
        self._regions = [region for label, region in sampler.claimed if label != self.label]
        self._apart = np.array([~self._meets(index, codes) for index, codes in enumerate(self.region)])
        """For each input, the rival rows and regions that its condition keeps out."""
        self._times_apart = self._apart.sum(axis=0)
        self._harm = self._rank()

    def _meets(self, index: int, codes: np.ndarray) -> np.ndarray:
        among = np.zeros(self.codings[index].size, bool)
        among[codes] = True
        regions = np.array([among[region[index]].any() for region in self._regions], bool)
        return np.concatenate([among[self._rows[index]], regions])

    def _rank(self) -> np.ndarray:
        """How often the class is lost with each move's values, among points that share half of the row's values."""
        own = np.array(self.region)
        drawn = self.sampler.draw([np.arange(coding.size) for coding in self.codings], _RANKING_POINTS * len(own))
        drawn = np.where(self.sampler.random.random(drawn.shape) < 0.5, own, drawn)
        wrong = self.sampler.wrong(drawn, self.label)
        return np.array([np.isin(drawn[index], codes) for index, codes in self.moves]) @ (wrong - wrong.mean())

    def harm(self, moves: list[int]) -> np.ndarray:
        return self._harm[moves]

    def admit(self, index: int, codes: np.ndarray) -> int | None:
        middle = int(codes[len(codes) // 2])
        if time.monotonic() > self.deadline:
            self.minimal &= self.widening
            return middle
        met = self._meets(index, codes)
        if len(let_in := (met & (self._times_apart == self._apart[index])).nonzero()[0]):
            return int(self._rows[index, let_in[0]]) if let_in[0] < self._rows.shape[1] else middle
        larger = [*self.region[:index], self.joined(index, codes), *self.region[index + 1 :]]
        drawn = self.sampler.draw(larger, self._count)
        if len(wrong := drawn[index, self.sampler.wrong(drawn, self.label)]) > self._tolerated:
            return int(codes[np.bincount(wrong, minlength=self.codings[index].size)[codes].argmax()])
        self._times_apart -= self._apart[index] & met
        self._apart[index] &= ~met
        return None
