"""How clauses are written as literals.

A predicate is its clause with a gap for each thing, subject first, and the verb in its base form:
"_ should turn on _" over ("you", "heater"). A quantity is a term: "temperature", Tom's income, or a clause with "#"
where the amount goes. What a literal leaves out, such as articles, capitals and "-ing", is kept apart as `Usage`.
"""

from typing import NamedTuple

from ...kb.logic.rules import Compound, Literal, Term
from ...kb.logic.units import DATE, is_calendar

ME, YOU, US = "me", "you", "us"
SOMEONE = "someone"
"""Who acts in a passive without "by"."""
AMBIENT = "it"
"""The subject of "it is raining"."""

SHOULD, MAY, MUST = "should", "may", "must"
"""Only the negation of MUST occurs, for "need not". The negation of MAY is that of SHOULD."""

EXISTS = "_ exist"
IS = "_ be _"
ANYTHING = "_ be anything"
"""Holds of every thing mentioned, so that "everyone" has something to range over."""
AMOUNT = "_ be an amount"

Usage = dict[str, str]
"""For a thing, or a kind's predicate, the user's spelling. For another predicate its voice: ing, past, can or must."""


class Template(NamedTuple):
    """A predicate taken apart."""

    subject: tuple[str, ...]
    """A gap, or "#" and a counted noun."""
    mode: str
    perfect: bool
    verb: str
    rest: tuple[str, ...]

    def __str__(self) -> str:
        subject = "+".join(self.subject)
        return " ".join([subject, *filter(None, [self.mode, "has" * self.perfect]), self.verb, *self.rest])


def template(predicate: str) -> Template | None:
    """The parts of a predicate, or None for a symbolic one."""
    subject, *words = predicate.split(" ")
    if not words or subject[:1] not in ("_", "#"):
        return None
    mode = words.pop(0) if words[0] in (SHOULD, MAY, MUST) and len(words) > 1 else ""
    perfect = words[0] == "has"
    return Template(tuple(subject.split("+")), mode, perfect, words[perfect], tuple(words[perfect + 1 :]))


def mode_of(literal: Literal) -> str:
    parts = template(literal.predicate)
    return parts.mode if parts else ""


def in_mode(literal: Literal, mode: str, positive: bool = True) -> Literal:
    parts = template(literal.predicate)
    assert parts
    return Literal(str(parts._replace(mode=mode)), literal.arguments, positive)


def opposite(literal: Literal) -> Literal:
    """The literal that denies this one. "You may not" and "don't" are the same."""
    return in_mode(literal, SHOULD, False) if mode_of(literal) == MAY else -literal


def kind(noun: str, term: Term) -> Literal:
    return Literal(f"_ be {noun}", (term,))


def kind_named(literal: Literal) -> str:
    """The noun or adjective of a literal like those of `kind`, else the empty string."""
    is_kind = len(literal.arguments) == 1 and literal.predicate.startswith("_ be ")
    return literal.predicate[5:] if is_kind else ""


def owned(owner: Term, noun: str) -> Compound:
    return Compound(f"'s {noun}", (owner,))


def owned_noun(term: Term) -> str:
    return term.functor[3:] if type(term) is Compound and term.functor.startswith("'s ") else ""


def timed(event: Literal, unit: str) -> Compound:
    """The time of an event, on one scale. The present time on a scale is the term that names the scale."""
    return Compound(f"{unit}: {event.predicate}", event.arguments)


def timed_event(term: Term) -> Literal | None:
    if type(term) is Compound and is_calendar(term.functor):
        return Literal(term.functor.partition(": ")[2], term.arguments)
    return None


def on_scale(quantity: Term, unit: str) -> Term:
    """The same moment, measured on another scale."""
    event = timed_event(quantity)
    return timed(event, unit) if event else unit


def is_now(term: Term) -> bool:
    return type(term) is str and is_calendar(term) and term.startswith(("@clock", "@week", "@month", "@day of", DATE))
