"""The syntax tree of a sentence. Each node has `own`, the places of the words that belong to it and to no child."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Generic, TypeVar

from ..lexicon.amounts import Amount
from ..lexicon.tokens import Word

Item = TypeVar("Item", covariant=True)
Places = frozenset[int]
NOWHERE: Places = frozenset()
_NEGATIONS = ("not", "never", "no longer")


def places(words: Iterable[Word | None]) -> Places:
    return frozenset(word.place for word in words if word)


@dataclass(frozen=True)
class Joined(Generic[Item]):
    """One or more items, with the "and", "or" or comma between each two."""

    items: tuple[Item, ...]
    links: tuple[Word, ...] = ()
    own: Places = NOWHERE


@dataclass(frozen=True)
class Calculation:
    form: str
    """The rule of the grammar: operations, share, rate, offset, function or closing."""
    operands: tuple["Noun | Calculation | Word", ...]
    words: tuple[Word, ...] = ()
    """The operators, or the words that say which function it is."""
    closings: tuple["Calculation", ...] = ()
    own: Places = NOWHERE


@dataclass(frozen=True)
class Noun:
    words: tuple[Word, ...]
    role: str
    """PRONOUN, NOUN, NOUNS, NAME or CALCULATION."""
    own: Places = NOWHERE
    determiner: Word | None = None
    number: Word | None = None
    """The "3" of "3 dogs", or the amount in "the first $500"."""
    label: Word | None = None
    """The "12" of "room 12"."""
    abbreviation: Word | None = None
    owner: "Noun | None" = None
    of: "Noun | None" = None
    restrictions: tuple["Restriction", ...] = ()
    exception: "Adjunct | None" = None
    other: bool = False
    """It says "other" or "else"."""
    how_many: Word | None = None
    """The "all" of "all of the bags"."""
    portion: bool = False
    """ "Of" stands between the number and the noun."""
    modifier_links: tuple[Word, ...] = ()
    calculation: Calculation | None = None

    @property
    def head(self) -> Word:
        return self.words[-1]


@dataclass(frozen=True)
class Restriction:
    """A relative clause. With a `subject` the noun is its object, or with `owned` the subject's owner."""

    predicates: "Predicates"
    subject: Noun | None = None
    owned: bool = False
    is_reduced: bool = False
    own: Places = NOWHERE
    alternative: "Restriction | None" = None
    """The "or whose …" after it."""
    is_about_people: bool = False
    is_gauge: bool = False
    """It gives the amount of one quantity in a list of them."""


class PartKind(Enum):
    NONE = auto()
    OBJECT = auto()
    PHRASE = auto()
    AMOUNT = auto()
    TIME = auto()
    WORD = auto()
    COMPARISON = auto()
    BETWEEN = auto()
    DURING = auto()
    INFINITIVE = auto()
    GERUND = auto()
    CONTENT = auto()
    """A clause after "that" or "whether"."""
    CHOICE = auto()
    CLOSING = auto()
    """ "Capped at $5", "rounded to the nearest cent"."""
    RELATIVE = auto()
    """A relative clause that is cut off from its noun."""


@dataclass(frozen=True)
class Part:
    """Something that follows a verb."""

    kind: PartKind
    word: Word | None = None
    nouns: Joined[Noun] | None = None
    inner: "Part | Joined[Part] | None" = None
    """What follows a preposition or "one of", if that is not nouns."""
    verb: "Predicates | None" = None
    restriction: Restriction | None = None
    closing: Calculation | None = None
    only: bool = False
    own: Places = NOWHERE

    @property
    def key(self) -> str:
        return self.word.key if self.word else ""

    @property
    def role(self) -> str:
        return self.word.role if self.word else ""


@dataclass(frozen=True)
class Verb:
    word: Word | None
    """None after "is", in "is urgent" and "is in London"."""
    parts: tuple[Part | Joined[Part], ...]
    adverbs: tuple[Word, ...] = ()
    own: Places = NOWHERE

    @property
    def role(self) -> str:
        return self.word.role.partition(".")[0] if self.word else ""

    @property
    def complement(self) -> Part:
        """The first part after a bare "is"; after any other verb, a part of no kind."""
        return Part(PartKind.NONE) if self.word else first(self.parts[0])


@dataclass(frozen=True)
class Auxiliary:
    word: Word
    rest: "Predicates"
    adverbs: tuple[Word, ...] = ()
    own: Places = NOWHERE


Predicates = Verb | Auxiliary | Joined["Verb | Auxiliary | Joined"]


class Mood(Enum):
    STATEMENT = auto()
    COMMAND = auto()
    TERSE = auto()
    """A phrase without a subject: "if at work"."""
    QUESTION = auto()
    BAN = auto()
    """ "No refunds on sale items"."""


@dataclass(frozen=True)
class Clause:
    subject: Joined[Noun] | None
    predicates: Predicates
    mood: Mood = Mood.STATEMENT
    fronted: Noun | None = None


@dataclass(frozen=True)
class Group:
    """Clauses in brackets, after "make sure that", or in a list such as "at least two of these"."""

    clauses: "Joined[Unit]"
    word: Word | None = None
    """ "Not", "make sure", or how many of the list have to hold."""
    own: Places = NOWHERE


Unit = Clause | Group | Word
"""The word is a literal in backticks."""


@dataclass(frozen=True)
class Adjunct:
    """A condition, an exception, a setting or a word such as "usually", before or after the main clause."""

    word: Word
    conditions: Joined[Joined[Unit]] | None = None
    """One for each "if" of "if A or if B"."""
    setting: Part | Joined[Part] | None = None
    state: Verb | None = None
    """What follows "except" or "even"."""
    closing: Calculation | None = None
    own: Places = NOWHERE


@dataclass(frozen=True)
class Branch:
    """A main clause with its own adjuncts. A later one may only have what replaces the end of the first."""

    main: Joined[Unit] | None
    leads: tuple[Adjunct, ...] = ()
    tails: tuple[Adjunct, ...] = ()
    complement: Verb | None = None
    joint: Word | None = None
    otherwise: bool = False
    own: Places = NOWHERE
    is_a_prerequisite: bool = False
    """It was put as "must be 21 to hire a car"."""


@dataclass(frozen=True)
class Sentence:
    branches: tuple[Branch, ...]


def first(part: Part | Joined[Part]) -> Part:
    return part.items[0] if isinstance(part, Joined) else part


def objects(part: Part | Joined[Part]) -> Joined[Noun] | None:
    """The nouns of an object or of a single prepositional phrase."""
    return None if isinstance(part, Joined) and part.links else first(part).nouns


def count_in(part: Part) -> Amount | None:
    """The "over 500" of the object "over 500 words"."""
    number = part.nouns.items[0].number if part.kind is PartKind.OBJECT and part.nouns else None
    return number.value if number and isinstance(number.value, Amount) else None


def opening(predicates: Predicates) -> Verb | Auxiliary:
    return opening(predicates.items[0]) if isinstance(predicates, Joined) else predicates


def main_verb(predicates: Predicates) -> Verb:
    node = opening(predicates)
    return node if isinstance(node, Verb) else main_verb(node.rest)


def last_verb(predicates: Predicates) -> Verb:
    if isinstance(predicates, Joined):
        return last_verb(predicates.items[-1])
    return predicates if isinstance(predicates, Verb) else last_verb(predicates.rest)


def auxiliaries(predicates: Predicates) -> list[str]:
    node = opening(predicates)
    return [] if isinstance(node, Verb) else [node.word.key, *auxiliaries(node.rest)]


def is_a_duty(predicates: Predicates) -> bool:
    return not {"must", "should", "shall"}.isdisjoint(auxiliaries(predicates))


def negation(predicates: Predicates) -> Word | None:
    return next((each for each in opening(predicates).adverbs if each.key in _NEGATIONS), None)


def with_parts(node: Predicates, parts: Sequence[Part | Joined[Part]]) -> Predicates:
    if not parts:
        return node
    if isinstance(node, Joined):
        return replace(node, items=tuple(with_parts(each, parts) for each in node.items))
    if isinstance(node, Auxiliary):
        return replace(node, rest=with_parts(node.rest, parts))
    return replace(node, parts=(*node.parts, *parts))
