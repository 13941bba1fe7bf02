"""Literals, rules and conflicts (Machine Coaching, section 4), with variables, quantities and exceptions."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import NamedTuple

from .ranges import BELOW, Range
from .units import TEXT, Number, decimal

MEASURE = "#"
"""The predicate of a literal that puts one quantity in a range."""
DIFFERENCE = "#-"
"""The predicate of a literal over (a, b, factor) that puts a - factor * b in a range."""
ARITHMETIC = frozenset("+-*/")


class Variable(NamedTuple):
    name: str

    @property
    def noun(self) -> str:
        """Its name without the primes that tell two of a kind apart."""
        return self.name.rstrip("'")


class Compound(NamedTuple):
    """A function of terms: arithmetic, or a thing named through another, as in "Tom's income"."""

    functor: str
    arguments: tuple["Term", ...]


Term = str | Number | Variable | Compound | Range


class Literal(NamedTuple):
    """An atom or its classical negation."""

    predicate: str
    arguments: tuple[Term, ...] = ()
    positive: bool = True
    test: Range | None = None

    def __neg__(self) -> "Literal":
        return Literal(self.predicate, self.arguments, not self.positive, self.test)

    def __str__(self) -> str:
        if not self.arguments:
            return self.predicate if self.positive else "-" + self.predicate
        if self.test is not None:
            subject = show(self.arguments[0])
            if self.predicate == DIFFERENCE:
                subject += f" - {show(self.arguments[2])}*{show(self.arguments[1])}"
            return f"{subject} in {_show_range(self.range)}"
        atom = f"{self.predicate}({', '.join(map(show, self.arguments))})"
        return atom if self.positive else "-" + atom

    @property
    def atom(self) -> "Literal":
        return self if self.positive else -self

    @property
    def range(self) -> Range:
        """The values that a literal about quantities allows."""
        assert self.test is not None
        return self.test if self.positive else self.test.complement()

    @property
    def quantities(self) -> tuple[Term, ...]:
        return () if self.test is None else self.arguments[:2]


def measure(quantity: Term, allowed: Range) -> Literal:
    return _ranged(MEASURE, (quantity,), allowed)


def difference(left: Term, right: Term, factor: Number, allowed: Range) -> Literal:
    return _ranged(DIFFERENCE, (left, right, factor), allowed)


def _ranged(predicate: str, arguments: tuple[Term, ...], allowed: Range) -> Literal:
    # "At most 5" and "not above 5" have to be one literal.
    if allowed.cuts[:1] == Range.everything(allowed.unit).cuts[:1]:
        return Literal(predicate, arguments, False, allowed.complement())
    return Literal(predicate, arguments, True, allowed)


Conjunction = tuple[Literal, ...]


class Guard(NamedTuple):
    """A computed condition on terms: `=` (which can bind a variable), `<`, or a function that the user supplies."""

    name: str
    arguments: tuple[Term, ...]
    positive: bool = True
    function: Callable[..., object] | None = None


class Force(IntEnum):
    """How a rule stands while a number, time, date or category is missing."""

    ORDINARY = 0
    """It does not apply."""
    WAITING = 1
    """It attacks, and its conclusion is possible, for as long as some value would make it apply."""
    DOUBTING = 2
    """It attacks until an exception holds, and never concludes anything."""


class Rule(NamedTuple):
    name: str
    """Shared by the branches of one piece of advice. Empty for a definition that the wording implies."""
    body: Conjunction
    head: Literal
    rank: int | None = None
    """Of two conflicting rules the higher rank wins. Equal ranks, or a missing one, give no priority."""
    exceptions: tuple[Conjunction, ...] = ()
    guards: tuple[Guard, ...] = ()
    force: Force = Force.ORDINARY

    def literals(self) -> Conjunction:
        return (*self.body, self.head, *chain(*self.exceptions)) if self.exceptions else (*self.body, self.head)

    def without_tests(self) -> Conjunction:
        """The body without its comparisons, but for those that bind a variable."""
        bound = set(variables(term for each in self.body if each.test is None for term in each.arguments))
        return tuple(each for each in self.body if each.test is None or not bound.issuperset(variables(each.arguments)))

    def rewritten(self, change: Callable[[Literal], Literal]) -> "Rule":
        exceptions = tuple(tuple(map(change, exception)) for exception in self.exceptions)
        body = tuple(map(change, self.body))
        return Rule(self.name, body, change(self.head), self.rank, exceptions, self.guards, self.force)

    @property
    def is_ground(self) -> bool:
        for literal in self.literals():
            for term in literal.arguments:
                if type(term) is Variable or (type(term) is Compound and variables(term.arguments)):
                    return False
        return not self.guards


def conditions_of(rules: Iterable[Rule]) -> list[Literal]:
    """Those of their bodies and their exceptions, each once."""
    return list(dict.fromkeys(chain.from_iterable([part for rule in rules for part in (rule.body, *rule.exceptions)])))


def forms_of(rules: Iterable[Rule]) -> list[Literal]:
    """Their literals, with just one of the comparisons that differ only in their figures. A table has thousands."""
    found: dict[object, Literal] = {}
    for each in chain.from_iterable(map(Rule.literals, rules)):
        found.setdefault((each.arguments, each.test.unit) if each.test else each, each)
    return list(found.values())


def all_rewritten(rules: Iterable[Rule], change: Callable[[Literal], Literal], but_tests: bool = False) -> list[Rule]:
    """Each literal is changed once, and a rule with none that changes is the very same rule."""
    changed = cache(change)
    found = []
    for rule in rules:
        old = rule.literals()
        if old != (new := tuple([each if but_tests and each.test else changed(each) for each in old])):
            rule = (
                rule.rewritten(dict(zip(old, new, strict=True)).__getitem__)
                if rule.exceptions
                else Rule(rule.name, new[:-1], new[-1], *rule[3:])
            )
        found.append(rule)
    return found


DEFINITION_RANK = -(2**30)
"""A definition yields to all advice."""


def definition(body: Conjunction, head: Literal, force: Force = Force.ORDINARY) -> Rule:
    return Rule("", body, head, DEFINITION_RANK, force=force)


class Conflict(NamedTuple):
    """Two literals that cannot both hold. `set(X, A)` against `set(X, B)` makes a setting one-valued."""

    left: Literal
    right: Literal


def subterms(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        yield term
        if type(term) is Compound:
            yield from subterms(term.arguments)


def variables(terms: Iterable[Term]) -> list[Variable]:
    found = []
    for term in terms:
        if type(term) is Variable:
            found.append(term)
        elif type(term) is Compound:
            found += variables(term.arguments)
    return found


def show(term: Term) -> str:
    match term:
        case str():
            return term
        case Variable(name):
            return name
        case Compound(functor, (left, right)) if functor in ARITHMETIC:
            return f"({show(left)}{functor}{show(right)})"
        case Compound(functor, arguments):
            return f"{functor}({', '.join(map(show, arguments))})"
        case Range():
            return _show_range(term)
        case int() | Fraction():
            return decimal(term)


def _show_range(allowed: Range) -> str:
    if allowed.unit == TEXT:
        return ("" if allowed.point is not None or len(allowed.cuts) % 2 == 0 else "not ") + "|".join(
            allowed.thresholds
        )
    marks = []
    for index, (value, side) in enumerate(allowed.cuts):
        number = "-inf" if isinstance(value, float) else decimal(value)
        closed = (side == BELOW) == (index % 2 == 0) and not isinstance(value, float)
        opening, closing = "[]" if closed else "()"
        marks.append(f"{opening}{number}," if index % 2 == 0 else f"{number}{closing}")
    if len(marks) % 2:
        marks.append("inf)")
    return " ".join([*marks, allowed.unit.lstrip("@")]).rstrip()
