"""Rules about one individual, or about none. They need no join: each is its ground twin, once for each individual."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..deadline import check_time
from ..logic.matching import Binding, extend, signature, substituted
from ..logic.rules import ARITHMETIC, MEASURE, Compound, Conjunction, Literal, Rule, Term, Variable, subterms, variables
from . import joins
from .joins import Needed
from .safety import reached

_ONE = Variable("")
"""Stands for the individual in every template, so that they share their conditions."""


class _Part(NamedTuple):
    """A literal of a rule, as templates see it."""

    variables: frozenset[Variable]
    computes: bool
    general: tuple[Literal, ...]
    ground: tuple[Literal, ...]
    """Its nodes, with and without the individual."""


class Template(NamedTuple):
    rule: Rule
    general: frozenset[Literal]
    ground: frozenset[Literal]
    """The nodes that it needs."""
    is_ground: bool


@lru_cache(maxsize=200_000)
def _part(literal: Literal) -> _Part:
    found = frozenset(variables(literal.arguments))
    computes = any(type(each) is Compound and each.functor in ARITHMETIC for each in subterms(literal.arguments))
    nodes = reached([substituted(literal, dict.fromkeys(found, _ONE)) if found and not computes else literal])
    general = tuple(each for each in nodes if found and variables(each.arguments))
    return _Part(found, computes, general, tuple(each for each in nodes if each not in general))


def template_of(needed: Needed) -> Template | None:
    """None for a rule that takes a join."""
    rule, conditions = needed
    parts = list(map(_part, rule.literals()))
    named = frozenset().union(*[each.variables for each in parts])
    if rule.guards or len(named) > 1 or (named and any(each.computes for each in parts)):
        return None
    parts = parts[: len(conditions)] if conditions is rule.body else list(map(_part, conditions))
    general = frozenset([node for each in parts for node in each.general])
    if named and not general:
        return None
    return Template(rule, general, frozenset([node for each in parts for node in each.ground]), not named)


def _key(node: Literal) -> object:
    first = node.arguments[0] if node.predicate == MEASURE else None
    return signature(node), first.functor if type(first) is Compound else None


class Templates:
    def __init__(self, templates: Sequence[Template]) -> None:
        self.templates = templates
        self.needing: dict[Literal, list[int]] = defaultdict(list)
        for place, each in enumerate(templates):
            for node in (*each.general, *each.ground):
                self.needing[node].append(place)
        self.patterns: dict[object, list[Literal]] = defaultdict(list)
        for node in self.needing:
            if _part(node).variables:
                self.patterns[_key(node)].append(node)

    def instances(self, known: Iterable[Literal]) -> list[Rule]:
        """Those that modus ponens reaches."""
        return _Chaining(self).run(known) if self.templates else []


class _Chaining:
    def __init__(self, index: Templates) -> None:
        self._index, self._templates = index, index.templates
        self._known: set[Literal] = set()
        self._lacking = [len(each.ground) for each in self._templates]
        self._met: dict[Term, dict[int, int]] = {}
        """For each individual, how many of its conditions each template has found."""
        self._ready: dict[int, list[Term]] = defaultdict(list)
        """The individuals that wait only for a template's ground conditions."""
        self._about = cache(_about)

    def run(self, known: Iterable[Literal]) -> list[Rule]:
        templates, nodes = self._templates, reached(known)
        most = joins.MAX_MATCHES + joins.MATCHES_PER_FACT * len(nodes) + len(templates)
        found: list[tuple[int, Term]] = [
            (i, "") for i, each in enumerate(templates) if not (each.general or each.ground)
        ]
        nodes += reached(templates[place].rule.head for place, _ in found)
        for node in nodes:
            if node in self._known:
                continue
            check_time()
            self._known.add(node)
            for place, individual in self._completed_by(node):
                if joins.is_overgrown(individual):
                    raise joins.endless(templates[place].rule)
                found.append((place, individual))
                nodes += reached([self._about(templates[place].rule.head, individual)])
            if len(found) > most:
                raise joins.too_many()
        return [self._instance(templates[place], individual) for place, individual in found]

    def _completed_by(self, node: Literal) -> Iterator[tuple[int, Term]]:
        index, templates, lacking = self._index, self._templates, self._lacking
        for place in index.needing.get(node, ()):
            lacking[place] -= 1
            if not lacking[place]:
                yield from (
                    (place, each) for each in (self._ready.pop(place, ()) if templates[place].general else [""])
                )
        for key in {_key(node): None, (signature(node), None): None} if index.patterns else ():
            for pattern in index.patterns.get(key, ()):
                binding: Binding = {}
                if not extend(binding, pattern.arguments, node.arguments):
                    continue
                met = self._met.setdefault(individual := binding[_ONE], {})
                for place in index.needing[pattern]:
                    met[place] = count = met.get(place, 0) + 1
                    if count == len(templates[place].general):
                        if lacking[place]:
                            self._ready[place].append(individual)
                        else:
                            yield place, individual

    def _instance(self, template: Template, individual: Term) -> Rule:
        if template.is_ground:
            return template.rule
        name, body, head, rank, exceptions, _, force = template.rule
        kept = (self._all_about(each, individual) for each in exceptions)
        exceptions = tuple([each for each in kept if self._known.issuperset(reached(each))]) if exceptions else ()
        return Rule(name, self._all_about(body, individual), self._about(head, individual), rank, exceptions, (), force)

    def _all_about(self, literals: Conjunction, individual: Term) -> Conjunction:
        return tuple([self._about(each, individual) for each in literals])


def _about(literal: Literal, individual: Term) -> Literal:
    named = _part(literal).variables
    return substituted(literal, dict.fromkeys(named, individual)) if named else literal
