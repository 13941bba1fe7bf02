"""How the conditions of a rule give its variables their values."""

from collections.abc import Iterable
from typing import NamedTuple

from ..logic.rules import ARITHMETIC, MEASURE, Compound, Conjunction, Guard, Literal, Rule, Variable, variables


class Join(NamedTuple):
    patterns: list[Literal]
    """With no arithmetic in them: `p(X+1)` is `p(V)` and the guard `V = X+1`."""
    assignments: list[Guard]
    """Each gives a value to its first argument."""
    tests: list[Guard]
    bound: list[Variable]


def reached(literals: Iterable[Literal]) -> list[Literal]:
    """The nodes that stand for literals. A comparison needs only that something is known of its quantities."""
    found: dict[Literal, None] = {}
    for literal in literals:
        if literal.test is None:
            found[literal] = None
        else:
            for quantity in literal.quantities:
                found[Literal(MEASURE, (quantity,))] = None
    return list(found)


def join_of(conditions: Conjunction, guards: Iterable[Guard] = (), given: Iterable[Variable] = ()) -> Join:
    patterns, tests, bound = [], list(guards), dict.fromkeys(given)
    for node in reached(conditions):
        arguments = list(node.arguments)
        for place, term in enumerate(arguments):
            if type(term) is Compound and term.functor in ARITHMETIC:
                arguments[place] = Variable(f"#{len(bound)} {place}")
                tests.append(Guard("=", (arguments[place], term)))
        patterns.append(node._replace(arguments=tuple(arguments)))
        bound |= dict.fromkeys(variables(arguments))
    assignments = []
    while ready := [(test, found) for test in tests if (found := _as_assignment(test, bound))]:
        test, assignment = ready[0]
        tests.remove(test)
        assignments.append(assignment)
        bound |= dict.fromkeys(variables(assignment.arguments))
    return Join(patterns, assignments, tests, list(bound))


def _as_assignment(guard: Guard, bound: dict[Variable, None]) -> Guard | None:
    for target, source in (guard.arguments, guard.arguments[::-1]) if guard.name == "=" and guard.positive else ():
        if type(target) is Variable and target not in bound and all(each in bound for each in variables([source])):
            return guard._replace(arguments=(target, source))
    return None


def unbound_variable(rule: Rule) -> Variable | None:
    """A variable of the head or of a guard to which the body gives no value."""
    bound = join_of(rule.body, rule.guards).bound
    used = [*rule.head.arguments, *(term for each in (*rule.guards, *rule.body) for term in each.arguments)]
    return next((variable for variable in variables(used) if variable not in bound), None)
