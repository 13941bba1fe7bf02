"""An answer as its users hold it: in English, as a table of boxes, or as JSON."""

from functools import cached_property
from typing import Any

from ...grammar.descriptions import phrase
from ...kb.errors import extra
from .outline import Outline
from .partition import VERDICTS
from .report import report


class Description(Outline):
    @cached_property
    def text(self) -> str:
        return report(self)

    def __str__(self) -> str:
        return self.text

    def boxes(self) -> Any:
        """A Polars frame with `<input> low` and `<input> high` for each input, and `verdict`."""
        with extra("tables"):
            import polars as pl

        self.vocabulary.refuse_categories()
        columns = {
            f"{name} {end}": values
            for name, *ends in zip(self.vocabulary.names, *self.partition.corners(), strict=False)
            for end, values in zip(("low", "high"), ends, strict=True)
        }
        verdicts = pl.Series(VERDICTS, dtype=pl.Enum(VERDICTS)).gather(self.partition.verdict)
        return pl.DataFrame(columns).with_columns(verdict=verdicts)

    def as_json(self) -> dict[str, Any]:
        figures = ("kind", "text", "proved", "coverage", "precision", "at_least", "example")
        return {
            "text": self.text,
            "kind": self.question.kind,
            "condition": phrase(self.question.condition),
            "guaranteed": not self.question.usually,
            "shares": self.shares._asdict(),
            "frequency": self.frequency,
            "sampling": self.sampling and self.sampling._asdict(),
            "lines": [{name: getattr(line, name) for name in figures} for line in self.lines],
            "boxes": self.partition.count,
            "epsilon": self.partition.epsilon,
            "finished": self.partition.finished,
        }
