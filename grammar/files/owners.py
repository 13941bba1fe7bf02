"""One quantity with and without its owner: in "approve the claim if the amount is low" it is the claim's amount."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable

from ...kb.engine.value_rules import family
from ...kb.logic.predicates import YOU, owned, owned_noun
from ...kb.logic.rules import MEASURE, Compound, Rule, Term, Variable

_OF_THE_AIR = ("temperature", "humidity", "pressure")
"""With no owner, these are not the heater's or the baby's."""


def with_or_without_owner(rules: Iterable[Rule], concluded: Container[Hashable]) -> dict[Term, Term]:
    """For each name that the rules do not use, the one input that it could mean."""
    meant: dict[Term, set[Term]] = defaultdict(set)
    read = set[Term]()
    for things, quantity in {
        (rule.head.arguments, each.arguments[0]) for rule in rules for each in rule.body if each.predicate == MEASURE
    }:
        read.add(quantity)
        if (quantity if type(quantity) is str else owned_noun(quantity)) in _OF_THE_AIR:
            continue
        if type(quantity) is str:
            for thing in map(_named, things[1:] if things[:1] == (YOU,) else things[:1]):
                meant[owned(thing, quantity)].add(quantity)
        elif type(quantity) is Compound and (noun := owned_noun(quantity)):
            meant[noun].add(owned(_named(quantity.arguments[0]), noun))
    found = {name: each.pop() for name, each in meant.items() if len(each) == 1 and name not in read}
    return {name: each for name, each in found.items() if not any(family(one) in concluded for one in (name, each))}


def _named(thing: Term) -> Term:
    """ "The claim", for "any claim"."""
    return thing.name if type(thing) is Variable else thing
