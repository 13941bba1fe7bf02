"""Which rules cannot apply in a situation, judged from its facts alone. They are in no argument there."""

from functools import cache

from ..logic.context import Context
from ..logic.rules import MEASURE, Literal, Rule
from .topics import Bearing, TopicIndex, topics


class Applicability:
    def __init__(self, bearing: Bearing, context: Context, is_awaited: bool) -> None:
        """For rules that work out no value. `is_awaited` says that a missing value may keep some rule standing."""
        self._bearing, self._context, self._is_awaited = bearing, context, is_awaited
        self._facts = TopicIndex((topic, fact) for fact in context for topic in topics(fact))
        self._may_hold = cache(self._could_hold)

    def may_apply(self, rule: Rule) -> bool:
        return all(map(self._may_hold, rule.body))

    def _could_hold(self, literal: Literal) -> bool:
        if (literal.test and (self._is_awaited or literal.predicate != MEASURE)) or self._bearing.is_concluded(literal):
            return True
        facts = self._facts.find(topics(literal)[0])
        if literal.test is None:
            return any(each.positive == literal.positive for each in facts)
        about = (literal._replace(arguments=(quantity,)) for each in facts for quantity in each.quantities)
        return any(map(self._context.decides, about))
