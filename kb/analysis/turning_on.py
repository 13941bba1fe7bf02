"""Which conclusions of a ground policy can turn on which others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..deadline import check_time
from ..logic.expressions import MEMBER, TOTALS, operator_of, valued
from ..logic.rules import Compound, Literal, Rule
from ..policy import Policy
from .quantities import read_by


def keys(literal: Literal) -> Iterable[object]:
    """What a literal shares with every other that can bear on it directly."""
    if valued(literal) is not None or literal.predicate == MEMBER:
        return literal.arguments[:1]
    return [literal.atom] if literal.test is None else literal.quantities


def premises(rule: Rule) -> Iterator[object]:
    """The keys of all that a rule mentions or works out its value from."""
    yield from (key for each in rule.literals() for key in keys(each))
    for leaf in read_by(rule.head):
        yield leaf.arguments[0] if type(leaf) is Compound and operator_of(leaf) in TOTALS else leaf


def influenced(policies: Iterable[Policy], heads: Iterable[Literal]) -> set[object]:
    """The keys of these conclusions, and of all that can change with them."""
    reaching: dict[object, set[object]] = defaultdict(set)
    for policy in policies:
        for rule in policy.rules:
            check_time()
            for key in premises(rule):
                reaching[key].update(keys(rule.head))
        for left, right in policy.instance.sides if policy.conflicts else ():
            ours, theirs = ({key for n in side for key in keys(policy.instance.literal(n))} for side in (left, right))
            for key in ours:
                reaching[key] |= theirs
            for key in theirs:
                reaching[key] |= ours
    todo = list(found := {key for head in heads for key in keys(head)})
    for key in todo:
        reached = reaching.pop(key, set()) - found
        found |= reached
        todo += reached
    return found
