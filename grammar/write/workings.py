"""Expressions in words that read back as the same expression."""

from collections.abc import Callable
from fractions import Fraction

from ...kb.logic.expressions import SO_FAR, TOTALS, Operator, operator_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Term
from ...kb.logic.units import PERCENT
from ..lexicon.amount_words import write_number, write_unit
from .phrasing import listed

_INFIX = {Operator.PLUS: "plus", Operator.MINUS: "minus", Operator.TIMES: "times", Operator.DIVIDED: "divided by"}
_FUNCTIONS = {Operator.LESSER: "lesser", Operator.GREATER: "greater", Operator.MEAN: "average"}
_ROUNDINGS = {Operator.ROUNDED: "rounded", Operator.ROUNDED_UP: "rounded up", Operator.ROUNDED_DOWN: "rounded down"}
_SHARES = {
    Fraction(1, 2): "half of",
    Fraction(1, 3): "a third of",
    Fraction(1, 4): "a quarter of",
    2: "twice",
    3: "triple",
}
_WHOLE, _SUM, _PRODUCT, _FACTOR = range(4)
"""How tightly something binds, and so where it needs brackets."""


class Workings:
    def __init__(self, name: Callable[[Term], str]) -> None:
        """`name` words an amount or a quantity, or gives the figure that stands for it."""
        self._name = name

    def expression(self, term: Term, needed: int = _WHOLE) -> str:
        text, binds = self._written(term)
        return f"({text})" if binds < needed else text

    def adjustment(self, quantity: str, change: Term) -> str:
        """As a command, or as what happens to the quantity."""
        assert type(change) is Compound
        operator, operand = change.functor, change.arguments[-1]
        amount = self.expression(operand, _SUM)
        is_rate = type(operand) is Range and operand.unit == PERCENT
        match operator, change.arguments[0] == SO_FAR and len(change.arguments) == 2:
            case Operator.PLUS, True:
                return f"{quantity} is increased by {amount}" if is_rate else f"add {amount} to {quantity}"
            case Operator.MINUS, True:
                return f"{quantity} is reduced by {amount}" if is_rate else f"subtract {amount} from {quantity}"
            case Operator.SHARE, _ if type(factor := change.arguments[0]) is Range:
                return f"{quantity} is { {2: 'doubled', 3: 'tripled'}.get(factor.point, 'halved') }"
            case Operator.TIMES | Operator.DIVIDED, _:
                factors = " times ".join(self.expression(each, _FACTOR) for each in change.arguments[1:])
                return f"{'multiply' if operator is Operator.TIMES else 'divide'} {quantity} by {factors}"
        return f"{quantity} is {self._closing(change)}"

    def _closing(self, term: Compound) -> str:
        operator, limit = term.functor, term.arguments[1]
        if operator in _ROUNDINGS and type(limit) is Range:
            step = write_number(limit.point, limit.unit)
            step = (write_unit(limit.unit, plural=False) or "whole number") if limit.point == 1 else step
            step = {"USD": "dollar", "GBP": "pound", "EUR": "euro"}.get(step, step)
            return f"{_ROUNDINGS[Operator(operator)]} to the nearest {step}"
        opening = "capped at" if operator is Operator.LESSER else "subject to a minimum of"
        return f"{opening} {self.expression(limit, _FACTOR)}"

    def _is_unnamed_band(self, term: Term) -> bool:
        """As in "for the first 100 miles", which does not say of what."""
        return type(term) is Compound and term.functor is Operator.PART and not self.expression(term.arguments[0])

    def _written(self, term: Term) -> tuple[str, int]:
        operator = operator_of(term)
        if operator is None or type(term) is not Compound or operator in (*TOTALS, Operator.ONLY, Operator.SO_FAR):
            return self._name(term), _FACTOR
        operands = term.arguments
        if operator in (Operator.PLUS, Operator.MINUS):
            return (
                f"{self.expression(operands[0], _SUM)} {_INFIX[operator]} {self.expression(operands[1], _PRODUCT)}",
                _SUM,
            )
        if operator is Operator.TIMES and len(operands) == 2 and self._is_unnamed_band(operands[1]):
            return f"{self.expression(operands[0], _FACTOR)} for {self.expression(operands[1])}", _PRODUCT
        if operator in _INFIX:
            factors = [
                self.expression(operands[0], _PRODUCT),
                *(self.expression(each, _FACTOR) for each in operands[1:]),
            ]
            return f" {_INFIX[operator]} ".join(filter(None, factors)), _PRODUCT
        is_limited = operator in (Operator.LESSER, Operator.GREATER) and len(operands) == 2 and operator_of(operands[0])
        if operator in _ROUNDINGS or is_limited:
            closing = self._closing(term).replace("subject to a minimum of", "but at least", 1)
            return f"{self.expression(operands[0])}, {closing}", _WHOLE
        parts = [self.expression(each, _FACTOR) for each in operands]
        part = f"the part of {parts[0]}" if parts[0] else "the part"
        match operator, operands:
            case Operator.PER, _:
                return self._written(operands[0])
            case Operator.SHARE, (Range() as part, _):
                return f"{(not part.unit and _SHARES.get(part.point)) or f'{parts[0]} of'} {parts[1]}", _FACTOR
            case Operator.PART, (_, Range(point=0), _):
                return f"{part} up to {parts[2]}", _PRODUCT
            case Operator.PART, _:
                ends = f"between {parts[1]} and {parts[2]}" if parts[2:] else f"above {parts[1]}"
                return f"{part} {ends}", _PRODUCT
            case Operator.LATER | Operator.EARLIER, _:
                return f"{parts[1]} {'after' if operator is Operator.LATER else 'before'} {parts[0]}", _WHOLE
            case Operator.APART, (_, _, Range() as step):
                return f"the number of {write_unit(step.unit)} between {parts[0]} and {parts[1]}", _WHOLE
            case Operator.APART | Operator.GAP | Operator.AFTER | Operator.BEFORE | Operator.WITHIN, _:
                return f"the difference between {parts[0]} and {parts[1]}", _WHOLE
        return f"the {_FUNCTIONS.get(operator, operator.name.lower())} of {listed(parts)}", _WHOLE
