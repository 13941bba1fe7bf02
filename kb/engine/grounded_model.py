"""The grounded model of a policy in one context."""

from collections.abc import Mapping
from functools import cached_property

from ..logic.context import Context
from ..logic.expressions import INTERNAL, operator_of
from ..logic.rules import Literal, Rule, Term
from .arguments import crowns
from .standing import Verdicts
from .valuation import Working


class Model:
    def __init__(self, context: Context, verdicts: Verdicts, workings: Mapping[Term, Working]) -> None:
        self.context = context
        self.workings = workings
        self.conclusions = verdicts.holds
        """The supported literals that are the head of some rule."""
        self._accepted = verdicts.accepted

    @property
    def literals(self) -> set[Literal]:
        """Every supported literal, the facts included."""
        found = {each for each in self.conclusions if each.predicate not in INTERNAL}
        found.update(self.context.literals)
        return (
            {each for each in found if not (each.test and operator_of(each.arguments[0]))} if self.workings else found
        )

    @cached_property
    def rules(self) -> list[str]:
        """The names of the rules in the dual representation (Machine Coaching, Theorem 4.1)."""
        return list(dict.fromkeys(rule.name for rule in self.crowns if rule.name))

    @cached_property
    def crowns(self) -> list[Rule]:
        """The same rules, as ground instances."""
        return crowns(list(self._accepted()), self.context)

    def decides(self, literal: Literal) -> bool | None:
        """True if the literal is supported, False if its complement is, otherwise None."""
        return self.supported.decides(literal)

    @cached_property
    def supported(self) -> Context:
        return Context([*self.context.literals, *self.conclusions])
