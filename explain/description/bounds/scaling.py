"""Bounds over boxes in real units, for a model that takes scaled inputs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .enclosure import Bounder, Enclosure


class Scaling(NamedTuple):
    """The model takes (value - mean) / scale. Each is a column with an entry for each input."""

    mean: np.ndarray
    scale: np.ndarray

    def applied(self, points: np.ndarray) -> np.ndarray:
        """Rounding never makes this fall as a value rises, so it takes a box's corners to those of its image."""
        return (points - self.mean) / self.scale


class Rescaled:
    def __init__(self, inner: Bounder, scaling: Scaling) -> None:
        self._inner, self._scaling = inner, scaling
        self.width, self.batch = inner.width, inner.batch

    def enclose(self, low: np.ndarray, high: np.ndarray, outputs: Sequence[int]) -> Enclosure:
        found = self._inner.enclose(self._scaling.applied(low), self._scaling.applied(high), outputs)
        if found.cut is None:
            return found
        cut = found.cut * self._scaling.scale + self._scaling.mean
        return found._replace(cut=np.where((low <= cut) & (cut < high), cut, np.nan))
