"""Descriptions that say what is to be made. "Write a report listing the faults" is not about each report that does."""

from dataclasses import replace

from ...kb.logic.predicates import SHOULD
from ..lexicon.entries import words
from ..parse.children import words_in
from ..parse.syntax import Noun, main_verb, places
from .phrases import lemma_of, quantifier
from .pieces import Frame
from .scope import Scope


def as_specified(scope: Scope, verb: str, noun: Noun, frame: Frame) -> Noun:
    """The noun with its description as part of its name, where the verb brings the thing about."""
    if not (noun.restrictions and frame.main and frame.mode == SHOULD) or frame.negated:
        return noun
    if quantifier(noun) != "some" or noun.role != "NOUN" or noun.label or noun.of:
        return noun
    described = main_verb(noun.restrictions[0].predicates)
    tells = described.role == "ING" and lemma_of(described) in words("verbs that give the content")
    if not (verb in words("verbs of producing") or (tells and verb in words("verbs of delivering"))):
        return noun
    span = frozenset(range(noun.head.place + 1, max(places(words_in(noun.restrictions))) + 1))
    said = scope.said(span)
    return replace(noun, label=noun.head._replace(key=said.lower(), text=said), restrictions=(), own=noun.own | span)
