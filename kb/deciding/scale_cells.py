"""Where each number of a column lies among the thresholds of its quantity."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

import numpy as np

from ..engine.comparisons import Thresholds
from .rationals import Rationals

_FEW_THRESHOLDS = 8
_WIDEST = 1_000_000


def scale_cells(cells: Thresholds, floats: np.ndarray, values: Callable[[], Rationals]) -> np.ndarray:
    """`floats` are the nearest to the `values`. A row without a number gets any cell."""
    ends = cells.rounded
    is_listable = len(ends) > _FEW_THRESHOLDS and ends[0] > -_WIDEST and ends[-1] < _WIDEST
    if is_listable and not (np.floor(floats) < floats).any() and _are_whole(whole := values()):
        first, listed = _whole_cells(cells)
        return listed[np.clip(whole.above, first, first + len(listed) - 1).astype(np.intp, copy=False) - first]
    return _searched(cells, floats, values)


def _are_whole(values: Rationals) -> bool:
    return isinstance(values.below, int) and values.below == 1


@lru_cache(maxsize=32)
def _whole_cells(cells: Thresholds) -> tuple[int, np.ndarray]:
    """The cell of each whole number around the thresholds. To look up is quicker than to search."""
    numbers = np.arange(floor(cells.rounded[0]) - 1, ceil(cells.rounded[-1]) + 2)
    found = _searched(cells, numbers.astype(float), lambda: Rationals(numbers, 1))
    return int(numbers[0]), found.astype(np.min_scalar_type(cells.count))


def _searched(cells: Thresholds, floats: np.ndarray, values: Callable[[], Rationals]) -> np.ndarray:
    """Rounding keeps order, so only a number that rounds to a threshold needs a closer look."""
    rounded = np.array([*cells.rounded, np.nan])
    places = np.searchsorted(rounded[:-1], floats).astype(np.int32)
    found, ties = 2 * places, np.flatnonzero(rounded[places] == floats)
    if len(ties):
        tied = values().take(ties)
        if _are_whole(tied) and cells.are_floats and abs(floats[ties]).max() < 2**53:
            found[ties] += 1
        elif isinstance(tied.below, int):
            distinct, order = np.unique(tied.above, return_inverse=True)
            found[ties] = np.array([cells.of(Fraction(each, tied.below)) for each in distinct.tolist()])[order]
        else:
            found[ties] = list(map(cells.of, tied.fractions()))
    return found
