"""Reading and changing the form of a clause's verbs: their adverbs, their auxiliaries and their voice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...kb.logic.units import is_money
from ..lexicon.amounts import Amount
from ..lexicon.entries import entry, is_among, is_participle, is_person, words
from ..lexicon.tokens import Word
from ..parse.costs import is_quantity
from ..parse.syntax import (
    Auxiliary,
    Joined,
    Noun,
    Part,
    PartKind,
    Predicates,
    Restriction,
    Verb,
    first,
    main_verb,
    objects,
    opening,
)
from .attachment import measures
from .modals import MODES
from .phrases import POSSESSIVES, lemma_of
from .pieces import Frame
from .scope import Use

_PLACES = ("in", "on", "at", "for", "near", "inside", "outside", "to", "under", "by", "between", "against", "across")
_VOICES = {"could": "can", "can": "can", "may": "may", "must": "must", "need": "must"}


def is_of_the_outer(phrase: Part | Joined[Part], gauge: Part | Joined[Part]) -> bool:
    """In "invoices from suppliers over $5,000" the amount is no supplier's."""
    nouns = objects(phrase) if first(phrase).kind is PartKind.PHRASE else None
    is_someone = nouns and is_person(entry(nouns.items[-1].head.key).singular)
    amount = (word := first(gauge).word) and word.value
    return (
        bool(is_someone)
        and isinstance(amount, Amount)
        and is_money(amount.range.unit)
        and not measures(phrase, first(gauge))
    )


def gapped_subject(states: Joined[Any]) -> Word | None:
    """In "shall be locked and a note added", the note is no state of what is locked."""
    lead, *later = states.items
    nouns = [found.items[0] for each in later if type(each) is Verb and (found := each.complement.nouns)]
    described = (each.words[0] for each in nouns if each.determiner and each.restrictions)
    return next(described, None) if type(lead) is Verb and lead.role == "PASSIVE" else None


def noun_as_verb(predicates: Predicates, subject: Noun, frame: Frame) -> Word | None:
    """After a singular noun, the "date" of "the consent date" ends that noun, as does "fan" in "ceiling fan on"."""
    node, is_a_heading = opening(predicates), frame.use is Use.FACT and not subject.determiner
    word = node.word if type(node) is Verb and (is_a_heading or not node.parts) else None
    if not word or word.role != "FINITE.BASE" or not entry(word.key).is_noun:
        return None
    return None if any(word.key in words(each) for each in ("mostly verbs", "nouns or verbs")) else word


def has_a_thing(verb: Verb) -> bool:
    """ "Got a car" and "got to go", but not "got worse"."""
    return bool(verb.parts) and first(verb.parts[0]).kind in (PartKind.OBJECT, PartKind.AMOUNT, PartKind.INFINITIVE)


def names_a_role(predicates: Predicates) -> bool:
    nouns = main_verb(predicates).complement.nouns
    return bool(nouns and (word := nouns.items[0].determiner) and word.key in POSSESSIVES)


def may_be_value(noun: str, node: Verb, is_concluded: bool) -> bool:
    """Whether a participle may name a category, as in "the status is pending" and "the grade is fencing"."""
    if is_among(noun, "attributes with verbs as values"):
        return True
    key = node.word.key if node.word and not node.parts else node.complement.key
    is_named = is_concluded and node.role == "ING" and lemma_of(node) not in words("verbs of change")
    return is_among(noun, "attributes") and bool(key) and (is_named or key in words("participles that grade"))


def as_name(node: Verb) -> Noun | None:
    """A participle and the bare noun after it, as one noun."""
    if not node.word or node.role not in ("ING", "PASSIVE") or len(node.parts) != 1:
        return None
    part = first(node.parts[0])
    if part.word and part.role == "ADJECTIVE" and part.key.endswith("ing"):
        return Noun((node.word, part.word), "NOUN", part.own)
    if part.kind is not PartKind.OBJECT or not (nouns := part.nouns) or nouns.links:
        return None
    noun = nouns.items[0]
    is_bare = noun.role == "NOUN" and not (noun.determiner or noun.owner or noun.number)
    return replace(noun, words=(node.word, *noun.words)) if is_bare else None


def keys(predicates: Predicates) -> list[str]:
    node = opening(predicates)
    return [node.word.key] if node.word else []


def is_firm(denial: Word, node: Verb | Auxiliary) -> bool:
    return denial.key == "never" or (denial.key == "not" and keys(node) in (["must"], ["shall"]))


def without(adverbs: Sequence[Word], word: Word) -> tuple[Word, ...]:
    return tuple(each for each in adverbs if each is not word)


def modified(node: Predicates, adverbs: Sequence[Word]) -> Predicates:
    """With adverbs that stood before it."""
    if not adverbs:
        return node
    if isinstance(node, Joined):
        return replace(node, items=(modified(node.items[0], adverbs), *node.items[1:]))
    return replace(node, adverbs=(*adverbs, *node.adverbs))


def under(auxiliary: Word, frame: Frame) -> Frame:
    if auxiliary.role.endswith("HAVE"):
        return frame._replace(perfect=True)
    if auxiliary.key in MODES:
        return frame._replace(mode=MODES[auxiliary.key], voice=_VOICES.get(auxiliary.key, ""))
    if auxiliary.key in ("was", "were", "did") and not frame.mode:
        return frame._replace(voice="past")
    return frame._replace(voice="will") if auxiliary.key in ("will", "would") and not frame.mode else frame


def is_passive(word: str, frame: Frame) -> bool:
    """ "3 boxes left", "should be broadcast"."""
    is_verb = bool(frame.mode) or not entry(word).is_adjective or word in words("often verbs")
    return is_participle(word) or ("participle" in entry(word).forms and is_verb)


def is_place(restriction: Restriction, noun: Noun) -> bool:
    node = restriction.predicates
    is_phrase = restriction.is_reduced and isinstance(node, Verb) and node.complement.kind is PartKind.PHRASE
    key = main_verb(node).complement.key
    is_its_own = f"{entry(noun.head.key).singular} {key}" in words("words with their preposition")  # "Contact with"
    return is_phrase and (
        key in _PLACES or is_its_own or (key in ("before", "after") and is_quantity(noun))
    )  # "Before tax"


def is_agent(part: Part | Joined[Part]) -> bool:
    """ "By the hotel" names who acts; "by card" says how."""
    nouns = objects(part)
    if not nouns or first(part).key != "by" or nouns.items[0].number or nouns.items[0].calculation:
        return False
    noun = nouns.items[0]
    if noun.head.key in words("ways and deadlines"):
        return False
    return noun.role != "NOUN" or bool(noun.determiner or noun.owner) or not entry(noun.head.key).known


def names_a_kind(noun: Noun) -> bool:
    is_bare = not (noun.owner or noun.number or noun.calculation or noun.restrictions or noun.of)
    return is_bare and noun.role != "PRONOUN" and (not noun.determiner or noun.determiner.key in ("a", "an"))
