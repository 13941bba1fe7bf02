"""Which rules of a policy can meet in a conflict, judged from their form alone."""

from collections.abc import Iterator, Sequence

from ..logic.matching import may_unify, signature
from ..logic.rules import MEASURE, Conflict, Literal, Rule, variables
from .theory import Theory


def conflicting_pairs(policy: Theory, rules: Sequence[Rule] | None = None) -> Iterator[tuple[Rule, Rule]]:
    """Each of `rules`, or of the policy's, with each other piece of advice whose head can conflict with its own."""
    for rule in policy.rules if rules is None else rules:
        declared = [
            Conflict(one, other)
            for pair in policy.conflicts
            for one, other in (pair, pair[::-1])
            if _fits(one, rule.head)
        ]
        for other in policy.bearing.meeting(rule.head):
            if other.name not in ("", rule.name) and _conflict(rule.head, other.head, declared):
                yield rule, other


def rivals(policy: Theory, rules: Sequence[Rule]) -> Iterator[Rule]:
    """The other advice that conflicts with one of these rules, unless their conditions plainly exclude each other."""
    return (other for rule, other in conflicting_pairs(policy, rules) if not are_exclusive(rule, other))


def _fits(one: Literal, other: Literal) -> bool:
    return signature(one) == signature(other) and may_unify(one.arguments, other.arguments)


def _conflict(one: Literal, other: Literal, declared: list[Conflict]) -> bool:
    if one.predicate == MEASURE == other.predicate:
        return may_unify(one.arguments, other.arguments) and one.range.decides(other.range) is False
    for own, opposed in declared:
        # Where both sides of the declaration have the same variable, the heads have to agree.
        shared = [
            (a, b)
            for p, a in zip(own.arguments, one.arguments, strict=True)
            for q, b in zip(opposed.arguments, other.arguments, strict=False)
            if p == q
        ]
        if one != other and _fits(opposed, other) and all(may_unify([a], [b]) for a, b in shared):
            return True
    return _fits(-one, other)


def are_exclusive(one: Rule, other: Rule) -> bool:
    """Whether their conditions plainly cannot hold together."""
    comparable = [
        each for each in one.body if not variables(each.arguments) or one.head.arguments == other.head.arguments
    ]
    return any(
        each == -literal
        or (
            each.predicate == MEASURE == literal.predicate
            and each.arguments == literal.arguments
            and each.range.decides(literal.range) is False
        )
        for literal in comparable
        for each in other.body
    )
