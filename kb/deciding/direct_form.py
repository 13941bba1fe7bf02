"""A form on the decision list: values go straight to its numbers and its index, with no context in between."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..engine.comparisons import Scale
from ..engine.rule_index import Column, Sifted
from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import measure
from ..logic.units import is_calendar
from .answer_sheet import AnswerSheet
from .cell_values import PLAIN
from .column_match import about_what, example_facts
from .needs import Quantity, subject_of

_REMEMBERED_VALUES = 20_000


class _Bearing(NamedTuple):
    """What one value does to the list."""

    facts: list[int]
    sifted: Sifted


class DirectForm:
    """Gives None where the list cannot tell, or the values contradict each other. `Form` then takes the longer way."""

    def __init__(self, form: AnswerSheet) -> None:
        self._form, self._list = form, form.policy.decision_list
        index, given = self._list.index, Context(form.given)
        self._told = {
            name: {subject_of(field), *map(about_what, form.completed(example_facts(field)))}
            for name, field in form.fields.items()
        }
        """The subjects that each column tells of."""
        self._indexed = set(index.subjects)
        told = [each for own in self._told.values() for each in own & self._indexed]
        self.fits = len(told) == len({*told} - set(map(about_what, given)))
        """Whether the index hears of each subject from one source."""
        self._given = _Bearing(self._list.facts(given), index.sift(given, self._indexed.difference(told)))
        self._bearings: dict[object, _Bearing] = {}
        self._numeric = {
            name: self._scales(field)
            for name, field in form.fields.items()
            if type(field) is Quantity and len(field.units) == 1 and not (is_calendar(field.units[0]) or field.heading)
            if len(form.completed([measure(field.term, Range.of("=", 1))])) == len(self._told[name]) == 1
        }
        """For the quantities whose plain numbers need no check and imply nothing else."""
        numbers = self._list.numbers
        self._meanings = {numbers[each]: answers for each, answers in form.meanings.items() if each in numbers}
        self._blank = form.answers([])
        self.fits &= self._indexed.isdisjoint(map(about_what, form.meanings))

    def decide(self, values: Mapping[str, Any]) -> dict[str, Any] | None:
        if self._form.currency:
            self._form.check_currency(values[self._form.currency])
        facts, (failed, undecided) = self._given.facts.copy(), self._given.sifted
        for name in self._form.fields:
            value = values[name]
            if name in self._numeric and type(value) in (int, float) and abs(value) < 1e50:
                scale, column = self._numeric[name]
                facts += scale.settled_at(value) if scale else ()
                failed |= column.failed_at(value) if column else 0
                continue
            if (bearing := self._bearing(name, value)) is None:
                return None
            facts += bearing.facts
            failed |= bearing.sifted.failed
            undecided |= bearing.sifted.undecided
        if (found := self._list.run(facts, Sifted(failed, undecided))) is None:
            return None
        answers = self._blank.copy()
        for number in sorted(self._meanings.keys() & found.held, key=abs):
            answers.update(self._meanings[number])
        return answers

    def _scales(self, field: Quantity) -> tuple[Scale | None, Column | None]:
        comparisons = self._list.comparisons
        return (
            comparisons.scale(field.term, "") if field.term in comparisons.tests else None,
            self._list.index.column(field.term, "") if field.term in self._indexed else None,
        )

    def _bearing(self, name: str, value: Any) -> _Bearing | None:
        key = name, type(value), value if type(value) in PLAIN else repr(value)
        if (found := self._bearings.get(key)) is None:
            context = Context(self._form.completed(self._form.stated(name, value)))
            if not self._indexed.isdisjoint(set(map(about_what, context)) - self._told[name]):
                return None
            found = _Bearing(
                self._list.facts(context), self._list.index.sift(context, self._told[name] & self._indexed)
            )
            if len(self._bearings) < _REMEMBERED_VALUES:
                self._bearings[key] = found
        return found
