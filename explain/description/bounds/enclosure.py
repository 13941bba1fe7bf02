"""What every kind of model offers: sound bounds on its outputs over many boxes at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ....kb.errors import AdviseeError


class Enclosure(NamedTuple):
    """Bounds on some outputs. The last axis of each array runs over the boxes."""

    low: np.ndarray
    high: np.ndarray
    gain: np.ndarray
    """For each output and input, how much narrower a cut across that input should make the bounds."""
    cut: np.ndarray | None = None
    """For each output and input, the last value on the lower side of the best cut. None means the middle."""
    margins: Callable[[int, float], tuple[np.ndarray, np.ndarray]] | None = None
    """How far an output's bounds are from a number, before a last function squashes them. This only guides."""

    @staticmethod
    def of_rows(rows: Sequence[Sequence[np.ndarray]]) -> "Enclosure":
        """From the low, high, gain and perhaps cut of each output."""
        low, high, gain, *cut = map(np.stack, zip(*rows, strict=True))
        return Enclosure(low, high, gain, cut[0] if cut else None)


class Bounder(Protocol):
    width: int
    """The number of outputs."""
    batch: int
    """How many boxes to pass at a time."""

    def enclose(self, low: np.ndarray, high: np.ndarray, outputs: Sequence[int]) -> Enclosure:
        """Bounds on `outputs` over closed boxes, which are the columns of `low` and `high`."""
        ...


class Unsupported(AdviseeError):
    """A model with a part that cannot be bounded."""

    def __init__(self, part: str) -> None:
        super().__init__(
            f"I cannot prove anything about this model, because it uses {part}.",
            'Ask with "usually" for a sampled answer, which works with any model.',
        )


def rivals(classes: int) -> np.ndarray:
    """The matrix that takes scores to each class's lead over each other class, grouped by the first of the two."""
    unit = np.eye(classes)
    return np.array([unit[one] - unit[other] for one in range(classes) for other in range(classes) if one != other])
