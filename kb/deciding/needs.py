"""What a policy needs to be told of a row, and by which names. Many forms share this."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..engine.theory import Theory
from ..engine.wording import Wording
from ..logic.expressions import INTERNAL, MEMBER, MET, TEXT_TESTS, VALUE, Operator, leaves, operator_of, valued
from ..logic.predicates import IS, KNOWN, is_now, owned_noun
from ..logic.ranges import Range
from ..logic.rules import DIFFERENCE, MEASURE, Compound, Literal, Rule, Term, conditions_of, subterms, variables
from ..logic.spelling import column_key
from ..logic.units import CLOCK, DATE, MOMENT, TEXT, could_be_fraction, is_calendar, is_money, unit_factors
from .bit_gaps import GapIndex
from .nesting import last_name


class Truth(NamedTuple):
    """A column of yes and no."""

    atom: Literal


class Quantity(NamedTuple):
    """A column of numbers, times or dates."""

    term: Term
    units: tuple[str, ...]
    """Those in which the policy speaks of it."""
    is_timestamp: bool = False
    """The column gives the time of day as well as the date."""
    heading: str = ""
    """The unit in the column's name, as in "Weight (kg)"."""
    is_open: bool = False
    """No rule compares it with a figure, so only its values show whether they are numbers, dates or times."""
    may_be_text: bool = False
    """Rules only copy it, or compare it with another such."""
    is_operand: bool = False
    """Rules work something out from it, so the date that comes with a time of day matters."""
    may_be_fraction: bool = False
    """A rule compares it with a number such as 0.25, which could be 25% or 0.25%."""


class Category(NamedTuple):
    """A column of text. Its value makes one atom true and the others false, and is that of `term` if there is one."""

    atoms: Mapping[str, Literal]
    term: Term | None = None
    named: frozenset[str] = frozenset()
    """The values that rules compare the term with."""
    concluded: frozenset[Literal] = frozenset()
    """The atoms that rules decide. Only another of them denies one: the claim "A1" may still be late."""


class ArgumentColumn(NamedTuple):
    """A column whose value is the argument of a predicate, as in `temp(X)`."""

    predicate: str


Field = Truth | Quantity | Category | ArgumentColumn

Closeness = tuple[int, int]
"""Of a match, the lower the better: which of a field's names it is, and how strictly it matches."""
_NESTED = 1000
_COUNTING_TIME = (Operator.LATER, Operator.EARLIER, Operator.APART, Operator.AFTER, Operator.BEFORE, Operator.WITHIN)
_WHOLE_DAYS = ("day", "week", "month", "year")


class ColumnNames:
    """Finds, among lists of names, those that a column goes by."""

    def __init__(self, keys: Callable[[str], Sequence[Hashable]], lists: Sequence[Sequence[str]]) -> None:
        self._keys = keys
        self._places: dict[object, list[tuple[int, int]]] = defaultdict(list)
        for place, names in enumerate(lists):
            for rank, name in enumerate(names):
                for key in enumerate(keys(name)):
                    self._places[key].append((place, rank))

    def matches(self, columns: Mapping[str, str]) -> list[tuple[int, list[tuple[Closeness, str]]]]:
        """The place of each list that some columns match, with those columns, the best first.

        `columns` has what each is called. A nested one also goes by its last name, though only as a list's best name.
        """
        found = defaultdict(set)
        for column, called in columns.items():
            for level, key in enumerate(self._keys(called)):
                for place, rank in self._places.get((level, key), ()):
                    found[place].add(((rank, level), column))
            for level, key in enumerate(self._keys(last_name(called)) if last_name(called) else ()):
                for place in (place for place, rank in self._places.get((level, key), ()) if rank == 0):
                    found[place].add(((_NESTED, level), column))
        return [(place, sorted(found[place])) for place in sorted(found)]


class Needs:
    def __init__(
        self,
        policy: Theory,
        wording: Wording,
        has_column: Callable[[str], bool],
        each: str | None,
        listed: tuple[str, ...],
    ) -> None:
        self._asked_for, self.general = (each, listed), policy
        self._asked: dict[str, bool] = {}
        """Which columns there are decides what a row is taken to be."""
        self.policy, self.given, self.each = wording.case(
            policy, lambda name: self._asked.setdefault(name, has_column(name)), each, listed
        )
        each, rules = self.each, self.policy.rules
        self.heads = list(dict.fromkeys(rule.head for rule in rules if rule.name))
        self.outcomes = wording.outcomes((head for head in self.heads if not variables(head.arguments)), each)
        self.outcome_keys = [column_key(outcome.name) for outcome in self.outcomes]
        self.open_predicates = list(dict.fromkeys(head.predicate for head in self.heads if variables(head.arguments)))
        self.standing = {fact.atom: fact for fact in wording.standing if fact.test is None and fact in self.given}
        """The facts of the policy's file, which a row may contradict."""
        fixed = set(self.given) - self.standing.keys()
        unasked = {*INTERNAL, KNOWN}
        conditions = dict.fromkeys(each.atom for each in conditions_of(rules) if each.predicate not in unasked)
        for atom in fixed:
            conditions.pop(atom, None)
        # A fact also bears on a conclusion with which it is declared to conflict.
        self.concluded = concluded = frozenset(rule.head.atom for rule in rules)
        rivals = [lit.atom for pair in self.policy.conflicts for lit in pair if not variables(lit.arguments)]
        rivals = [atom for atom in rivals if atom not in conditions and atom not in concluded and atom not in fixed]
        conditions |= dict.fromkeys(rivals)
        uses = _Uses(rules, [atom for atom in conditions if atom.test is not None], wording)
        units = uses.units
        self.only = uses.only
        self.currencies = uses.currencies
        told: set[object] = {key for fact in self.given for key in (fact.atom, *fact.quantities)}
        told.update(rivals)
        self.sources = {
            term: names for each in list(units) for term, names in wording.sources(each) if term not in units
        }
        """Dates that rules do not ask for, but that give what they do."""
        units.update({term: {DATE: None} for term in self.sources})
        told.update(self.sources)
        self.counted = wording.counted(policy.rules, listed)
        self.memberships = {
            each
            for rule in rules
            for each in rule.body
            if rule.head.predicate == MEMBER and each.predicate == IS and each.arguments[0] in self.counted
        }
        """What makes an individual one of those counted, where that is a role such as "a person's parent"."""
        self.roles = {owned_noun(each.arguments[1]) for rule in rules for each in rule.body if each.predicate == IS}
        """The nouns of the roles that conditions ask someone to fill."""
        self.sums_individuals = any(each.predicate == KNOWN for rule in rules for each in rule.body)
        if DATE not in units and (self.sources or any(map(is_dated, units))):
            units[DATE][DATE] = None  # A date gives the weekday and the month, but is not needed itself.
            told.add(DATE)
        atoms = [atom for atom in conditions if atom.test is None and atom not in self.memberships]
        ground = [atom for atom in atoms if not variables(atom.arguments)]
        general = [atom.predicate for atom in atoms if len(atom.arguments) == 1 and variables(atom.arguments)]
        self.subjects: set[object] = {*units, *atoms}
        self.wanted: list[tuple[Field, Sequence[str]]] = [
            *(
                (uses.field(term), self.sources.get(term) or _with_units(wording.names(term, each), units[term]))
                for term in units
            ),
            *((Truth(atom), wording.names(atom, each)) for atom in ground),
            *((ArgumentColumn(predicate), [predicate]) for predicate in dict.fromkeys(general)),
        ]
        self.names = ColumnNames(wording.keys, [names for _, names in self.wanted])
        choices = [(atom, choice) for atom in ground if (choice := wording.choice(atom, each))]
        self.choices = [(atom, value) for atom, (_, value) in choices]
        self.choice_names = ColumnNames(wording.keys, [names for _, (names, _) in choices])
        for head in (rule.head for rule in rules if rule.head.predicate != MET):
            told.update([head.atom, head.predicate if head.arguments else None, *head.quantities, valued(head)])
        self.untold = [(field, names) for field, names in self.wanted if subject_of(field) not in told]
        """What no rule or standing fact gives."""
        self.serves = _served(rules)
        """For an input that advice does not name: the conditions that it helps to work out."""

    @cached_property
    def gap_index(self) -> GapIndex:
        return GapIndex(self.policy.compiled, self.outcomes)

    def suits(self, has_column: Callable[[str], bool], each: str | None, listed: tuple[str, ...]) -> bool:
        return (each, listed) == self._asked_for and all(
            has_column(name) == found for name, found in self._asked.items()
        )


def _served(rules: Sequence[Rule]) -> dict[object, set[Literal]]:
    found: dict[object, set[Literal]] = defaultdict(set)
    definitions = [rule for rule in rules if not rule.name and rule.head.predicate[:1] != "#"]
    for rule in definitions:
        for subject in (term for each in rule.body for term in each.quantities or [each.atom]):
            found[subject].add(rule.head.atom)
    others = [rule for rule in rules if rule.name or rule.head.predicate[:1] == "#"] if found else []
    read = (each for rule in others for each in rule.literals())
    named = {term for each in read for term in (subterms(each.arguments) if each.predicate[:1] == "#" else [each.atom])}
    return {subject: heads for subject, heads in found.items() if subject not in named}


class _Uses:
    """How rules use each quantity: by comparing it, or in arithmetic."""

    def __init__(self, rules: Sequence[Rule], comparisons: Sequence[Literal], wording: Wording) -> None:
        self._wording = wording
        self.units: dict[Term, dict[str, None]] = defaultdict(dict)
        self.only: dict[Term, str] = {}
        """For "per mile" with no quantity named: a quantity "miles", and its unit."""
        self._figures: dict[Term, list[Range]] = defaultdict(list)
        self._numeric: set[Term] = set()
        read = set()
        for atom in comparisons:
            test = atom.range
            for quantity in atom.quantities:
                if (quantity, test.unit) not in read:
                    read.add((quantity, test.unit))
                    self._read(quantity, test.unit)
                if atom.predicate == MEASURE:
                    self._figures[quantity].append(test)
                elif atom.predicate == DIFFERENCE and test.has(1) != test.has(-1):
                    self._numeric.add(quantity)
        heads = [rule.head for rule in rules if rule.head.predicate != MET]
        for head in (each for each in heads if valued(each) is not None or each.predicate == MEMBER):
            self._read(head.arguments[2 if head.predicate == MEMBER else 1], "")
            self._numeric.update(head.arguments[2:] if head.predicate != VALUE else ())
        units = {unit for _, unit in read} | {head.test.unit for head in heads if head.test}
        units |= {each.unit for head in heads for each in subterms(head.arguments) if type(each) is Range}
        self.currencies = {unit for each in units for unit in unit_factors(each)[0] if is_money(unit)}

    def field(self, term: Term) -> Quantity | Category:
        units, figures = self.units[term], self._figures.get(term, ())
        if TEXT in units:
            return Category(
                {}, term, frozenset(text for each in figures if each.unit == TEXT for text in each.thresholds)
            )
        is_open = not figures and not any(units)
        return Quantity(
            term,
            tuple(sorted(units, key=lambda unit: not unit)),
            heading=self.only.get(term, ""),
            is_open=is_open,
            may_be_text=is_open and term not in self._numeric,
            is_operand=term in self._numeric,
            may_be_fraction=any(could_be_fraction(limit) for each in figures for limit in each.thresholds),
        )

    def _read(self, term: Term, unit: str) -> None:
        for quantity, wanted in self._quantities(term, unit):
            self.units[quantity][wanted] = None

    def _quantities(self, term: Term, unit: str) -> Iterator[tuple[Term, str]]:
        operator = operator_of(term)
        if type(term) is not Compound or operator is None:
            if type(term) is not Range and not (type(term) is Compound and term.functor is Operator.UNADJUSTED):
                yield term, term if type(term) is str and is_calendar(term) and not unit else unit
        elif operator in TEXT_TESTS:
            yield from (each for operand in term.arguments for each in self._quantities(operand, TEXT))
        else:
            dates = set(_dates_in(term))
            for leaf in leaves(term):
                if operator_of(leaf) is None:
                    self._numeric.add(leaf)
                    # A spreadsheet's serial number for a date must not be reckoned with as a number.
                    yield from self._quantities(leaf, DATE if self._wording.is_date(leaf, leaf in dates) else "")
                elif type(leaf) is Compound and type(one := leaf.arguments[0]) is Range:
                    self.only[name := f"{one.unit}s"] = one.unit
                    yield name, one.unit


def _dates_in(expression: Term) -> Iterator[Term]:
    """The operands from which days, weeks, months or years are counted."""
    for term in (each for each in subterms([expression]) if type(each) is Compound):
        if term.functor in _COUNTING_TIME and type(step := term.arguments[-1]) is Range and step.unit in _WHOLE_DAYS:
            yield from term.arguments[:-1]


def _with_units(names: Sequence[str], units: Iterable[str]) -> list[str]:
    """Service that the policy counts in years is also "years of service"."""
    stated = [unit for unit in units if unit]
    is_worded = len(stated) == 1 and stated[0].isalpha() and stated[0] != TEXT
    said = [f"{stated[0]}s of {name}" for name in names] if is_worded else []
    return [*names, *said]


def may_be_moment(field: Field) -> bool:
    """Whether a date with its time of day is read whole."""
    if type(field) is not Quantity:
        return False
    is_timed = field.is_operand and field.units[0] in (CLOCK, DATE) and not is_now(field.term)
    return field.is_open or is_timed or MOMENT in field.units


def subject_of(field: Field) -> object:
    return field.term if isinstance(field, Category) else field[0]


def is_dated(subject: object) -> bool:
    """Whether it is today's date or a part of it."""
    return type(subject) is str and subject != CLOCK and is_calendar(subject)
