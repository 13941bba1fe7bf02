"""A clause on its way to a node: what its auxiliaries settled, and its parts once their nouns are terms."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ...kb.logic.expressions import Operator
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Term
from ..lexicon.amounts import Amount, Comparison
from ..lexicon.times import When
from ..lexicon.tokens import Word
from ..parse.syntax import NOWHERE, Calculation, Joined, Noun, Part, Places, Predicates, Restriction
from .scope import Scope, Use
from .tree import Node

Parts = Sequence[Part | Joined[Part]]


class Frame(NamedTuple):
    use: Use
    main: bool = False
    """It is the main clause, or part of it."""
    negated: bool = False
    """It stands under a "not", which is a node above it."""
    mode: str = ""
    perfect: bool = False
    voice: str = ""
    stays_passive: bool = False
    """The active would read oddly: "someone may fine you", "raise any fault"."""
    placed: str = ""
    """The preposition of the phrase after the subject, which is read as the verb's last."""
    describing: bool = False
    """It is a relative clause."""
    gap: "Thing | None" = None
    """The noun that the verb lacks, as "read" does in "emails that I have read"."""
    words: Places = NOWHERE
    """Those of the auxiliaries and the verb."""

    def adding(self, words: Places) -> "Frame":
        return self._replace(words=self.words | words)

    @property
    def concludes(self) -> bool:
        return self.main and self.use is Use.CONCLUSION


class Slot(NamedTuple):
    """Where a noun phrase stands."""

    frame: Frame
    position: str
    existential: bool = False
    """The verb only says that there is such a thing, as "have" does."""
    subject: Term | None = None
    of_container: bool = False
    described: Term | None = None
    """The noun whose relative clause this is the subject of."""


@dataclass(frozen=True)
class Text:
    key: str
    words: Places = NOWHERE


@dataclass(frozen=True)
class Thing:
    term: Term
    words: Places = NOWHERE
    noun: Noun | None = None


@dataclass(frozen=True)
class Measured:
    amount: Amount
    noun: str
    """What it counts."""
    word: Word
    words: Places


@dataclass(frozen=True)
class Compared:
    comparison: Comparison
    other: Term
    key: str
    words: Places


@dataclass(frozen=True)
class Offset:
    """ "More than 30 days after the purchase date"."""

    operator: Operator
    allowed: Range
    other: Term
    words: Places


@dataclass(frozen=True)
class Timing:
    when: When
    word: Word
    words: Places
    only: bool = False


Constituent = Text | Thing | Measured | Compared | Offset | Timing
Subject = Thing | Measured
"""A count can be a subject: "more than 5 people are waiting"."""


def words_of(pieces: Iterable[Constituent]) -> Places:
    return NOWHERE.union(*(each.words for each in pieces))


class Reference(NamedTuple):
    """What a noun phrase refers to. All else that it says goes round the claim that is made of it."""

    term: Term
    words: Places
    binders: tuple[Callable[[Node], Node], ...] = ()
    relation: str = "="
    """The "at least" of "at least 15% of the price"."""

    def around(self, claim: Node) -> Node:
        for binder in reversed(self.binders):
            claim = binder(claim)
        return claim


class Reading(Protocol):
    """What the readers of nouns, calculations and complements need of each other."""

    scope: Scope

    def refer(self, noun: Noun, slot: Slot) -> Reference: ...

    def describe(self, term: Term, restriction: Restriction) -> Node: ...

    def predicate(self, subject: Subject, node: Predicates, frame: Frame) -> Node: ...

    def plain(
        self, subject: Subject, verb: str, parts: Parts, frame: Frame, start: Sequence[Constituent] = ()
    ) -> Node: ...

    def closed(self, value: Reference, closing: Calculation) -> Reference: ...
