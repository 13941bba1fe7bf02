"""How much of a rule was taken, and whether that part splits along a sensitive feature."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..bit_sets import as_flags
from .contents import BaseContents
from .cuts import holds, meet, of_spans, spans
from .features import Feature
from .formulas import FALSE, TRUE, FeatureTest, Formula, any_of, condition, nodes, substitute, sums_in, thresholds
from .points import Points
from .sat import satisfiable

GRID = 20_000
FOUR_FIFTHS = 0.8


class Share(NamedTuple):
    cases: float | None
    """Of the cases that the feedback covers, with numbers cut at the thresholds. None if too few were found to tell."""
    exact: bool
    """False if `cases` comes from a sample."""
    rows: int
    covered_rows: int


class Split(NamedTuple):
    """Feedback was taken where `taken` holds, and not, or less often, where `refused` does."""

    feature: Feature
    taken: Formula
    refused: Formula
    rates: tuple[float, float] | None = None
    """The shares of rows, where the data makes the split. None where the rules do."""


def share_of(body: Formula, taken: Formula, base: BaseContents) -> Share:
    rows = [base.table.cover(each).bit_count() if base.table else 0 for each in (taken, body)]
    if taken is FALSE or taken is body:
        return Share(float(taken is not FALSE), True, *rows)
    cuts = thresholds(nodes([body, taken]))
    if any(each.terms for each in cuts):  # A line across two features cuts them into no stretches to count.
        return Share(None, False, *rows)
    axes = {}
    for feature in base.vocabulary.features if taken.tables | body.tables else cuts:
        codes = range(*map(int, feature.domain)) if _countable(feature) else cuts.get(feature, feature.domain)[:-1]
        axes[feature] = [float(code) for code in codes if holds(body.hull.get(feature, feature.domain), code)]
    size = math.prod(map(len, axes.values()))
    if size <= GRID:
        columns = [grid.ravel() for grid in np.meshgrid(*axes.values())]
    else:
        columns = list(map(np.random.default_rng(0).choice, axes.values(), [GRID] * len(axes)))
    points = Points(dict(zip(axes, columns, strict=True)), min(size, GRID))
    covered = points.cover(body).bit_count()
    enough = covered >= (1 if size <= GRID else 100)
    exact = size <= GRID and not (taken.tables and not all(map(_countable, axes)))
    return Share(points.cover(taken).bit_count() / covered if enough else None, exact, *rows)


def _countable(feature: Feature) -> bool:
    return not feature.numeric or (feature.whole and feature.size <= 200)


def splits_of(body: Formula, taken: Formula, base: BaseContents) -> Iterator[Split]:
    for feature in base.vocabulary.features:
        sensitive = feature.name in base.vocabulary.sensitive
        if sensitive and (split := _by_rules(body, taken, feature) or _by_rows(body, taken, feature, base)):
            yield split


def sensitive_in(body: Formula, base: BaseContents) -> Iterator[Feature]:
    """The sensitive features in which alone two cases can differ, so that the body covers one and not the other."""
    summed = {each for total in sums_in(body) for each in total.inputs}
    for feature in base.vocabulary.features:
        if feature.name in base.vocabulary.sensitive and (feature in summed or _by_rules(TRUE, body, feature)):
            yield feature


def _by_rules(body: Formula, taken: Formula, feature: Feature) -> Split | None:
    """Two cases that differ in this feature alone, of which the feedback covers both and is taken for one."""
    cells = list(pairwise(thresholds(nodes([body, taken])).get(feature, ())))

    def at(formula: Formula, code: float) -> Formula:
        def leaf(node: Formula) -> Formula:
            if type(node) is FeatureTest:
                return node if node.feature is not feature else TRUE if holds(node.cuts, code) else FALSE
            return FALSE

        return substitute(formula, leaf)

    yes = [at(taken, low) for low, _ in cells]
    no = [at(body, low) & ~each for (low, _), each in zip(cells, yes, strict=True)]
    for refused in dict.fromkeys(no):
        if satisfiable(refused & any_of(yes)):
            winners = [cell for cell, each in zip(cells, yes, strict=True) if satisfiable(each & refused)]
            losers = [cell for cell, each in zip(cells, no, strict=True) if each is refused]
            return Split(feature, condition(feature, of_spans(winners)), condition(feature, of_spans(losers)))
    return None


def _by_rows(body: Formula, taken: Formula, feature: Feature, base: BaseContents) -> Split | None:
    """Among the covered rows: one group fails the four-fifths rule, or has all the rows that were left out."""
    table = base.table
    if table is None or not (left_out := table.cover(body) & ~table.cover(taken)):
        return None
    if feature.numeric:
        values = np.sort(table.columns[feature][as_flags(table.cover(body), table.size)])
        middle = float(values[(len(values) - 1) // 2])
        middle = float(values[0]) if middle == values[-1] else middle
        cut = feature.single(middle)[1]
        sets = [meet(feature.domain, span) for span in spans((-math.inf, cut, cut, math.inf))]
        groups = [condition(feature, cuts) for cuts in sets]
    else:
        groups = [feature.is_(value) for value in feature.values]
    rates = {}
    for group in groups:
        if covered := table.cover(group) & table.cover(body):
            rates[group] = 1 - (covered & left_out).bit_count() / covered.bit_count()
    best, worst = max(rates, key=rates.__getitem__), min(rates, key=rates.__getitem__)
    if not left_out & ~table.cover(worst) and satisfiable(body & ~worst):
        return Split(feature, ~worst, worst, (1.0, rates[worst]))
    return (
        Split(feature, best, worst, (rates[best], rates[worst])) if rates[worst] < FOUR_FIFTHS * rates[best] else None
    )
