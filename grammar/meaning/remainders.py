"""The last part of a sentence that is about what its other parts leave over: "everyone else", "otherwise"."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import ANYTHING
from ...kb.logic.rules import Conjunction, Rule, Term, Variable, variables
from .meanings import Case


def with_the_rest_apart(case: Case, others: Collection[Variable], is_default: bool) -> list[Case] | None:
    """Only the half about the `others` is a default, and it leaves out those whom the first half is about."""
    rest = [each for each in case.rules if not set(variables(each.head.arguments)).isdisjoint(others)]
    named = [each for each in case.rules if each not in rest]
    if not (named and rest) or case.requirements or any(not each.head.positive for each in rest):
        return None
    apart = tuple(each._replace(exceptions=(*each.exceptions, *_covered(each, named, others))) for each in rest)
    return [replace(case, rules=tuple(named), default=is_default), replace(case, rules=apart, firm=False)]


def after_all(cases: Sequence[Case]) -> Case:
    """The "otherwise" that ends "if A, ring, and if B, knock" waits for both, though both of those may hold."""
    *earlier, last = cases
    start = max(place for place, each in enumerate(earlier) if not (place and each.otherwise))
    if _objects([last]) & _objects(earlier[start:]) and not _objects([last]) & _objects(earlier[:start]):
        return last  # "…, and if it is dark, turn on the light, otherwise turn it off"
    if _subjects(earlier[:start]).isdisjoint(_subjects(earlier[start:])):
        return last
    bodies = dict.fromkeys(rule.body for each in earlier[:start] for rule in each.rules if rule.body and rule.is_ground)
    return replace(last, rules=tuple(each._replace(exceptions=(*each.exceptions, *bodies)) for each in last.rules))


def _subjects(cases: Sequence[Case]) -> set[Term]:
    return {term for case in cases for rule in case.rules for each in rule.body for term in each.arguments[:1]}


def _objects(cases: Sequence[Case]) -> set[Term]:
    return {each for case in cases for rule in case.rules for each in rule.head.arguments[1:]}


def _covered(rule: Rule, named: Sequence[Rule], others: Collection[Variable]) -> list[Conjunction]:
    other = next(each for each in variables(rule.head.arguments) if each in others)
    found = []
    for earlier in named:
        for variable in list(variables(earlier.head.arguments))[:1]:
            said = (substituted(each, {variable: other}) for each in earlier.body if each.predicate != ANYTHING)
            found.append(tuple(each for each in said if each not in rule.body))
    return [each for each in found if each]
