"""A form on the decision list: values go straight to its numbers and its index, with no context in between."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..engine.arithmetic import Interval, Unworkable
from ..engine.comparisons import Scale
from ..engine.decision_list import Pass
from ..engine.rule_index import Column, Sifted
from ..engine.valuation import exact_value, most_exact
from ..logic.context import Context
from ..logic.expressions import leaves, operator_of, valued
from ..logic.ranges import Range
from ..logic.rules import Term, measure
from ..logic.units import CLOCK, DATE, is_calendar
from .answer_sheet import AnswerSheet, in_unit_of
from .cell_values import PLAIN
from .column_match import about_what, example_facts
from .needs import Quantity, subject_of

_REMEMBERED_VALUES = 2000
"""For each column."""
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
        # The quantities whose plain numbers need no check and imply nothing else.
        numeric = {
            name: self._scales(field)
            for name, field in form.fields.items()
            if type(field) is Quantity and len(field.units) == 1 and not (is_calendar(field.units[0]) or field.heading)
            if len(form.completed([measure(field.term, Range.of("=", 1))])) == len(self._told[name]) == 1
        }
        self._columns = [(name, numeric.get(name), dict[object, _Bearing]()) for name in form.fields]
        numbers = self._list.numbers
        self._meanings = {number: form.meanings.get(each, ()) for each, number in numbers.items()}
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
        self._own_columns = {
            subject: name for name in self._operands if (subject := subject_of(form.fields[name])) not in given.known
        }
        self._bare = {
            subject: name
            for subject, name in self._own_columns.items()
            if name in numeric and form.fields[name].units == ("",)  # pyright: ignore[reportAttributeAccessIssue]
        }
        """The operands whose whole numbers are read as they stand."""
        self._outcomes = {each.quantity: each for each in form.outcomes}
        self.fits &= not self._values or self._values_come_last(given)

    def decide(self, values: Mapping[str, Any]) -> dict[str, Any] | None:
        if self._form.currency:
            self._form.check_currency(values[self._form.currency])
        facts, (failed, undecided) = self._given.facts.copy(), self._given.sifted
        for name, numeric, seen in self._columns:
            sort = type(value := values[name])
            if numeric and (sort is int or sort is float) and abs(value) < 1e50:
                scale, column = numeric
                if scale:
                    facts += scale.settled_at(value)
                if column:
                    failed |= column.failed_at(value)
                continue
            key = sort, value if sort in PLAIN else repr(value)
            if (bearing := seen.get(key)) is None:
                if (bearing := self._bearing(name, value)) is None:
                    return None
                if len(seen) < _REMEMBERED_VALUES:
                    seen[key] = bearing
            own, (own_failed, own_undecided) = bearing
            facts += own
            failed |= own_failed
            undecided |= own_undecided
        if (found := self._list.run(facts, Sifted(failed, undecided))) is None:
            return None
        answers, meanings = self._blank.copy(), self._meanings
        for number in (*facts, *found.winners):
            for name, answer in meanings[number]:
                answers[name] = answer
        return answers if self._values.isdisjoint(found.winners) else self._with_values(answers, values, found)

    def _values_come_last(self, given: Context) -> bool:
        """Whether nothing compares or states what is worked out, under any of its names, and nothing sums or counts."""
        policy, computed = self._form.policy, {valued(self._list.literal(each)) for each in self._values}
        examples = (measure(each, amount) for each in computed if each is not None for amount in _EXAMPLES)
        names = {about_what(each) for fact in examples for each in (fact, *policy.implied(fact))}
        is_read = not names.isdisjoint([*self._indexed, *self._list.comparisons.tests, *given.known])
        read = (leaf for each in self._values for leaf in leaves(self._list.literal(each).arguments[1]))
        return not is_read and not any(map(operator_of, read))

    def _with_values(self, answers: dict[str, Any], values: Mapping[str, Any], found: Pass) -> dict[str, Any] | None:
        """None unless each value, and all that it is worked out from, is exact."""
        form, steps, known = self._form, defaultdict(list), dict[Term, Range]()
        holds = [self._list.rules[place].head for place in found.winners.values()]
        for head in (each for each in holds if valued(each) is not None):
            steps[head.arguments[0]].append(head)

        def read(quantity: Term) -> Interval:
            if quantity in known:
                ranges = [known[quantity]]
            elif quantity in self._bare and type(number := values[self._bare[quantity]]) is int:
                return Interval(number, number)
            elif name := self._own_columns.get(quantity):
                ranges = [each.range for each in form.stated(name, values[name]) if each.quantities == (quantity,)]
            else:
                facts = form.completed([fact for name in self._operands for fact in form.stated(name, values[name])])
                ranges = Context([*form.given, *facts, *holds]).known.get(quantity, ())
            if not (value := most_exact(ranges)).is_exact:
                raise Unworkable("an operand is missing")
            return value

        assert form.policy.valuation
        for quantity in sorted(steps, key=form.policy.valuation.levels.of) if len(steps) > 1 else steps:
            try:
                value = exact_value(steps[quantity], read)
            except Unworkable:
                return None
            if value is None:
                return None
            known[quantity] = value
            if outcome := self._outcomes.get(quantity):
                answers[outcome.name] = form.wording.value(in_unit_of(outcome, value))
        return answers

    def _scales(self, field: Quantity) -> tuple[Scale | None, Column | None]:
        comparisons = self._list.comparisons
        return (
            comparisons.scale(field.term, "") if field.term in comparisons.tests else None,
            self._list.index.column(field.term, "") if field.term in self._indexed else None,
        )

    def _bearing(self, name: str, value: Any) -> _Bearing | None:
        context = Context(self._form.completed(self._form.stated(name, value)))
        if not self._indexed.isdisjoint(set(map(about_what, context)) - self._told[name]):
            return None
        return _Bearing(self._list.facts(context), self._list.index.sift(context, self._told[name] & self._indexed))
