"""From Polars frames to points and back."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import numpy as np

from ..errors import AdviseeError, extra
from ..tables import as_polars, cell_error, dates, find_column, numbers, texts
from ..tables.numeric import GAP
from ..tables.table import origin_of
from .cuts import MISSING
from .features import CLASS_INPUT, MISSING_VALUE, Feature, Vocabulary
from .naming import nearest
from .points import LabelledPoints, Points

with extra("tables"):
    import polars as pl

GAPS = frozenset(("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"))
"""What pandas reads as empty. Among named values it is `missing`, unless it is declared as a value of its own."""
_EPOCH = date(1970, 1, 1).toordinal()


def features_of(frame: Any) -> list[Feature]:
    """A feature for each column but `class`: numbers for numeric columns, named values for the rest."""
    frame = as_polars(frame)
    features = []
    for column in frame:
        if column.name.casefold() == "class":
            continue
        if column.dtype.is_numeric():
            values = numbers(frame, column.name).values
            missing = values.has_nulls()
            # pandas makes floats of whole numbers that have gaps.
            whole = column.dtype.is_integer() or (missing and bool((values % 1 == 0).mean() == 1))
            features.append(Feature.number(column.name, whole=whole, missing=missing))
        else:
            values = texts(frame, column.name).fill_null(MISSING_VALUE).unique().sort()
            features.append(Feature.of(column.name, values))
    return features


def read_points(frame: pl.DataFrame, features: Iterable[Feature], *, strict: bool = True) -> tuple[Points, np.ndarray]:
    """The rows as points, and which of them have a value outside the declared ones. If strict, those are an error."""
    columns, strange = {}, np.zeros(frame.height, bool)
    for feature in features:
        name = _column(frame, feature.name)
        columns[feature], bad = (_numbers if feature.numeric else _codes)(frame, name, feature)
        if strict and bad.any():
            raise _refusal(frame, name, feature, int(bad.argmax()))
        strange |= bad
    return Points(columns, frame.height), strange


def read_data(frame: Any, vocabulary: Vocabulary) -> LabelledPoints:
    """A frame with a column for each feature, and the model's labels in the column `class`."""
    frame = as_polars(frame)
    points, _ = read_points(frame, vocabulary.features)
    label = Feature.of("class", vocabulary.classes)
    labels = read_points(frame, [label])[0].columns[label]
    origin = origin_of(frame)
    rows = origin.numbers.to_numpy() if origin else np.arange(2, frame.height + 2)
    return LabelledPoints.of_columns(points.columns, labels, sorted(vocabulary.classes), rows.astype(np.int64))


def as_frame(table: LabelledPoints) -> pl.DataFrame:
    """The table's rows, with the model's labels."""
    columns = {}
    for feature, column in table.columns.items():
        if feature.numeric:
            cells = pl.Series(np.where(column == MISSING, np.nan, column)).fill_nan(None)
            fits = feature.whole and not (cells.abs() > 2**62).any()
            columns[feature.name] = cells.cast(pl.Int64) if fits else cells
            if feature.dated:
                columns[feature.name] = (columns[feature.name] - _EPOCH).cast(pl.Date)
        else:
            columns[feature.name] = pl.Series(sorted(feature.values)).gather(column)
    return pl.DataFrame({**columns, "class": pl.Series(table.classes).gather(table.labels)})


def class_column(allowed: np.ndarray, classes: Iterable[str]) -> pl.Series:
    """For each row, the one class that it is allowed, or null."""
    names = pl.Series("class", [*classes, None], pl.String)
    return names.gather(np.where(allowed.sum(axis=1) == 1, allowed.argmax(axis=1), len(names) - 1))


def _column(frame: pl.DataFrame, name: str) -> str:
    origin = origin_of(frame)
    if name == CLASS_INPUT and name not in frame:
        name = "class"
    return name if name in frame else find_column(frame.columns, name, origin.table.path if origin else "The table")


def numbers_or_gaps(frame: pl.DataFrame, name: str) -> pl.Series:
    """The column's numbers, with null for "NA", "?" and the like, as when a table is typed for training."""
    if frame.get_column(name).dtype == pl.String:
        cells = texts(frame, name)
        frame = frame.with_columns(cells.set(cells.str.contains(GAP).fill_null(False), None))
    return numbers(frame, name).values


def _numbers(frame: pl.DataFrame, name: str, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
    if feature.dated:
        cells = dates(frame, name).cast(pl.Float64) + _EPOCH
    else:
        cells = numbers_or_gaps(frame, name) if feature.domain[0] == MISSING else numbers(frame, name).values
    values = cells.fill_null(MISSING).to_numpy() + 0.0
    bad = (values < feature.domain[0]) | (values >= feature.domain[1])
    return values, bad | (values != np.floor(values)) if feature.whole else bad


def _codes(frame: pl.DataFrame, name: str, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
    names = pl.Enum(list(feature.codes))
    cells = frame.get_column(name)
    codes = cells.cast(names, strict=False) if cells.dtype == pl.String else None
    if codes is None or codes.has_nulls():
        cells = texts(frame, name).alias("").fill_null(MISSING_VALUE)
        spelled = {_loosely(value): value for value in feature.values}
        if len(spelled) < len(feature.values):  # Two values differ only in case, so case must be right.
            spelled = {}
        if MISSING_VALUE in feature.codes:
            spelled = dict.fromkeys({*map(_loosely, GAPS)} - {*map(_loosely, feature.values)}, MISSING_VALUE) | spelled
        meant = {cell: cell if cell in feature.codes else spelled.get(_loosely(cell)) for cell in cells.unique()}
        codes = cells.replace_strict(meant, default=None, return_dtype=pl.String).cast(names)
    column = codes.to_physical().fill_null(0).to_numpy().astype(np.min_scalar_type(len(feature.values)))
    return column, codes.is_null().to_numpy()


def _loosely(cell: str) -> str:
    return cell.strip().casefold().removesuffix(".0")


def _refusal(frame: pl.DataFrame, name: str, feature: Feature, row: int) -> AdviseeError:
    cell = texts(frame, name)[row]
    if cell is None:
        how = 'add "or missing" to' if feature.numeric else 'add the value "missing" to'
        remedy = "Fill it in" + ("." if feature.name == "class" else f", or {how} the declaration of {feature.name}.")
        return cell_error(frame, name, row, "is empty", remedy)
    if feature.numeric:
        return cell_error(frame, name, row, f"is not a possible {feature.name}", "Mend it, or widen the declaration.")
    return cell_error(frame, name, row, f"is not a value of the {feature.name}", nearest(cell, feature.values))
