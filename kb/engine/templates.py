"""Rules that need no join, as those about one individual: any one of their conditions gives all their variables.

Such a rule is a template. It is its ground twin, once for each thing that it is about.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..deadline import check_time
from ..logic.matching import Binding, extend, signature, substituted
from ..logic.ranges import Range
from ..logic.rules import ARITHMETIC, Compound, Conjunction, Literal, Rule, Term, Variable, subterms, variables
from . import joins
from .joins import Needed
from .safety import reached
from .topics import TopicIndex, topics

_ANY_FIGURE = Range.everything("")

Nodes = frozenset[Literal]
Things = tuple[Term, ...]
"""A value for each variable, in the order of their names."""


class _Part(NamedTuple):
    """A literal of a rule, as templates see it."""

    variables: frozenset[Variable]
    takes_a_join: bool
    general: tuple[Literal, ...]
    """Its nodes that have variables, with those numbered so that templates share them."""
    ground: tuple[Literal, ...]


class Template(NamedTuple):
    rule: Rule
    variables: tuple[Variable, ...]
    general: Nodes
    ground: Nodes
    """The nodes that it needs."""


@lru_cache(maxsize=200_000)
def _part(literal: Literal) -> _Part:
    if literal.test and literal.test != _ANY_FIGURE:  # Comparisons that differ only in their figures share one.
        return _part(Literal(literal.predicate, literal.arguments, test=_ANY_FIGURE))
    named = frozenset(variables(literal.arguments))
    computes = any(type(each) is Compound and each.functor in ARITHMETIC for each in subterms(literal.arguments))
    nodes = [(node, set(variables(node.arguments))) for node in reached([literal])]
    if computes or any(own and own != named for _, own in nodes):
        return _Part(named, True, (), tuple(reached([literal])))
    numbered: Binding = {each: Variable(str(place)) for place, each in enumerate(sorted(named))}
    general = tuple(substituted(node, numbered) for node, own in nodes if own)
    return _Part(named, False, general, tuple(node for node, own in nodes if not own))


def template_of(needed: Needed) -> Template | None:
    """None for a rule that takes a join."""
    rule, conditions = needed
    found = None if rule.guards else _needs(conditions, rule.literals())
    return found and Template(rule, *found)


@lru_cache(maxsize=200_000)
def _needs(conditions: Conjunction, literals: Conjunction) -> tuple[tuple[Variable, ...], Nodes, Nodes] | None:
    parts = list(map(_part, literals))
    named = frozenset().union(*[each.variables for each in parts])
    if named and any(each.takes_a_join for each in parts):
        return None
    parts = list(map(_part, conditions))
    general = frozenset([node for each in parts for node in each.general])
    if named and not (general and all(each.variables == named for each in parts if each.general)):
        return None
    return tuple(sorted(named)), general, frozenset([node for each in parts for node in each.ground])


class Templates:
    def __init__(self, templates: Sequence[Template]) -> None:
        self.templates = templates
        self.needing: dict[Literal, list[int]] = defaultdict(list)
        for place, each in enumerate(templates):
            for node in (*each.general, *each.ground):
                self.needing[node].append(place)
        general = (each for each in self.needing if _part(each).variables)
        self.patterns = TopicIndex((topics(each)[0], each) for each in general)

    def instances(self, known: Iterable[Literal]) -> list[Rule]:
        """Those that modus ponens reaches."""
        return _Chaining(self).run(known) if self.templates else []


class _Chaining:
    def __init__(self, index: Templates) -> None:
        self._index, self._templates = index, index.templates
        self._known: set[Literal] = set()
        self._lacking = [len(each.ground) for each in self._templates]
        self._met: dict[Things, dict[int, int]] = defaultdict(dict)
        """How many of its conditions each template has found to hold of the things."""
        self._ready: dict[int, list[Things]] = defaultdict(list)
        """The things that wait only for a template's ground conditions."""
        self._made: dict[object, Literal] = {}

    def run(self, known: Iterable[Literal]) -> list[Rule]:
        templates, nodes = self._templates, reached(known)
        most = joins.MAX_MATCHES + joins.MATCHES_PER_FACT * len(nodes) + len(templates)
        found: list[tuple[Template, Things]] = [(each, ()) for each in templates if not (each.general or each.ground)]
        nodes += reached(each.rule.head for each, _ in found)
        for node in nodes:
            if node in self._known:
                continue
            check_time()
            self._known.add(node)
            for template, things in self._completed_by(node):
                if any(map(joins.is_overgrown, things)):
                    raise joins.endless(template.rule)
                found.append((template, things))
                nodes += reached(self._about((template.rule.head,), template, things))
            if len(found) > most:
                raise joins.too_many()
        return [self._instance(*each) for each in found]

    def _completed_by(self, node: Literal) -> Iterator[tuple[Template, Things]]:
        index, templates, lacking = self._index, self._templates, self._lacking
        for place in index.needing.get(node, ()):
            lacking[place] -= 1
            if not lacking[place]:
                waiting = self._ready.pop(place, ()) if templates[place].general else [()]
                yield from ((templates[place], things) for things in waiting)
        for pattern in index.patterns.find(topics(node)[0]):
            binding: Binding = {}
            if signature(pattern) != signature(node) or not extend(binding, pattern.arguments, node.arguments):
                continue
            met = self._met[things := tuple([binding[Variable(str(place))] for place in range(len(binding))])]
            for place in index.needing[pattern]:
                met[place] = count = met.get(place, 0) + 1
                if count == len(templates[place].general):
                    if lacking[place]:
                        self._ready[place].append(things)
                    else:
                        yield templates[place], things

    def _instance(self, template: Template, things: Things) -> Rule:
        if not things:
            return template.rule
        name, body, head, rank, exceptions, _, force = template.rule
        if exceptions:
            unless = (self._about(each, template, things) for each in exceptions)
            exceptions = tuple([each for each in unless if self._known.issuperset(reached(each))])
        literals = self._about((*body, head), template, things)
        return Rule(name, literals[:-1], literals[-1], rank, exceptions, (), force)

    def _about(self, literals: Conjunction, template: Template, things: Things) -> Conjunction:
        found = []
        for literal in literals:
            if (made := self._made.get(key := (literal, template.variables, things))) is None:
                made = self._made[key] = substituted(literal, dict(zip(template.variables, things, strict=True)))
            found.append(made)
        return tuple(found)
