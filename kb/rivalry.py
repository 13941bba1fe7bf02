"""Which rules of a policy can meet in a conflict, judged from their form alone."""

from collections.abc import Iterator, Sequence

from .matching import may_unify, signature
from .policy import Policy
from .rules import MEASURE, Literal, Rule, variables


def rivals(policy: Policy, rules: Sequence[Rule]) -> Iterator[Rule]:
    """The other named rules whose head can conflict with one of these while both bodies hold."""
    names = {rule.name for rule in rules}
    against = [(rule, _opponents(policy, rule.head)) for rule in rules]
    predicates = {each.predicate for _, opponents in against for each in opponents}
    for other in policy.rules:
        if other.head.predicate in predicates and other.name and other.name not in names:
            if any(_opposes(rule, opponents, other) and not _exclusive(rule, other) for rule, opponents in against):
                yield other


def _fits(one: Literal, other: Literal) -> bool:
    return signature(one) == signature(other) and may_unify(one.arguments, other.arguments)


def _opponents(policy: Policy, head: Literal) -> list[Literal]:
    return [-head, *(other for pair in policy.conflicts for one, other in (pair, pair[::-1]) if _fits(one, head))]


def _opposes(rule: Rule, opponents: list[Literal], other: Rule) -> bool:
    head = other.head
    if head.predicate == MEASURE == rule.head.predicate:
        return may_unify(head.arguments, rule.head.arguments) and head.range.decides(rule.head.range) is False
    if signature(head) == signature(rule.head):  # Two values of one setting.
        same_but_one = (
            sum(not may_unify([a], [b]) for a, b in zip(head.arguments, rule.head.arguments, strict=True)) == 1
        )
        return (
            same_but_one
            and any(_fits(each, head) for each in opponents[1:])
            and may_unify(head.arguments[:2], rule.head.arguments[:2])
            or any(each == head for each in opponents)
        )
    return any(_fits(each, head) for each in opponents)


def _exclusive(one: Rule, other: Rule) -> bool:
    for literal in (
        each for each in one.body if not variables(each.arguments) or one.head.arguments == other.head.arguments
    ):
        for each in other.body:
            if each == -literal or (
                each.predicate == MEASURE == literal.predicate
                and each.arguments == literal.arguments
                and each.range.decides(literal.range) is False
            ):
                return True
    return False
