"""What a sentence means, once its tree is in normal form: advice, facts or a question."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...kb.engine.topics import topics
from ...kb.logic.predicates import ANYTHING, OTHER, kind_named, opposite
from ...kb.logic.rules import Conjunction, Literal, Rule, Term, Variable
from .lowering import variables_in
from .mentions import Mention
from .scope import Use
from .spelling_out import spelled_out
from .usage import Usage


@dataclass(frozen=True)
class Meaning:
    usage: Usage = field(default_factory=dict, compare=False, kw_only=True)
    implied: tuple[Literal, ...] = field(default=(), compare=False, kw_only=True)
    topics: tuple[Mention, ...] = field(default=(), compare=False, kw_only=True)
    """What a pronoun in the next sentence may refer to."""
    categories: frozenset[tuple[str, str]] = field(default=frozenset(), compare=False, kw_only=True)
    aliases: Mapping[Term, Term] = field(default_factory=dict, compare=False, kw_only=True)
    """The full name for each abbreviation."""
    members: tuple[Rule, ...] = field(default=(), compare=False, kw_only=True)
    """The rules that say what its counts and sums range over."""
    is_guess: bool = field(default=False, compare=False, kw_only=True)
    """It rests on a kind of choice that is often wrong, so a dialogue has it confirmed."""


class Requirement(NamedTuple):
    """ "X only if Y", where `scope` holds."""

    head: Literal
    scope: Conjunction
    met: tuple[Conjunction, ...]
    failed: tuple[Conjunction, ...]
    """Each with the scope."""
    exceptions: tuple[Conjunction, ...] = ()

    @property
    def denials(self) -> list[Rule]:
        # "Only if it is for a customer over 65" is met by one customer, whatever is so of another.
        known = set(variables_in((self.head, *self.scope)))
        by_any = (each for each in self.met if not known.issuperset(variables_in(each)))
        exceptions = (*self.exceptions, *by_any)
        return [Rule("", each, opposite(self.head), None, exceptions) for each in self.failed]


@dataclass(frozen=True)
class Case:
    """What one main clause concludes, and on which conditions. Its rules have no name or rank yet."""

    rules: tuple[Rule, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    firm: bool = False
    default: bool = False
    otherwise: bool = False
    """It holds only where the conditions of the case or chain before it are not met."""
    despite: tuple[Conjunction, ...] = ()
    """What follows "even if"."""

    @cached_property
    def spelled_out(self) -> list[Rule]:
        return [each for rule in self.rules for each in spelled_out(rule)]


@dataclass(frozen=True)
class Advice(Meaning):
    cases: tuple[Case, ...]

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        denials = (rule for case in self.cases for each in case.requirements for rule in each.denials)
        return (*(rule for case in self.cases for rule in case.rules), *denials)

    @cached_property
    def outline(self) -> frozenset[object]:
        """Advice that says the same has the same."""
        return frozenset([len(self.rules), *(topics(each.head) for each in self.rules)])

    @property
    def is_unconditional(self) -> bool:
        """Its conditions, if any, only say what kind of thing it is about."""
        bodies = (each for rule in self.rules for each in rule.body)
        is_plain = not self.cases[1:] and not any(rule.exceptions for rule in self.rules)
        return is_plain and all(map(is_range, bodies))

    @cached_property
    def is_firm(self) -> bool:
        return any(case.firm or case.requirements for case in self.cases)


def is_range(literal: Literal) -> bool:
    """Whether it only says what a variable ranges over."""
    term = literal.arguments[0] if literal.arguments else None
    return literal.predicate in (ANYTHING, OTHER) or (type(term) is Variable and kind_named(literal) == term.noun)


def advice_of(rules: Iterable[Rule], usage: Usage | None = None) -> Advice:
    return Advice((Case(tuple(rules)),), usage=usage or {})


def joined_advice(parts: Sequence[Advice]) -> Advice:
    """Several sentences as one piece of advice."""
    if len(parts) == 1:
        return parts[0]
    return Advice(
        tuple(case for part in parts for case in part.cases),
        usage={key: value for part in reversed(parts) for key, value in part.usage.items()},
        implied=tuple(dict.fromkeys(literal for part in parts for literal in part.implied)),
        categories=frozenset().union(*(part.categories for part in parts)),
        aliases={key: value for part in parts for key, value in part.aliases.items()},
        members=tuple(dict.fromkeys(rule for part in parts for rule in part.members)),
    )


@dataclass(frozen=True)
class Facts(Meaning):
    literals: tuple[Literal, ...]
    replaces: bool = field(default=False, compare=False)
    """It says "now" or "no longer", so it takes the place of what it contradicts."""
    typed: str = field(default="", compare=False)


@dataclass(frozen=True)
class OneOf(Meaning):
    """ "The light is one of red, amber, green": at most one of these holds."""

    literals: tuple[Literal, ...]


@dataclass(frozen=True)
class Question(Meaning):
    yes: tuple[Conjunction, ...]
    no: tuple[Conjunction, ...]
    supposed: tuple[Literal, ...] = ()
    """Facts for this question only."""
    asked: Variable | None = None
    """What "who" or "which" stands for."""
    negative: bool = False
    """It was put with "not". `yes` is still what it would be without."""
    agentless: bool = False
    """It asks what should be done, and not by whom."""
    inline: tuple[Literal, ...] = ()
    """Those of `supposed` that stood in the main clause, as "at noon" does."""
    quantity: Term | None = None
    """What "What is …?" asks the value of."""
    is_of_all: bool = False
    """One known exception settles it, whatever advice says of the kind. The last of `yes` is about the kind."""


class Hints(NamedTuple):
    """What helps to read a sentence. The saved form of advice reads the same without it."""

    recent: Sequence[Mention] = ()
    known: Container[object] = ()
    """The predicates and things that have been used."""
    names: Container[str] = ()
    """The words that have been used as names."""
    use: Use | None = None
    """What the sentence has to be, if that is settled."""
    literal: bool = False
    """A question is a statement to be judged, so "not" in it counts."""
    advised: Sequence[Mention] = ()
    """What the advice just before was about, for "don't collect it if …"."""
