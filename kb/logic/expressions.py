"""Expressions, and the literals through which rules give a quantity its value.

An expression is a term: an amount (a `Range` of one value), a quantity, or an `Operator` over expressions. A condition
on one is an ordinary `measure` of that term.
"""

from collections.abc import Iterator
from enum import StrEnum

from .ranges import Range
from .rules import Compound, Literal, Term

VALUE = "#value"
"""Over (quantity, expression). Two different ones for a quantity conflict, and the winner is worked out."""
ADJUSTMENT = "#adjustment"
"""Over (quantity, expression with SO_FAR, place in the order of adjustments)."""
MEMBER = "#member"
"""Over (group, individual, expression): what a count or a sum ranges over."""
ONE = Range.of("=", 1)
"""What a member adds to a count."""
MET = "#met"
"""Over a chain's name, a place in it and its variables: the conditions of that case or of an earlier one are met."""
INTERNAL = frozenset({VALUE, ADJUSTMENT, MEMBER, MET})


class Operator(StrEnum):
    PLUS = "#plus"
    MINUS = "#minus"
    TIMES = "#times"
    """Of any number of factors."""
    DIVIDED = "#divided"
    SHARE = "#share"
    """(fraction or percentage, whole)"""
    LESSER = "#lesser"
    GREATER = "#greater"
    MEAN = "#mean"
    ROUNDED = "#rounded"
    """(value, step), with halves away from zero."""
    ROUNDED_UP = "#rounded up"
    ROUNDED_DOWN = "#rounded down"
    PART = "#part"
    """(whole, from) or (whole, from, to): a band."""
    LATER = "#later"
    """(moment, duration)"""
    EARLIER = "#earlier"
    APART = "#apart"
    """(a, b), or (a, b, one unit) for the whole number of those units between two moments."""
    PER = "#per"
    """(quantity, one unit): a factor whose name says that it is a rate, as "the hourly wage" does."""
    ONLY = "#only"
    """(one unit): the one quantity that is known in that unit."""
    SO_FAR = "#so far"
    """In an adjustment, the value that it adjusts."""
    UNADJUSTED = "#unadjusted"
    """(quantity, place): a quantity of its own, with the value before that adjustment."""

    # These are only compared, and never assigned.
    GAP = "#gap"
    """(a, b): by how much a is above b."""
    AFTER = "#after"
    """(a, b, one unit): how long a is after b, in calendar days, calendar months or minutes."""
    BEFORE = "#before"
    WITHIN = "#within"
    """The same, whichever comes first."""
    CONTAINS = "#contains"
    """(quantity, text): 1 or 0."""
    STARTS = "#starts"
    ENDS = "#ends"

    # Each of these takes a group.
    COUNT = "#count"
    SUM = "#sum"
    AVERAGE = "#average"
    HIGHEST = "#highest"
    LOWEST = "#lowest"


TOTALS = frozenset({Operator.COUNT, Operator.SUM, Operator.AVERAGE, Operator.HIGHEST, Operator.LOWEST})
TEXT_TESTS = frozenset({Operator.CONTAINS, Operator.STARTS, Operator.ENDS})
SO_FAR = Compound(Operator.SO_FAR, ())


def operation(operator: Operator, *operands: Term) -> Compound:
    return Compound(operator, operands)


def operator_of(term: Term) -> Operator | None:
    """None for an amount or a quantity."""
    if type(term) is Compound and type(term.functor) is Operator and term.functor is not Operator.UNADJUSTED:
        return term.functor
    return None


def leaves(expression: Term) -> Iterator[Term]:
    """The quantities that an expression reads, its totals, and what `ONLY` stands for."""
    operator = operator_of(expression)
    if operator in TOTALS or operator is Operator.ONLY:
        yield expression
    elif operator and type(expression) is Compound:
        for operand in expression.arguments:
            yield from leaves(operand)
    elif type(expression) is not Range:
        yield expression


def valued(literal: Literal) -> Term | None:
    """The quantity to which a conclusion gives a value or an adjustment."""
    return literal.arguments[0] if literal.predicate in (VALUE, ADJUSTMENT) else None
