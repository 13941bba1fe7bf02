"""Nouns and roles that have one value at a time, as far as a policy's advice shows it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ...kb.logic.predicates import (
    IS,
    ME,
    YOU,
    kind_named,
    noun_of,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import (
    Literal,
    Rule,
    Term,
    measure,
)
from ...kb.logic.units import TEXT
from ..lexicon.entries import entry, is_among, words

Categories = frozenset[tuple[str, str]]
"""Each noun that has one value at a time, with a value."""


def categories_of(rules: Sequence[Rule], usage: Mapping[str, str], stated: Categories) -> Categories:
    # A role that advice fills with one name or another has one holder.
    filled = (rule.head.arguments for rule in rules if rule.head.predicate == IS)
    known = stated | {
        (role, who) for who, role in filled if type(role) is str and type(who) is str and _is_name(usage, who)
    }
    return known | _usual_values(usage, known, rules) | _usual_holders(usage, rules)


def is_kind(usage: Mapping[str, str], literal: Literal) -> bool:
    return bool(kind_named(literal)) and usage.get(literal.predicate, "").startswith(("a ", "an "))


def _names_a_value(word: str) -> bool:
    return entry(word).is_noun or not entry(word).known or word.endswith("ing")


def _usual_values(usage: Mapping[str, str], known: Categories, rules: Sequence[Rule]) -> set[tuple[str, str]]:
    """After "the ink is usually black", "the ink is silver" gives it another value."""
    heads = {(rule.head, (rule.rank or 0) < 0) for rule in rules if len(rule.head.arguments) == 1}
    nouns = {noun for noun, _ in known}
    named = [
        (noun_of(head.arguments[0]), value, is_default)
        for head, is_default in heads
        if head.positive and (value := kind_named(head)) and noun_of(head.arguments[0])
        if not is_kind(usage, head) and value not in words("said of a value")
        if _names_a_value(value) or noun_of(head.arguments[0]) in nouns
    ]
    usual = {noun for noun, _, is_default in named if is_default} | nouns
    return {(noun, value) for noun, value, _ in named if noun in usual}


def _usual_holders(usage: Mapping[str, str], rules: Sequence[Rule]) -> set[tuple[str, str]]:
    """After "by default the reviewer is the manager", "the reviewer is the director" takes the manager's place."""
    holders, single = defaultdict(set), set()
    for rule in (each for each in rules if each.head.predicate == IS and each.head.positive):
        role, holder = rule.head.arguments
        if type(role) is str and type(holder) is str and not _is_name(usage, role) and role not in (ME, YOU):
            holders[role].add(holder)
            if (rule.rank or 0) < 0 or rule.guards or rule.exceptions or is_among(role, "attributes"):
                single.add(role)
    return {(role, holder) for role in single if len(holders[role]) > 1 for holder in holders[role]}


def _is_name(usage: Mapping[str, str], term: Term) -> bool:
    return not usage.get(str(term), "").startswith(("the ", "a ", "an ")) and term not in (ME, YOU)


def values_among(nouns: Collection[str], facts: Iterable[Literal]) -> Iterator[Literal]:
    """Where the rules know the cabins "first" and "economy", "the cabin is business" is neither."""
    for fact in (each for each in facts if each.positive) if nouns else ():
        value, *subject = fact.arguments if fact.predicate == IS else (kind_named(fact), *fact.arguments)
        if (
            value and type(value) is str and noun_of(subject[0]) in nouns and value not in words("said of a value")
        ) and not noun_of(subject[0]).endswith(value):
            yield measure(subject[0], Range.of("=", value, TEXT))
