"""A model and a table side by side: the base's features, and the cells that the model wants for them.

Points are rows of a float matrix, in the base's terms: a number, MISSING, or the code of a named value.
"""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, extra
from ...kb.revision.cuts import MISSING
from ...kb.revision.features import CLASS_INPUT, MISSING_VALUE, Feature, unknown
from ...kb.revision.point_frames import GAPS, features_of, read_points
from ...kb.tables import as_polars, find_column, match_column, read_table, texts, typed
from .order import POOR_FIT, refuse_wrong_order, spread
from .trained import TrainedModel
from .wrappers import trained

with extra("tables"):
    import polars as pl


_NARROW = {pl.Float32: np.float32, pl.Int8: np.int8, pl.Int16: np.int16, pl.UInt8: np.uint8, pl.UInt16: np.uint16}
"""The types that leave scikit-learn computing in 32 bits."""


def frame_of(table: Any, names: list[str] | None = None) -> pl.DataFrame:
    """A Polars frame from a file, a frame, or a matrix whose columns have these names."""
    if isinstance(table, str | os.PathLike):
        return read_table(table, skip_empty_rows=True)
    if isinstance(table, np.ndarray | list):
        rows = np.asarray(table, None if isinstance(table, np.ndarray) else object)
        if rows.ndim != 2 or (names and len(names) != rows.shape[1]):
            raise AdviseeError(f"The rows have the shape {rows.shape}.", "Give each row one cell for each input.")
        names = names or [f"x{index}" for index in range(rows.shape[1])]
        if rows.dtype.kind in "if":
            return pl.DataFrame([pl.Series(name, rows[:, at], nan_to_null=True) for at, name in enumerate(names)])
        cells = [list(map(_plain, column)) for column in rows.T.tolist()]
        return pl.DataFrame(dict(zip(names, cells, strict=True)), strict=False)
    return as_polars(table)


class Inputs:
    def __init__(self, model: Any, table: Any, *, real: bool = False) -> None:
        """With `real`, every number is a 64-bit float, whatever the table's types are."""
        self.model, self._real = trained(_no_model if model is None else model), real
        frame = frame_of(table, self.model.input_names)
        if not frame.height:
            raise AdviseeError("The table has no rows.", "Give the rows that the rules should cover.")
        spelled = _columns_for(self.model, frame)
        self.spelled = list(spelled.values())
        """What the table calls each input."""
        names = list(spelled)
        frame = frame.with_columns([frame.get_column(old).alias(new) for new, old in spelled.items() if new != old])
        self.preparation = self.model.preparation
        self.types = [None if real else _NARROW.get(frame.schema[name].base_type()) for name in names]
        """The type of each number, where the table has it in fewer than 64 bits."""
        if np.float32 not in self.types:
            self.types = [None for _ in names]
        # Cells that an encoder knows are matched with its own words, whatever they look like.
        plain = [name for index, name in enumerate(names) if index not in self.preparation.categories]
        # Blanking the other columns, unlike leaving them out, keeps the file's row numbers for errors.
        numbers = typed(frame.with_columns(pl.lit(0).alias(name) for name in frame.columns if name not in plain))
        self.frame = frame.with_columns([numbers.get_column(name) for name in plain])
        self._cells: dict[Feature, np.ndarray] = {}
        self.features = [self._feature(index, name) for index, name in enumerate(names)]
        self.points = self.read(self.frame)
        self.label_column = match_column([name for name in frame.columns if name not in self.spelled], "class")
        self.unconfirmed = not self.model.input_names and len(names) > 1 and not self._order_fits(table, frame)
        """The columns are taken by position, and nothing shows that they are in the model's order."""

    @property
    def other_types(self) -> list[Any]:
        """Floats of the other size: a table in a file does not tell which the model will be given."""
        return [None if kind else np.float32 for kind in self.types]

    def _order_fits(self, table: Any, frame: pl.DataFrame) -> bool:
        if isinstance(table, np.ndarray | list):  # A matrix has no names to mislead.
            return True
        if not self.model.inputs or not self.label_column:
            return False
        sample, names = spread(frame.height), [feature.name for feature in self.features]
        labels = [each and self.model.spelled(each) for each in texts(frame, self.label_column).gather(sample)]
        fit = refuse_wrong_order(self.model.predict, names, self.columns(self.points[sample]), labels)
        return fit is not None and fit < POOR_FIT

    def _feature(self, index: int, name: str) -> Feature:
        known = self.preparation.categories.get(index)
        if known is None and (feature := features_of(self.frame[[name]])[0]).numeric:
            if self._real:
                return Feature.number(name, missing=feature.domain[0] == MISSING)
            return feature
        cells = {_word(cell): cell for cell in known or ()}
        takes_gaps = MISSING_VALUE in cells or index in self.preparation.takes_gaps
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

    def columns(self, points: np.ndarray, types: Sequence[Any] | None = None) -> list[np.ndarray]:
        """The points as the cells that the model was trained on, with the table's types unless others are given."""
        columns = []
        for feature, values, kind in zip(self.features, points.T, types or self.types, strict=True):
            if not feature.numeric:
                columns.append(self._cells[feature][values.astype(int)])
            elif feature.domain[0] == MISSING:
                columns.append(np.where(values == MISSING, np.nan, values).astype(np.float32 if kind else float))
            elif kind is np.float32 or (
                kind and np.iinfo(kind).min <= values.min() and values.max() <= np.iinfo(kind).max
            ):
                columns.append(values.astype(kind))
            else:
                columns.append(values.astype(np.int64) if feature.whole else values)
        return columns

    def predict(self, points: np.ndarray) -> np.ndarray:
        return self.model.predict(self.columns(points))

    def places(self, labels: np.ndarray) -> np.ndarray:
        """Where each label stands among the model's classes."""
        assert self.model.classes is not None
        return (labels[:, None] == self.model.classes).argmax(axis=1)

    def cell(self, index: int, value: float) -> Any:
        """One value of a point, as the table would hold it. A gap is None."""
        feature = self.features[index]
        if feature.numeric:
            return feature.value(float(value))
        cell = self._cells[feature][[int(value)]].tolist()[0]
        return None if cell != cell else cell

    def row(self, point: np.ndarray) -> dict[str, Any]:
        return {name: self.cell(index, point[index]) for index, name in enumerate(self.spelled)}

    def is_gap(self, index: int, values: np.ndarray) -> np.ndarray:
        feature = self.features[index]
        if feature.numeric:
            return values == MISSING
        return np.isin(values, [code for word, code in feature.codes.items() if word in (MISSING_VALUE, "?")])

    def some_values(self, index: int, most: int, *, gap: bool = False) -> np.ndarray:
        """In rising order: every named value, or up to `most` of the table's numbers, with the least and greatest."""
        feature = self.features[index]
        every = np.unique(self.points[:, index]) if feature.numeric else np.arange(len(feature.values), dtype=float)
        gaps = self.is_gap(index, every)
        values = every[~gaps]
        if feature.numeric and len(values) > most:
            values = values[np.linspace(0, len(values) - 1, most).round().astype(int)]
        return np.union1d(values, every[gaps]) if gap else values

    def index(self, name: str) -> int:
        """The place of the input that goes by this name."""
        for names in (self.spelled, [feature.name for feature in self.features]):
            if found := name if name in names else match_column(names, name):
                return names.index(found)
        raise unknown(name, "an input of the model", self.spelled)


def _plain(cell: Any) -> Any:
    """A cell as Python's own value, with None for any kind of gap."""
    if type(cell) is np.float32:
        cell = float(str(cell))  # A 32-bit 0.1 stays 0.1.
    elif isinstance(cell, np.generic):
        cell = cell.item()
    return None if type(cell).__name__ == "NAType" or cell != cell else cell


def _no_model(row: Any) -> None:
    """Stands in where the table is for a program, which takes every column."""


def _columns_for(model: TrainedModel, frame: pl.DataFrame) -> dict[str, str]:
    """The base's name for each of the model's inputs, and how the table spells it."""
    if model.input_names:
        spelled = {}
        for name in model.input_names:
            column = name if name in frame else find_column(frame.columns, name)
            # LightGBM puts underscores for spaces.
            spelled[column if column.replace(" ", "_") == name else name] = column
    else:
        label = match_column(frame.columns, "class")
        names = [name for name in frame.columns if name != label]
        if not names or model.inputs not in (None, len(names)):
            raise AdviseeError(
                f'The model takes {model.inputs or "some"} inputs, but the table has {len(names)} beside "class".',
                'Give just its inputs, in order, and call the label "class". Keep any encoder in a Pipeline with it.',
            )
        spelled = {name if name.strip() in frame else name.strip(): name for name in names}
    named = {}
    for name, column in spelled.items():
        if name.casefold() == "class":  # A base's own data has that column too, for the label.
            name, column = CLASS_INPUT, CLASS_INPUT if CLASS_INPUT in frame else column
        named[name] = column
    return named


def _is_text(cell: Any) -> bool:
    return isinstance(cell, str)


def _word(cell: Any) -> str:
    """What a base calls an encoder's category."""
    if isinstance(cell, str):
        return cell.strip() or MISSING_VALUE
    if not isinstance(cell, int | float | np.floating) or cell != cell:  # None, NaN and pandas' NA.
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
