"""Verbs that only say "is": the total stands at $5, a house is priced over £1M, a claim counts as urgent."""

from dataclasses import replace

from ...kb.logic.predicates import noun_of, owned
from ..lexicon.amounts import Amount, is_duration
from ..lexicon.entries import is_among, is_participle, pairs, words
from ..parse.costs import is_range
from ..parse.syntax import NOWHERE, Joined, Noun, Part, PartKind, Verb, first
from .phrases import lemma_of
from .pieces import Thing

_Parts = tuple[Part | Joined[Part], ...]


def as_copula(subject: Thing, node: Verb, mode: str) -> tuple[Thing, Verb] | None:
    """The subject and the state that the clause would have with "is"."""
    if node.word is None:
        return None
    name, is_passive = lemma_of(node), node.role == "PASSIVE"
    phrase, parts, said = name, node.parts, node.own
    while parts:
        state = Verb(None, parts, own=said)
        if phrase in words("passives that classify" if is_passive else "verbs that classify"):
            return subject, state
        gives_category = phrase in words(f"{'passives' if is_passive else 'verbs'} that give a category")
        if gives_category and not mode and is_among(noun_of(subject.term), "attributes") and _is_a_word(parts):
            return subject, state
        gives_value = phrase in words("passives that give a value" if is_passive else "verbs that give a value")
        if gives_value and _is_value(subject, first(parts[0]), is_named=phrase != name):
            return subject, state
        if (measure := dict(pairs("passives that measure")).get(phrase)) and is_passive and _is_gauge(first(parts[0])):
            return replace(subject, term=owned(subject.term, measure), noun=None), state
        if (step := _first_word(parts)) is None:
            return None
        phrase, said, parts = f"{phrase} {first(parts[0]).key}", said | first(parts[0]).own, step
    return None


def as_formula(verb: Verb) -> tuple[Joined[Noun], Verb] | None:
    """ "Calculate the fee as 2% of the price" is "the fee is 2% of the price"."""
    thing, value = (first(each) for each in verb.parts) if len(verb.parts) == 2 else (None, None)
    if not (thing and value and thing.kind is PartKind.OBJECT and thing.nouns):
        return None
    parts = _first_word(verb.parts[1:])
    if f"{lemma_of(verb)} {value.key}" not in words("commands that give a value") or not parts:
        return None
    return thing.nouns, Verb(None, parts, own=verb.own | thing.own | value.own)


def as_passive(node: Verb) -> Verb:
    """ "Gets delivered" is "is delivered"."""
    head = (
        first(node.parts[0]) if node.parts and not (isinstance(node.parts[0], Joined) and node.parts[0].links) else None
    )
    if (
        lemma_of(node) != "get"
        or node.role == "ING"
        or not head
        or not head.word
        or head.role != "ADJECTIVE"
        or not (is_participle(head.key) or head.key in ("put", "cut", "hit", "shut", "hurt"))
    ):
        return node
    return Verb(head.word._replace(role="PASSIVE"), node.parts[1:], own=node.own | head.own)


def _first_word(parts: _Parts) -> _Parts | None:
    """What is left without the particle or the preposition that they open with."""
    head = first(parts[0])
    if isinstance(parts[0], Joined) and parts[0].links:
        return None
    if head.kind is PartKind.WORD:
        return parts[1:]
    if head.kind is not PartKind.PHRASE or head.only:
        return None
    return (head.inner or Part(PartKind.OBJECT, nouns=head.nouns, own=NOWHERE), *parts[1:])


def _is_a_word(parts: _Parts) -> bool:
    head = first(parts[0])
    nouns = head.nouns.items if head.kind is PartKind.OBJECT and head.nouns else ()
    is_bare = bool(nouns) and not any(each.determiner or each.number or each.calculation for each in nouns)
    return not parts[1:] and (is_bare or head.role == "ADJECTIVE")


def _is_gauge(part: Part) -> bool:
    is_sum = part.kind is PartKind.OBJECT and part.nouns and part.nouns.items[0].calculation
    return bool(is_sum) or part.kind in (PartKind.AMOUNT, PartKind.COMPARISON, PartKind.BETWEEN)


def _is_value(subject: Thing, part: Part, is_named: bool) -> bool:
    """A price that "falls 5%" is not 5%, and a patient who "sits over 2 hours" is no duration."""
    name, amount = noun_of(subject.term), part.word and part.word.value
    if is_among(name, "moments") and (part.kind is PartKind.TIME or part.key in ("after", "before")):
        return True
    is_quantity = any(is_among(name, each) for each in ("quantities", "settings", "moments"))
    if part.kind is not PartKind.AMOUNT or not isinstance(amount, Amount):
        is_other = part.kind is PartKind.OBJECT and part.nouns and is_among(part.nouns.items[0].head.key, "quantities")
        return is_quantity and (_is_gauge(part) or (is_named and bool(is_other)))
    if not is_quantity and (is_duration(amount.range.unit) or not name or is_among(name, "people")):
        return False
    return is_named or (is_range(part) and not part.key.startswith(("more than", "less than", "at ")))
