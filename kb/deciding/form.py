"""A form: how named values, or a table's columns, bear on a policy's conditions."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import cached_property
from math import isinf
from operator import neg
from typing import TYPE_CHECKING, Any, NamedTuple

from ..comparisons import Scale
from ..context import Context
from ..errors import AdviseeError, NotUnderstood
from ..names import TRUTHS, column_key
from ..ranges import Range
from ..rules import Literal, Term, measure, variables
from ..units import CLOCK, DATE, conversion, exact, is_calendar
from ..wording import Outcome

if TYPE_CHECKING:
    from ..policy import Policy


class Truth(NamedTuple):
    """A column of yes and no."""

    atom: Literal


class Quantity(NamedTuple):
    """A column of numbers, times or dates."""

    term: Term
    units: tuple[str, ...]
    """Those in which the policy speaks of it."""


class Choice(NamedTuple):
    """A column whose value makes one atom true and the others false."""

    atoms: Mapping[Hashable, Literal]


class Argument(NamedTuple):
    """A column whose value is the argument of a predicate, as in `temp(X)`."""

    predicate: str


Field = Truth | Quantity | Choice | Argument


class Form:
    def __init__(self, policy: "Policy", columns: Sequence[str], each: str | None = None) -> None:
        self.wording = wording = policy.wording
        self.columns = columns
        self._columns: dict[object, list[str]] = defaultdict(list)
        for column in columns:
            for level, key in enumerate(wording.keys(column)):
                self._columns[level, key].append(column)
        self.policy, self.given, self.each = wording.case(policy, lambda name: bool(self._matches([name])), each)
        rules = self.policy.rules
        self.heads = list(dict.fromkeys(rule.head for rule in rules if rule.name))
        conditions = dict.fromkeys(
            each.atom for rule in rules for part in (rule.body, *rule.exceptions) for each in part
        )
        self.fields: dict[str, Field] = {}
        self.missing: list[str] = []
        """What the conditions need that neither a column nor a rule gives."""
        self._assign([each for each in conditions if each not in self.given])
        self._facts: dict[object, list[int]] = {}

    @cached_property
    def outcomes(self) -> list[Outcome]:
        taken = set(map(column_key, self.columns))
        found = []
        for outcome in self.wording.outcomes((each for each in self.heads if not variables(each.arguments)), self.each):
            name = outcome.name
            while column_key(name) in taken:
                name += " (decided)"
            taken.add(column_key(name))
            found.append(outcome._replace(name=name))
        return found

    @cached_property
    def open_predicates(self) -> list[str]:
        """Of conclusions with variables, which are given as a list of what holds."""
        return list(dict.fromkeys(each.predicate for each in self.heads if variables(each.arguments)))

    @property
    def overruling(self) -> list[str]:
        """The columns that state as facts what rules also conclude."""
        concluded = {each.atom for each in self.heads}
        return [name for name, field in self.fields.items() if type(field) is Truth and field.atom in concluded]

    def facts(self, values: Mapping[str, Any]) -> list[Literal]:
        """What the values state. None and empty text state nothing."""
        return [fact for name in self.fields for fact in self.stated(name, values[name])]

    def context(self, values: Mapping[str, Any]) -> Context:
        return Context([*self.given, *self.completed(self.facts(values))])

    def completed(self, facts: list[Literal]) -> list[Literal]:
        """The facts and what they imply, where no other column speaks of that."""
        implied = (each for fact in facts for each in self.wording.implied(fact))
        return [*facts, *(each for each in implied if _subject(each) in self._open)]

    def decide(self, values: Mapping[str, Any]) -> dict[str, Any]:
        policy = self.policy
        if policy.is_ground and policy.is_compact and not policy.instance.comparisons.differences:
            facts = self._given.copy()
            for name in self.fields:
                facts += self._settled(name, values[name])
            # Where the values contradict each other, the slower way says how.
            if (not self._may_clash or set(facts).isdisjoint(map(neg, facts))) and (
                found := policy.compiled.conclusions(facts)
            ) is not None:
                return self.answers(found)
        return self.answers(policy.infer(self.context(values)).conclusions)

    def _settled(self, name: str, value: Any) -> list[int]:
        """The numbers of the program's literals that one value settles."""
        if name in self._scales and type(value) in (int, float) and abs(value) < 1e300:
            return self._scales[name].settled_at(value)
        key = name, type(value), value if type(value).__hash__ else repr(value)
        if (found := self._facts.get(key)) is None:
            found = self.policy.instance.facts(Context(self.completed(self.stated(name, value))))
            if len(self._facts) < 100_000:
                self._facts[key] = found
        return found

    @cached_property
    def _given(self) -> list[int]:
        return self.policy.instance.facts(Context(self.given))

    @cached_property
    def _may_clash(self) -> bool:
        return bool(self._given) or not self._open.isdisjoint(self._implied)

    @cached_property
    def _scales(self) -> dict[str, Scale]:
        """For the quantities whose plain numbers need no check and imply nothing else."""
        return {
            name: self.policy.instance.comparisons.scale(field.term, "")
            for name, field in self.fields.items()
            if type(field) is Quantity and len(field.units) == 1 and not is_calendar(field.units[0])
            if len(self.completed([measure(field.term, Range.of("=", 1))])) == 1
        }

    def answers(self, conclusions: Iterable[Literal]) -> dict[str, Any]:
        found = self._blank.copy()
        for literal in conclusions:
            for name, answer in self._answers.get(literal, ()):
                found[name] = answer
            if self.open_predicates and literal.predicate in self.open_predicates:
                found[literal.predicate] = "; ".join(filter(None, [found[literal.predicate], str(literal)]))
        return found

    @cached_property
    def _blank(self) -> dict[str, Any]:
        return dict.fromkeys([*(each.name for each in self.outcomes), *self.open_predicates])

    @cached_property
    def _answers(self) -> dict[Literal, list[tuple[str, Any]]]:
        found = defaultdict(list)
        for name, yes, no, values in self.outcomes:
            for literal, answer in (*((each, True) for each in yes), *((each, False) for each in no), *values):
                found[literal].append((name, answer))
        return dict(found)

    def _matches(self, names: Sequence[str]) -> list[tuple[tuple[int, int], str]]:
        """The columns that go by one of the names, each with how good the match is."""
        return sorted(
            ((rank, level), column)
            for rank, name in enumerate(names)
            for level, key in enumerate(self.wording.keys(name))
            for column in self._columns.get((level, key), ())
        )

    def _assign(self, conditions: list[Literal]) -> None:
        wording, each = self.wording, self.each
        units: dict[Term, dict[str, None]] = defaultdict(dict)
        for atom in conditions:
            for quantity in atom.quantities:
                units[quantity][atom.range.unit] = None
        if any(type(quantity) is str and quantity != CLOCK and is_calendar(quantity) for quantity in units):
            units[DATE][DATE] = None  # A date also gives the weekday and the month.
        atoms = [atom for atom in conditions if atom.test is None]
        wanted: list[tuple[Field, Sequence[str]]] = [
            (Quantity(q, tuple(u)), wording.names(q, each)) for q, u in units.items()
        ]
        wanted += [(Truth(atom), wording.names(atom, each)) for atom in atoms if not variables(atom.arguments)]
        general = dict.fromkeys(
            atom.predicate for atom in atoms if len(atom.arguments) == 1 and variables(atom.arguments)
        )
        wanted += [(Argument(predicate), [predicate]) for predicate in general]
        claims: dict[str, list[tuple[tuple[int, int], Field, str]]] = defaultdict(list)
        for field, names in wanted:
            matches = self._matches(names)
            rivals = [column for quality, column in matches if quality == matches[0][0]]
            if len(rivals) > 1:
                raise AdviseeError(
                    f'The columns "{rivals[0]}" and "{rivals[1]}" both stand for "{names[0]}".', "Rename or remove one."
                )
            if matches:
                claims[matches[0][1]].append((matches[0][0], field, names[0]))
        for column, claimed in claims.items():
            claimed.sort(key=lambda claim: claim[0])
            if len(claimed) > 1 and claimed[0][0] == claimed[1][0]:
                raise AdviseeError(
                    f'The column "{column}" could be "{claimed[0][2]}" or "{claimed[1][2]}".', "Give it the full name."
                )
            self.fields[column] = claimed[0][1]
        covered: set[object] = {field[0] for field in self.fields.values() if not isinstance(field, Choice)}
        choices: dict[str, dict[Hashable, Literal]] = defaultdict(dict)
        for atom in atoms:
            if atom in covered or variables(atom.arguments) or not (choice := wording.choice(atom, each)):
                continue
            if free := [column for _, column in self._matches(choice[0]) if column not in self.fields]:
                choices[free[0]][wording.keys(choice[1])[-1]] = atom
                covered.add(atom)
        self.fields |= {column: Choice(found) for column, found in choices.items()}
        self._open = {*units, *atoms} - covered
        self._find_missing(wanted, covered)

    def _find_missing(self, wanted: list[tuple[Field, Sequence[str]]], covered: set[object]) -> None:
        examples = (fact for field in self.fields.values() for fact in _example(field))
        self._implied = {_subject(each) for fact in examples for each in self.wording.implied(fact)}
        covered |= self._implied
        heads = [rule.head for rule in self.policy.rules]
        covered |= {
            key for head in heads for key in (head.atom, head.predicate if head.arguments else None, *head.quantities)
        }
        covered |= {quantity for fact in self.given for quantity in fact.quantities} | {
            fact.atom for fact in self.given
        }
        covered |= {DATE} if any(type(key) is str and key != CLOCK and is_calendar(key) for key in covered) else set()
        unused = {column_key(column): column for column in self.columns if column not in self.fields}
        for field, names in wanted:
            if field[0] not in covered and not (
                type(field) is Truth and Argument(field.atom.predicate) in self.fields.values()
            ):
                self.missing.append(names[0])
                for name in names:
                    if close := get_close_matches(
                        column_key(name),
                        [key for key in unused if key.strip("0123456789") != column_key(name).strip("0123456789")],
                        1,
                        0.84,
                    ):
                        raise AdviseeError(
                            f'Nothing gives "{name}", but "{unused[close[0]]}" is very like it.',
                            "Correct the name, or change it if it is something else.",
                        )

    def stated(self, name: str, value: Any) -> list[Literal]:
        value = value.item() if hasattr(value, "item") else value
        if value is None or value != value or (type(value) is str and not value.strip()):
            return []
        try:
            match self.fields[name]:
                case Truth(atom):
                    truth = _truth(value)
                    return [] if truth is None else [atom if truth else -atom]
                case Choice(atoms):
                    return [
                        atom if key == self.wording.keys(str(value).strip())[-1] else -atom
                        for key, atom in atoms.items()
                    ]
                case Quantity() as field:
                    return [measure(field.term, self.checked(field, self._amount(value, field.units[0])))]
                case Argument(predicate):
                    return [Literal(predicate, (self._term(value),))]
        except AdviseeError as error:
            raise NotUnderstood(f'The value {value!r} of "{name}" {error.cause}', error.remedy) from None

    def checked(self, field: Quantity, amount: Range) -> Range:
        """The amount, if its unit is one that the policy's can be compared with."""
        stated = [unit for unit in field.units if unit]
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


def _subject(fact: Literal) -> Literal | Term:
    return fact.arguments[0] if fact.test else fact.atom


def _example(field: Field) -> list[Literal]:
    """Facts that the field can state."""
    if type(field) is Quantity:
        return [
            measure(field.term, Range.span(1, 2, DATE) if DATE in field.units else Range.of("=", 1, field.units[0]))
        ]
    return [field.atom] if type(field) is Truth else list(field.atoms.values()) if type(field) is Choice else []


def _truth(value: Any) -> bool | None:
    text = str(int(value) if isinstance(value, float) and value in (0, 1) else value).strip().lower()
    if text not in TRUTHS:
        raise NotUnderstood("is not yes or no.", "Give yes or no, or nothing if it is unknown.")
    return TRUTHS[text]
