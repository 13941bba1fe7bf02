"""A model and a table side by side: the base's features, and the cells that the model wants for them.

Points are rows of a float matrix, in the base's terms: a number, MISSING, or the code of a named value.
"""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, extra
from ...kb.revision.cuts import MISSING
from ...kb.revision.features import MISSING_VALUE, Feature
from ...kb.revision.point_frames import GAPS, features_of, read_points
from ...kb.tables import as_polars, find_column, match_column, read_table, texts, typed
from ..order import refuse_wrong_order, spread
from ..predictors import Columns, input_count, input_names, predictor
from .pipelines import Preparation, kind_of

with extra("tables"):
    import polars as pl


def frame_of(table: Any, names: list[str] | None = None) -> pl.DataFrame:
    """A Polars frame from a file, a frame, or a matrix whose columns have these names."""
    if isinstance(table, str | os.PathLike):
        return read_table(table, skip_empty_rows=True)
    if isinstance(table, np.ndarray | list):
        rows = np.asarray(table, None if isinstance(table, np.ndarray) else object)
        if rows.ndim != 2 or (names and len(names) != rows.shape[1]):
            raise AdviseeError(f"The rows have the shape {rows.shape}.", "Give each row one cell for each input.")
        names = names or [f"x{index}" for index in range(rows.shape[1])]
        cells = [[None if cell != cell else cell for cell in column] for column in rows.T.tolist()]
        return pl.DataFrame(dict(zip(names, cells, strict=True)), strict=False)
    return as_polars(table)


class Inputs:
    def __init__(self, model: Any, table: Any) -> None:
        self.model = model
        if kind_of(model):
            _refuse_unfitted(model)
        frame = frame_of(table, input_names(model))
        if not frame.height:
            raise AdviseeError("The table has no rows.", "Give the rows that the rules should cover.")
        spelled = _columns_for(model, frame)
        names = list(spelled)
        frame = frame.with_columns([frame.get_column(old).alias(new) for new, old in spelled.items() if new != old])
        self.preparation = Preparation(model, len(names))
        # Cells that an encoder knows are matched with its own words, whatever they look like.
        plain = [name for index, name in enumerate(names) if index not in self.preparation.categories]
        # Blanking the other columns, unlike leaving them out, keeps the file's row numbers for errors.
        numbers = typed(frame.with_columns(pl.lit(0).alias(name) for name in frame.columns if name not in plain))
        self.frame = frame.with_columns([numbers.get_column(name) for name in plain])
        self._cells: dict[Feature, np.ndarray] = {}
        self.features = [self._feature(index, name) for index, name in enumerate(names)]
        self.points = self.read(self.frame)
        if not input_names(model) and input_count(model) and (label := match_column(frame.columns, "class")):
            sample = spread(frame.height)
            columns, labels = self.columns(self.points[sample]), texts(frame, label).gather(sample)
            refuse_wrong_order(self._predict, names, columns, labels.to_list())

    def _feature(self, index: int, name: str) -> Feature:
        known = self.preparation.categories.get(index)
        if known is None and (feature := features_of(self.frame[[name]])[0]).numeric:
            return feature
        cells = {_word(cell): cell for cell in known or ()}
        takes_gaps = MISSING_VALUE in cells or index in self.preparation.imputed
        column = texts(self.frame, name)
        if takes_gaps and MISSING_VALUE not in column:  # A model trained through pandas never saw "NA" as a word.
            column = column.replace(dict.fromkeys(GAPS - cells.keys(), None))
        words = column.drop_nulls().unique().sort().to_list()
        if column.has_nulls() and MISSING_VALUE in words:
            raise AdviseeError(
                f'The column "{name}" has both empty cells and the word "missing", which a base takes as one value.',
                "Fill in the empty cells.",
            )
        meant = {}
        for word in words:
            if word in GAPS and word not in cells and takes_gaps:
                cells[word] = np.nan
            elif (near := _word(_value(word))) != word and near in cells and not _is_text(cells[near]):
                meant[word] = near  # TRUE for True, or 2.0 for 2.
        plain = all(not isinstance(_value(word), str) for word in words) and not any(map(_is_text, cells.values()))
        for word in words:
            if word not in meant:
                cells.setdefault(word, _value(word) if plain else word)
        if column.has_nulls():
            if _is_text(cells.get(MISSING_VALUE)):  # An imputer's filling, which an empty cell gets anyway.
                del cells[MISSING_VALUE]
            cells.setdefault(MISSING_VALUE, np.nan)
        self.frame = self.frame.with_columns(column.replace(meant) if meant else column)
        feature = Feature.of(name, cells)
        ordered = [cells[word] for word in feature.codes]
        self._cells[feature] = np.array(ordered, object if any(map(_is_text, ordered)) or None in ordered else None)
        return feature

    def read(self, frame: pl.DataFrame) -> np.ndarray:
        columns = read_points(frame, self.features)[0].columns
        return np.stack([columns[feature] for feature in self.features], axis=1, dtype=float)

    def columns(self, points: np.ndarray) -> list[np.ndarray]:
        """The points as the cells that the model was trained on."""
        columns = []
        for feature, values in zip(self.features, points.T, strict=True):
            if not feature.numeric:
                columns.append(self._cells[feature][values.astype(int)])
            elif feature.domain[0] == MISSING:
                columns.append(np.where(values == MISSING, np.nan, values))
            else:
                columns.append(values.astype(np.int64) if feature.whole else values)
        return columns

    @cached_property
    def _predict(self) -> Callable[[Columns], np.ndarray]:
        return predictor(self.model)

    def predict(self, points: np.ndarray) -> np.ndarray:
        return self._predict(self.columns(points))


def _columns_for(model: Any, frame: pl.DataFrame) -> dict[str, str]:
    """The name of each of the model's inputs, and how the table spells it."""
    if names := input_names(model):
        return {name: name if name in frame else find_column(frame.columns, name) for name in names}
    label = match_column(frame.columns, "class")
    names = [name for name in frame.columns if name != label]
    if not names or input_count(model) not in (None, len(names)):
        raise AdviseeError(
            f'The model takes {input_count(model) or "some"} inputs, but the table has {len(names)} beside "class".',
            'Give just its inputs, in order, and call the label "class". Keep any encoder in a Pipeline with it.',
        )
    return {name if name.strip() in frame else name.strip(): name for name in names}


def _refuse_unfitted(model: Any) -> None:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(model)
    except NotFittedError as error:
        raise AdviseeError(f"The {type(model).__name__} is not fitted.", "Call its fit method first.") from error


def _is_text(cell: Any) -> bool:
    return isinstance(cell, str)


def _word(cell: Any) -> str:
    """What a base calls an encoder's category."""
    if isinstance(cell, str):
        return cell.strip() or MISSING_VALUE
    if not isinstance(cell, int | float) or cell != cell:  # None, NaN and pandas' NA.
        return MISSING_VALUE
    return str(cell).lower().removesuffix(".0")


def _value(word: str) -> Any:
    """The truth value or number that a word spells, or else the word."""
    if word.casefold() in ("true", "false"):
        return word.casefold() == "true"
    for number in (int, float):
        try:
            return number(word)
        except ValueError:
            continue
    return word
