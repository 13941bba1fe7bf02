"""A form on the compiled program: values go straight to the program's numbers, with no context in between."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import neg
from typing import Any

from ..engine.evaluator import BITS
from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import measure
from ..logic.units import is_calendar
from .answer_sheet import AnswerSheet
from .needs import Quantity

_REMEMBERED_VALUES = 100_000


class CompiledForm:
    """Gives None where values contradict each other; `Form` then takes the slower way, which says how."""

    def __init__(self, form: AnswerSheet) -> None:
        self._form, self._compiled = form, form.policy.compiled
        self._instance = instance = self._compiled.instance
        self._given = instance.facts(Context(form.given))
        self._may_clash = bool(self._given) or form.implies_more
        self._facts: dict[object, list[int]] = {}
        self._scales = {
            name: instance.comparisons.scale(field.term, "")
            for name, field in form.fields.items()
            if type(field) is Quantity and len(field.units) == 1 and not (is_calendar(field.units[0]) or field.heading)
            if len(form.completed([measure(field.term, Range.of("=", 1))])) == 1
        }
        """For the quantities whose plain numbers need no check and imply nothing else."""
        self._denials = {
            number: literal
            for literal in form.meanings
            if (number := instance.numbers.get(literal)) and number not in instance.rules_for
        }
        """Answers that no rule concludes, but that a value can state."""

    def facts(self, values: Mapping[str, Any]) -> list[int]:
        if self._form.currency:
            self._form.check_currency(values[self._form.currency])
        facts = self._given.copy()
        for name in self._form.fields:
            facts += self._settled(name, values[name])
        return facts

    def decide(self, values: Mapping[str, Any]) -> dict[str, Any] | None:
        facts = self.facts(values)
        if self._may_clash and not set(facts).isdisjoint(map(neg, facts)):
            return None
        if (found := self._compiled.conclusions(facts)) is None:
            return None
        return self._form.answers([*found, *map(self._denials.__getitem__, self._denials.keys() & facts)])

    def decide_all(self, rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]] | None:
        """In one run of the program, with a byte of each integer for each row. The values must be hashable."""
        names, answers, codes = self._layout
        if len(answers) > 256 or self._form.currency:
            return None
        stated: dict[tuple[str, Any, type], int] = defaultdict(int)
        for place, values in enumerate(rows):
            byte = 1 << 8 * place
            for key in zip(values, values.values(), map(type, values.values()), strict=True):
                stated[key] |= byte
        everywhere = int.from_bytes(b"\1" * len(rows))
        facts = defaultdict(int, dict.fromkeys(self._given, everywhere))
        for (name, value, _), where in stated.items():
            for fact in self._settled(name, value) if name in self._form.fields else ():
                facts[fact] |= where
        slots, run = self._compiled.routine(facts, BITS)
        *holding, clash = run([facts.get(fact, 0) for fact in slots], everywhere)
        if clash or (self._may_clash and any(where & facts.get(-fact, 0) for fact, where in facts.items())):
            return None
        columns = [0] * len(names)
        for where, answered in zip([*holding, *(facts.get(each, 0) for each in self._denials)], codes, strict=True):
            for place, code in answered if where else ():
                columns[place] = columns[place] & ~(255 * where) | code * where
        table = b"".join([column.to_bytes(len(rows), "little") for column in columns])
        meaning = answers.__getitem__
        return [dict(zip(names, map(meaning, table[row :: len(rows)]), strict=True)) for row in range(len(rows))]

    @cached_property
    def _layout(self) -> tuple[list[str], list[Any], list[list[tuple[int, int]]]]:
        """The names, the answer of each code, and for each literal the places that it answers, each with a code."""
        places = {name: place for place, name in enumerate(self._form.answers([]))}
        answers: dict[tuple[type, Any], int] = {(type(None), None): 0}  # True is not the figure 1.
        meanings = (
            self._form.meanings.get(each, ()) for each in (*self._instance.conclusions, *self._denials.values())
        )
        codes = [
            [(places[name], answers.setdefault((type(each), each), len(answers))) for name, each in pairs]
            for pairs in meanings
        ]
        return list(places), [answer for _, answer in answers], codes

    def _settled(self, name: str, value: Any) -> list[int]:
        """The numbers of the program's literals that one value settles."""
        if name in self._scales and type(value) in (int, float) and abs(value) < 1e50:
            return self._scales[name].settled_at(value)
        key = name, type(value), value if type(value).__hash__ and type(value) is not tuple else repr(value)
        if (found := self._facts.get(key)) is None:
            found = self._instance.facts(Context(self._form.completed(self._form.stated(name, value))))
            if len(self._facts) < _REMEMBERED_VALUES:
                self._facts[key] = found
        return found
