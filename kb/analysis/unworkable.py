"""Formulas that have no value whatever the amounts, such as "$5 plus 3 kg"."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf

from ..engine.arithmetic import UNKNOWN, Interval, Unworkable
from ..engine.theory import Theory
from ..engine.valuation import evaluated
from ..engine.value_rules import family
from ..logic.expressions import ADJUSTMENT, valued
from ..logic.rules import MEASURE, Rule, Term, forms_of
from ..logic.units import TEXT, conversion, is_calendar
from .faults import UNWORKABLE, Finding


def unworkable_formulas(policy: Theory) -> Iterator[Finding]:
    """The engine works each out on bounds, in the units that the policy itself gives the quantities."""
    if policy.valuation is None:
        return
    units: dict[object, set[str]] = defaultdict(set)
    for literal in (each for each in forms_of(policy.rules) if each.predicate == MEASURE):
        units[family(literal.arguments[0])].add(literal.range.unit)
    given: dict[object, set[str]] = defaultdict(set)

    def bounds(quantity: Term) -> Interval:
        one, *others = sorted(given.get(family(quantity)) or units.get(family(quantity)) or [""])
        if not one or one == TEXT or is_calendar(one) or not all(conversion(each, one) for each in others):
            return UNKNOWN
        return Interval(1, inf, one)

    levels, seen = policy.valuation.levels, set()
    formulas = [rule for rule in policy.rules if valued(rule.head) is not None]
    for rule in sorted(formulas, key=lambda each: (levels.of(each.head.arguments[0]), _adjusts(each))):
        quantity, expression = rule.head.arguments[:2]
        try:
            unit = evaluated(expression, bounds, bounds(quantity)).unit
        except Unworkable as error:
            unit = ""
            for source in [rule] if rule.name else _comparing(policy, quantity):
                if (source.name, expression) not in seen:
                    seen.add((source.name, expression))
                    yield Finding(UNWORKABLE, source.name, [rule.head], cause=error.cause)
        if not _adjusts(rule):
            given[family(quantity)].add(unit)


def _adjusts(rule: Rule) -> bool:
    return rule.head.predicate == ADJUSTMENT


def _comparing(policy: Theory, expression: Term) -> Iterator[Rule]:
    """The advice that has the expression in a condition or an action."""
    advice = (rule for rule in policy.rules if rule.name)
    return (rule for rule in advice if any(expression in each.arguments for each in rule.literals()))
