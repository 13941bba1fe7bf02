"""The domains that a table, or a model's own thresholds, give a model's inputs."""

import math
import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..extraction.expectations import PairSearch
from ..extraction.forest import Forest
from ..models.coding import Coding
from ..models.ensemble import Ensemble
from ..models.failures import Unreadable
from ..models.inputs import Inputs
from ..models.translation import Routing, translate
from ..models.wrappers import trained
from .space import MAX_VALUES, InputDomain, Numbers, TableDomains

BANDS = 8
MOST_LISTED = 12
"""A column with more different numbers than this is cut into bands."""
SECONDS = 10.0
"""For finding two rows that show each input of some trees to matter."""


def table_domains(table: Any, model: Any = None) -> tuple[TableDomains, Inputs]:
    """The domains that a table gives the model's inputs, or all columns but `class`; and the table as it was read."""
    inputs = Inputs(model, table)
    columns, trees = inputs.columns(inputs.points), _trees(inputs)
    domains = TableDomains()
    for index, (feature, column) in enumerate(zip(inputs.features, columns, strict=True)):
        if not feature.numeric:
            domains[feature.name] = _named(inputs, index)
        elif trees and trees[1][index].coding.size <= MAX_VALUES:
            domains[feature.name] = _own_bands(trees[1][index].coding)
        else:
            domains[feature.name] = _domain_of(column)
    domains.rows = _rows(columns)
    if trees and inputs.model.classes is not None:
        _add_hints(domains, inputs, Forest(inputs, *trees), trees[1])
    return domains, inputs


def with_own_thresholds(domains: Mapping[str, InputDomain], model: Any) -> Mapping[str, InputDomain]:
    """If the model is made of trees and takes numbers alone, its thresholds join those of each range."""
    model = trained(model)
    names = model.input_names or list(domains)
    if not model.has_trees or model.preparation.categories or model.inputs != len(domains) or {*names} != {*domains}:
        return domains
    first = [next(iter(domains[name])) for name in names]
    if not all(isinstance(value, int | float) for value in first):
        return domains
    trees, found = _trees(Inputs(model, np.array([first], float), real=True)), dict(domains)
    for name, routing in zip(names, trees[1] if trees else (), strict=False):
        if isinstance(given := domains[name], Numbers):
            inside = {end for end in routing.coding.short_ends() if given.low <= end < given.high}
            if len(inside) + len(given.thresholds) < MAX_VALUES:
                found[name] = Numbers(given.low, given.high, sorted({*inside, *given.thresholds}), origin="own")
    return found


def _trees(inputs: Inputs) -> tuple[Ensemble, list[Routing]] | None:
    try:
        scorer = inputs.model.scorer() if inputs.model.has_trees else None
        return (scorer, translate(inputs, scorer)) if isinstance(scorer, Ensemble) else None
    except Unreadable:
        return None


def _rows(columns: list[np.ndarray]) -> list[tuple[Any, ...]]:
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _named(inputs: Inputs, index: int) -> InputDomain:
    points = np.tile(inputs.points[0], (len(inputs.features[index].values), 1))
    points[:, index] = np.arange(len(points))
    return inputs.columns(points)[index].tolist()


def _own_bands(coding: Coding) -> Numbers:
    ends, known = coding.short_ends(), coding.values[np.isfinite(coding.values)].tolist()
    beyond = coding.near(coding.size - 1, max(ends, default=0))
    low, high = min([*known, *ends, beyond]), max([*known, beyond])
    if coding.feature.whole:
        low, high, ends = int(low), int(high), list(map(int, ends))
    return Numbers(low, high, ends, origin="own", missing=bool(coding.offset))


def _add_hints(domains: TableDomains, inputs: Inputs, forest: Forest, routings: list[Routing]) -> None:
    """Random points seldom reach a small leaf, so look for each input's two rows in the table and in the trees."""
    deadline, hints, undecided = time.monotonic() + SECONDS, [], []
    used = [index for index, routing in enumerate(routings) if len(routing.splits)]
    for done, index in enumerate(used):
        search, seconds = PairSearch(inputs, forest, index), (deadline - time.monotonic()) / (len(used) - done)
        found = search.run("", seconds, most_rows=300) if seconds > 0 else None
        if search.points is not None:
            hints += _rows(inputs.columns(search.points))
        elif found is None or found.holds is None:
            undecided.append(inputs.features[index].name)
    domains.hints, domains.undecided = hints, undecided


def _domain_of(column: np.ndarray) -> InputDomain:
    """A column's numbers. Many become bands that hold about equally many rows."""
    known = column[~np.isnan(column)]
    if len(np.unique(known)) <= MOST_LISTED:
        return [cell if cell == cell else math.nan for cell in np.unique(column).tolist()]
    thresholds = np.unique(np.quantile(known, np.arange(1, BANDS) / BANDS, method="lower"))
    thresholds = thresholds[thresholds < known.max()] if thresholds[0] < known.max() else np.unique(known)[-2:-1]
    return Numbers(
        known.min().item(), known.max().item(), thresholds.tolist(), "guessed", missing=len(known) < len(column)
    )
