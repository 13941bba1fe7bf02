"""Ground literals as numbers, which is how the solver and the fast paths know them."""

from functools import cached_property

from ..logic.context import Context
from ..logic.rules import Literal
from .comparisons import Comparisons


class Numbering:
    def __init__(self) -> None:
        self.atoms: list[Literal] = []
        self.numbers: dict[Literal, int] = {}
        """An atom's position from 1, negated for its negation."""

    def number(self, literal: Literal) -> int:
        found = self.numbers.get(literal)
        if found is None:
            self.atoms.append(atom := literal.atom)
            found = len(self.atoms) if literal.positive else -len(self.atoms)
            self.numbers[atom], self.numbers[-atom] = abs(found), -abs(found)
        return found

    def literal(self, number: int) -> Literal:
        return self.atoms[number - 1] if number > 0 else -self.atoms[-number - 1]

    @cached_property
    def comparisons(self) -> Comparisons:
        return Comparisons(self.numbers)

    def facts(self, context: Context) -> list[int]:
        """The numbered literals that the context states or settles."""
        return [*filter(None, map(self.numbers.get, context.literals)), *self.comparisons.settled(context)]
