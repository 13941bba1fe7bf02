"""The answers that a row gets, by name, from the literals that hold."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ..engine.wording import ResultColumn
from ..logic.ranges import Range
from ..logic.rules import Literal
from ..logic.spelling import column_key
from .row_reader import RowReader


class AnswerSheet(RowReader):
    @cached_property
    def outcomes(self) -> list[ResultColumn]:
        taken = set(map(column_key, self.columns))
        found = []
        for outcome, key in zip(self._needs.outcomes, self._needs.outcome_keys, strict=True):
            while key in taken:
                outcome = outcome._replace(name=outcome.name + " (decided)")
                key = column_key(outcome.name)
            taken.add(key)
            found.append(outcome)
        return found

    @cached_property
    def meanings(self) -> dict[Literal, list[tuple[str, Any]]]:
        """The outcomes that each literal answers, each by name and with the answer."""
        found = defaultdict(list)
        for outcome in self.outcomes:
            for answer, literals in outcome.answers:
                for literal in literals:
                    found[literal].append((outcome.name, answer))
        return dict(found)

    def answers(self, conclusions: Iterable[Literal]) -> dict[str, Any]:
        found, meanings = self._blank.copy(), self.meanings
        for literal in conclusions:
            for name, answer in meanings.get(literal, ()):
                found[name] = answer
            if self.open_predicates and literal.predicate in self.open_predicates:
                found[literal.predicate] = "; ".join(filter(None, [found[literal.predicate], str(literal)]))
        return found

    @cached_property
    def _blank(self) -> dict[str, Any]:
        return dict.fromkeys([*(each.name for each in self.outcomes), *self.open_predicates])


def in_unit_of(outcome: ResultColumn, known: Range) -> Range:
    return (known.to(outcome.unit) if outcome.unit else None) or known
