"""Subjects that name no thing: the "it" of "it is raining" (reading 11), "today", "the time" and "there"."""

import re
from typing import Any

from ...kb.logic.rules import Variable
from ..lexicon.entries import words
from ..lexicon.tokens import Word
from ..parse.syntax import Noun, Verb, first
from .atoms import AMBIENT, YOU
from .nouns import key_of, quantifier
from .scope import Scope, Use
from .verbs import lemma_of, main_verb, semi_modal

EXPLETIVE = "there"

_CLOCKS = ("time", "day", "date", "month", "weekday", "day of week", "current time")
_TEMPERATURES = ("hot", "cold", "warm", "cool", "dark", "clear", "freeze")


def empty_subject(scope: Scope, noun: Noun, predicates: Any) -> str | None:
    word, verb = noun.words[0], main_verb(predicates)
    if noun.role != "PRONOUN":
        plain = not (noun.owner or noun.of or quantifier(noun)) and (
            not noun.determiner or noun.determiner.key == "the"
        )
        about_now = key_of(noun) == "weather" or (key_of(noun) in _CLOCKS and verb.complement.kind == "time")
        return AMBIENT if plain and about_now else None
    if word.key in ("there", "today", "tonight"):
        return EXPLETIVE if word.key == "there" else AMBIENT
    if word.key != "it":
        return None
    if semi_modal(verb) and (verb.word is None or verb.role == "PASSIVE") and not scope.mentions:
        return YOU  # "It is OK to ring."
    return AMBIENT if _is_ambient(scope, word, verb) else None


def fits_a_container(predicates: Any) -> bool:
    """Whether what is said could be said as well of a box as of what is put in it."""
    verb = main_verb(predicates)
    return (verb.word.key if verb.word else _topic(verb)) in (*words("states of containers"), *_TEMPERATURES)


def _is_ambient(scope: Scope, it: Word, verb: Verb) -> bool:
    topic, said, complement = _topic(verb), scope.text[it.start :], verb.complement
    things = [
        each
        for each in scope.mentions
        if each.noun not in words("people")
        and each.position in ("subject", "object")
        and not scope.usage.get(str(each.term), "").startswith('"')
    ]
    general = any(type(each.term) is Variable and each.position == "subject" for each in things)
    if complement.kind == "time":  # "It is Monday", but "book it if it is on Monday".
        return not (things and re.match(r"(on|at|in) (?!night|the )", complement.key))
    if re.match(r"(?i)it\S* (\w+ ){0,3}((rain|snow)(ing|ed|s)?\b|(above|below) freezing)", said):
        return True
    if topic in words("weather or things") and re.match(r"(?i)it\S* (\w+ ){1,4}(outside|outdoors|out)\b", said):
        return True
    in_degrees = complement.kind == "amount" and re.match(r"(?i)[^,]{,30}?\d ?(°|deg)", said)
    if (in_degrees and things and not general) or (topic in _TEMPERATURES and scope.has_container()):
        return scope.choose(2, it) == 0
    if topic in words("weather") and not (general and topic in _TEMPERATURES):
        return topic not in ("off", "outside", "fall") or not (things or scope.recent)
    if things:
        return False
    if all(each.person for each in scope.recent):
        return topic in words("weather or things") or complement.kind in ("amount", "object")
    return topic in words("weather or things") and scope.use is not Use.FACT


def _topic(verb: Verb) -> str:
    """The word by which to tell "it is cold" from "it is urgent"."""
    if verb.word and verb.role == "PASSIVE":
        return verb.word.key
    if verb.word and not (verb.parts and lemma_of(verb) in ("get", "become", "turn")):
        return lemma_of(verb) if all(first(part).kind == "time" for part in verb.parts) else ""
    head = first(verb.parts[0])
    if head.kind == "object":
        return head.content.items[0].words[-1].key
    return head.key.split()[-1] if head.kind == "word" else ""
