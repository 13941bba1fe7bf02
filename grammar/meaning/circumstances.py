"""Phrases that stand for a condition: "on Sundays", "during a storm", "for domestic flights", "with a badge"."""

from dataclasses import replace

from ...kb.logic.predicates import EXISTS, GAP, ME, predicate
from ...kb.logic.rules import Literal
from ..lexicon.entries import entry, is_among, words
from ..lexicon.times import When
from ..parse.syntax import (
    NOWHERE,
    Joined,
    Noun,
    Part,
    PartKind,
    Verb,
)
from .ambient import EXPLETIVE
from .coordination import joined
from .doubts import Unclear
from .noun_lists import sharing_words
from .nouns import Nouns
from .phrases import key_of, quantifier
from .pieces import (
    Frame,
    Reading,
    Slot,
    Thing,
)
from .predications import now
from .scope import Scope, Use
from .tree import TRUE, AllOf, AnyOf, Atom, Node, Not


def occasion(reading: Reading, part: Part | Joined[Part], frame: Frame) -> Node:
    """The condition in "on Sundays" or "during a storm"."""
    scope = reading.scope
    if isinstance(part, Joined):
        return AnyOf(tuple(occasion(reading, each, frame) for each in part.items), words=part.own)
    if part.kind is PartKind.TIME and isinstance(part.inner, Joined):
        return AllOf(tuple(occasion(reading, each, frame) for each in part.inner.items))
    if part.word and isinstance(part.word.value, When):
        return now(scope, part.word.value, part.own)
    assert part.nouns
    use = Use.FACT if frame.use in (Use.FACT, Use.QUESTION) else Use.CONDITION

    if part.key in ("in the absence of", "without"):
        there = Verb(None, (Part(PartKind.OBJECT, nouns=part.nouns),), own=part.own)
        return Not(reading.predicate(Thing(EXPLETIVE), there, Frame(use, negated=True)))

    def event(noun: Noun, _: Frame) -> Node:
        if noun.number:
            raise Unclear("I keep no record of what happened in a period.", "Compare two dates instead.", noun.number)
        is_place = part.word and part.word.text == "throughout" and not is_among(noun.head.key, "periods")
        scope.doubt(is_place or (noun.head.key == "period" and not noun.words[1:]))
        found = reading.refer(noun, Slot(Frame(use), "during", existential=True))
        happens = Atom(Literal(EXISTS, (found.term,)), words=found.words | part.own)
        attended = Atom(Literal(predicate("be", ["in", GAP]), (ME, found.term)))
        return found.around(AnyOf((happens, attended)) if use is Use.CONDITION else happens)

    nouns = sharing_words(scope, part.nouns)
    if all(quantifier(each) == "plural" for each in nouns.items):  # "During storms and floods" is during either.
        nouns = replace(nouns, links=tuple(link._replace(key="or", kind="word") for link in nouns.links))
    return joined(scope, nouns, Frame(use), event)


def period(scope: Scope, part: Part) -> Node | None:
    """The condition in "on match days" and "on hot or humid nights"."""
    noun = part.nouns.items[0] if part.nouns and not part.nouns.links and part.key in ("on", "in", "during") else None
    if noun is None or noun.role != "NOUNS" or noun.determiner:
        return None
    if entry(noun.head.key).singular not in words("times of the day") and not key_of(noun).endswith(" days"):
        return None
    is_either = any(each.key == "or" for each in noun.modifier_links)
    sorts = sharing_words(scope, Joined((noun,))).items if is_either else (noun,)
    return AnyOf(
        tuple(now(scope, When(None, key_of(each, singular=True)), NOWHERE) for each in sorts), words=part.own | noun.own
    )


def having(phrase: Part) -> Verb:
    """ "With a badge" as "has a badge"."""
    assert phrase.word
    return Verb(
        phrase.word._replace(key="have", role="BASE"), (Part(PartKind.OBJECT, nouns=phrase.nouns),), own=phrase.own
    )


def about(reading: Reading, part: Part) -> Node:
    """The condition in "for domestic flights": the case at hand is one."""
    assert part.nouns
    slot, nouns = Slot(Frame(Use.CONDITION), "for"), sharing_words(reading.scope, part.nouns)
    return AllOf((Nouns(reading).variable(nouns, slot).around(TRUE),), words=part.own)
