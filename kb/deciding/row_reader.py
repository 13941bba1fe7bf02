"""The facts that a row's values state."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..engine.theory import Theory
from ..engine.wording import Wording
from ..errors import AdviseeError, Contradiction, NotUnderstood
from ..logic.context import Context
from ..logic.matching import substituted
from ..logic.predicates import is_now, kind, on_scale
from ..logic.ranges import Range
from ..logic.rules import Literal, measure
from ..logic.units import CLOCK, DATE, MOMENT, PERCENT, TEXT, conversion, is_calendar
from .cell_values import PLAIN, amount_of, as_text, day_and_time, is_marker, moment_of, plain, quoted, term_of, truth_of
from .column_match import ColumnMatch, Header, about_what, example_facts, mentions
from .needs import (
    ArgumentColumn,
    Category,
    Field,
    Needs,
    Quantity,
    Truth,
    may_be_moment,
)

_BLANK = "blank"
_STATES = {"true": True, "yes": True, "false": False, "no": False}
_REMEMBERED_VALUES = 20_000


class RowReader(ColumnMatch):
    def __init__(self, needs: Needs, wording: Wording, header: Header, about: str | None = None) -> None:
        super().__init__(needs, wording, header, about)
        self._records: dict[tuple[str, tuple[str, ...]], RowReader] = {}
        self._facts: dict[object, list[Literal]] = {}

    def facts(self, values: Mapping[str, Any]) -> list[Literal]:
        """What the values state."""
        if self.currency:
            self.check_currency(values[self.currency])
        found = [fact for name in self.fields for fact in self.stated(name, values[name])]
        lists = ((noun, values[name]) for name, noun in self.lists.items() if values[name] is not None)
        return found + [fact for noun, records in lists for fact in self._listed(noun, records)]

    def context(self, values: Mapping[str, Any]) -> Context:
        return self.situation(values)[1]

    def situation(self, values: Mapping[str, Any]) -> tuple[Theory, Context]:
        """The rules and the facts that decide the values. Several individuals need the rules with their variables."""
        facts = self.facts(values)
        try:
            if self._is_general:
                return self.wording.situated(self._needs.general, facts, self.given)
            found = self.completed(facts)
            if self._joins:
                stated = set(map(about_what, found))
                moments = (each for each in self._joint(facts) if about_what(each) in self._needs.subjects)
                found += [each for each in moments if about_what(each) not in stated or _is_moment(each)]
            return self.policy, Context([*self.given, *found])
        except Contradiction as error:
            said = self.wording.phrase(error.literal) if error.literal else ""
            raise Contradiction(f'The values contradict each other about "{said}".', "Correct one of them.") from None

    def completed(self, facts: list[Literal]) -> list[Literal]:
        """The facts and what they imply, where no other column speaks of that."""
        implied = (each for fact in facts for each in self.wording.implied(fact))
        return [*facts, *(each for each in implied if about_what(each) in self._open)]

    def stated(self, name: str, value: Any) -> list[Literal]:
        """None and empty text state nothing, which leaves any standing fact as it is."""
        if type(value) not in PLAIN:
            found = self._stated(name, value)
        elif (found := self._facts.get(key := (name, type(value), value))) is None:
            found = self._stated(name, value)
            if len(self._facts) < _REMEMBERED_VALUES:
                self._facts[key] = found
        if found or not self._defaults:
            return found
        return [self._defaults[atom] for atom in example_facts(self.fields[name]) if atom in self._defaults]

    def is_named(self, field: Field, text: str) -> bool:
        """Whether a rule has this very value, so that it is a name even if it looks like NA."""
        if type(field) is Category:
            return any(each in field.atoms or each in field.named for each in self.wording.spellings(text))
        parts = (part for rule in self.policy.rules for part in (*rule.literals(), *rule.guards))
        return type(field) is ArgumentColumn and any(text in part.arguments for part in parts)

    def checked(self, field: Quantity, amount: Range) -> Range:
        """The amount, if its unit is one that the policy's can be compared with."""
        stated = [unit for unit in field.units if unit]
        amount = amount._replace(unit=amount.unit or field.heading)
        if (
            stated
            and not any(conversion(amount.unit, unit) for unit in stated)
            and not (amount.unit == DATE and is_calendar(stated[0]))
        ):
            if stated[0] == DATE:
                raise NotUnderstood("is not a date.", "Write it like 2024-01-31.")
            raise NotUnderstood(
                f"cannot be compared with {stated[0].lstrip('@')}, which the policy uses.", "Convert it."
            )
        if not amount.unit and any(conversion(stated[0], unit) not in ((1, 0), None) for unit in stated):
            raise NotUnderstood(f"has no unit, and the policy uses both {stated[0]} and {stated[1]}.", "Add the unit.")
        if amount.unit == PERCENT and not stated and field.may_be_fraction:
            raise NotUnderstood(
                "is a percentage, and the policy compares it with a number that may be a fraction.",
                "Write both with % or both without.",
            )
        takes_unit = not amount.unit and stated and not is_calendar(stated[0]) and self.policy.valuation
        return amount._replace(unit=stated[0]) if takes_unit else amount

    def check_currency(self, value: Any) -> None:
        """Bare amounts are taken in the policy's currency, so a row must not name another."""
        if (value := plain(value)) is None or is_marker(value):
            return
        try:
            unit = self.wording.amount(f"1 {value}" if as_text(value).isalpha() else f"{value}1").unit
        except AdviseeError:
            unit = ""
        if not unit or not any(conversion(unit, each) == (1, 0) for each in self._needs.currencies):
            own = min(self._needs.currencies)
            raise NotUnderstood(
                f'The value {quoted(value)} of "{self.currency}" is not {own}, which the policy uses.',
                "Convert the amounts, or give the policy rules about the currency.",
            )

    def _stated(self, name: str, given: Any) -> list[Literal]:
        try:
            value, field = plain(given), self.fields[name]
            if type(field) is Category:
                return self._categorised(field, value)
            if value is None or (is_marker(value) and not self.is_named(field, value)):
                return []
            match field:
                case Truth(atom):
                    truth = truth_of(value)
                    return [] if truth is None else [atom if truth else -atom]
                case Quantity():
                    return self._measures(field, value)
            assert type(field) is ArgumentColumn
            return [Literal(field.predicate, (term_of(value, self.wording),))]
        except AdviseeError as error:
            raise NotUnderstood(f'The value {quoted(given)} of "{name}" {error.cause}', error.remedy) from None

    def _categorised(self, field: Category, value: Any) -> list[Literal]:
        text = "" if value is None else as_text(value)
        if not text or (not self.is_named(field, text) and is_marker(text)):
            if text or not self.is_named(field, _BLANK):
                return []
            text = _BLANK
        spellings = self.wording.spellings(text)
        key = next((each for each in spellings if each in field.atoms or each in field.named), spellings[0])
        if field.term is None and key not in field.atoms and text != "NO" and key.lower() in _STATES:
            if not field.atoms.keys() <= {"on", "off"}:
                example = next(iter(field.atoms))
                raise NotUnderstood(f'is yes or no, where the policy has words such as "{example}".', "Give the word.")
            key = "on" if _STATES[key.lower()] else "off"
        chosen = field.atoms.get(key)
        spared = () if chosen in field.concluded or key in ("on", "off") else field.concluded
        atoms = [
            each if each == chosen else -each for each in dict.fromkeys(field.atoms.values()) if each not in spared
        ]
        return atoms if field.term is None else [measure(field.term, Range.of("=", key, TEXT)), *atoms]

    def _measures(self, field: Quantity, value: Any) -> list[Literal]:
        term, unit = field.term, field.units[0]
        try:
            amount = amount_of(moment_of(value) if field.is_timestamp else value, self.wording, unit)
        except AdviseeError as error:
            if not field.may_be_text or not isinstance(value, str):
                if field.is_open and isinstance(value, str):
                    error.cause = "is not a number, a time or a date."
                raise
            return [measure(term, Range.of("=", self.wording.spellings(value)[0], TEXT))]
        if amount.unit == MOMENT and (field.is_open or is_calendar(unit)):
            day, clock = day_and_time(amount)
            if field.is_timestamp or may_be_moment(field):
                parts = (day, clock) if is_now(term) else (day, clock, amount)
                return [measure(on_scale(term, each.unit), each) for each in parts]
            amount = clock if unit == CLOCK else day
        if field.is_timestamp:
            return [measure(on_scale(term, amount.unit), amount)]
        fact = measure(term, self.checked(field, amount))
        if fact.range.unit == DATE != unit and not field.is_open:  # A date, where the policy asks for its weekday.
            return [each for each in self.wording.implied(fact) if about_what(each) == term] or [fact]
        return [fact]

    def _listed(self, noun: str, records: Iterable[Mapping[str, Any]]) -> list[Literal]:
        facts = []
        for number, record in enumerate(records, 1):
            try:
                if (form := self._records.get(key := (noun, tuple(record)))) is None:
                    form = RowReader(self._needs, self.wording, Header(key[1]), noun)
                    self._records = {**(self._records if len(self._records) < 1000 else {}), key: form}
                own = [kind(noun, noun), *self._needs.memberships, *form.facts(record)]
            except AdviseeError as error:
                raise type(error)(f"{noun.capitalize()} {number}: {error.cause}", error.remedy) from None
            facts += [substituted(each, {noun: record_name(noun, number)}) for each in own if mentions(each, noun)]
        counts = (each for each in self._open if self._counted_by(each) == noun)
        return facts or [measure(each, Range.of("=", 0)) for each in counts]  # pyright: ignore[reportArgumentType]


def record_name(noun: str, number: int) -> str:
    return f"{noun} {number}"


def _is_moment(fact: Literal) -> bool:
    return fact.test is not None and fact.test.unit == MOMENT
