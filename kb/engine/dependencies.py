"""The order in which quantities can be worked out: each after all that it, or a rule for it, depends on."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache

from ..errors import Circular
from ..logic.expressions import INTERNAL, MEMBER, MET, TOTALS, Operator, leaves, operator_of, valued
from ..logic.rules import MEASURE, Compound, Conflict, Literal, Rule, Term, variables
from ..support.graphs import components

_Node = tuple[str, Hashable]
_ONE, _GENERAL, _EVERY = "one", "general", "every"
"""A node stands for one ground subject, for the rules with variables of a family, or for the whole family."""


def _subject(literal: Literal) -> Literal | Term:
    return literal.arguments[0] if literal.predicate == MEASURE or valued(literal) is not None else literal.atom


def _family(subject: Literal | Term) -> Hashable:
    """What a subject shares with every pattern that matches it."""
    if isinstance(subject, Literal):
        if subject.predicate == MET:
            return subject.arguments[:2]
        return (MEMBER, _family(subject.arguments[0])) if subject.predicate == MEMBER else subject.predicate
    if type(subject) is not Compound:
        return "term", subject if type(subject) is str else None
    if type(subject.functor) is Operator:
        return subject.functor, *(each if type(each) is int else _family(each) for each in subject.arguments)
    return "functor", subject.functor


def _is_ground(subject: Literal | Term) -> bool:
    return not variables(subject.arguments if isinstance(subject, Literal) else [subject])


def _giving(subject: Literal | Term) -> _Node:
    return (_ONE, subject) if _is_ground(subject) else (_GENERAL, _family(subject))


def _needing(subject: Literal | Term) -> _Node:
    return (_ONE, subject) if _is_ground(subject) else (_EVERY, _family(subject))


def _needs(rule: Rule, needing: Callable[[Literal | Term], _Node]) -> Iterator[_Node]:
    yield from {
        needing(each)
        for part in (rule.body, *rule.exceptions)
        for literal in part
        for each in literal.quantities or [literal.atom]
    }
    if valued(rule.head) is not None:
        yield from _read_by(rule.head.arguments[1])
    elif rule.head.predicate == MEMBER:
        yield from _read_by(rule.head.arguments[2])


def _read_by(expression: Term) -> Iterator[_Node]:
    for leaf in leaves(expression):
        if operator_of(leaf) in TOTALS and type(leaf) is Compound:
            yield _EVERY, (MEMBER, _family(leaf.arguments[0]))
        else:
            yield (_EVERY, Operator.ONLY) if operator_of(leaf) else _needing(leaf)


class Levels:
    """For each quantity that is worked out, how many others have to be worked out before it, one after another."""

    def __init__(self, rules: Sequence[Rule], conflicts: Iterable[Conflict]) -> None:
        self._edges: dict[_Node, set[_Node]] = defaultdict(set)
        self._computed: dict[_Node, Rule] = {}
        needing = cache(_needing)
        for rule in rules:
            subject = _subject(rule.head)
            self._edges[node := _giving(subject)].update(_needs(rule, needing))
            self._edges[_EVERY, _family(subject)].add(node)
            if valued(rule.head) is not None:
                self._computed[node] = rule if rule.name else self._computed.get(node, rule)
        for left, right in (pair for each in conflicts for pair in (each, each[::-1])):
            if left.predicate not in INTERNAL:
                self._edges[_giving(_subject(left))].add(_needing(_subject(right)))
        if any((_EVERY, Operator.ONLY) in each for each in self._edges.values()):
            self._leave_only_for_last()
        self._levels: dict[_Node, int] = {}
        for nodes in components(list(self._computed), self._after):
            self._place(nodes)
        self.count = max(self._levels.values(), default=0)

    def of(self, quantity: Term) -> int:
        return self._levels.get((_ONE, quantity)) or self._levels.get((_GENERAL, _family(quantity)), self.count)

    def _after(self, node: _Node) -> list[_Node]:
        general = [(_GENERAL, _family(node[1]))] if node[0] == _ONE else []  # pyright: ignore[reportArgumentType]
        return [*self._edges.get(node, ()), *general]

    def _place(self, nodes: list[_Node]) -> None:
        needed = {other for node in nodes for other in self._after(node)}
        computed = [self._computed[node] for node in nodes if node in self._computed]
        if computed and not needed.isdisjoint(nodes):
            raise Circular(list(dict.fromkeys(rule.name for rule in computed if rule.name)))
        level = max((self._levels.get(other, 0) for other in needed), default=0)
        self._levels.update(dict.fromkeys(nodes, level + bool(computed)))

    def _leave_only_for_last(self) -> None:
        """ "The only quantity in miles" may be any that does not itself rest on such a one."""
        resting = {(_EVERY, Operator.ONLY)}
        for nodes in components(list(self._computed), self._after):
            if any(other in resting for node in nodes for other in self._after(node)):
                resting.update(nodes)  # pyright: ignore[reportArgumentType]
        self._edges[_EVERY, Operator.ONLY] = set(self._computed) - resting
