"""A thing that a sentence has named, and how well a pronoun fits it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ...kb.logic.predicates import noun_of, owned_noun
from ...kb.logic.rules import Term, Variable
from ..lexicon.amounts import is_duration
from ..lexicon.entries import entry, is_among, is_person, words
from ..lexicon.tokens import Word
from ..parse.parser import ASIDE

PERSON_OF = {
    **dict.fromkeys(("its", "this", "that"), "it"),
    **dict.fromkeys(("them", "their", "these", "those"), "they"),
    **dict.fromkeys(("him", "his"), "he"),
    "her": "she",
}
_YOUNG = ("baby", "infant")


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


def may_be_it(mention: Mention) -> bool:
    return mention.person is False or mention.noun in _YOUNG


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
    name = mention.term.noun if type(mention.term) is Variable else noun
    return mention.position != "subject" and mention.main and name != noun and name.split()[0] in words("replacements")


def owns_nothing(mention: Mention) -> bool:
    return mention.noun in ("date", "time") or (bool(owned_noun(mention.term)) and is_among(mention.noun, "quantities"))


def is_valued(mention: Mention) -> bool:
    """Whether it is the quantity that the sentence gives a value, which a condition would hardly compare."""
    is_quantity = mention.main and mention.position in ("subject", "valued") and bool(noun_of(mention.term))
    return is_quantity and (mention.position == "valued" or is_among(noun_of(mention.term), "attributes"))


def is_a_time(mention: Mention) -> bool:
    return mention.position != "subject" and (
        mention.noun in ("time", "age", "mind", *words("times of the day")) or is_duration(mention.noun)
    )


def is_a_stretch(person: str, mentions: Sequence[Mention]) -> bool:
    """ "It" for several things, "he" for a thing, or "they" for one stuff."""
    if person != "they":
        return person != "it" or all(
            each.plural or (each.person and (not each.noun or _is_grown(each))) for each in mentions
        )
    return any(each.indefinite and type(each.term) is not Variable and each.position != "had" for each in mentions)


def _is_grown(mention: Mention) -> bool:
    return mention.noun in words("people") and mention.noun not in (
        "baby",
        "child",
        "newborn",
        "contact",
        "host",
        "lead",
        "head",
    )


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
        is_stuff = mention.indefinite and type(mention.term) is str and mention.noun not in words("records")
        return (1 if mention.main and not is_stuff else 3), later, not mention.noun
    if position == "subject":
        return (2 if mention.noun else 4), later, not mention.noun
    return (3 if position in ("had", "made") else 5), later, True


def is_said_of_a_person(said: Sequence[Word]) -> bool | None:
    """Whether what follows "they" is said of people or of things. None if it could be either."""
    helpers = list(
        takewhile(lambda each: each.role in ("BE", "HAVE", "BEEN", "NOT", "AUXILIARY", "DEGREE", ASIDE), said)
    )
    word = next(iter(said[len(helpers) :]), None)
    if word is None or word.value or word.role == "DETERMINER":
        return None
    if any(each.role == "PARTICLE" for each in said[len(helpers) + 1 :][:1]):  # "Signed in"
        return None
    verb, is_a_state = entry(word.key).verb, any(each.role in ("BE", "BEEN") for each in helpers)
    if word.role in ("NOUN", "NOUNS") and is_a_state and not word.key.endswith(("able", "ible")):
        return is_person(entry(word.key).singular) or None
    if word.role in ("ADJECTIVE", "PASSIVE", "NOUN") and is_a_state:
        if word.key in words("said of people and of things"):
            return None
        if word.key in words("said of people") or verb in words("done to people"):
            return True
        is_its = any(word.key in words(each) for each in ("said of things", "said of goods and animals"))
        return False if is_its or verb in words("done to things") else None
    if verb in words("done by things"):
        return False
    return True if verb in words("done by people") else None


def of_the_sort(mentions: Sequence[Mention], is_a_person: bool | None) -> list[Mention]:
    """The people, or the things. Where the nouns do not show it, what is handled is a thing and a recipient is not."""
    if is_a_person is None or (is_a_person and any(each.noun in words("animals") for each in mentions)):
        return list(mentions)
    if any(each.person is is_a_person for each in mentions):
        return [each for each in mentions if each.person in (is_a_person, None)]
    is_sure = any(each.position == "object" and each.noun in words("people") for each in mentions)
    placed = [
        each for each in mentions if each.main and each.plural and each.position == ("to" if is_a_person else "object")
    ]
    return placed if placed and not (is_sure or _names_people(placed[0])) else list(mentions)


def _names_people(mention: Mention) -> bool:
    return mention.position == "object" and not mention.noun.endswith(("er", "or"))
