"""Where two bases decide differently."""

from collections.abc import Iterator
from typing import NamedTuple

from .contents import BaseContents
from .features import Point
from .formulas import TRUE, Formula, all_of, any_of
from .points import lowest
from .postulates import refuse_other_language
from .precedence import allowed_where
from .sat import example


class ClassChange(NamedTuple):
    old: str | None
    new: str | None
    """The class under each base, or None where it decides none."""
    example: Point
    rows: int
    """Those of the old base's table that change so, as bits."""


def class_changes(old: BaseContents, new: BaseContents) -> Iterator[ClassChange]:
    """Each way in which some case changes its class. If there is none, the two decide alike everywhere."""
    refuse_other_language(old.vocabulary, new.vocabulary)
    table, after = old.table, _decided(new)
    for was, before in _decided(old).items():
        for now, where in after.items():
            if was == now:
                continue
            rows = table.cover(before & where) if table else 0
            point = table.point(lowest(rows)) if table and rows else example(before & where, old.vocabulary)
            if point is not None:
                yield ClassChange(was, now, point, rows)


def _decided(base: BaseContents) -> dict[str | None, Formula]:
    allowed = allowed_where((*base.rows, *base.rules), base.vocabulary.classes, any_of, TRUE)
    alone: dict[str | None, Formula] = {
        name: where & all_of(~other for rival, other in allowed.items() if rival != name)
        for name, where in allowed.items()
    }
    return alone | {None: ~any_of(alone.values())}
