"""Quantitative relevance: how often a change of one input alone changes the answer."""

from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...kb.errors import AdviseeError
from .oracle import Oracle
from .space import Ball


class Influence(NamedTuple):
    input: int
    name: str
    score: float
    low: float
    high: float
    """The true influence lies from `low` to `high` with the stated confidence (Wilson's interval)."""

    @property
    def error(self) -> float:
        return max(self.score - self.low, self.high - self.score)


def influences(
    oracle: Oracle, inputs: Iterable[int], samples: int, confidence: float, random: np.random.Generator
) -> list[Influence]:
    """The most influential input first. All of them are changed at the same points, which halves the queries."""
    if samples < 1:
        raise AdviseeError(f"Influence cannot be measured with {samples} samples.", "Take 1 or more.")
    space = oracle.space
    if space.table.rows and not isinstance(space, Ball):
        changes = _on_rows(oracle, list(inputs), samples, random)
    else:
        changes = _on_points(oracle, list(inputs), samples, random)
    found = [
        Influence(i, space.names[i], hits / samples, *_wilson(hits, samples, confidence)) for i, hits in changes.items()
    ]
    return sorted(found, key=lambda each: -each.score)


def _on_points(oracle: Oracle, inputs: list[int], samples: int, random: np.random.Generator) -> dict[int, int]:
    """At points of the space, each input takes any other of its values."""
    space, changes = oracle.space, dict.fromkeys(inputs, 0)
    for start in range(0, samples if changes else 0, oracle.block_size):
        points = space.sample(random, min(oracle.block_size, samples - start))
        before = oracle.ask(points)
        for index in changes:
            if space.sizes[index] > 1:
                kept = points[:, index].copy()
                points[:, index] = space.changed(random, kept, index)
                changes[index] += sum(one != other for one, other in zip(before, oracle.ask(points), strict=True))
                points[:, index] = kept
    return changes


def _on_rows(oracle: Oracle, inputs: list[int], samples: int, random: np.random.Generator) -> dict[int, int]:
    """In rows of the table, each input takes the value that it has in another row, which may be the same."""
    table = oracle.space.table.rows
    rows, donors = ([table[int(place)] for place in places] for places in random.integers(0, len(table), (2, samples)))
    before, changes = oracle.ask_rows(rows) if inputs else [], {}
    for index in inputs:
        mixed = [(*row[:index], donor[index], *row[index + 1 :]) for row, donor in zip(rows, donors, strict=True)]
        changes[index] = sum(one != other for one, other in zip(before, oracle.ask_rows(mixed), strict=True))
    return changes


def _wilson(hits: int, samples: int, confidence: float) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    middle = (hits + z * z / 2) / (samples + z * z)
    spread = z * (hits * (samples - hits) / samples + z * z / 4) ** 0.5 / (samples + z * z)
    return middle - spread if hits else 0.0, middle + spread if hits < samples else 1.0
