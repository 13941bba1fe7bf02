"""A policy as one ASP program that plain clingo runs."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from fractions import Fraction

import clingo

from ...kb.engine.arithmetic import interval_of
from ...kb.engine.value_rules import family
from ...kb.errors import AdviseeError
from ...kb.extensions import Extension, extensions
from ...kb.logic.context import Context
from ...kb.logic.predicates import OTHER
from ...kb.logic.ranges import ABOVE, BELOW, Range
from ...kb.logic.rules import (
    ARITHMETIC,
    MEASURE,
    Compound,
    Force,
    Guard,
    Literal,
    Rule,
    Term,
    Variable,
    show,
    variables,
)
from ...kb.logic.units import TEXT, conversion
from ...kb.policy import Policy
from ...kb.solver import encoding

_HEADER = """\
% Write the situation as facts, such as fact(call). fact(-busy). value(temperature,30). value(country,us).
% Run: clingo THIS.lp FACTS.lp
% The last answer, which is the optimum, is the grounded model. Times count minutes from midnight, weekdays count from
% Monday as 0, and clingo's arithmetic wraps round past 32 bits.
"""
_KEEP = "Keep the policy in English or in Prudens."

_FROM = {BELOW: ">=", ABOVE: ">"}
_UP_TO = {BELOW: "<", ABOVE: "<="}


def write_asp(policy: Policy) -> str:
    theory, standing = policy.wording.prepare(policy, Context())
    for extension, name in extensions(theory.rules):
        if extension is Extension.ARITHMETIC:
            raise AdviseeError(
                f"ASP cannot express {extension}, which rule {name} uses.", "Keep the policy in English."
            )
    lines, units = [], {}
    for index, rule in enumerate(theory.rules):
        try:
            lines += _rule(index, rule)
            _keep_one_unit(rule.literals(), units)
        except AdviseeError as error:
            user = f"rule {rule.name}" if rule.name else "the wording"
            raise AdviseeError(f"ASP cannot express {error.cause}, which {user} uses.", _KEEP) from None
    for fact in standing:
        try:
            lines += _standing(fact, units)
        except AdviseeError:
            raise AdviseeError(f'ASP cannot express the fact "{policy.phrase(fact)}".', _KEEP) from None
    lines += [f"prefers({_name(winner)},{_name(loser)})." for winner, loser in theory.priorities.stated]
    for pair in theory.conflicts:
        left, right = (_literal(each, _numbered(list(pair))) for each in pair)
        lines.append(f"conflict({left},{right}) :- derivable({left}), derivable({right}).")
    closing = "#minimize{1,L : holds(L)}.\n#defined value/2.\n"
    return "\n".join([_HEADER, *dict.fromkeys(lines), "", closing, encoding("knowledge"), encoding("semantics")])


def _keep_one_unit(literals: Iterable[Literal], units: dict[Hashable, str]) -> None:
    """`value` has no unit, so all that compare a quantity have to mean the same one."""
    for literal in (each for each in literals if each.test and each.range.unit):
        for quantity in literal.quantities:
            first = units.setdefault(family(quantity), literal.range.unit)
            if conversion(first, literal.range.unit) != (1, 0):
                raise AdviseeError(f"one quantity in both {first} and {literal.range.unit}".replace("@", ""))


def _standing(fact: Literal, units: Mapping[Hashable, str]) -> Iterator[str]:
    if fact.test is None:
        yield f"fact({_literal(fact)})."
    elif fact.predicate != MEASURE:
        raise AdviseeError("a comparison")
    elif known := fact.range.to(units.get(family(fact.arguments[0]), fact.range.unit)):
        value = interval_of(known)
        if not value.is_exact:
            raise AdviseeError("a range")
        yield f"value({_term(fact.arguments[0], {})},{_term(value.low, {})})."


def _rule(index: int, rule: Rule) -> Iterator[str]:
    if rule.head.test is not None:
        raise AdviseeError("a concluded amount")
    if any(each.predicate == OTHER for each in rule.literals()):
        raise AdviseeError('"another"')
    names = _numbered([*rule.body, *rule.guards, rule.head])
    # A comparison whose value is missing is not derivable, but a rule may wait for it.
    needed = rule.without_tests()
    own = f"r({','.join([str(index), *names.values()])})"
    reached = [
        *(f"derivable({_literal(each, names)})" for each in needed),
        *(_guard(each, names) for each in rule.guards),
    ]
    head = f"head({own},{_literal(rule.head, names)})"
    yield f"{head} :- {', '.join(reached)}." if reached else f"{head}."
    yield f"name({own},{_name(rule.name)}) :- head({own},_)."
    if rule.force:
        yield f"{'waits' if rule.force is Force.WAITING else 'doubts'}({own}) :- head({own},_)."
    yield from (f"comparison({_literal(each, names)}) :- head({own},_)." for each in rule.body if each.test)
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
    if literal.range.unit == TEXT:
        texts, fact = list(map(_name, literal.range.thresholds)), f"fact({_literal(literal, names)}) :- {values[0]}"
        if len(literal.range.cuts) % 2:
            yield f"{fact}{''.join(f', N0 != {each}' for each in texts)}."
        else:
            yield from (f"{fact}, N0 = {each}." for each in texts)
        return
    if len(values) > 1 and literal.arguments[-1] == 1 and literal.range.thresholds == [0, 0]:  # Texts may be equal too.
        yield f"fact({_literal(literal, names)}) :- {', '.join(values)}, N0 {'=' if literal.range.has(0) else '!='} N1."
        return
    measured, scale = "N0", 1
    if isinstance(factor := literal.arguments[-1], int | Fraction) and len(values) > 1:
        measured, scale = f"({factor.denominator}*N0-{factor.numerator}*N1)", factor.denominator
    cuts = literal.range.cuts
    for start in range(0, len(cuts), 2):
        bounds = []
        for (value, side), relations in zip(cuts[start : start + 2], (_FROM, _UP_TO), strict=False):
            if not isinstance(value, float):  # Only an infinite end is a float.
                left, right = f"{_integer(value.denominator)}*{measured}", _integer(value.numerator * scale)
                bounds.append(f"{left} {relations[side]} {right}")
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
    return ("-" if not literal.positive else "") + name + (f"({','.join(terms)})" if terms else "")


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
