"""Sets of values of one feature, in one form for names and numbers alike.

A set is a sorted tuple of cuts (a, b, c, d, ...), and means [a, b) and [c, d) and so on. A named value stands at its
code. Numbers are 64-bit floats, so "over t" starts at the float after t, and every domain is finite.
"""

import math
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

Cuts = tuple[float, ...]

LOWEST = -sys.float_info.max
MISSING = -math.inf
"""Where a missing number stands: below every number."""


def holds(cuts: Cuts, value: float) -> bool:
    return bisect_right(cuts, value) % 2 == 1


def spans(cuts: Cuts) -> Iterator[tuple[float, float]]:
    return zip(cuts[::2], cuts[1::2], strict=True)


def of_spans(pairs: Iterable[tuple[float, float]]) -> Cuts:
    cuts: list[float] = []
    for low, high in sorted(pairs):
        if cuts and low <= cuts[-1]:
            cuts[-1] = max(cuts[-1], high)
        elif low < high:
            cuts += low, high
    return tuple(cuts)


def _combine(first: Cuts, second: Cuts, keeps: Callable[[bool, bool], bool]) -> Cuts:
    cuts: list[float] = []
    for cut in sorted({*first, *second}):
        if keeps(holds(first, cut), holds(second, cut)) != len(cuts) % 2:
            cuts.append(cut)
    return tuple(cuts)


@lru_cache(maxsize=65_536)
def meet(first: Cuts, second: Cuts) -> Cuts:
    if len(first) == len(second) == 2:
        low, high = max(first[0], second[0]), min(first[1], second[1])
        return (low, high) if low < high else ()
    return _combine(first, second, lambda a, b: a and b)


@lru_cache(maxsize=65_536)
def join(first: Cuts, second: Cuts) -> Cuts:
    return _combine(first, second, lambda a, b: a or b)


def minus(first: Cuts, second: Cuts) -> Cuts:
    return _combine(first, second, lambda a, b: a and not b)
