"""Matching patterns against ground literals, with exact arithmetic."""

import operator
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from ..errors import LimitExceeded
from .rules import ARITHMETIC, Compound, Literal, Term, Variable
from .units import exact

Binding = dict[Term, Term]
Signature = tuple[str, int, bool]
Substitution = Mapping[Any, Term]
"""From terms of any one kind: the key type of a Mapping is invariant, so `Term` would refuse variables alone."""

MAX_DIGITS = 100
_TOO_LARGE = 10**MAX_DIGITS
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction}


def replaced(term: Term, binding: Substitution) -> Term:
    """The term with the binding applied and its arithmetic done. A division by zero stays as written."""
    if type(term) is not Compound or term in binding:
        return binding.get(term, term)
    arguments = tuple([replaced(argument, binding) for argument in term.arguments])
    if term.functor in ARITHMETIC:
        left, right = arguments
        if isinstance(left, int | Fraction) and isinstance(right, int | Fraction) and (right or term.functor != "/"):
            value = exact(_OPERATIONS[term.functor](left, right))
            if max(abs(value.numerator), value.denominator) > _TOO_LARGE:
                raise LimitExceeded(
                    f"A rule computes a number of more than {MAX_DIGITS} digits.", "Give it a condition that stops it."
                )
            return value
    return Compound(term.functor, arguments)


def substituted(literal: Literal, binding: Substitution) -> Literal:
    if not literal.arguments:
        return literal
    arguments = tuple([replaced(term, binding) for term in literal.arguments])
    return Literal(literal.predicate, arguments, literal.positive, literal.test)


def extend(binding: Binding, patterns: Iterable[Term], terms: Iterable[Term]) -> bool:
    """Add to `binding` what makes the patterns equal to the terms, and say whether that can be done."""
    for pattern, term in zip(patterns, terms, strict=True):
        if type(pattern) is Variable:
            if binding.setdefault(pattern, term) != term:
                return False
        elif type(pattern) is Compound:
            if type(term) is not Compound or _shape(pattern) != _shape(term):
                return False
            if not extend(binding, pattern.arguments, term.arguments):
                return False
        elif pattern != term:
            return False
    return True


def match(pattern: Literal, literal: Literal) -> Binding | None:
    binding: Binding = {}
    alike = signature(pattern) == signature(literal) and pattern.test == literal.test
    return binding if alike and extend(binding, pattern.arguments, literal.arguments) else None


def may_unify(left: Iterable[Term], right: Iterable[Term]) -> bool:
    """Whether two patterns can stand for the same terms, taking each occurrence of a variable on its own."""
    for one, other in zip(left, right, strict=True):
        if type(one) is Compound and type(other) is Compound:
            if _shape(one) != _shape(other) or not may_unify(one.arguments, other.arguments):
                return False
        elif one != other and Variable not in (type(one), type(other)):
            return False
    return True


def signature(literal: Literal) -> Signature:
    return literal.predicate, len(literal.arguments), literal.positive


def _shape(term: Compound) -> tuple[str, int]:
    return term.functor, len(term.arguments)
