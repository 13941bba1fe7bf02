"""Conditions on numbered columns, which are the inputs and then the outputs, judged at points and over boxes."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

ColumnValues = np.ndarray | Mapping[int, np.ndarray]

_COMPARE: dict[str, Callable] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True)
class Threshold:
    """`column relation number`, or `column relation rival` if a rival column is given."""

    column: int
    relation: str
    number: float = 0.0
    rival: int | None = None

    @property
    def upwards(self) -> bool:
        return self.relation[0] == ">"

    @property
    def cut(self) -> float:
        """The greatest value on the lower side."""
        return self.number if self.relation in (">", "<=") else float(np.nextafter(self.number, -np.inf))

    def __invert__(self) -> "Threshold":
        return replace(self, relation=_OPPOSITE[self.relation])

    def always(self, low: ColumnValues, high: ColumnValues) -> np.ndarray:
        """Whether it holds on all of each box. With the corners swapped: whether it may hold somewhere."""
        worst, best = (low, high) if self.upwards else (high, low)
        return _COMPARE[self.relation](worst[self.column], self.number if self.rival is None else best[self.rival])

    def thresholds(self) -> Iterator["Threshold"]:
        yield self


@dataclass(frozen=True)
class Junction:
    """All of the parts, or any of them. All of none is true, and any of none is false."""

    every: bool
    parts: tuple["ThresholdFormula", ...]

    def __invert__(self) -> "Junction":
        return Junction(not self.every, tuple(~part for part in self.parts))

    def always(self, low: ColumnValues, high: ColumnValues) -> np.ndarray:
        if not self.parts:
            return np.full(len(low[0]), self.every)
        return reduce(operator.and_ if self.every else operator.or_, (part.always(low, high) for part in self.parts))

    def thresholds(self) -> Iterator[Threshold]:
        for part in self.parts:
            yield from part.thresholds()


ThresholdFormula = Threshold | Junction
TRUE = Junction(True, ())


def holds(formula: ThresholdFormula, points: ColumnValues) -> np.ndarray:
    return formula.always(points, points)


def touches(formula: ThresholdFormula, low: ColumnValues, high: ColumnValues) -> np.ndarray:
    """False only for boxes on which the formula holds nowhere."""
    return formula.always(high, low)


def columns_of(formula: ThresholdFormula) -> set[int]:
    return {column for atom in formula.thresholds() for column in (atom.column, atom.rival) if column is not None}
