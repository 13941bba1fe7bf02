"""Two cases that differ in one feature, and that a base's rules decide against a claim."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..bit_sets import as_flags
from .contents import BaseContents
from .cuts import MISSING, holds
from .features import Feature, Point
from .formulas import FALSE, TRUE, FeatureTest, Formula, any_of, nodes, substitute, sums_in, thresholds
from .model_link import ModelClaim
from .points import Points
from .precedence import allowed_where
from .sat import example

MOST_ROWS = 2000


class RulePair(NamedTuple):
    first: Point
    second: Point
    classes: tuple[str, list[str]]
    """The one class of the first case, and those that the second may have."""


def pair_against(base: BaseContents, claim: ModelClaim) -> tuple[RulePair | None, bool]:
    """A pair, and whether it is proved that the written rules have none. The table's rows are tried first."""
    feature, classes = base.vocabulary[claim.feature], base.vocabulary.classes
    bodies = [rule.body for rule in base.rules]
    cuts = thresholds(nodes(bodies)).get(feature, feature.domain) if feature.numeric else range(len(feature.values) + 1)
    values = [feature.pick(each) for each in pairwise(cuts)]
    if cuts[0] == MISSING and MISSING not in values:
        values.append(MISSING)
    if claim.direction:  # A gap is neither higher nor lower.
        values = [each for each in values if each != MISSING]
    values.sort(reverse=claim.direction < 0)
    wanted = [claim.wanted] if claim.wanted else list(classes)
    if base.table and base.table.size:
        rows = {each: column[:MOST_ROWS] for each, column in base.table.columns.items()}
        seen = np.unique(rows[feature][np.isfinite(rows[feature])]).astype(float)
        some = sorted({*values, *seen[:: len(seen) // 24 + 1].tolist()})[:: claim.direction or 1]
        if found := _among(base, rows, feature, some, wanted, ordered=bool(claim.direction)):
            return found, False
    if any(feature in total.inputs for total in sums_in(*bodies)):
        return None, False
    allowed = allowed_where(base.rules, classes, any_of, TRUE)
    for name in wanted:
        others = any_of(where for other, where in allowed.items() if other != name)
        has, lacks = (
            [_at(each, feature, value) for value in values]
            for each in (allowed[name] & ~others, others & ~allowed[name])
        )
        before = [any_of(has[:at]) for at in range(len(values))] if claim.direction else [any_of(has)] * len(values)
        if (point := example(any_of(a & b for a, b in zip(before, lacks, strict=True)), base.vocabulary)) is not None:
            rows = {
                each: np.array([point.get(each, each.pick(each.domain))], float) for each in base.vocabulary.features
            }
            return _among(base, rows, feature, values, [name], ordered=bool(claim.direction)), False
    return None, True


def _at(formula: Formula, feature: Feature, value: float) -> Formula:
    """The formula where the feature has this value, away from the table's rows."""

    def leaf(node: Formula) -> Formula:
        if type(node) is not FeatureTest:
            return FALSE
        return node if node.feature is not feature else TRUE if holds(node.cuts, value) else FALSE

    return substitute(formula, leaf)


def _among(
    base: BaseContents,
    rows: dict[Feature, np.ndarray],
    feature: Feature,
    values: list[float],
    wanted: list[str],
    ordered: bool,
) -> RulePair | None:
    """Each row with each of the values. If `ordered`, the case that has the class must come first among them."""
    size = len(rows[feature]) * len(values)
    columns = {each: np.repeat(column, len(values)) for each, column in rows.items()}
    points = Points(columns | {feature: np.tile(np.array(values, float), len(rows[feature]))}, size)
    allowed = {name: as_flags(bits, size).reshape(-1, len(values)) for name, bits in base.allowed_at(points).items()}
    counts = np.sum(list(allowed.values()), axis=0)
    for name in wanted:
        has, lacks = allowed[name] & (counts == 1), ~allowed[name] & (counts > 0)
        against = lacks & (np.logical_or.accumulate(has, axis=1) if ordered else has.any(axis=1, keepdims=True))
        for row, second in np.argwhere(against)[:1].tolist():
            first = int(np.flatnonzero(has[row, :second] if ordered else has[row])[-1])
            one, other = (points.point(row * len(values) + each) for each in (first, second))
            return RulePair(one, other, (name, [each for each in allowed if allowed[each][row, second]]))
    return None
