"""A passive clause, as the active one that states the same fact."""

import re

from ...kb.logic.predicates import MAY, SHOULD, SOMEONE, YOU, noun_of
from ...kb.logic.rules import subterms
from ..lexicon.entries import is_among, words
from ..parse.syntax import Noun, Part, PartKind, first
from . import adjustments
from .attachment import arranged
from .complements import Complements
from .coordination import joined
from .doubts import Implausible
from .focus import focused
from .noun_lists import sharing_words
from .nouns import refuse_one_of_a_kind
from .phrases import quantifier
from .pieces import Constituent, Frame, Parts, Reading, Slot, Subject, Text, Thing
from .predications import predication
from .tree import Node, Not
from .verb_forms import is_agent

_SANCTIONING = ("approve", "authorise", "authorize")


def passive_clause(reading: Reading, subject: Subject, verb: str, parts: Parts, frame: Frame) -> Node:
    """The same fact as the active. What should be done, with no "by", is for the assistant to do."""
    is_adjusted = verb in adjustments.VERBS and type(subject) is Thing and is_among(noun_of(subject.term), "quantities")
    by = None if is_adjusted else next((first(part) for part in parts if is_agent(part)), None)
    is_result = verb in words("verbs with a result") and parts and first(parts[0]).role == "ADJECTIVE"
    result = parts[:1] if is_result else ()  # "Is registered blind"
    rest = [part for part in parts[len(result) :] if first(part) is not by]
    parts = [*result, *arranged(verb, rest, not frame.negated or frame.main)]
    is_stranded = frame.gap is not None and bool(parts) and first(parts[-1]).key in words("prepositions")
    particles = sum(first(part).role == "PARTICLE" for part in parts[: len(parts) - is_stranded])
    head = first(parts[0]) if parts else Part(PartKind.NONE)
    is_timing = (head.nouns and head.nouns.items[0].calculation) or head.key.startswith("within ")
    is_timing = is_timing or any(
        first(each).key in ("ago", "early", "late") for each in parts[1:2] if head.kind is PartKind.AMOUNT
    )
    receives = (
        verb in words("verbs with a recipient") and head.kind in (PartKind.OBJECT, PartKind.AMOUNT) and not is_timing
    )
    if head.kind is PartKind.OBJECT and head.nouns and not receives and verb not in words("verbs with two objects"):
        noun = head.nouns.items[0]
        if not (noun.determiner or noun.number or noun.calculation):
            raise Implausible(noun.words[0])  # A participle before a bare noun is its modifier.

    def by_agent(agent: Thing, outer: Frame) -> Node:
        def finish(pieces: list[Constituent], last: Frame) -> Node:
            is_sized = any(type(each) is Text and each.key == "of" for each in pieces[1:2])  # "A fee of $5"
            place = particles if not receives else 3 if is_sized else 1
            pieces[place:place] = [Text("to"), subject] if receives else [subject]
            return predication(reading.scope, agent, verb, pieces, last)

        if agent.term == YOU and not outer.perfect and outer.main:
            outer = outer._replace(mode=outer.mode or SHOULD)
        return Complements(reading, subject, verb, finish, parts).read(outer)

    def by_noun(noun: Noun, outer: Frame) -> Node:
        denied = quantifier(noun) == "no"
        if outer.concludes and outer.mode == SHOULD and not outer.negated:
            refuse_one_of_a_kind(noun)
        agent = reading.refer(noun, Slot(outer, "by"))
        claim = agent.around(by_agent(Thing(agent.term, agent.words), outer._replace(negated=outer.negated != denied)))
        return Not(claim) if denied else claim

    by = focused(reading.scope, subject, False, by, frame) if by and by.only else by
    if by and by.nouns:
        return joined(reading.scope, sharing_words(reading.scope, by.nouns), frame.adding(by.own), by_noun)
    if frame.mode and frame.main:
        reading.scope.agentless = True
        # What "must be approved" needs approval, and is not thereby to be approved.
        is_needed = re.search(r"\b(must|(needs?|has|have) to) be (approved|authori[sz]ed)", reading.scope.text)
        reading.scope.doubt(verb in _SANCTIONING and is_needed and frame.concludes and not frame.negated and not parts)
    is_ours = type(subject) is not Thing or YOU not in subterms([subject.term]) or frame.mode != MAY
    is_us = type(subject) is Thing and subject.term == YOU
    is_feasible = frame.voice == "can" and verb in words("verbs of managing")  # "It cannot be found" bans nothing.
    agent = YOU if frame.mode and is_ours and not (is_us or is_feasible) else SOMEONE
    is_one = type(subject) is Thing and subject.noun and quantifier(subject.noun) == "some"
    stays = frame.stays_passive or frame.mode == MAY or is_us or bool(is_one or frame.placed) or not frame.main
    return by_agent(Thing(agent), frame._replace(stays_passive=stays))
