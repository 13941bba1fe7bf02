"""What a base or a model declares, as far as reading a sentence needs it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from typing import Generic, Literal, TypeVar

from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.ranges import Range
from ...kb.revision.naming import unknown
from ..lexicon.entries import entry
from ..write.phrasing import listed
from .scanning import LineCursor, Names

Built = TypeVar("Built")


@dataclass(frozen=True, eq=False)
class Subject:
    """A feature of a base, or a variable of a model."""

    name: str
    kind: Literal["amount", "date", "status"]
    """Also the noun that its stand-in ends with, by which the reader of policies knows what it can be."""
    values: Names
    """The words that can be said of it."""
    yes: str | None = None
    """The value that its name alone stands for, as in "if married"."""


class DeclaredNames:
    def __init__(self, subjects: Sequence[Subject], classes: Sequence[str] = (), free: Sequence[str] = ()) -> None:
        """`classes` are what a rule may conclude. `free` words make a condition without a subject."""
        self.subjects = {each.name: each for each in subjects}
        self.names, self.classes, self.free = Names(self.subjects), Names(classes), Names(free)
        self.categories = [each for each in subjects if each.kind == "status"]

    @property
    def everything(self) -> list[str]:
        values = (value for each in self.categories for value in each.values.names)
        return [*self.subjects, *values, *self.free.names, *self.classes.names]


class Target(ABC, Generic[Built]):
    """Makes the conditions of a base, or of a question about a model. One serves one sentence."""

    names: DeclaredNames
    noun: str
    """What it calls a subject."""
    example: str
    """The remedy where there is no better one."""

    @abstractmethod
    def word(self, subject: Subject | None, word: str) -> Built: ...

    @abstractmethod
    def within(self, subject: Subject, allowed: Range) -> Built: ...

    @abstractmethod
    def summed(self, weights: Mapping[Subject, Fraction], allowed: Range) -> Built:
        """A weighted sum of two or more subjects is in a range."""

    @abstractmethod
    def all(self, parts: Sequence[Built]) -> Built: ...

    @abstractmethod
    def any(self, parts: Sequence[Built]) -> Built: ...

    @abstractmethod
    def denied(self, part: Built) -> Built: ...

    def alike(self, first: Subject, second: Subject) -> Built:
        """Two categories have the same value."""
        shared = [each for each in first.values.names if each in second.values.names]
        return self.any([self.all([self.word(first, each), self.word(second, each)]) for each in shared])

    def may_be_missing(self, subject: Subject) -> bool:
        return False

    def unknown(self, name: str, what: str, known: Sequence[str]) -> AdviseeError:
        error = unknown(name, what or f"a {self.noun}, value or class", known)
        if known and not get_close_matches(name.casefold(), [each.casefold() for each in known], 1, 0.65):
            error.remedy = f"The {self.noun}s are {listed([*self.names.subjects], most=12)}."
            if not what and entry(name).is_noun:
                error.remedy += ' If it is only a word for any case, say "case".'
        return error

    def no_number(self, subject: Subject, word: str) -> AdviseeError:
        """The refusal of a word that is said of a number."""
        return NotUnderstood(f"The {subject.name} is a number.", 'Write, say, "over 30" or "between 20 and 30".')

    def own_clause(self, sentence: LineCursor) -> Built | None:
        """Pass over a condition that no policy has."""
        return None
