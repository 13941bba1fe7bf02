"""Descriptions that say what is to be made. "Write a report listing the faults" is not about each report that does."""

from dataclasses import replace

from ...kb.logic.predicates import SHOULD
from ..lexicon.entries import words
from ..parse.children import words_in
from ..parse.syntax import Noun, first, last_verb, main_verb, places
from .phrases import is_definite, lemma_of, quantifier
from .pieces import Frame
from .scope import Scope


def as_specified(scope: Scope, verb: str, noun: Noun, frame: Frame) -> Noun:
    """The noun with its description as part of its name, where that is no condition."""
    is_advised = frame.main and (frame.mode == SHOULD or frame.voice == "will")
    if not (noun.restrictions and is_advised) or noun.role != "NOUN" or noun.label or noun.of:
        return noun
    if not (_is_made(verb, noun) and not frame.negated) and not _is_chosen(noun):
        return noun
    ending = (first(each).own for each in last_verb(noun.restrictions[-1].predicates).parts)
    span = frozenset(range(noun.head.place + 1, max(places(words_in(noun.restrictions)).union(*ending)) + 1))
    said = scope.said(span)
    return replace(noun, label=noun.head._replace(key=said.lower(), text=said), restrictions=(), own=noun.own | span)


def _is_made(verb: str, noun: Noun) -> bool:
    described = main_verb(noun.restrictions[0].predicates)
    tells = described.role == "ING" and lemma_of(described) in words("verbs that give the content")
    is_made = verb in words("verbs of producing") or (tells and verb in words("verbs of delivering"))
    return is_made and quantifier(noun) == "some" and noun.head.key in words("documents")


def _is_chosen(noun: Noun) -> bool:
    """ "The schedule I set" is one schedule, and there is no question whether I set it."""
    clause = noun.restrictions[0]
    is_personal = clause.subject is not None and clause.subject.head.key in ("i", "you", "we")
    return is_definite(noun) and is_personal and lemma_of(main_verb(clause.predicates)) in words("verbs of choosing")
