"""An answer, as data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ...grammar.descriptions import Condition, ModelQuestion, ModelWord, phrase
from .parameters import Settings
from .partition import Partition, Shares
from .terms import DomainTerm, Terms
from .thresholds import ThresholdFormula, holds

ProvedLines = dict[int, list[list[DomainTerm]]]
"""For a verdict, the conjunctions that lie within boxes that have it. They stay proved as the boxes are cut."""
LineKind = Literal["if", "only if", "then", "often"]


@dataclass(frozen=True)
class DescriptionLine:
    """One statement, true on its own. A case is an input at which the question's condition holds.

    "if": every input that meets `condition` is a case. "only if" and "then": every case meets it, the first on its
    inputs and the second on its outputs. "often": some cases do. Unless the line is `proved`, read "most" for "every".
    """

    kind: LineKind
    condition: Condition
    formula: ThresholdFormula
    terms: tuple[DomainTerm, ...]
    proved: bool
    coverage: float | None
    """The share of the cases that meet the condition."""
    precision: float | None
    """The share of the inputs that meet it that are cases."""
    example: dict[str, float | str] | None
    """A case that meets it, with the model's own outputs."""
    at_least: float | None = None
    """For a sampled line, a lower bound on the precision of an "if", or else on the coverage."""
    reach: float = 0.0
    """The share of the cases that it takes in, or for an "only if", of the other inputs that it rules out."""
    own_reach: float = 0.0
    """The part of its reach that no other line of its kind has."""

    @property
    def text(self) -> str:
        return phrase(self.condition)

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Whether each row, of inputs and then outputs, meets the condition."""
        return holds(self.formula, np.asarray(points, dtype=float).T)


class Sampling(NamedTuple):
    """What a sampled answer rests on."""

    points: int
    from_table: bool
    confidence: float
    least: float
    most: float
    """With that confidence, the share of cases lies between `least` and `most`."""


@dataclass(frozen=True, eq=False, repr=False)
class Outline:
    """What was found, before it is put into words."""

    question: ModelQuestion
    settings: Settings
    lines: tuple[DescriptionLine, ...]
    frequency: float
    """The estimated share of cases."""
    case: dict[str, float | str] | None
    """One case, if any was found."""
    sampling: Sampling | None
    partition: Partition
    """For a sampled answer, only the question's conditions on inputs are decided."""
    vocabulary: Terms
    proved: ProvedLines

    @property
    def shares(self) -> Shares:
        """How much of the input space is proved to be cases, proved not to be, and undecided."""
        return self.partition.shares

    @property
    def words(self) -> list[ModelWord]:
        """Each use of a named predicate."""
        return [term.word for line in self.lines for term in line.terms if not term.numeric]
