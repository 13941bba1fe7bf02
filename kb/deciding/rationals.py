"""A column of exact numbers that behaves as one number, so that the engine's arithmetic runs on it as it is.

A comparison is true or false if all the rows agree. If they do not, it raises `Disagreement`, and the caller
works out each part of the rows by itself.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import isinf, lcm
from typing import Any, NoReturn

import numpy as np

from ..logic.units import Number

Whole = Any
"""An int, or an array of them: of 64 bits while that is enough, and then of Python's own."""
_LARGEST = 2**62
_LARGEST_EXACT_FLOAT = 2**53


class Disagreement(Exception):
    def __init__(self, flags: np.ndarray) -> None:
        self.flags = flags


class NotColumnwise(Exception):
    """This has to be worked out row by row."""


def _size(values: Whole) -> int:
    if not isinstance(values, np.ndarray):
        return abs(values)
    return _LARGEST if values.dtype == object else max(int(values.max(initial=1)), -int(values.min(initial=0)))


def _unbounded(values: Whole) -> Whole:
    return values.astype(object) if isinstance(values, np.ndarray) else values


def _times(one: Whole, other: Whole) -> Whole:
    if isinstance(other, int) and other == 1:
        return one
    return one * other if max(_size(one), 1) * max(_size(other), 1) < _LARGEST else _unbounded(one) * _unbounded(other)


def _plus(one: Whole, other: Whole) -> Whole:
    return one + other if _size(one) + _size(other) < _LARGEST else _unbounded(one) + _unbounded(other)


def _is_infinite(value: Any) -> bool:
    """The ends of a missing value are."""
    return isinstance(value, float) and isinf(value)


def _once(method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """The arithmetic works on both ends of an interval, and here those are the same."""

    def remembered(self: "Rationals", other: Any) -> Any:
        key = method, id(other) if isinstance(other, Rationals) else other
        if key not in self.results:
            self.results[key] = other, method(self, other)
        return self.results[key][1]

    return remembered


def _comparing(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], bool]:
    def compared(self: "Rationals", other: Any) -> bool:
        if other is self or _is_infinite(other):
            return test(0, 0 if other is self else other)
        flags = np.asarray(test((self - other).above, 0), bool)
        if flags.any() != flags.all():
            raise Disagreement(flags)
        return bool(flags.all())

    return compared


class Rationals:
    def __init__(self, above: np.ndarray, below: Whole = 1) -> None:
        """`below` is positive. The fractions need not be in lowest terms."""
        self.above, self.below = above, below
        self.results: dict[object, tuple[Any, Any]] = {}

    @staticmethod
    def of(values: Sequence[Number]) -> "Rationals":
        below = lcm(*{each.denominator for each in values})
        above = [each.numerator * (below // each.denominator) for each in values]
        return Rationals(np.array(above, np.int64 if max(map(abs, above), default=0) < _LARGEST else object), below)

    def take(self, rows: np.ndarray) -> "Rationals":
        return Rationals(self.above[rows], self.below[rows] if isinstance(self.below, np.ndarray) else self.below)

    @staticmethod
    def placed(parts: Sequence[tuple[np.ndarray, "Rationals | Number"]], size: int) -> "Rationals":
        """Each part in its rows, a later one over an earlier, and 0 elsewhere."""
        pairs = [(rows, *_parts(each)) for rows, each in parts]
        shared: Whole = 1
        if all(isinstance(below, int) for _, _, below in pairs):
            shared = lcm(*(below for _, _, below in pairs))
            pairs = [(rows, _times(above, shared // below), 1) for rows, above, below in pairs]
        columns = []
        for side, blank in ((1, 0), (2, 1)):
            is_large = any(_size(each[side]) >= _LARGEST for each in pairs)
            columns.append(np.full(size, blank, object if is_large else np.int64))
            for each in pairs:
                columns[-1][each[0]] = each[side]
        return Rationals(columns[0], shared if (columns[1] == 1).all() else columns[1])

    def floats(self) -> np.ndarray:
        """Each rounded once."""
        if max(_size(self.above), _size(self.below)) < _LARGEST_EXACT_FLOAT:
            return self.above / self.below
        try:
            return (_unbounded(self.above) / _unbounded(self.below)).astype(float)
        except OverflowError:
            raise NotColumnwise from None

    def fractions(self) -> list[Fraction]:
        below = self.below.tolist() if isinstance(self.below, np.ndarray) else [self.below] * len(self.above)
        return list(map(Fraction, self.above.tolist(), below))

    @_once
    def __add__(self, other: Any) -> Any:
        if _is_infinite(other):
            return other
        above, below = _parts(other)
        if isinstance(below, int) and isinstance(self.below, int):
            shared = lcm(below, self.below)
            return Rationals(_plus(_times(self.above, shared // self.below), _times(above, shared // below)), shared)
        return Rationals(_plus(_times(self.above, below), _times(above, self.below)), _times(self.below, below))

    @_once
    def __mul__(self, other: Any) -> Any:
        if _is_infinite(other) and self != 0:
            return other if self > 0 else -other
        above, below = _parts(other)
        return Rationals(_times(self.above, above), _times(self.below, below))

    @_once
    def __rtruediv__(self, other: Any) -> "Rationals":
        signs = np.where(self.above < 0, -1, 1)
        return Rationals(_times(signs, self.below), abs(self.above)) * other

    @_once
    def __floordiv__(self, other: Any) -> "Rationals":
        whole = self / other
        is_large = _size(whole.below) >= _LARGEST
        return Rationals((_unbounded(whole.above) if is_large else whole.above) // whole.below)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> "Rationals":
        return self * (Fraction(1) / other)

    def __neg__(self) -> "Rationals":
        return self * -1

    def __sub__(self, other: Any) -> "Rationals":
        return self + -other

    def __rsub__(self, other: Any) -> "Rationals":
        return -self + other

    def __abs__(self) -> "Rationals":
        return Rationals(abs(self.above), self.below)

    def __floor__(self) -> "Rationals":
        return self // 1

    def __ceil__(self) -> "Rationals":
        return -(-self // 1)

    __lt__, __le__, __gt__, __ge__ = map(_comparing, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_comparing, (operator.eq, operator.ne))  # pyright: ignore[reportAssignmentType]

    @property
    def denominator(self) -> int:
        if self != self // 1:
            raise NotColumnwise
        return 1

    def __index__(self, *_: object) -> NoReturn:
        """The calendar takes one day at a time."""
        raise NotColumnwise

    __mod__ = __divmod__ = __index__


def _parts(value: "Rationals | Number") -> tuple[Whole, Whole]:
    if isinstance(value, float):
        raise NotColumnwise
    return (value.above, value.below) if isinstance(value, Rationals) else (value.numerator, value.denominator)
