"""A table as inputs of a model."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...grammar.write.phrasing import listed
from ...kb import tables
from ...kb.errors import AdviseeError
from ...kb.revision.cuts import MISSING
from ...kb.revision.point_frames import numbers_or_gaps
from ..models.order import POOR_FIT, refuse_wrong_order, spread
from .bounded_model import BoundedModel


class TableInputs(NamedTuple):
    names: list[str]
    points: np.ndarray
    """The rows that have every number, as columns. A named value stands as its place in `categories`."""
    others: list[str]
    """The names of the columns that are no inputs."""
    model: BoundedModel
    """The model, as it takes these points."""
    categories: dict[str, list[str]]
    unchecked: bool = False
    """The columns were taken by position, and there was no label to check that by."""


def read_rows(table: Any, model: BoundedModel, names: Sequence[str] | None) -> TableInputs:
    """`names` are those of a domain. Without them or the model's own, columns are taken by position."""
    is_file = isinstance(table, str | os.PathLike)
    frame = tables.read_table(table, skip_empty_rows=True) if is_file else tables.as_polars(table)
    called = table if is_file else "The table"
    wanted = names or model.input_names
    columns = [tables.find_column(frame.columns, name, called) for name in wanted or _first(frame, model, called)]
    others = [column for column in frame.columns if column not in columns]
    categories = {}
    if not names and (coded := model.coded(frame)):
        model, inputs = coded
        points = np.where(inputs.points == MISSING, np.nan, inputs.points).T
        categories = {each.name.strip(): sorted(each.values) for each in inputs.features if not each.numeric}
    else:
        points = np.array([numbers_or_gaps(frame, column).to_numpy() for column in columns], dtype=float)
    complete = np.flatnonzero(np.isfinite(points).all(0))
    if not complete.size:
        raise AdviseeError(f"{called} has no row with a number for every input.", "Fill in the empty cells.")
    fit = None
    if not wanted and others:
        sample = complete[spread(len(complete))]
        labels = tables.texts(frame, others[0]).gather(sample).to_list()
        fit = refuse_wrong_order(model.predict, columns, list(points[:, sample]), labels)
        if not tables.match_column(others, "class") and (fit is None or fit >= POOR_FIT):
            raise AdviseeError(
                f"The model does not name its inputs, and does not predict {others[0]} from {listed(columns, most=8)}.",
                "Keep only the inputs, in the model's order. Or name the inputs in a domain file.",
            )
    unchecked = not wanted and len(columns) > 1 and (fit is None or fit >= POOR_FIT)
    names = [name.strip() for name in wanted or columns]
    return TableInputs(names, points[:, complete], [name.strip() for name in others], model, categories, unchecked)


def _first(frame: Any, model: BoundedModel, called: object) -> list[str]:
    """As many columns as the model takes, not counting one called "class"."""
    count = model.inputs
    label = tables.match_column(frame.columns, "class") if frame.width != count else None
    names = [column for column in frame.columns if column != label]
    # One column more is the label; with any more than that, the inputs could be any of them.
    ends_with_label = label is None and len(names) - 1 == count
    if count is not None and len(names) != count and not ends_with_label:
        raise AdviseeError(
            f"{called} has the columns {listed(frame.columns, most=8)}, but the model takes {count}.",
            "Keep only the inputs, in the model's order, and then the label. Or name the inputs in a domain file.",
        )
    return names[:count]
