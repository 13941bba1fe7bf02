"""States (Section 4), as selectors and the simulated user see them."""

import math
from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from ...grammar.descriptions import ModelQuestion, phrase
from ..description import Description, Settings
from ..description.partition import NO

Wish = Literal["m", "l", "b", "u"]
"""Table 1: more abstract, less abstract, break off, and an operator of the user's own choice."""

_STATISTICS = ("least", "greatest", "mean", "median", "deviation", "total", "first quartile", "third quartile")
FIELDS = (
    *(f"{statistic} {measure}" for measure in ("box volume", "sum of sides") for statistic in _STATISTICS),
    "log share of boxes",
    "distinct words",
    "words",
    "conjunctions",
    "lines",
    "comparisons",
    *(f"{share} reach of {kind}" for kind in ("words", "comparisons", "conjunctions") for share in ("total", "own")),
)
"""Section 8.2.1. A comparison with a number is our box-range predicate."""


class State(NamedTuple):
    fields: np.ndarray
    settings: Settings
    words: Counter[str]
    """ω of Section 4.3: how often each named predicate occurs."""
    question: ModelQuestion
    undecided: float
    """As a share of the boxes that may hold cases."""
    reaches: tuple[float, float] = (0.0, 0.0)
    """The total reach of the lines with words alone, and of those with comparisons. The simulated user judges these."""

    @staticmethod
    def of(description: Description) -> "State":
        partition, vocabulary, lines = description.partition, description.vocabulary, description.lines
        kept = partition.verdict != NO
        low, high = partition.corners(kept)
        sides = (high - low) / np.where(vocabulary.high > vocabulary.low, vocabulary.high - vocabulary.low, 1)[:, None]
        # Appendix C, for cuts in two where the paper also cuts in three.
        crowding = math.log2(max(1, kept.sum())) + vocabulary.inputs * math.floor(math.log2(partition.epsilon))
        words = Counter(map(phrase, description.words))
        numeric = [line for line in lines if any(term.numeric for term in line.terms)]
        joined = [line for line in lines if len(line.terms) > 1]
        kinds = [line for line in lines if line not in numeric], numeric, joined
        # Selectors see each reach as a share of all the lines' reach, which is how stored weights have it.
        whole = sum(line.reach for line in lines) or 1.0
        fields = [
            *_summary(partition.volume[kept]),
            *_summary(sides.sum(0)),
            crowding,
            len(words),
            words.total(),
            len(joined),
            len(lines),
            sum(term.numeric for line in lines for term in line.terms),
            *(sum(getattr(line, share) for line in kind) / whole for kind in kinds for share in ("reach", "own_reach")),
        ]
        shares = partition.shares
        undecided = shares.undecided / (shares.yes + shares.undecided or 1)
        in_words, in_numbers = (float(np.float32(sum(line.reach for line in kind))) for kind in kinds[:2])
        return State(
            np.array(fields, np.float32),
            description.settings,
            words,
            description.question,
            undecided,
            (in_words, in_numbers),
        )

    @property
    def criteria(self) -> list[float]:
        """The range of π in Section 7."""
        return [*self.reaches, *map(self.field, ("distinct words", "conjunctions", "comparisons"))]

    def field(self, name: str) -> float:
        return float(self.fields[FIELDS.index(name)])


def content(description: Description) -> list[object]:
    """What a description says, without its figures and examples."""
    return [(line.kind, line.condition) for line in description.lines]


def _summary(values: np.ndarray) -> list[float]:
    ordered = np.sort(values) if len(values) else np.zeros(1)
    first, median, third = (ordered[(len(ordered) - 1) * quarter // 4] for quarter in (1, 2, 3))
    return [ordered[0], ordered[-1], ordered.mean(), median, ordered.std(), ordered.sum(), first, third]


def reward(request: Wish, following: Wish) -> int:
    """Table 2: asking again is a failure; turning round or stopping is a success."""
    if "u" in (request, following):
        return 0
    return -1 if following == request else 1
