"""Which rows of a table two policies decide differently, and by how much in all."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import AdviseeError, extra
from ..logic.units import conversion
from ..tables import row_number, rows_of
from .frames import Decider

with extra("tables"):
    import polars as pl

_DECIDED = " (decided)"


class ChangedRow(NamedTuple):
    number: int
    label: Any
    """The row's first cell, if that is no input and so is likely to name it."""
    changes: dict[str, tuple[Any, Any]]


@dataclass
class ChangedColumn:
    rows: int = 0
    moves: Counter[tuple[Any, Any]] = field(default_factory=Counter)
    """How many rows go from one answer to another, except from a number to a number."""
    totals: tuple[Fraction, Fraction] | None = None
    """Before and after, over the rows that have a number under both policies."""


class RowChanges:
    """Call `add` with each batch. It keeps the first `most` rows that change."""

    def __init__(self, old: Decider, new: Decider, most: int) -> None:
        self._old, self._new, self._most = old, new, most
        self.rows = self.changed = 0
        self.examples: list[ChangedRow] = []
        self.columns: dict[str, ChangedColumn] = {}

    def unit(self, name: str) -> str:
        units = (each.units.get(key) for each in (self._old, self._new) for key in (name, name + _DECIDED))
        return next(filter(None, units), "")

    def add(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The batch's rows that change, with each conclusion before and after."""
        old, new = (
            {each.name.removesuffix(_DECIDED): each for each in one.added(batch)} for one in (self._old, self._new)
        )
        blank = pl.Series([None] * len(batch))
        pairs = {name: self._alike(name, old.get(name, blank), new.get(name, blank)) for name in old | new}
        differing = {name: before.ne_missing(after) for name, (before, after) in pairs.items()}
        changed = blank.is_not_null()
        for name, (before, after) in pairs.items():
            changed |= differing[name]
            self._count(self.columns.setdefault(name, ChangedColumn()), before, after, differing[name])
        first = batch.columns[0]
        is_label = first not in (*self._old.form.read, *self._new.form.read) and not batch[first].dtype.is_nested()
        for index in changed.arg_true().head(self._most - len(self.examples)):
            changes = {
                name: (one[index], other[index]) for name, (one, other) in pairs.items() if differing[name][index]
            }
            self.examples.append(
                ChangedRow(row_number(batch, index), batch[first][index] if is_label else None, changes)
            )
        self.rows, self.changed = self.rows + len(batch), self.changed + int(changed.sum())
        sides = [
            each.alias(f"{name} ({when})")
            for name, own in pairs.items()
            for each, when in zip(own, ("old", "new"), strict=True)
        ]
        return rows_of(batch, changed.arg_true()).hstack([each.filter(changed) for each in sides])

    def _alike(self, name: str, before: pl.Series, after: pl.Series) -> tuple[pl.Series, pl.Series]:
        """As two columns of numbers in one unit, or as two of text."""
        if not all(each.dtype.is_numeric() or each.dtype == pl.Null for each in (before, after)):
            return _as_text(before), _as_text(after)
        wanted, own = self.unit(name), self._new.units.get(name) or self._new.units.get(name + _DECIDED, "")
        if (scale := conversion(own, wanted)) is None:
            raise AdviseeError(
                f'"{name}" is in {wanted} in one policy and in {own} in the other.',
                "Compare policies that use one unit.",
            )
        if scale != (1, 0):
            after = pl.Series(
                [each if each is None else float(Fraction(repr(each)) * scale[0] + scale[1]) for each in after]
            )
        return before.cast(pl.Float64), after.cast(pl.Float64)

    @staticmethod
    def _count(column: ChangedColumn, before: pl.Series, after: pl.Series, differs: pl.Series) -> None:
        column.rows += int(differs.sum())
        if before.dtype == pl.Float64:
            known = before.is_not_null() & after.is_not_null()
            old, new = column.totals or (Fraction(0), Fraction(0))
            column.totals = old + _exact_sum(before.filter(known)), new + _exact_sum(after.filter(known))
            before, after, differs = _as_known(before), _as_known(after), differs & ~known
        column.moves.update(zip(before.filter(differs), after.filter(differs), strict=True))


def _as_text(cells: pl.Series) -> pl.Series:
    if isinstance(cells.dtype, pl.List):
        return cells.cast(pl.List(pl.String)).list.eval(pl.element().fill_null("unknown")).list.join(", ")
    return cells.cast(pl.String)


def _as_known(cells: pl.Series) -> pl.Series:
    return cells.is_not_null().replace_strict({True: "a value"}, default=None, return_dtype=pl.String)


def _exact_sum(cells: pl.Series) -> Fraction:
    """Of the decimals that the floats print as."""
    counts = cells.alias("value").value_counts().rows()
    return sum((Fraction(repr(value)) * count for value, count in counts), Fraction(0))
