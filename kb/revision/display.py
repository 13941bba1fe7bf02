"""Results that print in English, and show as tables in a notebook."""

from collections.abc import Mapping, Sequence
from functools import singledispatch
from html import escape
from importlib.util import find_spec
from typing import Any

from ..errors import extra

SHOWN_ROWS = 50


@singledispatch
def english(result: object) -> str:
    """The words for a result of `kb`, which has none of its own: the grammar registers them."""
    return repr(dict(result)) if isinstance(result, dict) else f"<{type(result).__name__}>"


@singledispatch
def english_records(result: object) -> Sequence[Mapping[str, object]]:
    return []


class Displayed:
    def records(self) -> Sequence[Mapping[str, object]]:
        """The rows of its table."""
        return english_records(self)

    def to_frame(self) -> Any:
        """Its table as a pandas frame, or as a Polars one if pandas is not installed."""
        if find_spec("pandas"):
            import pandas

            return pandas.DataFrame(list(self.records()))
        with extra("tables"):
            import polars

        return polars.DataFrame(list(self.records()), strict=False)

    def __str__(self) -> str:
        return english(self)

    def __repr__(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        text, rows = f'<p style="white-space: pre-wrap">{escape(str(self))}</p>', self.records()
        if not rows:
            return text
        lines = [_cells("th", list(rows[0])), *(_cells("td", list(row.values())) for row in rows[:SHOWN_ROWS])]
        rest = f"<p>… and {len(rows) - SHOWN_ROWS:,} more rows: see to_frame().</p>" if len(rows) > SHOWN_ROWS else ""
        return f"{text}<table>{''.join(lines)}</table>{rest}"


def _cells(tag: str, values: Sequence[object]) -> str:
    texts = ("" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value) for value in values)
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{escape(text)}</{tag}>' for text in texts) + "</tr>"
