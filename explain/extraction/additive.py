"""Regions where a linear classifier provably gives one class. Each input adds its own part to every score."""

import heapq
from collections.abc import Iterator

import numpy as np

from ..models.coding import Coding
from ..models.ensemble import Weights
from ..models.inputs import Inputs
from ..models.translation import bin_ends, dense, prepared, sources, top
from .forest import Region
from .growth import Growth

RUNGS = 12
"""In how many steps a bound may move to the end of the table's values."""


class Additive:
    """Each number of the table is a stretch of its own, and so is each gap between two."""

    def __init__(self, inputs: Inputs, weights: Weights, points: np.ndarray) -> None:
        self.weights, self.class_count = weights, len(weights.start)
        self.codings: list[Coding] = []
        self.counts: list[np.ndarray] = []
        """How many rows have each code."""
        self._parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        """For each input: its prepared columns, and their least and greatest values for each code."""
        source = sources(inputs)
        for index, (feature, column) in enumerate(zip(inputs.features, points.T, strict=True)):
            ends = np.empty(0)
            if feature.numeric:
                values = np.unique(column[np.isfinite(column)])
                before = values - 1 if feature.whole else np.nextafter(values, -np.inf)
                ends = np.unique(np.concatenate([before, values, bin_ends(inputs, index, inputs.types[index])]))
            coding = Coding(feature, column, ends, ordered=index not in inputs.preparation.bin_edges)
            own = np.flatnonzero(source == index)
            seen = np.array([dense(matrix[:, own]) for matrix in _at_the_ends(inputs, index, coding)])
            self.codings.append(coding)
            self.counts.append(np.bincount(coding.codes(column), minlength=coding.size))
            self._parts.append((own, seen.min(axis=0), seen.max(axis=0)))
        self._leads: dict[int, tuple[list[np.ndarray], np.ndarray]] = {}

    def leads(self, own: int) -> tuple[list[np.ndarray], np.ndarray]:
        """The most that each code of each input adds to each rival's lead over `own`, and the leads to start from.

        They include what 32-bit arithmetic may lose, so `own` surely wins where the sum is negative for every rival.
        """
        if own not in self._leads:
            matrix, start, _ = self.weights
            rivals = np.arange(self.class_count) != own
            rounding = (matrix.shape[1] + 4) * float(np.finfo(np.float32).eps)
            gains, sizes = matrix[rivals] - matrix[own], rounding * (np.abs(matrix[rivals]) + np.abs(matrix[own]))
            parts = []
            for columns, *ends in self._parts:
                least, most = (gains[:, None, columns] * end + sizes[:, None, columns] * np.abs(end) for end in ends)
                parts.append(np.maximum(least, most).sum(axis=2))
            first = start[rivals] - start[own] + rounding * (np.abs(start[rivals]) + abs(start[own]))
            self._leads[own] = parts, first
        return self._leads[own]

    def scores(self, index: int) -> np.ndarray:
        """About what each code of an input adds to each class's score: a row for each code."""
        columns, least, most = self._parts[index]
        return (least / 2 + most / 2) @ self.weights.matrix[:, columns].T


def _at_the_ends(inputs: Inputs, index: int, coding: Coding) -> Iterator[np.ndarray]:
    """The prepared columns at the first and the last value of each code, given in the table's types and in others."""
    if not coding.feature.numeric:
        yield prepared(inputs, {index: coding.examples()})
        return
    gap, far = coding.examples()[: coding.offset], top(inputs, index)
    firsts = np.concatenate([gap, [-far], list(map(coding.after, coding.ends.tolist()))])
    for values in (firsts, np.concatenate([gap, coding.ends, [far]])):
        yield prepared(inputs, {index: values})
        if coding.ordered:
            yield prepared(inputs, {index: values}, inputs.other_types)


class AdditiveGrowth(Growth):
    minimal = True

    def __init__(self, model: Additive, codes: np.ndarray, own: int) -> None:
        super().__init__(model.codings, list(codes[:, None]))
        self._counts = model.counts
        self._leads, self._start = model.leads(own)
        self._worst = np.array([leads[:, code] for leads, code in zip(self._leads, codes, strict=True)])
        """For each input and rival, the most that the region's values add."""
        self._harm = np.array([self._rise(*move).max(initial=0) for move in self.moves])

    def _rise(self, index: int, codes: np.ndarray) -> np.ndarray:
        """What each of these values would add to each rival's lead, beyond the region's worst."""
        return np.maximum(self._leads[index][:, codes] - self._worst[index][:, None], 0)

    def _fit(self, index: int, codes: np.ndarray) -> np.ndarray:
        room = -self._start - self._worst.sum(axis=0)
        return (self._rise(index, codes) < room[:, None]).all(axis=0)

    def harm(self, moves: list[int]) -> np.ndarray:
        return self._harm[moves]

    def admit(self, index: int, codes: np.ndarray) -> int | None:
        if not (fit := self._fit(index, codes)).all():
            return int(codes[fit.argmin()])
        self._worst[index] = np.maximum(self._worst[index], self._leads[index][:, codes].max(axis=1))
        return None

    def grow(self, *, widen: bool = True) -> Region:
        """The room that is left goes where it takes in most rows, so that no one bound uses it all."""
        super().grow(widen=False)
        ladders = [(index, ladder) for index in range(len(self.codings)) for ladder in self._ladders(index)]
        waiting = [(self._cost(index, ladder[0]), place) for place, (index, ladder) in enumerate(ladders)]
        heapq.heapify(waiting)
        while waiting:
            index, ladder = ladders[place := heapq.heappop(waiting)[1]]
            rung = ladder.pop(0)
            if (fit := self._fit(index, rung)).all():
                self._take(index, np.sort(rung))
                if ladder:
                    heapq.heappush(waiting, (self._cost(index, ladder[0]), place))
            elif len(stops := self._counts[index][rung[: fit.argmin()]].nonzero()[0]):
                self._take(index, np.sort(rung[: stops[-1] + 1]))
        return self.region

    def _ladders(self, index: int) -> Iterator[list[np.ndarray]]:
        """The values that a condition could take in, in steps. A step ends at a value of the table."""
        if not self.codings[index].ordered:
            outside = self._outside(index)
            if len(outside):
                ordered = outside[np.argsort(self._rise(index, outside).max(axis=0))]
                yield np.array_split(ordered, min(len(ordered), RUNGS))
            return
        for side in self._sides(index):
            if len(stops := self._counts[index][side].nonzero()[0]):
                chosen = np.unique(stops[np.linspace(0, len(stops) - 1, RUNGS + 1)[1:].astype(int)])
                yield np.split(side, chosen + 1)[:-1]

    def _cost(self, index: int, codes: np.ndarray) -> float:
        """The room that the values take, for each doubling of the rows that the condition holds for."""
        held, more = (self._counts[index][each].sum() for each in (self.region[index], codes))
        return float(self._rise(index, codes).max() / np.log2(1 + (more + 0.1) / (held + 1)))
