"""A form on the decision list: values go straight to its numbers and its index, with no context in between."""

from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

from ..engine.comparisons import Scale
from ..engine.decision_list import Pass
from ..engine.rule_index import Column, Sifted
from ..engine.standing import Verdicts
from ..logic.context import Context
from ..logic.expressions import leaves, operator_of, valued
from ..logic.ranges import Range
from ..logic.rules import measure
from ..logic.units import CLOCK, DATE, is_calendar
from ..logic.values import value_of
from .answer_sheet import AnswerSheet, in_unit_of
from .cell_values import PLAIN
from .column_match import about_what, example_facts
from .needs import Quantity, subject_of

_REMEMBERED_VALUES = 20_000
_EXAMPLES = Range.of("=", 1), Range.span(730_000, 730_001, DATE), Range.of("=", 1, CLOCK)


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
        self._values = {
            number for literal, number in numbers.items() if literal.positive and valued(literal) is not None
        }
        self._operands = [
            name
            for name, field in form.fields.items()
            if type(field) is Quantity and (field.is_operand or field.is_open)
        ]
        self.fits &= not self._values or self._values_come_last()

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
        answers.update(chain.from_iterable(filter(None, map(self._meanings.get, found.held))))
        return answers if self._values.isdisjoint(found.winners) else self._with_values(answers, values, found)

    def _values_come_last(self) -> bool:
        """Whether no rule compares what is worked out, under any of its names, and nothing sums or counts."""
        policy, computed = self._form.policy, {valued(self._list.literal(each)) for each in self._values}
        examples = (measure(each, amount) for each in computed if each is not None for amount in _EXAMPLES)
        names = {about_what(each) for fact in examples for each in (fact, *policy.implied(fact))}
        is_read = not names.isdisjoint([*self._indexed, *self._list.comparisons.tests])
        read = (leaf for each in self._values for leaf in leaves(self._list.literal(each).arguments[1]))
        return not is_read and not any(map(operator_of, read))

    def _with_values(self, answers: dict[str, Any], values: Mapping[str, Any], found: Pass) -> dict[str, Any] | None:
        form, holds = self._form, [self._list.rules[place].head for place in found.winners.values()]
        verdicts = Verdicts(holds, lambda: holds, tuple)
        facts = form.completed([fact for name in self._operands for fact in form.stated(name, values[name])])
        assert form.policy.valuation
        _, workings = form.policy.valuation.work_out(
            Context([*form.given, *facts]), lambda _: verdicts, form.policy.implied
        )
        if any(each.value is None or value_of(each.value) is None for each in workings.values()):
            return None
        for outcome in form.outcomes:
            if outcome.quantity is not None and (working := workings.get(outcome.quantity)):
                answers[outcome.name] = working.value and form.wording.value(in_unit_of(outcome, working.value))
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
