"""A wish is advice: "I want the light to come on" says that the light should come on."""

from dataclasses import replace

from ..lexicon.entries import entry, words
from ..parse.syntax import (
    Auxiliary,
    Clause,
    Joined,
    Mood,
    PartKind,
    Restriction,
    Sentence,
    Unit,
    Verb,
    auxiliaries,
    first,
    main_verb,
    objects,
    opening,
    with_parts,
)
from .branches import with_each_unit
from .doubts import Unclear
from .phrases import lemma_of


def with_wishes_as_advice(sentence: Sentence) -> Sentence:
    return with_each_unit(sentence, _as_advice)


def _as_advice(unit: Unit) -> Unit:
    if type(unit) is not Clause or unit.mood is not Mood.STATEMENT or not _is_a_wish(unit):
        return unit
    assert unit.subject
    node, verb = opening(unit.predicates), main_verb(unit.predicates)
    assert verb.word
    place = next((at for at, each in enumerate(verb.parts) if first(each).kind is PartKind.INFINITIVE), None)
    nouns = objects(verb.parts[0]) if first(verb.parts[0]).kind is PartKind.OBJECT else None
    should = verb.word._replace(key="should", role="AUXILIARY")
    adverbs, said = (
        tuple(dict.fromkeys((*node.adverbs, *verb.adverbs))),
        node.own | verb.own | unit.subject.items[0].own,
    )
    if place is None and nouns and verb.parts[1:] and first(verb.parts[1]).role in ("PARTICLE", "ADJECTIVE"):
        state = Auxiliary(should._replace(key="be", role="BASE_BE"), Verb(None, verb.parts[1:]))  # "The heater on"
        return Clause(nouns, Auxiliary(should, state, adverbs, said))
    if place is None:
        if nouns and any(main_verb(each.predicates).role == "ING" for each in nouns.items[-1].restrictions):
            raise Unclear("I cannot tell what should happen.", 'Say it with "should" or "should not".', verb.word)
        return unit
    infinitive = first(verb.parts[place])
    assert infinitive.verb
    if nouns is None:  # "I want to be woken", but not "I want to leave".
        if place or main_verb(infinitive.verb).role != "PASSIVE":
            return unit
        nouns = unit.subject
    elif place > 1:  # "The light in the hall"
        where = Restriction(Verb(None, verb.parts[1:place]), is_reduced=True)
        last = replace(nouns.items[-1], restrictions=(*nouns.items[-1].restrictions, where))
        nouns = replace(nouns, items=(*nouns.items[:-1], last))
    return Clause(
        nouns, Auxiliary(should, with_parts(infinitive.verb, verb.parts[place + 1 :]), adverbs, said | infinitive.own)
    )


def _is_a_wish(clause: Clause) -> bool:
    node, verb, helpers = opening(clause.predicates), main_verb(clause.predicates), auxiliaries(clause.predicates)
    rest = node.rest if type(node) is Auxiliary else clause.predicates
    is_single = not any(isinstance(each, Joined) and each.links for each in (clause.subject, clause.predicates, rest))
    if not (is_single and clause.subject and clause.subject.items[0].head.key in ("i", "we") and verb.parts):
        return False
    if helpers == ["would"]:
        return lemma_of(verb) in ("want", "like", "love", "prefer")
    told = (first(verb.parts[0]).nouns or Joined(())).items[:1]
    devices = ("things that are switched", "climate controls", "systems")
    is_a_device = any(
        each.words[0].key == "smart" or any(entry(each.head.key).singular in words(kind) for kind in devices)
        for each in told
    )
    wishing = ("want", "expect") if is_a_device else ("want",)
    return helpers in ([], ["do"]) and verb.word is not None and verb.word.key in wishing
