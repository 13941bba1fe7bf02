"""The inference graph (Machine Coaching, proof of Theorem 4.2): the instances of rules that modus ponens reaches.

This is done here and not by the grounder because users' numbers are exact and unbounded, and because a grounder cannot
be stopped at a limit. Conflicts and priorities play no part: semantics.lp decides among the instances.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from ..errors import AdviseeError, LimitExceeded
from ..logic.expressions import INTERNAL
from ..logic.matching import Binding, extend, replaced, signature, substituted
from ..logic.rules import (
    ARITHMETIC,
    MEASURE,
    Compound,
    Conjunction,
    Force,
    Guard,
    Literal,
    Rule,
    Term,
    Variable,
    subterms,
    variables,
)

MAX_MATCHES = 1_000_000
"""Matches of a condition against a literal, beyond `MATCHES_PER_FACT` for each fact."""
MATCHES_PER_FACT = 50
MAX_COMPUTING_ROUNDS = 10_000
MAX_TERM_SIZE = 50


class _Lookup(NamedTuple):
    """A step of a join: find the literals that match `pattern`, whose `bound` arguments are known by then."""

    pattern: Literal
    bound: tuple[int, ...]


_Plan = tuple[_Lookup | Guard, ...]


def reached(literal: Literal) -> tuple[Literal, ...]:
    """The nodes that stand for a literal. A comparison needs only that something is known of its quantities."""
    return (literal,) if literal.test is None else tuple(Literal(MEASURE, (each,)) for each in literal.quantities)


def _awaited(rules: Sequence[Rule]) -> set[str]:
    """The predicates of the conclusions on which rules that wait rest."""
    needs = defaultdict(set)
    for rule in rules if any(rule.force is Force.WAITING for rule in rules) else ():
        key = None if rule.force is Force.WAITING else rule.head.predicate
        needs[key].update(each.predicate for each in rule.body if each.test is None)
    found, todo = set(), list(needs.pop(None, ()))
    for name in todo:
        found.add(name)
        todo += needs.pop(name, ())
    return found


def _required(rule: Rule, awaited: set[str]) -> Conjunction:
    """The conditions without which a rule plays no part. Where something waits, a comparison may lack its value."""
    if rule.force is not Force.WAITING and rule.head.predicate not in awaited:
        return rule.body
    return rule.without_tests()


def _nodes(conjunction: Conjunction) -> list[Literal]:
    return list(dict.fromkeys(node for literal in conjunction for node in reached(literal)))


def _inputs(guard: Guard, bound: set[Variable]) -> Guard | None:
    """The guard, with any variable that it binds put first, if it can run once `bound` are known."""
    missing = [set(variables([term])) - bound for term in guard.arguments]
    if not any(missing):
        return guard
    if guard.name == "=" and guard.positive:
        for target, source in ((0, 1), (1, 0)):
            if type(guard.arguments[target]) is Variable and not missing[source]:
                return guard._replace(arguments=(guard.arguments[target], guard.arguments[source]))
    return None


def _plan(patterns: Iterable[Literal], guards: Iterable[Guard], bound: set[Variable]) -> _Plan:
    """Order a join so that each step is as constrained as it can be. Adds the variables that it binds to `bound`."""
    steps: list[_Lookup | Guard] = []
    patterns, guards = list(patterns), list(guards)
    while True:
        for guard in guards:
            if ready := _inputs(guard, bound):
                guards.remove(guard)
                steps.append(ready)
                bound.update(variables(guard.arguments))
                break
        else:
            if not patterns:
                return tuple(steps)
            pattern = min(patterns, key=lambda each: _freedom(each, bound))
            patterns.remove(pattern)
            known = tuple(i for i, term in enumerate(pattern.arguments) if bound.issuperset(variables([term])))
            steps.append(_Lookup(pattern, known))
            bound.update(variables(pattern.arguments))


def _freedom(pattern: Literal, bound: set[Variable]) -> tuple[bool, bool]:
    found = variables(pattern.arguments)
    return not bound.issuperset(found), bound.isdisjoint(found)


def _without_arithmetic(rule: Rule) -> tuple[list[Literal], list[Guard]]:
    """The body as patterns and guards: `p(X+1)` becomes `p(V), V = X+1`."""
    patterns, guards, fresh = [], list(rule.guards), count()
    for node in _nodes(rule.body):
        arguments = list(node.arguments)
        for place, term in enumerate(arguments):
            if type(term) is Compound and term.functor in ARITHMETIC:
                arguments[place] = Variable(f"#{next(fresh)}")
                guards.append(Guard("=", (arguments[place], term)))
        patterns.append(node._replace(arguments=tuple(arguments)))
    return patterns, guards


def unbound_variable(rule: Rule) -> Variable | None:
    """A variable of the head or of a guard to which the body gives no value."""
    bound: set[Variable] = set()
    _plan(*_without_arithmetic(rule), bound)
    used = [*rule.head.arguments, *(term for each in (*rule.guards, *rule.body) for term in each.arguments)]
    return next((variable for variable in variables(used) if variable not in bound), None)


def _trigger(literal: Literal) -> object:
    first = literal.arguments[0] if literal.predicate == MEASURE else None
    return signature(literal), first.functor if type(first) is Compound else None


class _General:
    """A rule with variables, and its joins, each planned when first needed."""

    def __init__(self, rule: Rule, required: Conjunction) -> None:
        self.rule = rule
        self.patterns, self.guards = _without_arithmetic(rule._replace(body=required))
        self.plans: dict[int | None, _Plan] = {}
        builds = rule.head.predicate not in INTERNAL and any(type(term) is Compound for term in rule.head.arguments)
        self.computes = bool(self.guards) or builds
        bound = {v for each in (*self.patterns, *self.guards) for v in variables(each.arguments)}
        self.exceptions = [(each, _plan(_nodes(each), (), set(bound))) for each in rule.exceptions]

    def after(self, first: int | None) -> _Plan:
        if first not in self.plans:
            rest = [pattern for place, pattern in enumerate(self.patterns) if place != first]
            bound = set() if first is None else set(variables(self.patterns[first].arguments))
            self.plans[first] = _plan(rest, self.guards, bound)
        return self.plans[first]


class InferenceGraph:
    """The rules of a policy, indexed for forward chaining from any facts."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.ground: list[Rule] = []
        self.sizes: list[int] = []
        self.waiting: dict[Literal, list[int]] = defaultdict(list)
        self.general: list[_General] = []
        self.triggers: dict[object, list[tuple[_General, int]]] = defaultdict(list)
        awaited = _awaited(rules)
        for rule in rules:
            if rule.is_ground:
                nodes = _nodes(_required(rule, awaited))
                for node in nodes:
                    self.waiting[node].append(len(self.ground))
                self.ground.append(rule)
                self.sizes.append(len(nodes))
            else:
                self.general.append(general := _General(rule, _required(rule, awaited)))
                for place, pattern in enumerate(general.patterns):
                    self.triggers[_trigger(pattern)].append((general, place))

    def instances(self, facts: Iterable[Literal]) -> list[Rule]:
        return _Chaining(self).run(facts)


class _Chaining:
    def __init__(self, graph: InferenceGraph) -> None:
        self.graph = graph
        self.known: set[Literal] = set()
        self.tables: dict[object, list[tuple[Term, ...]]] = defaultdict(list)
        self.indexes: dict[object, dict[tuple[int, ...], dict[object, list[tuple[Term, ...]]]]] = defaultdict(dict)
        self.budget = MAX_MATCHES

    def run(self, facts: Iterable[Literal]) -> list[Rule]:
        graph = self.graph
        missing = graph.sizes.copy()
        found = [rule for rule, size in zip(graph.ground, missing, strict=True) if not size]
        matches = [(each, b) for each in graph.general if not each.patterns for b in self.join(each.after(None), {})]
        frontier = [*facts, *(rule.head for rule in found), *(substituted(g.rule.head, b) for g, b in matches)]
        self.budget += MATCHES_PER_FACT * len(frontier)
        computing_rounds = 0
        while frontier:
            nodes, frontier, computed = _nodes(tuple(frontier)), [], None
            for node in nodes:
                if node in self.known:
                    continue
                self.add(node)
                for index in graph.waiting.get(node, ()):
                    missing[index] -= 1
                    if not missing[index]:
                        found.append(graph.ground[index])
                        frontier.append(graph.ground[index].head)
                for general, binding in self.triggered(node) if graph.general else ():
                    head = substituted(general.rule.head, binding)
                    if general.computes:
                        if any(map(_is_undefined, head.arguments)):
                            continue
                        computed = general.rule
                        if sum(1 for _ in subterms(head.arguments)) > MAX_TERM_SIZE:
                            raise _endless(computed)
                    matches.append((general, binding))
                    frontier.append(head)
            computing_rounds += computed is not None
            if computed and computing_rounds > MAX_COMPUTING_ROUNDS:
                raise _endless(computed)
        return found + list(dict.fromkeys(self.instance(general, binding) for general, binding in matches))

    def add(self, node: Literal) -> None:
        self.known.add(node)
        if self.graph.general:
            key = signature(node)
            self.tables[key].append(node.arguments)
            for places, index in self.indexes[key].items():
                index[tuple([node.arguments[place] for place in places])].append(node.arguments)

    def triggered(self, node: Literal) -> Iterator[tuple[_General, Binding]]:
        for key in dict.fromkeys([_trigger(node), (signature(node), None)]):
            for general, place in self.graph.triggers.get(key, ()):
                binding: Binding = {}
                if extend(binding, general.patterns[place].arguments, node.arguments):
                    for complete in self.join(general.after(place), binding):
                        yield general, complete

    def join(self, plan: _Plan, binding: Binding) -> list[Binding]:
        bindings = [binding]
        for step in plan:
            if isinstance(step, Guard):
                bindings = [each for each in bindings if _passes(step, each)]
            elif len(step.bound) == len(step.pattern.arguments):
                bindings = [each for each in bindings if substituted(step.pattern, each) in self.known]
            else:
                bindings = self.look_up(step, bindings)
            if not bindings:
                break
        return bindings

    def look_up(self, step: _Lookup, bindings: list[Binding]) -> list[Binding]:
        key, patterns = signature(step.pattern), step.pattern.arguments
        index = self.indexes[key].get(step.bound)
        if index is None:
            index = self.indexes[key][step.bound] = defaultdict(list)
            for row in self.tables[key]:
                index[tuple([row[place] for place in step.bound])].append(row)
        rows = [index.get(tuple([replaced(patterns[place], each) for place in step.bound]), ()) for each in bindings]
        self.budget -= sum(map(len, rows))
        if self.budget < 0:
            raise LimitExceeded(
                f"The rules combine these facts in more than {MAX_MATCHES:,} ways.",
                "Look for a rule whose conditions share no variable, and link them.",
            )
        pairs = ((binding.copy(), row) for binding, found in zip(bindings, rows, strict=True) for row in found)
        return [binding for binding, row in pairs if extend(binding, patterns, row)]

    def instance(self, general: _General, binding: Binding) -> Rule:
        rule = general.rule
        exceptions = tuple(
            tuple([substituted(literal, complete) for literal in exception])
            for exception, plan in general.exceptions
            for complete in self.join(plan, binding)
        )
        body = tuple([substituted(literal, binding) for literal in rule.body])
        return Rule(rule.name, body, substituted(rule.head, binding), rule.rank, exceptions, force=rule.force)


def _is_undefined(value: Term) -> bool:
    """Arithmetic that could not be done, on a name or with a division by zero. The rule then does not apply."""
    return type(value) is Compound and value.functor in ARITHMETIC


def _passes(guard: Guard, binding: Binding) -> bool:
    """Run a guard. One that binds a variable adds it to `binding`."""
    values = [replaced(term, binding) for term in guard.arguments]
    if any(map(_is_undefined, values)):
        return False
    if guard.function:
        try:
            return bool(guard.function(*values)) == guard.positive
        except AdviseeError:
            raise
        except Exception as error:
            cause = f"The function bound to ?{guard.name} failed on {values}: {error!r}."
            raise AdviseeError(cause, "Mend the function or the facts.") from error
    left, right = values
    if guard.name == "<":
        numbers = isinstance(left, int | Fraction) and isinstance(right, int | Fraction)
        return numbers and (left < right) == guard.positive  # pyright: ignore[reportOperatorIssue]
    if type(left) is Variable:
        binding[left] = right
        return True
    return (left == right) == guard.positive


def _endless(rule: Rule) -> LimitExceeded:
    return LimitExceeded(
        f"Rule {rule.name} keeps making new values and may never stop.", "Give it a condition that bounds it."
    )
