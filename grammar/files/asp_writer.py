"""A policy as one ASP program that plain clingo runs."""

import re
from collections.abc import Iterator
from fractions import Fraction

import clingo

from ...kb.errors import AdviseeError
from ...kb.logic.context import Context
from ...kb.logic.ranges import BELOW, Range
from ...kb.logic.rules import ARITHMETIC, Compound, Guard, Literal, Rule, Term, Variable, show, variables
from ...kb.policy import Policy
from ...kb.solver import encoding

_HEADER = """\
% Write the situation as facts, such as fact(call). fact(-busy). value(temperature,30). Run: clingo THIS.lp FACTS.lp
% The last answer, which is the optimum, is the grounded model. Times count minutes from midnight, weekdays count from
% Monday as 0, and clingo's arithmetic wraps round past 32 bits.
"""
_KEEP = "Keep the policy in English or in Prudens."


def write_asp(policy: Policy) -> str:
    policy, standing = policy.wording.prepare(policy, Context())
    lines = [f"fact({_literal(fact)})." for fact in standing]
    for index, rule in enumerate(policy.rules):
        try:
            lines += _rule(index, rule)
        except AdviseeError as error:
            raise AdviseeError(f"ASP cannot express {error.cause}, which rule {rule.name} uses.", _KEEP) from None
    lines += [f"prefers({_name(winner)},{_name(loser)})." for winner, loser in policy.priorities.stated]
    for pair in policy.conflicts:
        left, right = (_literal(each, _numbered(list(pair))) for each in pair)
        lines.append(f"conflict({left},{right}) :- derivable({left}), derivable({right}).")
    closing = "#minimize{1,L : holds(L)}.\n#defined value/2.\n"
    return "\n".join([_HEADER, *dict.fromkeys(lines), "", closing, encoding("knowledge"), encoding("semantics")])


def _rule(index: int, rule: Rule) -> Iterator[str]:
    if rule.head.test is not None:
        raise AdviseeError("a concluded amount")
    names = _numbered([*rule.body, *rule.guards, rule.head])
    own = f"r({','.join([str(index), *names.values()])})"
    reached = [
        *(f"derivable({_literal(each, names)})" for each in rule.body),
        *(_guard(each, names) for each in rule.guards),
    ]
    yield f"head({own},{_literal(rule.head, names)}){' :- ' * bool(reached)}{', '.join(reached)}."
    yield f"name({own},{_name(rule.name)}) :- head({own},_)."
    if rule.rank is not None:
        yield f"rank({_name(rule.name)},{rule.rank})."
    yield from (
        f"body({own},{place},{_literal(each, names)}) :- head({own},_)." for place, each in enumerate(rule.body, 1)
    )
    for number, exception in enumerate(rule.exceptions):
        wider = _numbered([*rule.body, *rule.guards, rule.head, *exception])
        unless = f"e({','.join([str(index), str(number), *wider.values()])})"
        derivable = ", ".join(f"derivable({_literal(each, wider)})" for each in exception)
        yield f"unless({own},{unless}) :- head({own},_), {derivable}."
        yield from (
            f"body({unless},{place},{_literal(each, wider)}) :- unless(_,{unless})."
            for place, each in enumerate(exception, 1)
        )
    for atom in (each.atom for each in rule.literals() if each.test):
        yield from (line for each in (atom, -atom) for line in _comparison(each, _numbered([each])))


def _comparison(literal: Literal, names: dict[Term, str]) -> Iterator[str]:
    """The facts that whole-number values settle."""
    values = [f"value({_term(quantity, names)},N{place})" for place, quantity in enumerate(literal.quantities)]
    measured, scale = "N0", 1
    if isinstance(factor := literal.arguments[-1], int | Fraction) and len(values) > 1:
        measured, scale = f"({factor.denominator}*N0-{factor.numerator}*N1)", factor.denominator
    cuts = literal.range.cuts
    for start in range(0, len(cuts), 2):
        bounds = [
            f"{_integer(value.denominator)}*{measured} {relation}{'=' * ((side == BELOW) == (relation == '>'))} "
            + _integer(value.numerator * scale)
            for (value, side), relation in zip(cuts[start : start + 2], "><", strict=False)
            if not isinstance(value, float)
        ]
        yield f"fact({_literal(literal, names)}) :- {', '.join([*values, *bounds])}."


def _numbered(parts: list) -> dict[Term, str]:
    found = dict.fromkeys(variables(term for part in parts for term in part.arguments))
    return {variable: f"V{place}" for place, variable in enumerate(found)}


def _literal(literal: Literal, names: dict[Term, str] | None = None) -> str:
    terms = [_term(term, names or {}) for term in literal.arguments]
    if literal.test is not None:
        name, terms = "within", [*terms, _name(show(literal.test))]
    elif (name := _name(literal.predicate)).startswith('"') or name in ("atom", "within"):
        name, terms = "atom", [str(clingo.String(literal.predicate)), *terms]
    return "-" * (not literal.positive) + name + f"({','.join(terms)})" * bool(terms)


def _guard(guard: Guard, names: dict[Term, str]) -> str:
    if guard.function:
        raise AdviseeError(f"the Python function ?{guard.name}")
    left, right = (_term(term, names) for term in guard.arguments)
    if guard.name == "=":
        return f"{left} {'=' if guard.positive else '!='} {right}"
    return f"0-({left}) {'>' if guard.positive else '<='} 0-({right})"  # Arithmetic, so that only numbers compare.


def _term(term: Term, names: dict[Term, str]) -> str:
    match term:
        case Variable():
            return names[term]
        case Compound("/", _):
            raise AdviseeError("exact division")
        case Compound(functor, (left, right)) if functor in ARITHMETIC:
            return f"({_term(left, names)}{functor}{_term(right, names)})"
        case Compound(functor, arguments):
            return _literal(Literal(functor, arguments), names)
        case str() | Range():
            return _name(show(term))
    return _integer(term)


def _integer(number: int | Fraction) -> str:
    if number.denominator != 1 or abs(number) >= 2**31:
        raise AdviseeError(f"the number {show(number)}")
    return str(number)


def _name(text: str) -> str:
    """Anything that is not a plain identifier goes in as a string, so that it stays text."""
    return text if re.fullmatch(r"(?!not$)[a-z][A-Za-z0-9_]*", text) else str(clingo.String(text))
