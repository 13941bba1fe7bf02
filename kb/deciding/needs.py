"""What a policy needs to be told of a row, and by which names. Many forms share this."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from ..engine.theory import Theory
from ..engine.wording import Wording
from ..logic.rules import Literal, Term, variables
from ..logic.spelling import column_key
from ..logic.units import CLOCK, DATE, is_calendar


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


class Category(NamedTuple):
    """A column whose value makes one atom true and the others false."""

    atoms: Mapping[Hashable, Literal]


class ArgumentColumn(NamedTuple):
    """A column whose value is the argument of a predicate, as in `temp(X)`."""

    predicate: str


Field = Truth | Quantity | Category | ArgumentColumn

Closeness = tuple[int, int]
"""Of a match, the lower the better: which of a field's names it is, and how strictly it matches."""


class ColumnNames:
    """Finds, among lists of names, those that a column goes by."""

    def __init__(self, keys: Callable[[str], Sequence[Hashable]], lists: Sequence[Sequence[str]]) -> None:
        self._keys = keys
        self._places: dict[object, list[tuple[int, int]]] = defaultdict(list)
        for place, names in enumerate(lists):
            for rank, name in enumerate(names):
                for key in enumerate(keys(name)):
                    self._places[key].append((place, rank))

    def matches(self, columns: Sequence[str]) -> list[tuple[int, list[tuple[Closeness, str]]]]:
        """The place of each list that some columns match, with those columns, the best first."""
        found = defaultdict(set)
        for column in columns:
            for level, key in enumerate(self._keys(column)):
                for place, rank in self._places.get((level, key), ()):
                    found[place].add(((rank, level), column))
        return [(place, sorted(found[place])) for place in sorted(found)]


class Needs:
    def __init__(self, policy: Theory, wording: Wording, has_column: Callable[[str], bool], each: str | None) -> None:
        self._asked_each = each
        self._asked: dict[str, bool] = {}
        """Which columns there are decides what a row is taken to be."""
        self.policy, self.given, self.each = wording.case(
            policy, lambda name: self._asked.setdefault(name, has_column(name)), each
        )
        each, rules = self.each, self.policy.rules
        self.heads = list(dict.fromkeys(rule.head for rule in rules if rule.name))
        self.outcomes = wording.outcomes((head for head in self.heads if not variables(head.arguments)), each)
        self.outcome_keys = [column_key(outcome.name) for outcome in self.outcomes]
        self.open_predicates = list(dict.fromkeys(head.predicate for head in self.heads if variables(head.arguments)))
        self.standing = {fact.atom: fact for fact in wording.standing if fact.test is None and fact in self.given}
        """The facts of the policy's file, which a row may contradict."""
        fixed = set(self.given) - self.standing.keys()
        conditions = dict.fromkeys(
            lit.atom
            for rule in rules
            for part in (rule.body, *rule.exceptions)
            for lit in part
            if lit.atom not in fixed
        )
        # A fact also bears on a conclusion with which it is declared to conflict.
        concluded = {rule.head.atom for rule in rules}
        rivals = [lit.atom for pair in self.policy.conflicts for lit in pair if not variables(lit.arguments)]
        rivals = [atom for atom in rivals if atom not in conditions and atom not in concluded and atom not in fixed]
        conditions |= dict.fromkeys(rivals)
        units: dict[Term, dict[str, None]] = defaultdict(dict)
        for atom in conditions:
            for quantity in atom.quantities:
                units[quantity][atom.range.unit] = None
        told: set[object] = {key for fact in self.given for key in (fact.atom, *fact.quantities)}
        told.update(rivals)
        if DATE not in units and any(map(is_dated, units)):
            units[DATE][DATE] = None  # A date gives the weekday and the month, but is not needed itself.
            told.add(DATE)
        atoms = [atom for atom in conditions if atom.test is None]
        ground = [atom for atom in atoms if not variables(atom.arguments)]
        general = [atom.predicate for atom in atoms if len(atom.arguments) == 1 and variables(atom.arguments)]
        self.subjects: set[object] = {*units, *atoms}
        self.wanted: list[tuple[Truth | Quantity | ArgumentColumn, Sequence[str]]] = [
            *((Quantity(term, tuple(found)), wording.names(term, each)) for term, found in units.items()),
            *((Truth(atom), wording.names(atom, each)) for atom in ground),
            *((ArgumentColumn(predicate), [predicate]) for predicate in dict.fromkeys(general)),
        ]
        self.names = ColumnNames(wording.keys, [names for _, names in self.wanted])
        choices = [(atom, choice) for atom in ground if (choice := wording.choice(atom, each))]
        self.choices = [(atom, wording.keys(value)[-1]) for atom, (_, value) in choices]
        self.choice_names = ColumnNames(wording.keys, [names for _, (names, _) in choices])
        for head in (rule.head for rule in rules):
            told.update([head.atom, head.predicate if head.arguments else None, *head.quantities])
        self.untold = [(field, names) for field, names in self.wanted if field[0] not in told]
        """What no rule or standing fact gives."""

    def suits(self, has_column: Callable[[str], bool], each: str | None) -> bool:
        return each == self._asked_each and all(has_column(name) == found for name, found in self._asked.items())


def is_dated(subject: object) -> bool:
    """Whether it is today's date or a part of it."""
    return type(subject) is str and subject != CLOCK and is_calendar(subject)
