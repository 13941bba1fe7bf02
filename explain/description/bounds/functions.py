"""Functions of one number, and the narrow band between two parallel lines that holds each on an interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

Array = np.ndarray


@dataclass(frozen=True)
class Function:
    value: Callable[[Array], Array]
    turns: Callable[[Array, Array, Array], Sequence[Array | float]]
    """Given a slope and an interval, the points besides its ends where `value(x) - slope * x` may be extreme."""
    rising: bool = True
    exact: bool = False
    """Floating point computes it without any error."""
    defined: Callable[[Array, Array], Array] | None = None
    inverse: Callable[[float], float] = lambda _: np.nan

    def band(self, low: Array, high: Array) -> tuple[Array, Array, Array, Array, Array]:
        """The slope of the chord, the least and greatest `value(x) - slope * x`, and the least and greatest value."""
        first, last = self.value(low), self.value(high)
        slope = (last - first) / np.maximum(high - low, np.finfo(low.dtype).tiny)
        if self.defined:
            slope = np.where(self.defined(low, high), slope, np.nan)
        below, above = self._extremes(slope, low, high, first - slope * low, last - slope * high)
        return slope, below, above, *self.image(low, high, first, last)

    def image(self, low: Array, high: Array, first: Array, last: Array) -> tuple[Array, Array]:
        """The least and greatest value on an interval, given the values at its ends."""
        if not self.rising:
            first, last = self._extremes(np.zeros_like(low), low, high, first, last)
        if self.defined:
            defined = self.defined(low, high)
            return np.where(defined, first, np.nan), np.where(defined, last, np.nan)
        return first, last

    def _extremes(self, slope: Array, low: Array, high: Array, first: Array, last: Array) -> tuple[Array, Array]:
        below, above = np.minimum(first, last), np.maximum(first, last)
        for turn in self.turns(slope, low, high):
            point = np.fmin(np.fmax(turn, low), high)  # Where there is no such turn, NaN becomes an end.
            offset = self.value(point) - slope * point
            np.minimum(below, offset, out=below)
            np.maximum(above, offset, out=above)
        return below, above


def _either_sign(point: Array) -> tuple[Array, Array]:
    return point, -point


def _tanh_turn(slope: Array) -> Array:
    # Rounding can put a chord's slope just outside (0, 1], where the curve's own slope lies.
    slope = np.clip(slope, 1e-30, 1)
    return np.log((1 + np.sqrt(1 - slope)) / np.sqrt(slope))


def _wave_turns(phase: float) -> Callable[[Array, Array, Array], list[Array]]:
    def turns(slope: Array, low: Array, high: Array) -> list[Array]:
        # The crests lie on one line, as do the troughs, so only the first and last of each can be extreme.
        period = 2 * np.pi
        starts = [angle - phase for angle in _either_sign(np.arccos(np.clip(slope, -1, 1)))]
        firsts = [start + period * np.ceil((low - start) / period) for start in starts]
        return firsts + [start + period * np.floor((high - start) / period) for start in starts]

    return turns


def clip(least: float, most: float) -> Function:
    corners = [corner for corner in (least, most) if np.isfinite(corner)]
    return Function(lambda x: np.clip(x, least, most), lambda *_: corners, exact=True, inverse=float)


def leaky(leak: float) -> Function:
    return Function(lambda x: np.where(x < 0, leak * x, x), lambda *_: [0.0], rising=leak >= 0)


def elu(depth: float) -> Function:
    return Function(
        lambda x: np.where(x < 0, depth * np.expm1(np.minimum(x, 0)), x),
        lambda slope, *_: [0.0, np.log(slope / depth)],
        rising=depth >= 0,
    )


RELU = clip(0.0, np.inf)
ABS = Function(np.abs, lambda *_: [0.0], rising=False, exact=True)
TANH = Function(np.tanh, lambda slope, *_: _either_sign(_tanh_turn(slope)), inverse=np.arctanh)
SIGMOID = Function(
    lambda x: 0.5 + 0.5 * np.tanh(0.5 * x),
    lambda slope, *_: _either_sign(2 * _tanh_turn(4 * slope)),
    inverse=lambda y: 2 * np.arctanh(2 * y - 1),
)
SOFTPLUS = Function(lambda x: np.logaddexp(x, 0), lambda slope, *_: [np.log(slope / (1 - slope))])
EXP = Function(np.exp, lambda slope, *_: [np.log(slope)])
LOG = Function(np.log, lambda slope, *_: [1 / slope], defined=lambda low, high: low > 0)
SQRT = Function(np.sqrt, lambda slope, *_: [0.25 / slope**2], defined=lambda low, high: low >= 0)
SQUARE = Function(np.square, lambda slope, *_: [slope / 2], rising=False)
SIN = Function(np.sin, _wave_turns(0.0), rising=False)
COS = Function(np.cos, _wave_turns(np.pi / 2), rising=False)
RECIPROCAL = Function(
    np.reciprocal,
    lambda slope, *_: _either_sign(1 / np.sqrt(-slope)),
    rising=False,
    defined=lambda low, high: (low > 0) | (high < 0),
)
