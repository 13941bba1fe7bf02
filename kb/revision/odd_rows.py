"""Feedback on rows that may have values which the base does not declare. Only the columns that it mentions count."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..bit_sets import as_bits, as_flags
from .class_rules import ClassRule
from .cuts import MISSING
from .features import Feature, Vocabulary
from .formulas import And, FeatureTest, Formula, nodes
from .point_frames import read_points
from .points import Points


def allowed_by(rules: Sequence[ClassRule], frame: Any, vocabulary: Vocabulary) -> np.ndarray:
    """Booleans with a row for each row and a column for each class: whether the rules that surely apply allow it."""
    reader = _Reader(frame, vocabulary)
    allowed = np.ones((frame.height, len(vocabulary.classes)), bool)
    for rule in rules:
        allowed[as_flags(reader.surely(rule.body), frame.height)] &= [name in rule.head for name in vocabulary.classes]
    return allowed


class _Reader:
    """Judges formulas in three values: a condition on a gap or on a new category may or may not hold."""

    def __init__(self, frame: Any, vocabulary: Vocabulary) -> None:
        self._frame, self._vocabulary, self._full = frame, vocabulary, (1 << frame.height) - 1
        self._columns: dict[Feature, tuple[Points, Points, int]] = {}

    def surely(self, formula: Formula) -> int:
        sure: dict[Formula, int] = {}
        possible: dict[Formula, int] = {}
        for node in nodes([formula]):
            if type(node) is And:
                sure[node] = possible[node] = self._full
                for part in node.parts:
                    sure[node] &= sure[part]
                    possible[node] &= possible[part]
            elif node.parts:
                sure[node], possible[node] = self._full ^ possible[node.parts[0]], self._full ^ sure[node.parts[0]]
            elif type(node) is FeatureTest:
                below, above, unknown = self._column(node.feature)
                sure[node] = below.cover(node) & above.cover(node) & ~unknown
                possible[node] = below.cover(node) | above.cover(node) | unknown
            else:  # The table lists no row with an odd value.
                points, odd = read_points(self._frame, self._vocabulary.features, strict=False)
                sure[node] = possible[node] = points.cover(node) & ~as_bits(odd)
        return sure[formula]

    def _column(self, feature: Feature) -> tuple[Points, Points, int]:
        """The nearest declared values on either side of each cell, and the cells that have none."""
        if feature not in self._columns:
            points, unknown = read_points(self._frame, feature.inputs, strict=False)
            if feature.terms:
                gaps = [points.columns[each] == MISSING for each in feature.inputs if each.domain[0] != MISSING]
                return points, points, as_bits(unknown & np.any(gaps, axis=0))
            below = above = points.columns[feature]
            if feature.numeric:
                unknown = unknown & (below == MISSING)
                if feature.whole:
                    below, above = np.floor(below), np.ceil(above)
            self._columns[feature] = (
                Points({feature: below}, points.size),
                Points({feature: above}, points.size),
                as_bits(unknown),
            )
        return self._columns[feature]
