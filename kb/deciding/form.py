"""A form: how named values, or a table's columns, bear on a policy's conditions."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from math import isinf
from typing import Any

from ..engine.grounded_model import Model
from ..engine.theory import Theory
from ..engine.wording import ResultColumn, Wording
from ..errors import AdviseeError, Contradiction, NotUnderstood
from ..logic.context import Context
from ..logic.ranges import Range
from ..logic.rules import Literal, Term, measure
from ..logic.spelling import TRUTHS, column_key
from ..logic.units import CLOCK, DATE, conversion, exact, is_calendar
from .compiled_form import CompiledForm
from .needs import ArgumentColumn, Category, Closeness, Field, Needs, Quantity, Truth, is_dated

_NO_DIGITS = str.maketrans("", "", "0123456789")


class Forms:
    """The forms of one policy."""

    def __init__(self, policy: Theory, wording: Wording) -> None:
        self._policy, self._wording = policy, wording
        self._forms: dict[object, Form] = {}
        self._needs: list[Needs] = []

    def form(self, columns: tuple[str, ...], each: str | None) -> "Form":
        if (form := self._forms.get((columns, each))) is None:
            keys = {key for column in columns for key in enumerate(self._wording.keys(column))}
            needs = self._suiting(lambda name: not keys.isdisjoint(enumerate(self._wording.keys(name))), each)
            form = Form(needs, self._wording, columns)
            self._forms = {**(self._forms if len(self._forms) < 1000 else {}), (columns, each): form}
        return form

    def _suiting(self, has_column: Callable[[str], bool], each: str | None) -> Needs:
        """What the forms with such columns share, so that a new set of names costs little."""
        if (found := next((needs for needs in self._needs if needs.suits(has_column, each)), None)) is None:
            found = Needs(self._policy, self._wording, has_column, each)
            self._needs = [found, *self._needs[:32]]
        return found


class Form:
    def __init__(self, needs: Needs, wording: Wording, columns: Sequence[str]) -> None:
        self.wording, self.columns = wording, columns
        self._needs, self.policy, self.each, self.heads = needs, needs.policy, needs.each, needs.heads
        self.open_predicates = needs.open_predicates
        """Of conclusions with variables, which are given as a list of what holds."""
        self.fields: dict[str, Field] = self._assigned()
        covered: set[object] = {field[0] for field in self.fields.values() if not isinstance(field, Category)}
        covered.update(CLOCK for field in self.fields.values() if type(field) is Quantity and field.is_timestamp)
        self.fields |= self._choices(covered)
        covered.update(
            atom for field in self.fields.values() if type(field) is Category for atom in field.atoms.values()
        )
        self._open = needs.subjects - covered
        self._defaults = {atom: fact for atom, fact in needs.standing.items() if atom in covered}
        self.given = [fact for fact in needs.given if fact.atom not in self._defaults]
        """What holds in every row."""
        examples = (fact for field in self.fields.values() for fact in _example(field))
        implied = {_subject(each) for fact in examples for each in wording.implied(fact)}
        self.implies_more = not self._open.isdisjoint(implied)
        self.missing = self._missing(covered | implied)
        """What the conditions need that neither a column nor a rule gives."""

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

    @property
    def overruling(self) -> list[str]:
        """The columns that state as facts what rules also conclude."""
        concluded = {each.atom for each in self.heads}
        return [name for name, field in self.fields.items() if type(field) is Truth and field.atom in concluded]

    def facts(self, values: Mapping[str, Any]) -> list[Literal]:
        """What the values state."""
        return [fact for name in self.fields for fact in self.stated(name, values[name])]

    def context(self, values: Mapping[str, Any]) -> Context:
        try:
            return Context([*self.given, *self.completed(self.facts(values))])
        except Contradiction as error:
            said = self.wording.phrase(error.literal) if error.literal else ""
            raise Contradiction(f'The values contradict each other about "{said}".', "Correct one of them.") from None

    def completed(self, facts: list[Literal]) -> list[Literal]:
        """The facts and what they imply, where no other column speaks of that."""
        implied = (each for fact in facts for each in self.wording.implied(fact))
        return [*facts, *(each for each in implied if _subject(each) in self._open)]

    def decide(self, values: Mapping[str, Any]) -> dict[str, Any]:
        found = self.compiled and self.compiled.decide(values)
        return self.answers_in(self.policy.infer(self.context(values))) if found is None else found

    @cached_property
    def compiled(self) -> CompiledForm | None:
        """Where each value bears on the compiled program by itself."""
        policy = self.policy
        fits = (
            policy.is_ground and policy.is_compact and not (policy.valuation or policy.instance.comparisons.differences)
        )
        return CompiledForm(self) if fits else None

    def answers_in(self, model: Model) -> dict[str, Any]:
        """A fact answers too: a row that says "do not ring" gets no."""
        facts = (each for each in model.context if each in self.meanings and each.predicate not in self.open_predicates)
        return self.answers([*model.conclusions, *facts])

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

    @cached_property
    def meanings(self) -> dict[Literal, list[tuple[str, Any]]]:
        """The outcomes that each literal answers, each by name and with the answer."""
        found = defaultdict(list)
        for name, yes, no, values in self.outcomes:
            for literal, answer in (*((each, True) for each in yes), *((each, False) for each in no), *values):
                found[literal].append((name, answer))
        return dict(found)

    def _assigned(self) -> dict[str, Field]:
        """Each column stands for the condition that it matches best."""
        claims: dict[str, list[tuple[Closeness, Field, str]]] = defaultdict(list)
        for place, ((quality, column), *others) in self._needs.names.matches(self.columns):
            field, names = self._needs.wanted[place]
            if others and others[0][0] == quality:
                raise AdviseeError(
                    f'The columns "{column}" and "{others[0][1]}" both stand for "{names[0]}".', "Rename or remove one."
                )
            claims[column].append((quality, field, names[0]))
        for column, claimed in claims.items():
            claimed.sort(key=lambda claim: claim[0])
            if len(claimed) > 1 and claimed[0][0] == claimed[1][0]:
                raise AdviseeError(
                    f'The column "{column}" could be "{claimed[0][2]}" or "{claimed[1][2]}".', "Give it the full name."
                )
        return {column: self._field(column, [field for _, field, _ in claimed]) for column, claimed in claims.items()}

    def _field(self, column: str, claimed: list[Field]) -> Field:
        """The best claim to a column, which is both of them for a timestamp."""
        best = claimed[0]
        if type(best) is not Quantity:
            return best
        is_timestamp = best.term == DATE and any(field[0] == CLOCK for field in claimed)
        return best._replace(is_timestamp=is_timestamp, heading=self.wording.unit_in(column))

    def _choices(self, covered: set[object]) -> dict[str, Field]:
        found: dict[str, dict[Hashable, Literal]] = defaultdict(dict)
        for place, matches in self._needs.choice_names.matches([c for c in self.columns if c not in self.fields]):
            atom, value = self._needs.choices[place]
            if atom not in covered:
                found[matches[0][1]][value] = atom
        return {column: Category(atoms) for column, atoms in found.items()}

    def _missing(self, covered: set[object]) -> list[str]:
        if any(map(is_dated, covered)):
            covered.add(DATE)
        missing = [
            names
            for field, names in self._needs.untold
            if field[0] not in covered and not (type(field) is Truth and field.atom.predicate in covered)
        ]
        unused = {column_key(column): column for column in self.columns if column not in self.fields}
        for name in (name for names in missing for name in names) if unused else ():
            wanted = column_key(name)
            others = [key for key in unused if key.translate(_NO_DIGITS) != wanted.translate(_NO_DIGITS)]
            if close := get_close_matches(wanted, others, 1, 0.84):
                raise AdviseeError(
                    f'Nothing gives "{name}", but "{unused[close[0]]}" is very like it.',
                    "Correct the name, or change it if it is something else.",
                )
        return [names[0] for names in missing]

    def stated(self, name: str, value: Any) -> list[Literal]:
        """None and empty text state nothing, which leaves any standing fact as it is."""
        found = self._stated(name, value)
        if found or not self._defaults:
            return found
        return [self._defaults[atom] for atom in _example(self.fields[name]) if atom in self._defaults]

    def _stated(self, name: str, value: Any) -> list[Literal]:
        value = value.item() if hasattr(value, "item") else value
        # pandas's NA is neither equal nor unequal to itself.
        if value is None or (value != value) is not False or (type(value) is str and not value.strip()):
            return []
        try:
            match self.fields[name]:
                case Truth(atom):
                    truth = _truth(value)
                    return [] if truth is None else [atom if truth else -atom]
                case Category(atoms):
                    return [
                        atom if key == self.wording.keys(str(value).strip())[-1] else -atom
                        for key, atom in atoms.items()
                    ]
                case Quantity(is_timestamp=True):
                    amounts = [self._amount(_moment(value), unit) for unit in (DATE, CLOCK)]
                    return list({each.unit: measure(each.unit, each) for each in amounts}.values())
                case Quantity() as field:
                    fact = measure(field.term, self.checked(field, self._amount(value, field.units[0])))
                    if fact.range.unit == DATE != field.units[0]:  # A date, where the policy asks for its weekday.
                        return [each for each in self.wording.implied(fact) if _subject(each) == field.term] or [fact]
                    return [fact]
                case ArgumentColumn(predicate):
                    return [Literal(predicate, (self._term(value),))]
        except AdviseeError as error:
            raise NotUnderstood(f'The value {value!r} of "{name}" {error.cause}', error.remedy) from None

    def checked(self, field: Quantity, amount: Range) -> Range:
        """The amount, if its unit is one that the policy's can be compared with."""
        stated = [unit for unit in field.units if unit]
        amount = amount._replace(unit=amount.unit or field.heading)
        if (
            stated
            and not any(conversion(amount.unit, unit) for unit in stated)
            and not (amount.unit == DATE and is_calendar(stated[0]))
        ):
            raise NotUnderstood(
                f"cannot be compared with {stated[0].lstrip('@')}, which the policy uses.", "Convert it."
            )
        if not amount.unit and any(conversion(stated[0], unit) not in ((1, 0), None) for unit in stated):
            raise NotUnderstood(f"has no unit, and the policy uses both {stated[0]} and {stated[1]}.", "Add the unit.")
        return amount

    def _amount(self, value: Any, unit: str) -> Range:
        if isinstance(value, datetime):
            value = value.time() if unit == CLOCK else value.date()
        if isinstance(value, time):
            return Range.of("=", exact(value.hour * 60 + value.minute + Fraction(value.second, 60)), CLOCK)
        if isinstance(value, date):
            return Range.span(value.toordinal(), value.toordinal() + 1, DATE)
        if type(value) is int:
            return Range.of("=", value)
        if isinstance(value, float | Decimal | Fraction) and not isinf(value):
            return Range.of("=", exact(Fraction(str(value))))
        try:
            return self.wording.amount(str(value).strip())
        except AdviseeError as error:
            raise NotUnderstood(
                f"is not {'a time or a date' if is_calendar(unit) else 'a number'}.", error.remedy
            ) from None

    def _term(self, value: Any) -> Term:
        try:
            point = self._amount(value, "").point
        except AdviseeError:
            point = None
        return str(value).strip() if point is None else point


def _moment(value: Any) -> Any:
    if isinstance(value, date | time):
        return value
    try:
        return (datetime if ":" in str(value) else date).fromisoformat(str(value).strip())
    except ValueError:
        raise NotUnderstood("is not a date and time.", "Write it like 2027-03-05 17:30.") from None


def _subject(fact: Literal) -> Literal | Term:
    return fact.arguments[0] if fact.test else fact.atom


def _example(field: Field) -> list[Literal]:
    """Facts that the field can state."""
    if type(field) is Quantity:
        return [
            measure(field.term, Range.span(1, 2, DATE) if DATE in field.units else Range.of("=", 1, field.units[0]))
        ]
    return [field.atom] if type(field) is Truth else list(field.atoms.values()) if type(field) is Category else []


def _truth(value: Any) -> bool | None:
    text = str(int(value) if isinstance(value, float) and value in (0, 1) else value).strip().lower()
    if text not in TRUTHS:
        raise NotUnderstood("is not yes or no.", "Give yes or no, or nothing if it is unknown.")
    return TRUTHS[text]
