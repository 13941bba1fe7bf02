"""Regions where any model nearly always gives one class.

A region is grown on four fifths of the table: it holds none of those rows with another class, and meets no earlier
region of another class. The held-out fifth then measures it. Last, it is narrowed to keep out any held-out row that
it got wrong, so that the base is consistent (Definition 4 and Theorem 1 of Rago and Martinez).
"""

import math
import time
from typing import NamedTuple

import numpy as np

from ...kb.errors import AdviseeError
from ..models.coding import Coding
from ..models.inputs import Inputs
from .forest import Region
from .growth import Growth

MEASURING_POINTS = 2000
NEAR_ROWS = 100
"""How many real rows are moved into a region, to stand for the rows that it will meet."""
_RANKING_POINTS = 32
_SEARCHED_ROWS = 3000


class SampledRegion(NamedTuple):
    region: Region
    untested: Region
    """As it was grown, before the held-out rows were looked at."""
    precision: float
    held_out: tuple[int, int]
    """How many of the held-out rows in `untested` have its class, and how many there are."""
    minimal: bool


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
    def __init__(
        self, inputs: Inputs, points: np.ndarray, labels: np.ndarray, held_out: np.ndarray, precision: float, seed: int
    ) -> None:
        self.inputs, self.labels, self.precision = inputs, labels, precision
        self.held_out = held_out
        self.random = np.random.default_rng(seed)
        self.codings = codings_of(inputs, points)
        self.codes = np.array([coding.codes(column) for coding, column in zip(self.codings, points.T, strict=True)])
        self._known = self.codes[:, self.random.permutation(np.flatnonzero(~held_out))[:_SEARCHED_ROWS]]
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

    def trial_points(self, region: Region, count: int) -> np.ndarray:
        """Half are drawn input by input. Half are real rows, which keep the ties between their inputs."""
        return np.hstack([self.draw(region, count - count // 2), self._moved_in(region, self._known, count // 2)])

    def _inside(self, region: Region, codes: np.ndarray) -> np.ndarray:
        """For each input and each of some rows, whether the region has its value."""
        inside = np.ones(codes.shape, bool)
        for index, (coding, own) in enumerate(zip(self.codings, region, strict=True)):
            if len(own) < coding.size:
                among = np.zeros(coding.size, bool)
                among[own] = True
                inside[index] = among[codes[index]]
        return inside

    def _moved_in(self, region: Region, codes: np.ndarray, count: int) -> np.ndarray:
        """The rows that break fewest of the region's conditions, with drawn values in place of those that do."""
        inside = self._inside(region, codes)
        nearest = np.argsort(-inside.sum(axis=0), kind="stable")[: max(NEAR_ROWS, int(inside.all(axis=0).sum()))]
        chosen = np.resize(self.random.permutation(nearest), count)
        return np.where(inside[:, chosen], codes[:, chosen], self.draw(region, count))

    def _agreement(self, drawn: np.ndarray, label: object) -> float:
        return 1 - float(self.wrong(drawn, label).mean())

    def region(self, row: int, deadline: float, *, widen: bool) -> SampledRegion:
        """τ is the lowest of three shares: of drawn points, of held-out rows, and of such rows moved in."""
        label = self.labels[row]
        growth = SampledGrowth(self, row, deadline, strict=False)
        if self._agreement(self.trial_points(growth.grow(widen=widen), MEASURING_POINTS), label) < self.precision:
            growth = SampledGrowth(self, row, deadline, strict=True)
            growth.grow(widen=widen)
        untested, others = growth.region, self.held_out & (np.arange(len(self.labels)) != row)
        shares = [self._agreement(self.draw(untested, MEASURING_POINTS), label)]
        met = self.labels[others & self._inside(untested, self.codes).all(axis=0)]
        if others.any():
            moved = self._agreement(self._moved_in(untested, self.codes[:, others], MEASURING_POINTS), label)
            count = max(len(met), min(NEAR_ROWS, int(others.sum())))
            shares.append((moved * count + 1) / (count + 2))  # A few rows without an error do not show 100%.
        if len(met):
            shares.append(float((met == label).mean()))
        self.claimed.append((label, region := self._narrowed(untested, row)))
        return SampledRegion(region, untested, min(shares), (int((met == label).sum()), len(met)), growth.minimal)

    def _narrowed(self, region: Region, row: int) -> Region:
        """Without rows of other classes. Each goes by the cut that loses fewest of the others."""
        region, inside = list(region), np.flatnonzero(self._inside(region, self.codes).all(axis=0))
        while len(wrong := inside[self.labels[inside] != self.labels[row]]):
            cuts = {}
            for index in np.flatnonzero(self.codes[:, wrong[0]] != self.codes[:, row]).tolist():
                own, bad, codes = self.codes[index, row], self.codes[index, wrong[0]], region[index]
                if not self.codings[index].ordered or min(own, bad) < self.codings[index].offset:
                    cuts[index] = codes[codes != bad]
                else:
                    cuts[index] = codes[codes < bad] if own < bad else codes[codes > bad]
            if not cuts:
                raise AdviseeError("The model gave two equal rows different classes.", "Fix its random seed.")
            kept = {index: np.isin(self.codes[index, inside], codes) for index, codes in cuts.items()}
            index = max(kept, key=lambda index: kept[index].sum())
            region[index], inside = cuts[index], inside[kept[index]]
        return region


class SampledGrowth(Growth):
    always_moves_bounds = True  # A stretch here holds a single number of the table.

    def __init__(self, sampler: Sampler, row: int, deadline: float, *, strict: bool) -> None:
        super().__init__(sampler.codings, list(sampler.codes[:, [row]]))
        self.sampler, self.label, self.deadline = sampler, sampler.labels[row], deadline
        self.minimal = True
        # Half the errors that τ allows, so that luck in many trials rarely takes a region below it.
        self._count = min(MEASURING_POINTS, math.ceil(12 / max(1 - sampler.precision, 1e-6)))
        self._tolerated = 0 if strict else (1 - sampler.precision) * self._count / 2
        self._rows = sampler.codes[:, (sampler.labels != self.label) & ~sampler.held_out]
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
        drawn = self.sampler.trial_points(larger, self._count)
        if len(wrong := drawn[index, self.sampler.wrong(drawn, self.label)]) > self._tolerated:
            return int(codes[np.bincount(wrong, minlength=self.codings[index].size)[codes].argmax()])
        self._times_apart -= self._apart[index] & met
        self._apart[index] &= ~met
        return None
