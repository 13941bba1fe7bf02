"""The grounded model of a policy in one context."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from ..logic.context import Context
from ..logic.rules import Literal, Rule
from .arguments import crowns


class Model:
    def __init__(
        self, context: Context, conclusions: Sequence[Literal], accepted: Callable[[], Iterable[Rule]]
    ) -> None:
        self.context = context
        self.conclusions = conclusions
        """The supported literals that are the head of some rule."""
        self._accepted = accepted

    @property
    def literals(self) -> set[Literal]:
        """Every supported literal, the facts included."""
        return {*self.context.literals, *self.conclusions}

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
