"""A stated maximum or minimum limits a value that the policy works out: "the maximum fee is $50" caps the fee."""

from collections.abc import Sequence

from ...kb.engine.value_rules import family
from ...kb.logic.expressions import ADJUSTMENT, SO_FAR, Operator, operation
from ...kb.logic.predicates import EXISTS
from ...kb.logic.rules import MEASURE, Literal, Rule, Term, subterms
from .value_effects import families_given, is_set

_BOUNDS = {"maximum": Operator.LESSER, "minimum": Operator.GREATER}


def with_bounds(rules: list[Rule]) -> list[Rule]:
    """They come last, since they hold of the final figure wherever they are stated."""
    heads = {rule.head for rule in rules if rule.head.test}
    bounds = {head: bound for head in heads if (bound := bound_in(head))}
    if not bounds:
        return rules
    given, used = families_given(rules), terms_used(rules)
    limited = {each.arguments[0] for each in bounds.values() if family(each.arguments[0]) in given}
    waivers = {each: [rule.body for rule in rules if rule.body and _is_none(rule.head, each)] for each in limited}
    return rules + [
        rule._replace(head=bound, exceptions=(*rule.exceptions, *waivers[bound.arguments[0]]))
        for rule in rules
        if (bound := bounds.get(rule.head)) and bound.arguments[0] in limited and rule.head.arguments[0] not in used
    ]


def bound_in(literal: Literal) -> Literal | None:
    """The cap on the fee in "the maximum fee is $50", and the floor in "the minimum fee is $5"."""
    name = literal.arguments[0] if literal.predicate == MEASURE and literal.range.point is not None else None
    word, _, quantity = name.partition(" ") if type(name) is str else ("", "", "")
    if word not in _BOUNDS or not is_set(quantity):
        return None
    return Literal(ADJUSTMENT, (quantity, operation(_BOUNDS[word], SO_FAR, literal.arguments[0])))


def terms_used(rules: Sequence[Rule]) -> set[Term]:
    """Those that advice does more with than give a figure. Advice that uses a maximum says what it is for."""
    literals = (each for rule in rules for each in rule.literals() if each is not rule.head or not each.test)
    return {term for each in literals for term in subterms(each.arguments)}


def _is_none(head: Literal, quantity: Term) -> bool:
    """A minimum fee is not due from those who pay none."""
    is_zero = head.predicate == MEASURE and head.arguments[0] == quantity and head.range.point == 0
    return is_zero or head == -Literal(EXISTS, (quantity,))
