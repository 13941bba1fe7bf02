"""Deciding feature formulas, without listing data points.

Most questions are about near-boxes, which one greedy pass settles; python-sat decides the rest. A formula that speaks
of a table is decided in two halves: on the table's rows by bits, and off them, where every `Listed` is false.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, pairwise

import numpy as np

from .cuts import Cuts, meet, minus, of_spans, spans
from .features import Feature, Point, Vocabulary
from .formulas import FALSE, And, Box, Condition, Formula, Not, nodes, of_box, thresholds
from .points import Table, as_flags, lowest

GREEDY_SIZE = 5000
GREEDY_DEPTH = 30


def satisfiable(formula: Formula) -> bool:
    return region(formula) is not None


def implies(first: Formula, second: Formula) -> bool:
    return first is second or region(first & ~second) is None


def equivalent(first: Formula, second: Formula) -> bool:
    return implies(first, second) and implies(second, first)


def example(formula: Formula, vocabulary: Vocabulary) -> Point | None:
    """A point of the formula. It gives only the features that matter, unless the formula speaks of a table."""
    box = region(formula)
    if box is None:
        return None
    if formula.tables:
        box = {each: each.domain for each in vocabulary.features} | dict(_off_tables(box, formula.tables) or box)
    return {feature: feature.pick(box[feature]) for feature in vocabulary.features if feature in box}


@lru_cache(maxsize=16_384)
def region(formula: Formula) -> Box | None:
    """A row of a table that satisfies the formula, or a box with points off the tables, all of which do."""
    if formula is FALSE:
        return None
    for table in formula.tables:
        if bits := table.cover(formula):
            return {feature: feature.single(code) for feature, code in table.point(lowest(bits)).items()}
    if any(_volume({}, table) == table.point_count for table in formula.tables):
        return None
    rows = sum(table.point_count for table in formula.tables)
    for box in _boxes(formula):
        if not rows or _volume(box, next(iter(formula.tables))) > rows or _off_tables(box, formula.tables):
            return box
    return None


def truth(formula: Formula, box: Box) -> bool | None:
    """Whether the formula plainly holds, or plainly fails, throughout the box and off the tables."""
    if type(formula) is Condition:
        have = box.get(formula.feature)
        if have is None:
            return None
        common = meet(have, formula.cuts)
        return (common == have or None) if common else False
    if type(formula) is Not:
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
    if type(formula) is Condition:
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


def _boxes(formula: Formula) -> Iterator[Box]:
    """Boxes that together make up the formula off the tables."""
    if formula.size <= GREEDY_SIZE and formula.depth <= GREEDY_DEPTH:
        if truth(formula, formula.hull) is False:
            return
        if _fit(formula, box := dict(formula.hull)):
            yield box
    from pysat.solvers import Minisat22, pysolvers  # pyright: ignore[reportPrivateImportUsage]

    clauses, cuts, reaches = _encode(formula)
    with Minisat22(bootstrap_with=clauses) as solver:
        try:
            while solver.solve():
                true = set(solver.get_model() or ())
                at = {each: sum(flag in true for flag in flags[1:-1]) for each, flags in reaches.items()}
                yield {each: (cuts[each][cell], cuts[each][cell + 1]) for each, cell in at.items()}
                solver.add_clause(
                    [x for each, cell in at.items() for x in (-reaches[each][cell], reaches[each][cell + 1])]
                )
        except pysolvers.error as error:  # How the solver reports Ctrl-C.
            raise KeyboardInterrupt from error


def _encode(formula: Formula) -> tuple[list[list[int]], dict[Feature, list[float]], dict[Feature, list[int]]]:
    """Tseitin's clauses over an order encoding: a variable for "the feature reaches this threshold"."""
    every = nodes([formula])
    fresh, clauses = count(2), [[1]]
    cuts = thresholds(every)
    reaches = {feature: [1, *(next(fresh) for _ in inner[2:]), -1] for feature, inner in cuts.items()}
    clauses += ([lower, -higher] for flags in reaches.values() for lower, higher in pairwise(flags[1:-1]))

    def conjunction(literals: list[int]) -> int:
        literals = [literal for literal in literals if literal != 1]
        if len(literals) < 2:
            return literals[0] if literals else 1
        whole = next(fresh)
        clauses.extend([-whole, literal] for literal in literals)
        clauses.append([whole, *(-literal for literal in literals)])
        return whole

    literal: dict[Formula, int] = {}
    for node in every:
        if type(node) is Condition:
            flags, inner = reaches[node.feature], cuts[node.feature]
            ends = [(flags[bisect_left(inner, low)], flags[bisect_left(inner, high)]) for low, high in spans(node.cuts)]
            literal[node] = -conjunction([-conjunction([start, -end]) for start, end in ends])
        elif type(node) is And:
            literal[node] = conjunction([literal[part] for part in node.parts])
        else:
            literal[node] = -literal[node.parts[0]] if node.parts else -1
    return [*clauses, [literal[formula]]], cuts, reaches


def _volume(box: Box, table: Table) -> float:
    """The number of points in the box, or infinity if that is far more than any table holds."""
    volume = 1
    for feature in table.columns:
        volume *= feature.count(box.get(feature, feature.domain))
        if volume > 1e12:
            return math.inf
    return volume


def _off_tables(box: Box, tables: frozenset[Table]) -> Box | None:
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
