"""How clauses are written as literals.

A predicate is its clause with a gap for each thing, subject first, and the verb in its base form:
"_ should turn on _" over ("you", "heater"). A quantity is a term: "temperature", Tom's income, or a clause with "#"
where the amount goes. Predicates and functors compare and hash as their text, and keep their parts as attributes.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .rules import Compound, Literal, Term
from .units import NOW_SCALES

ME, YOU, US = "me", "you", "us"
SOMEONE = "someone"
"""Who acts in a passive without "by"."""
AMBIENT = "it"
"""The subject of "it is raining"."""

SHOULD, MAY, MUST = "should", "may", "must"
"""Only the negation of MUST occurs, for "need not". The negation of MAY is that of SHOULD."""

PAST, FUTURE = "did", "will"
"""Each is a fact of its own. The present has no mark."""

GAP, AMOUNT_GAP = "_", "#"


class Predicate(str):
    verb: str
    rest: tuple[str, ...]
    """The words and gaps after the verb."""
    mode: str
    perfect: bool
    tense: str
    subject: tuple[str, ...]
    """A gap, or the gap of an amount and the noun that it counts."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _predicate, (self.verb, self.rest, self.mode, self.perfect, self.subject, self.tense)

    def but(self, **changes: Any) -> "Predicate":
        parts = {name: getattr(self, name) for name in ("verb", "rest", "mode", "perfect", "subject", "tense")}
        return predicate(**parts | changes)


def predicate(
    verb: str,
    rest: Iterable[str] = (),
    mode: str = "",
    perfect: bool = False,
    subject: Iterable[str] = (GAP,),
    tense: str = "",
) -> Predicate:
    said = tuple(word for each in rest for word in each.split())
    return _predicate(verb, said, mode, perfect, tuple(subject), "" if mode else tense)


@lru_cache(maxsize=200_000)
def _predicate(
    verb: str, rest: tuple[str, ...], mode: str, perfect: bool, subject: tuple[str, ...], tense: str
) -> Predicate:
    found = Predicate(" ".join(filter(None, ["+".join(subject), mode, tense, "has" if perfect else "", verb, *rest])))
    found.verb, found.rest, found.mode, found.perfect, found.subject = verb, rest, mode, perfect, subject
    found.tense = tense
    return found


class Owned(str):
    """The functor of "Tom's income"."""

    noun: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _owned, (self.noun,)


@lru_cache(maxsize=100_000)
def _owned(noun: str) -> Owned:
    found = Owned(f"'s {noun}")
    found.noun = noun
    return found


class Timed(str):
    """The functor of the time of an event, on one scale."""

    scale: str
    event: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _timed, (self.scale, self.event)


def _timed(scale: str, event: str) -> Timed:
    found = Timed(f"{scale}: {event}")
    found.scale, found.event = scale, event
    return found


EXISTS = predicate("exist")
IS = predicate("be", [GAP])
ANYTHING = predicate("be", ["anything"])
"""Holds of every thing mentioned, so that "everyone" has something to range over."""
KNOWN = predicate("be", ["known here"])
"""Holds of every thing that a fact mentions. Counts and sums range over those."""
AMOUNT = predicate("be", ["an amount"])
OTHER = predicate("be", ["other than", GAP])
"""Holds of any two different things."""


def parts_of(name: str) -> Predicate | None:
    """None for a symbolic predicate."""
    return name if type(name) is Predicate else None


def mode_of(literal: Literal) -> str:
    name = literal.predicate
    return name.mode if type(name) is Predicate else ""


def in_mode(literal: Literal, mode: str, positive: bool = True) -> Literal:
    assert type(literal.predicate) is Predicate
    return Literal(literal.predicate.but(mode=mode), literal.arguments, positive)


def in_present(literal: Literal) -> Literal:
    name = literal.predicate
    return literal._replace(predicate=name.but(tense="")) if type(name) is Predicate and name.tense else literal


def opposite(literal: Literal) -> Literal:
    """The literal that denies this one. "You may not" and "don't" are the same."""
    return in_mode(literal, SHOULD, False) if mode_of(literal) == MAY else -literal


def kind(noun: str, term: Term) -> Literal:
    return Literal(predicate("be", [noun]), (term,))


def kind_named(literal: Literal) -> str:
    """The noun or adjective of a literal like those of `kind`, else the empty string."""
    name = literal.predicate
    if type(name) is Predicate and name.verb == "be" and len(literal.arguments) == 1:
        return "" if name.mode or name.perfect or name.tense else " ".join(name.rest)
    return ""


def owned(owner: Term, noun: str) -> Compound:
    return Compound(_owned(noun), (owner,))


def owned_noun(term: Term) -> str:
    return term.functor.noun if type(term) is Compound and type(term.functor) is Owned else ""


def noun_of(term: Term) -> str:
    """ "Income", for both "the income" and "Tom's income"."""
    return term if type(term) is str else owned_noun(term)


def timed(event: Literal, scale: str) -> Compound:
    """The time of an event, on one scale. The present time on a scale is the term that names the scale."""
    return Compound(_timed(scale, event.predicate), event.arguments)


def timed_event(term: Term) -> Literal | None:
    if type(term) is Compound and type(term.functor) is Timed:
        return Literal(term.functor.event, term.arguments)
    return None


def on_scale(quantity: Term, scale: str) -> Term:
    """The same moment, measured on another scale. A named one, such as the due date, is one term on all scales."""
    if event := timed_event(quantity):
        return timed(event, scale)
    return scale if is_now(quantity) else quantity


def is_now(term: Term) -> bool:
    return type(term) is str and term in NOW_SCALES
