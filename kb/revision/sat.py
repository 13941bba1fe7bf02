"""Deciding feature formulas, without listing data points.

Most questions are about near-boxes, which one greedy pass settles; python-sat decides the rest. A formula that speaks
of a table is decided in two halves: on the table's rows by bits, and off them, where every `Listed` is false.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import cast

import numpy as np

from ..bit_sets import as_flags
from .cuts import Cuts, meet, minus, of_spans
from .features import Feature, Point, Vocabulary
from .formulas import FALSE, And, Box, Complement, FeatureTest, Formula, conjuncts, nodes, of_box, sums_in
from .points import LabelledPoints, Points, lowest
from .sums import realise

GREEDY_SIZE = 300
GREEDY_DEPTH = 30
KEPT_VARIABLES = 20_000

_kept = threading.local()


def satisfiable(*formulas: Formula) -> bool:
    """Whether some point satisfies all the formulas."""
    return _row(formulas) is not None or region(*formulas) is not None


def implies(first: Formula, second: Formula) -> bool:
    return set(conjuncts(second)).issubset(conjuncts(first)) or not satisfiable(first, ~second)


def equivalent(first: Formula, second: Formula) -> bool:
    return implies(first, second) and implies(second, first)


def example(formula: Formula, vocabulary: Vocabulary) -> Point | None:
    """A point of the formula. It gives only the features that matter, unless the formula speaks of a table."""
    if row := _row([formula]):
        return row[0].point(lowest(row[1]))
    box = region(formula)
    if box is None:
        return None
    if formula.tables:
        box = {each: each.domain for each in vocabulary.features} | dict(_off_tables(box, _tables([formula])) or box)
    return {feature: feature.pick(box[feature]) for feature in vocabulary.features if feature in box}


def sample_of(bodies: Sequence[Formula], vocabulary: Vocabulary) -> Points:
    """A point of each body, varied wherever the body leaves a choice."""
    rng, size = np.random.default_rng(0), len(bodies)
    columns = {
        each: np.full(size, each.pick(each.domain), float)
        if each.numeric
        else rng.integers(len(each.values), size=size)
        for each in vocabulary.features
    }
    for row, body in enumerate(bodies):
        for feature, cuts in (region(body) or {}).items():
            if feature in columns:
                columns[feature][row] = cuts[-2]
    return Points(columns, size)


def _tables(formulas: Sequence[Formula]) -> frozenset[LabelledPoints]:
    return cast("frozenset[LabelledPoints]", reduce(or_, (formula.tables for formula in formulas)))


def _row(formulas: Sequence[Formula]) -> tuple[LabelledPoints, int] | None:
    for table in _tables(formulas):
        if bits := reduce(and_, map(table.cover, formulas)):
            return table, bits
    return None


@lru_cache(maxsize=16_384)
def region(*formulas: Formula) -> Box | None:
    """A box with points off the formulas' tables, all of which satisfy the formulas."""
    tables = _tables(formulas)
    if FALSE in formulas or any(_volume({}, table) == table.point_count for table in tables):
        return None
    rows = sum(table.point_count for table in tables)
    for box in _boxes(formulas):
        if not rows or _volume(box, next(iter(tables))) > rows or _off_tables(box, tables):
            return box
    return None


def truth(formula: Formula, box: Box) -> bool | None:
    """Whether the formula plainly holds, or plainly fails, throughout the box and off the tables."""
    if type(formula) is FeatureTest:
        have = box.get(formula.feature)
        if have is None:
            return None
        common = meet(have, formula.cuts)
        return (common == have or None) if common else False
    if type(formula) is Complement:
        inner = truth(formula.parts[0], box)
        return None if inner is None else not inner
    answer: bool | None = type(formula) is And
    for part in formula.parts:
        inner = truth(part, box)
        if inner is False:
            return False
        answer = answer and inner
    return answer


def _fit(formula: Formula, box: dict[Feature, Cuts]) -> bool:
    """Try to shrink the box until the formula holds throughout."""
    if type(formula) is FeatureTest:
        box[formula.feature] = cuts = meet(box.get(formula.feature, formula.cuts), formula.cuts)
        return bool(cuts)
    if type(formula) is And:
        return all(_fit(part, box) for part in formula.parts)
    if truth(formula, box):
        return True
    for part in formula.parts[0].parts if formula.parts else ():
        if _fit(~part, trial := dict(box)):
            box.update(trial)
            return True
    return False


def _boxes(formulas: Sequence[Formula]) -> Iterator[Box]:
    """Boxes that together make up the conjunction of the formulas, off the tables."""
    box = dict(formulas[0].hull)
    for formula in formulas[1:]:
        for feature, cuts in formula.hull.items():
            box[feature] = cuts = meet(box[feature], cuts) if feature in box else cuts
            if not cuts:
                return
    # A box is its own hull, so only the other formulas have more to say.
    rest = [formula for formula in formulas if formula.depth > 1 or formula.tables]
    if all(formula.size <= GREEDY_SIZE and formula.depth <= GREEDY_DEPTH for formula in rest):
        if any(truth(formula, box) is False for formula in rest):
            return
        if all(_fit(formula, box) for formula in rest):
            sums = [each for each in box if each.terms]
            if (point := realise(box, sums).point if sums else {}) is not None:
                yield _pinned(box, point)
    from .tseitin import Tseitin

    asked = list(formulas)
    if sum(formula.size for formula in rest) > GREEDY_SIZE:
        # Long formulas come from earlier revisions and share most of their parts, so one solver keeps them all.
        if getattr(_kept, "clauses", None) is None or _kept.clauses.variables > _kept.limit:
            _kept.clauses, _kept.limit = Tseitin(), KEPT_VARIABLES + 4 * len(nodes(formulas))
        clauses = _kept.clauses
    else:
        clauses = Tseitin()
    try:
        while (found := clauses.find(asked)) is not None:
            if any(each.terms for each in found):
                sums = sums_in(*formulas)
                point, clash = realise(found, sums) if sums else ({}, {})
                if point is None:
                    asked.append(~of_box(clash))
                    continue
                found = _pinned(found, point)
            for table in _tables(formulas):  # The kept solver also knows the features of other bases.
                found = {feature: cuts for feature, cuts in found.items() if feature in table.columns}
            yield found
            asked.append(~of_box(found))
    except KeyboardInterrupt:
        _kept.clauses = None
        raise


def _pinned(box: Box, point: Box) -> Box:
    """No box lies wholly where one feature exceeds another, so those features get one value each."""
    return {feature: cuts for feature, cuts in box.items() if not feature.terms} | dict(point)


def _volume(box: Box, table: LabelledPoints) -> float:
    """The number of points in the box, or infinity if that is far more than any table holds."""
    volume = 1
    for feature in table.columns:
        volume *= feature.count(box[feature]) if feature in box else feature.size
        if volume > 1e9:
            return math.inf
    return volume


def _off_tables(box: Box, tables: frozenset[LabelledPoints]) -> Box | None:
    """A part of the box that holds no row. It follows the value with fewest points, so it finds any that there is."""
    rows = {table: np.flatnonzero(as_flags(table.cover(of_box(box)), table.size)) for table in tables}
    features = list(next(iter(tables)).columns)
    held = np.concatenate([np.stack([table.columns[each][at] for each in features], 1) for table, at in rows.items()])
    held, box = np.unique(held.astype(float), axis=0), dict(box)
    for place, feature in enumerate(features):
        if not len(held):
            return box
        values, counts = np.unique(held[:, place], return_counts=True)
        if unused := minus(box.get(feature, feature.domain), of_spans(map(feature.single, values.tolist()))):  # pyright: ignore[reportArgumentType]
            return box | {feature: unused}
        rarest = float(values[counts.argmin()])
        box[feature], held = feature.single(rarest), held[held[:, place] == rarest]
    return None
