"""Real inputs with the model's outputs. They guide the choice of lines, measure them and give their examples."""

from typing import NamedTuple

import numpy as np

from .partition import NO, UNDECIDED, YES, Partition
from .terms import Terms, decimals
from .thresholds import ThresholdFormula, holds

MAX_ROWS = 20_000


class Samples(NamedTuple):
    points: np.ndarray
    """Inputs and then outputs, with a column for each point."""
    weight: np.ndarray
    """The share of the input space, or of the table, that each point stands for."""
    verdict: np.ndarray
    """That of the point's box."""

    def where(self, chosen: np.ndarray | slice) -> "Samples":
        return Samples(*(part[..., chosen] for part in self))

    def share(self, chosen: np.ndarray, among: np.ndarray) -> float | None:
        whole = self.weight[among].sum()
        return min(1.0, float(self.weight[chosen & among].sum() / whole)) if whole else None


def from_boxes(vocabulary: Terms, partition: Partition, sizes: tuple[int, int], random: np.random.Generator) -> Samples:
    """Points drawn evenly within each verdict, so that a rare condition has as many as a common one.

    `sizes` are the numbers of points for the boxes that may hold the condition, and for those that do not.
    """
    shares = partition.shares
    possible = shares.yes + shares.undecided or 1.0
    counts = {YES: shares.yes / possible * sizes[0], UNDECIDED: shares.undecided / possible * sizes[0], NO: sizes[1]}
    parts = []
    for verdict, wanted in counts.items():
        boxes = np.flatnonzero(partition.verdict == verdict)
        if len(boxes):
            count = max(round(wanted), sizes[1] // 2)
            weight = partition.volume[boxes].sum() / count
            points = draw(vocabulary, partition, boxes, count, random)
            parts.append((points, np.full(count, weight), np.full(count, verdict)))
    points, weight, verdicts = map(np.hstack, zip(*parts, strict=True))
    return Samples(np.vstack([points, vocabulary.model.run(points)]), weight / weight.sum(), verdicts)


def draw(
    vocabulary: Terms, partition: Partition, boxes: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Points spread evenly over some boxes. They have few digits, so examples can be shown exactly."""
    total = np.cumsum(partition.volume[boxes])
    low, high = partition.corners(boxes[np.searchsorted(total[:-1], random.random(count) * total[-1])])
    points = np.clip(low + random.random(low.shape) * (high - low), low, high)
    for row, (least, most) in enumerate(zip(low.min(1), high.max(1), strict=True)):
        short = np.round(points[row], decimals(max(most - least, vocabulary.spans[row] / 1e9), 3))
        points[row] = np.where((low[row] <= short) & (short <= high[row]), short, points[row])
    return points


def from_table(vocabulary: Terms, given: ThresholdFormula, random: np.random.Generator) -> Samples:
    """The table's rows in random order, each judged by the condition `given` on its inputs."""
    assert vocabulary.rows is not None
    inside = holds(given, vocabulary.rows)
    parts = []
    for verdict, rows in ((YES, np.flatnonzero(inside)), (NO, np.flatnonzero(~inside))):
        drawn = random.permutation(rows)[:MAX_ROWS]
        parts.append((drawn, np.full(len(drawn), len(rows) / max(1, len(drawn))), np.full(len(drawn), verdict)))
    rows, weight, verdicts = map(np.concatenate, zip(*parts, strict=True))
    points = vocabulary.rows[:, rows]
    return Samples(np.vstack([points, vocabulary.model.run(points)]), weight / weight.sum(), verdicts)


def at_least(successes: int, trials: int, risk: float) -> float:
    """The Clopper-Pearson lower bound on a rate, which is wrong with probability `risk` at most."""
    from scipy.special import betaincinv

    return float(betaincinv(successes, trials - successes + 1, risk)) if successes else 0.0
