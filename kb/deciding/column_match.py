"""Which condition of a policy each named value or column stands for, and which conditions have none."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from ..engine.wording import Wording
from ..errors import AdviseeError
from ..logic.predicates import on_scale
from ..logic.ranges import Range
from ..logic.rules import Literal, Term, measure, subterms
from ..logic.spelling import column_key
from ..logic.units import CLOCK, DATE, MOMENT, conversion, is_money
from .needs import (
    Category,
    Closeness,
    Field,
    Needs,
    Quantity,
    Truth,
    is_dated,
    may_be_moment,
    subject_of,
)
from .nesting import last_name

_OF_TEXT = (Category, type(None))
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Header(NamedTuple):
    """All that is known of some values before they are read."""

    columns: tuple[str, ...]
    each: str | None = None
    lists: tuple[str, ...] = ()
    """The columns that hold records."""
    called: tuple[tuple[str, str], ...] = ()
    """Columns with the name by which the policy knows each."""


class ColumnMatch:
    def __init__(self, needs: Needs, wording: Wording, header: Header, about: str | None = None) -> None:
        """With `about`, the form is for a record of a list, and tells only of that thing."""
        self.wording, self.header, self.columns, self._about = wording, header, header.columns, about
        self._needs, self.policy, self.each, self.heads = needs, needs.policy, needs.each, needs.heads
        self.open_predicates = needs.open_predicates
        """Of conclusions with variables, which are given as a list of what holds."""
        self.lists = self._lists()
        """The noun of each list's records."""
        self._called = {name: dict(header.called).get(name, name) for name in self.columns if name not in self.lists}
        self.fields: dict[str, Field] = self._assigned()
        covered: set[object] = set(map(subject_of, self.fields.values()))
        covered.update(CLOCK for field in self.fields.values() if type(field) is Quantity and field.is_timestamp)
        self._add_choices(covered)
        covered.update(
            atom for field in self.fields.values() if type(field) is Category for atom in field.atoms.values()
        )
        self._open = needs.subjects - covered
        self._defaults = {atom: fact for atom, fact in needs.standing.items() if atom in covered}
        self.given = [fact for fact in needs.given if fact.atom not in self._defaults]
        """What holds in every row."""
        examples = [fact for field in self.fields.values() for fact in example_facts(field)]
        implied = {about_what(each) for fact in examples for each in wording.implied(fact)}
        self.implies_more = not self._open.isdisjoint(implied)
        joint = self._open.intersection(map(about_what, self._joint(examples))) - implied
        self._derives = bool(joint)
        """Whether some condition follows from several values together, as an age does."""
        self._joins = self._derives or any(map(may_be_moment, self.fields.values()))
        self._is_general = bool(self.lists) or needs.sums_individuals
        self._names: dict[Term, str] = {}
        self.currency = self._currency_column()
        self._untold = self._missing(covered | implied | joint)
        self.missing = [names[0] for _, names in self._untold]
        """What the conditions need that neither a column nor a rule gives."""

    @cached_property
    def read(self) -> list[str]:
        """The columns that are used."""
        return [*self.fields, *self.lists, *filter(None, [self.currency])]

    @property
    def inputs(self) -> list[Field]:
        """The fields of what is `missing`."""
        return [field for field, _ in self._untold]

    @cached_property
    def measured(self) -> list[str]:
        """The columns of numbers, times, dates and categories, for which an answer may wait."""
        return [name for name, field in self.fields.items() if is_measure(field)]

    @cached_property
    def lacks_a_measure(self) -> bool:
        """Whether some such value has no column of its own."""
        return bool(self.lists) or any(is_measure(field) for field, _ in self._untold)

    def name_of(self, quantity: Term) -> str:
        if quantity not in self._names:
            own = (name for name, field in self.fields.items() if subject_of(field) == quantity)
            self._names[quantity] = next(own, None) or self.wording.names(quantity, self.each)[0]
        return self._names[quantity]

    def refuse_unknown_names(self) -> None:
        """A column that is called by some name has to be a condition by that name."""
        for column, called in self.header.called:
            if column in self._called and column not in self.read:
                known = ", ".join(names[0] for _, names in self._needs.untold[:10])
                raise AdviseeError(f'The policy has no condition "{called}" for "{column}".', f"It has: {known}.")

    def refuse_unmatched(self) -> None:
        self.refuse_unknown_names()
        if self.columns and self.missing and not self.read:
            raise AdviseeError(
                "No name matches a condition of the policy.", f"It needs: {', '.join(self.missing[:10])}."
            )

    def require(self, unknown: Collection[str] | bool) -> None:
        """Refuse a table that has no column for some condition, unless that is declared `unknown`."""
        if self.missing and not self.read:
            raise AdviseeError(
                "No column matches a condition of the policy.", f"It needs: {', '.join(self.missing[:10])}."
            )
        declared = () if isinstance(unknown, bool) else [unknown] if isinstance(unknown, str) else unknown
        keys = {self.wording.keys(name)[-1] for name in declared}
        absent = [names[0] for _, names in self._untold if keys.isdisjoint(self.wording.keys(n)[-1] for n in names)]
        if absent and unknown is not True:
            unused = [name for name in self.columns if name not in self.read]
            near = {name: get_close_matches(name.removeprefix("the "), unused, 1, 0.5) for name in absent[:10]}
            said = [
                f'"{name}"' + "".join(f' (the nearest is "{each}")' for each in found) for name, found in near.items()
            ]
            more = f" and {len(absent) - 10} more" if len(absent) > 10 else ""
            raise AdviseeError(
                f"No column gives {', '.join(said)}{more}.",
                'Name its column with --column "COLUMN=NAME", or leave it unknown with --unknown NAME '
                "or --unknown all. In Python these are columns={COLUMN: NAME}, unknown=[NAME] and unknown=True.",
            )

    def _joint(self, facts: Sequence[Literal]) -> list[Literal]:
        found = list(self.wording.together(facts))
        return [*found, *(each for fact in found for each in self.wording.implied(fact))]

    def _lists(self) -> dict[str, str]:
        """A list that no rule counts is ignored, unless it may be the one that they lack, under another name."""
        found: dict[str, str] = {}
        for name in self.header.lists:
            noun = listed_noun(self.wording, dict(self.header.called).get(name, name))
            if noun in found.values():
                raise AdviseeError(f'Two lists tell of each {noun}, and one is "{name}".', "Join them, or rename one.")
            if noun and noun in self._needs.roles and noun not in self._needs.counted:
                raise AdviseeError(
                    f'The list "{name}" is read only by rules that count or sum over it.',
                    f'Word the condition as a count: "the number of {last_name(name) or name} that … is at least 1".',
                )
            found |= {name: noun} if noun in self._needs.counted else {}
        unused = [name for name in self.header.lists if name not in found]
        if unused and not found and self._needs.sums_individuals:
            nouns = ", ".join(sorted(self._needs.counted))
            raise AdviseeError(f'No rule counts or sums over "{unused[0]}".', f"Name the list after one of: {nouns}.")
        return found

    def _counted_by(self, subject: object) -> str | None:
        """ "Bag" for "the number of heavy bags"."""
        is_count = type(subject) is str and subject.startswith("number of ")
        return listed_noun(self.wording, str(subject)) if is_count else None

    def _is_about(self, subject: object) -> bool:
        """Whether this form's own columns tell of it, and not those of a record."""
        if self._about:
            return mentions(subject, self._about)
        return not any(mentions(subject, noun) for noun in self.lists.values())

    def _currency_column(self) -> str | None:
        is_money_read = self._needs.currencies and any(
            type(field) is Quantity and not field.heading and (field.is_open or any(map(is_money, field.units)))
            for field in self.fields.values()
        )
        spare = (name for name, called in self._called.items() if column_key(last_name(called) or called) == "currency")
        return next((name for name in spare if name not in self.fields), None) if is_money_read else None

    def _assigned(self) -> dict[str, Field]:
        """Each column stands for the condition that it matches best."""
        claims: dict[str, list[tuple[Closeness, Field, str]]] = defaultdict(list)
        for place, ((quality, column), *others) in self._needs.names.matches(self._called):
            field, names = self._needs.wanted[place]
            if not self._is_about(subject_of(field)):
                continue
            if others and others[0][0] == quality:
                raise AdviseeError(
                    f'The columns "{column}" and "{others[0][1]}" both stand for "{names[0]}".', "Rename or remove one."
                )
            claims[column].append((quality, field, names[0]))
        for column, claimed in claims.items():
            claimed.sort(key=lambda claim: claim[0])
            if len(claimed) > 1 and claimed[0][0] == claimed[1][0] and not _is_one_moment(claimed[0][1], claimed[1][1]):
                raise AdviseeError(
                    f'The column "{column}" could be "{claimed[0][2]}" or "{claimed[1][2]}".', "Give it the full name."
                )
        fields = {column: self._field(column, [field for _, field, _ in claimed]) for column, claimed in claims.items()}
        for column in (each for each in self._called if each not in fields) if self._needs.only else ():
            unit = self.wording.unit_in(column)  # "Per mile" multiplies the only quantity in miles, by whatever name.
            if unit and any(conversion(unit, each) for each in self._needs.only.values()):
                fields[column] = Quantity(column.lower(), (unit,), heading=unit)
        return fields

    def _field(self, column: str, claimed: list[Field]) -> Field:
        """The best claim to a column, which is both of them for a timestamp."""
        best = claimed[0]
        if type(best) is not Quantity:
            return best
        is_timestamp = any(_is_one_moment(best, each) for each in claimed[1:])
        return best._replace(is_timestamp=is_timestamp, heading=self.wording.unit_in(column) or best.heading)

    def _add_choices(self, covered: set[object]) -> None:
        """A column may be a category's value and tell of kinds too."""
        found: dict[str, dict[str, Literal]] = defaultdict(dict)
        free = {name: called for name, called in self._called.items() if type(self.fields.get(name)) in _OF_TEXT}
        for place, matches in self._needs.choice_names.matches(free):
            atom, value = self._needs.choices[place]
            if atom not in covered and self._is_about(atom):
                # A column "customer type" may say "premium" for "premium customer".
                for spelling in self.wording.spellings(value.strip('"'))[:2]:
                    found[matches[0][1]] |= dict.fromkeys(
                        [spelling, spelling.removesuffix(f" {atom.arguments[0]}")], atom
                    )
        for column, atoms in found.items():
            own = self.fields.get(column)
            concluded = self._needs.concluded.intersection(atoms.values())
            self.fields[column] = (
                own._replace(atoms=atoms) if type(own) is Category else Category(atoms, concluded=concluded)
            )

    def _missing(self, covered: set[object]) -> list[tuple[Field, Sequence[str]]]:
        if any(map(is_dated, covered)):
            covered.add(DATE)
        units = [
            unit for each in self.fields.values() if type(each) is Quantity for unit in (*each.units, each.heading)
        ]
        covered.update(term for term, unit in self._needs.only.items() if any(u and conversion(u, unit) for u in units))
        missing = [
            (field, names)
            for field, names in self._needs.untold
            if (subject := subject_of(field)) not in covered
            and not (type(field) is Truth and field.atom.predicate in covered)
            and not covered.issuperset(self._needs.serves.get(subject, [subject]))
            and self._is_about(subject)
            and not (self.lists and self._counted_by(subject) in self.lists.values())
        ]
        unused = {
            column_key(last_name(called) or called): column
            for column, called in self._called.items()
            if column not in self.fields
        }
        for name in (name for _, names in missing for name in names) if unused else ():
            wanted = column_key(" ".join(word for word in name.split() if word not in ("the", "is")))
            others = [key for key in unused if key.translate(_NO_DIGITS) != wanted.translate(_NO_DIGITS)]
            close = [key for each in (wanted, column_key(name)) for key in get_close_matches(each, others, 1, 0.84)]
            if close := close or [key for key in others if _has_two_letters_swapped(key, wanted)]:
                raise AdviseeError(
                    f'Nothing gives "{name}", but "{unused[close[0]]}" is very like it.',
                    "Correct the name, or change it if it is something else.",
                )
        return missing


def listed_noun(wording: Wording, plural: str) -> str:
    """ "Item" for "order.line_items"."""
    return wording.spellings(last_name(plural) or plural)[-1].rpartition(" ")[2]


def mentions(subject: Any, noun: str) -> bool:
    return noun in subterms(subject.arguments if isinstance(subject, Literal) else [subject])


def is_measure(field: Field) -> bool:
    return type(field) is Quantity or (type(field) is Category and field.term is not None)


def about_what(fact: Literal) -> Literal | Term:
    return fact.arguments[0] if fact.test else fact.atom


def _has_two_letters_swapped(one: str, other: str) -> bool:
    swaps = (one[:at] + one[at + 1] + one[at] + one[at + 2 :] for at in range(len(one) - 1))
    return len(one) == len(other) > 4 and other in swaps


def _is_one_moment(one: Field, other: Field) -> bool:
    """Whether they are the date and the time of day of one moment."""
    if type(one) is not Quantity or type(other) is not Quantity:
        return False
    return one.term != other.term and on_scale(one.term, MOMENT) == on_scale(other.term, MOMENT)


def example_facts(field: Field) -> list[Literal]:
    """Facts that the field can state."""
    if type(field) is Quantity:
        if field.is_open or DATE in field.units or MOMENT in field.units:
            dated = measure(field.term, Range.span(730_000, 730_001, DATE))
            return [dated, measure(field.term, Range.of("=", 1))] if field.is_open else [dated]
        return [measure(field.term, Range.of("=", 1, field.units[0]))]
    return [field.atom] if type(field) is Truth else list(field.atoms.values()) if type(field) is Category else []
