"""A thing that a sentence has named, and how well a pronoun fits it."""

from collections.abc import Sequence
from typing import NamedTuple

from ...kb.logic.predicates import owned_noun
from ...kb.logic.rules import Term, Variable
from ..lexicon.amounts import is_duration
from ..lexicon.entries import entry, is_among, words


class Mention(NamedTuple):
    term: Term
    noun: str
    """The head noun in the singular; empty for a name or a pronoun."""
    person: bool | None
    """None when it could be either, as with a name."""
    plural: bool = False
    position: str = "subject"
    """subject, object, or the preposition before it; "had" after "have", and "made" after "give" and the like."""
    main: bool = False
    indefinite: bool = False
    acts: bool = False
    """It is told or allowed to do something."""
    has_several: bool = False
    """Its sentence also counts some things, as "Tom has 2 children" does."""
    shown: str = ""
    """Its spelling, for a later sentence that only says "it"."""


def fits(person: str, mention: Mention) -> bool:
    general = type(mention.term) is Variable
    if person == "it":
        return mention.person is not True and (general or not mention.plural)
    if person == "they":
        return mention.person is not False or mention.plural or (general and not mention.indefinite)
    return mention.person is not False and (general or not mention.plural)


def is_named(mention: Mention) -> bool:
    return (
        not mention.noun
        and type(mention.term) is str
        and mention.shown.istitle()
        and (mention.term in words("names") or not entry(mention.term).known)
    )


def names_a_thing(mention: Mention) -> bool:
    *first, last = str(mention.term).split()
    is_common = entry(last).is_noun and entry(first[0] if first else "").known and words("names").isdisjoint(first)
    return mention.person is None and type(mention.term) is str and bool(first) and is_common


def is_a_new_one(mention: Mention, noun: str) -> bool:
    name = mention.term.name.rstrip("'") if type(mention.term) is Variable else noun
    return mention.position != "subject" and mention.main and name != noun and name.split()[0] in words("replacements")


def owns_nothing(mention: Mention) -> bool:
    return mention.noun in ("date", "time") or (bool(owned_noun(mention.term)) and is_among(mention.noun, "quantities"))


def is_a_time(mention: Mention) -> bool:
    return mention.position != "subject" and (mention.noun in words("times of the day") or is_duration(mention.noun))


def is_a_stretch(person: str, mentions: Sequence[Mention]) -> bool:
    """ "It" for several things, "he" for a thing, or "they" for one stuff."""
    if person != "they":
        return person != "it" or all(each.plural or (each.person and not each.noun) for each in mentions)
    return any(each.indefinite and type(each.term) is not Variable and each.position != "had" for each in mentions)


def salience(person: str, mention: Mention) -> tuple[int, ...]:
    """Lower is likelier. Two things that tie make the sentence ambiguous."""
    position, later = mention.position, not mention.main
    general = type(mention.term) is Variable and position not in ("had", "made", "other")
    if person != "it":
        if not (general or mention.plural or position == "of" or (mention.main and person == "they")):
            return 2, later
        if general:
            return (
                0,
                later,
                bool(mention.noun),
                mention.indefinite and position != "subject",
                position != "subject",
                position != "object",
            )
        return 1, later, position != "object", position != "subject"
    if mention.plural or (position == "made" and mention.noun in words("marks")):
        return 6, later, position != "subject", position != "object"
    if general and (position in ("subject", "object", "for") or mention.main):
        return 0, later, position != "subject", position != "object"
    if position == "object":
        is_stuff = mention.indefinite and type(mention.term) is str
        return (1 if mention.main and not is_stuff else 3), later, not mention.noun
    if position == "subject":
        return (2 if mention.noun else 4), later, not mention.noun
    return (3 if position in ("had", "made") else 5), later, True
