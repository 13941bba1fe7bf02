"""Counts that a situation may state, and that otherwise range over the individuals which its facts name."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from ...kb.logic.expressions import MEMBER, ONE, VALUE, Operator, operation
from ...kb.logic.matching import match, replaced, substituted
from ...kb.logic.predicates import (
    AMOUNT_GAP,
    EXISTS,
    GAP,
    IS,
    KNOWN,
    PAST,
    SOMEONE,
    kind,
    kind_named,
    noun_of,
    owned_noun,
    parts_of,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Force, Literal, Rule, Term, Variable, definition, measure, subterms, variables
from ..lexicon.entries import entry, pluralised, words
from ..meaning import definitions, implications

_COUNTED = Variable("counted")


class _Count(NamedTuple):
    noun: list[str]
    said: list[Literal]
    """What is said of each that counts, in the present and in the past: the name of a quantity has no tense."""
    is_object: bool = False


def is_count(quantity: Term) -> bool:
    return _count(quantity) is not None


def _count(quantity: Term) -> _Count | None:
    """ "The number of bags", "3 customers are waiting" or "Tom has 3 dogs"."""
    name = parts_of(quantity.functor) if type(quantity) is Compound else None
    if name is None or type(quantity) is not Compound:
        is_plain = noun_of(quantity).startswith("number of ") and not owned_noun(quantity)
        return _Count(noun_of(quantity).split()[2:], []) if is_plain else None
    if name.subject[1:]:
        forms = [] if name.verb == "exist" else [name.but(subject=[GAP], tense=each) for each in ("", PAST)]
        return _Count([*name.subject[1:]], [Literal(each, (_COUNTED, *quantity.arguments)) for each in forms])
    if name.rest[:1] != (AMOUNT_GAP,) or name.verb == "be":
        return None
    noun = list(takewhile(lambda word: word != GAP and word not in words("prepositions"), name.rest[1:]))
    forms = [name.but(rest=(GAP, *name.rest[1 + len(noun) :]), tense=each) for each in ("", PAST)]
    terms = (quantity.arguments[0], _COUNTED, *quantity.arguments[1:])
    return _Count(noun, [Literal(each, terms) for each in forms], terms[0] != SOMEONE) if noun else None


def counting_rules(
    quantities: Iterable[Term], facts: Iterable[Literal], granted: Iterable[Literal], rules: Sequence[Rule]
) -> list[Rule]:
    """Unless it is stated, "the number of bags" counts the known bags, and "3 customers are waiting" those who are."""
    facts, found = list(facts), []
    stated = {term for each in facts for term in subterms(each.arguments)}
    kinds = {
        kind_named(each)
        for each in (*facts, *granted)
        if each.positive and each.arguments[:1] and each.arguments[0] in stated
    }
    relatives = [one for each in facts if each.predicate == IS for one in implications.implied(each)]
    for quantity in (each for each in quantities if each not in stated and not variables([each])):
        count = _count(quantity)
        assert count
        *modifiers, noun = *count.noun[:-1], entry(count.noun[-1]).singular
        counted = kind(" ".join([*modifiers, noun]), _COUNTED)
        is_concluded = any(rule.head.predicate == counted.predicate for rule in rules)
        is_described = modifiers and implications.is_quality(modifiers[0])
        is_known = kind_named(counted) in kinds or ((is_described or is_concluded) and noun in kinds)
        if not is_known or (count.is_object and not _names_them(count, [*facts, *relatives])):
            continue
        group, known = Compound(f"group of {quantity}", ()), (counted, Literal(KNOWN, (_COUNTED,)))
        bodies = [(*known, each) for each in count.said] or [known]
        found += [definition(each, Literal(MEMBER, (group, _COUNTED, ONE)), Force.WAITING) for each in bodies]
        found += [definition((), Literal(VALUE, (quantity, operation(Operator.COUNT, group))))]
        found += definitions.definitions(counted.predicate)
    return found


def counts_told(quantities: Iterable[Term], facts: Collection[Literal]) -> Iterator[Literal]:
    """Who has no dog has 0 dogs, and who has a dog has at least 1."""
    for quantity in quantities:
        count = _count(quantity)
        assert count
        noun = " ".join([*count.noun[:-1], entry(count.noun[-1]).singular])
        for thing in (noun, pluralised(noun)):
            said = substituted(count.said[0], {_COUNTED: thing}) if count.said else Literal(EXISTS, (thing,))
            for fact in (each for each in facts if each.predicate == said.predicate):
                if (binding := match(said, fact.atom)) is not None and (count.is_object or not fact.positive):
                    number = Range.of(">=", 1) if fact.positive else Range.of("=", 0)
                    yield measure(replaced(quantity, binding), number)


def _names_them(count: _Count, facts: Sequence[Literal]) -> bool:
    """ "Tom has Rex" names one of his dogs. "Tom has a dog" leaves their number open."""
    things = [found[_COUNTED] for said in count.said for each in facts if (found := match(said, each))]
    nouns = {entry(noun_of(each).rpartition(" ")[2]).singular for each in things}
    return bool(things) and count.noun[-1] not in nouns
