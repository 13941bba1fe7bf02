"""A base's decisions on the rows of a table, with their reasons, and how two bases differ."""

from typing import Any

import numpy as np

from ...kb.bit_sets import as_flags
from ...kb.errors import AdviseeError
from ...kb.revision.base import Base
from ...kb.revision.classifying import judge
from ...kb.revision.comparing import ClassChange
from ...kb.revision.formulas import Formula
from ...kb.revision.odd_rows import allowed_by
from ...kb.revision.point_frames import read_points
from ...kb.tables import row_number
from ...kb.tables.table import series_of
from ..write.phrasing import counted
from .answers import class_words, reasons
from .reports import rule_line
from .words import Words


class BaseDecider:
    """Decides batch after batch, and keeps count of the rows with a value that the base does not declare."""

    def __init__(self, base: Base, *, rules: bool = False) -> None:
        self._base, self._rules = base, rules
        self.odd = self.undecided = 0
        self._first_odd = ""

    def __call__(self, batch: Any) -> Any:
        base = self._base
        found = base.decide(batch, strict=False)
        points, odd = read_points(batch, base.vocabulary.features, strict=False)
        self.odd, self.undecided = self.odd + int(odd.sum()), self.undecided + found.null_count()
        if odd.any() and not self._first_odd:
            self._first_odd = _oddity(base, batch)
        added = [found]
        if self._rules:
            labels, names = found.fill_null("").to_numpy(), np.full(len(batch), None, object)
            # The rule that is written last wins: feedback, or else the first explanation, or else the data.
            latest_first = reversed([*base.rows, *base.rules])
            for rule in sorted(latest_first, key=lambda rule: (rule.is_feedback, not rule.is_data)):
                covered = as_flags(points.cover(rule.body), points.size) & ~odd
                if rule.is_feedback and odd.any():
                    covered |= ~allowed_by([rule], batch, base.vocabulary).all(axis=1)
                names[covered & np.isin(labels, list(rule.head))] = str(rule.number or "data")
            added.append(series_of(names.tolist(), str).alias("class (rule)"))
        # The table's own labels stay, under another name.
        taken = {column.name: f"{column.name} (given)" for column in added if column.name in batch.columns}
        return (batch.rename(taken) if taken else batch).hstack(added)

    def notes(self) -> list[str]:
        notes = []
        if self.undecided:
            notes.append(f"The base leaves the class of {counted(self.undecided, 'row')} open.")
        if self.odd:
            notes.append(
                f"In {counted(self.odd, 'row')}, a value is not one that the base declares, so only feedback applies. "
                f"The first: {self._first_odd}"
            )
        return notes


def _oddity(base: Base, rows: Any) -> str:
    try:
        read_points(rows, base.vocabulary.features)
    except AdviseeError as error:
        return str(error)
    return ""


def why_row(base: Base, source: Any, number: int) -> list[str]:
    """The class of the row that has this number in an open table, and the rules behind it."""
    case, row = row_case(base, source, number)
    if case is None:
        return _why_odd(base, row)
    judgement = judge(base, case)
    return [class_words(judgement, case, base), *reasons(judgement, case, base)]


def row_case(base: Base, source: Any, number: int) -> tuple[Formula | None, Any]:
    """The row's case, unless it has a value that the base does not declare, and the row as a frame."""
    for batch in source.batches():
        if len(batch) and row_number(batch, len(batch) - 1) >= number:
            for index in (index for index in range(len(batch)) if row_number(batch, index) == number):
                points, odd = read_points(batch, base.vocabulary.features, strict=False)
                return None if odd[index] else base.vocabulary.instance(points.point(index)), batch[[index]]
    raise AdviseeError(
        f"There is no row {number} with a case in it.", "Count rows as a spreadsheet does: the header is row 1."
    )


def _why_odd(base: Base, row: Any) -> list[str]:
    words, decided = Words(base.vocabulary), base.decide(row, strict=False)[0]
    odd = [f"the {each.name}" for each in base.vocabulary.features if read_points(row, [each], strict=False)[1][0]]
    applying = [rule for rule in base.rules if rule.is_feedback and not allowed_by([rule], row, base.vocabulary).all()]
    return [
        "I don't know the class." if decided is None else f"The class is {words.head([decided])}.",
        f"The base does not declare this row's value of {odd[0]}, so only feedback applies.",
        *(rule_line(rule, words) for rule in applying),
    ]


def change_json(change: ClassChange, old: Base) -> dict[str, object]:
    example = {feature.name: feature.value(code) for feature, code in change.example.items()}
    rows = old.table.numbers[as_flags(change.rows, old.table.size)].tolist() if old.table else []
    return {"old": change.old, "new": change.new, "example": example, "rows": rows}
