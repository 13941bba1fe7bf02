"""An answer as its users hold it: in English, as a table of boxes, or as JSON."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from ...grammar.descriptions import phrase
from ...kb.errors import extra
from ...kb.revision.display import Displayed
from .outline import Outline
from .partition import VERDICTS
from .report import report, says_little

_FIGURES = ("kind", "text", "proved", "coverage", "precision", "at_least", "example")


class Description(Displayed, Outline):
    sample: Callable[[], "Description"] | None = None
    """Answers the same question by sampling."""

    @cached_property
    def sampled(self) -> "Description | None":
        """The sampled answer that stands beside this one, if the proved lines say little."""
        return self.sample() if self.sample and says_little(self) else None

    @cached_property
    def text(self) -> str:
        return report(self, self.sampled)

    def __str__(self) -> str:
        return self.text

    def records(self) -> list[dict[str, object]]:
        lines = [*self.lines, *(self.sampled.lines if self.sampled else ())]
        return [{name: getattr(line, name) for name in _FIGURES[:-1]} for line in lines]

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
        return {
            "text": self.text,
            "kind": self.question.kind,
            "condition": phrase(self.question.condition),
            "guaranteed": not self.question.usually,
            "shares": self.shares._asdict(),
            "frequency": self.frequency,
            "sampling": self.sampling and self.sampling._asdict(),
            "lines": [{name: getattr(line, name) for name in _FIGURES} for line in self.lines],
            "sampled": self.sampled and self.sampled.as_json(),
            "boxes": self.partition.count,
            "epsilon": self.partition.epsilon,
            "finished": self.partition.finished,
        }
