"""What the facts of a situation take for granted, and the bare names that say the same."""

import re
from collections.abc import Collection, Iterable, Iterator

from ...kb.logic.expressions import MEMBER
from ...kb.logic.predicates import (
    AMBIENT,
    AMOUNT,
    ANYTHING,
    EXISTS,
    KNOWN,
    ME,
    OTHER,
    SHOULD,
    SOMEONE,
    YOU,
    is_now,
    kind,
    kind_named,
    noun_of,
    owned_noun,
    parts_of,
    predicate,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import (
    Literal,
    Rule,
    Term,
    measure,
    subterms,
    variables,
)
from ..lexicon.entries import conjugated, entry, is_person, words
from ..meaning.implications import components


def short_form(literal: Literal) -> Iterator[str]:
    """The bare phrases that would say the same: "abroad" for "I am abroad", "call" for "there is a call"."""
    parts = parts_of(literal.predicate)
    if parts is None or len(literal.arguments) != 1 or parts.perfect or parts.tense:
        return
    (subject,) = literal.arguments
    if literal.predicate == EXISTS and type(subject) is str:
        yield re.sub("[ -]", "_", subject)
    elif subject in (ME, AMBIENT) and not parts.mode:
        yield re.sub("[ -]", "_", " ".join(parts.rest)) if parts.verb == "be" else conjugated(parts.verb, "ing")
    elif subject == YOU and parts.mode == SHOULD and not parts.rest:
        yield parts.verb


def _as_bare_name(term: Term) -> list[Literal]:
    return [Literal(term.replace(" ", "_"))] if type(term) is str else []


def told_events(facts: list[Literal], predicates: Collection[str], propositions: Collection[str]) -> Iterator[Literal]:
    """ "S calls", "there is a call from S", and the bare "call" and "number S" all tell of one event."""
    bare = [each.predicate for each in facts if each.positive and not each.arguments]
    events = [name for name in bare if predicate(name) in predicates]
    for name in bare:
        thing = name.replace("_", " ")
        yield from (Literal(EXISTS, (thing,)), kind(thing, thing))
        if len(events) == 1 and name != events[0] and (len(name) == 1 or not entry(name).known) and "_" not in name:
            yield Literal(predicate(events[0]), (thing,))
    for fact in facts:
        parts = parts_of(fact.predicate)
        if not parts or not fact.positive or parts.mode or parts.perfect or parts.tense:
            continue
        event = fact.arguments[0]
        if fact.predicate == "_ be from _" and type(event) is str and event in ("call", "text", "visit", "email"):
            if Literal(EXISTS, (event,)) in facts or Literal(event) in facts:
                yield from (Literal(predicate(event), fact.arguments[1:]), *_as_bare_name(fact.arguments[1]))
        elif parts.rest in ((), ("_",)) and fact.arguments[1:] in ((), (ME,)) and event not in (ME, AMBIENT):
            if parts.verb in propositions:
                yield from (Literal(parts.verb), *_as_bare_name(event))
            if parts.verb == "call":
                yield from (Literal(EXISTS, ("call",)), kind("call", "call"))


def sought_qualities(rules: Iterable[Rule]) -> set[str]:
    """The "is open" of each "if there is an open window"."""
    found = set()
    for rule in (each for each in rules if not each.is_ground):
        for body in (rule.body, *rule.exceptions):
            there = {each.arguments for each in body if each.predicate == EXISTS and each.positive}
            found |= {parts[0].predicate for each in body if each.arguments in there and (parts := components(each))}
    return found


def there_being(facts: Iterable[Literal], qualities: Collection[str]) -> Iterator[Literal]:
    """If the window is open, there is an open window."""
    return (Literal(EXISTS, each.arguments[-1:]) for each in facts if each.positive and each.predicate in qualities)


def about_terms(facts: list[Literal], granted: list[Literal], wanted: Collection[str]) -> Iterator[Literal]:
    if all(each not in wanted for each in (ANYTHING, AMOUNT, KNOWN, OTHER)):
        return
    stated = set(subterms(term for each in facts for term in each.arguments))
    quantities = (each for each in granted if not each.test or type(each.arguments[0]) is str)
    things = []
    for term in dict.fromkeys(subterms(term for each in (*facts, *quantities) for term in each.arguments)):
        if type(term) is Range:
            yield from (Literal(AMOUNT, (term,)), measure(term, term))
        elif term not in (AMBIENT, YOU) and not is_now(term) and noun_of(term) and not _is_a_measure(term):
            things.append(term)
    yield from (Literal(ANYTHING, (each,)) for each in (*things, SOMEONE))
    if not any(SOMEONE in each.arguments for each in facts if not each.positive):  # Who has paid may be one of many.
        stated.discard(SOMEONE)
    yield from (Literal(KNOWN, (each,)) for each in things if each in stated)
    if OTHER in wanted:
        named = [each for each in things if each in stated or type(each) is str]
        yield from (Literal(OTHER, (one, other)) for one in named for other in named if one != other and one in stated)


def without_uncounted_things(granted: list[Literal], facts: Iterable[Literal], rules: Iterable[Rule]) -> list[Literal]:
    """ "Everyone" leaves out the door. It stays known where something counts doors, or things of any kind."""
    members = [each for each in rules if each.head.predicate == MEMBER]
    names = {each.noun for rule in members for each in variables(rule.head.arguments[1:2])}
    if SOMEONE not in names or "something" in names:
        return granted
    counted = {kind_named(each).rpartition(" ")[2] for rule in members for each in rule.body}
    common = {
        each.arguments[0]
        for each in granted
        if kind_named(each) and noun_of(each.arguments[0]).startswith(kind_named(each))
    }
    heads = {term: entry(noun_of(term).rpartition(" ")[2]).singular for term in common}
    tested = {each.predicate for rule in members for each in rule.body}
    told_of = {each.arguments[0] for each in facts if each.predicate in tested and each.arguments}
    things = {term for term, head in heads.items() if not (head in counted or _may_be_people(head))} - told_of
    return [each for each in granted if each.predicate != KNOWN or each.arguments[0] not in things]


def _may_be_people(noun: str) -> bool:
    return is_person(noun) or noun in words("groups") or not entry(noun).known


def _is_a_measure(term: Term) -> bool:
    """Tom's age is no individual."""
    measures = ("age", *words("measures of a thing"))
    return owned_noun(term) in measures or (type(term) is str and " " in term and term.rpartition(" ")[2] in measures)
