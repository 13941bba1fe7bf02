"""What one rule's wording leaves to common sense."""

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import AMOUNT, MAY, mode_of, timed_event
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Conjunction, Literal, Rule, Variable, measure


def spelled_out(rule: Rule) -> list[Rule]:
    head, body = rule.head, rule.body
    # "You may spend up to $50" and "never spend over $50" are about each amount in the range.
    if head.arguments and (mode_of(head) == MAY or not head.positive):
        for term in [each for each in head.arguments if type(each) is Range and each.point is None]:
            amount = Variable("the amount" + "'" * len(body))  # No noun of the rule's own has an article.
            head = substituted(head, {term: amount})
            body = (*body, Literal(AMOUNT, (amount,)), measure(amount, term))
    found = [rule if body is rule.body else rule._replace(head=head, body=body)]
    # "If I travel on Sunday" holds if I am said to travel on Sunday, or if I travel and it is Sunday.
    for stamp, now in _stamps(body).items():
        found += [
            each._replace(
                body=tuple(now if lit == stamp else lit for lit in each.body), exceptions=(*each.exceptions, (-stamp,))
            )
            for each in found
        ]
    for exception in rule.exceptions:
        if stamps := _stamps(exception):
            present = tuple(stamps.get(each, each) for each in exception)
            found = [each._replace(exceptions=(*each.exceptions, present)) for each in found]
    return found


def _stamps(literals: Conjunction) -> dict[Literal, Literal]:
    stamps = (each for each in literals if each.test and timed_event(each.arguments[0]) in literals)
    return {each: measure(each.range.unit, each.range) for each in stamps}
