"""A fact implies that "someone" did it, but two facts do not imply that the same someone did both."""

from collections.abc import Sequence

from ...kb.logic.predicates import SOMEONE
from ...kb.logic.rules import Literal, Rule, Variable


def joining(body: Sequence[Literal]) -> list[str]:
    """The predicates whose subject another condition shares."""
    acts = [each for each in body if each.arguments[1:] and type(each.arguments[0]) is Variable and not each.test]
    return [one.predicate for one in acts if any(one.arguments[0] in each.arguments for each in acts if each != one)]


def by_anyone(rule: Rule, predicates: set[str]) -> Rule:
    """The rule with a variable for who acts in each passive condition, so that no implied "someone" is needed."""
    body = tuple(
        each._replace(arguments=(Variable(f"{SOMEONE} {index}"), *each.arguments[1:]))
        if each.positive and each.predicate in predicates and each.arguments[0] == SOMEONE
        else each
        for index, each in enumerate(rule.body)
    )
    return rule._replace(body=body)
