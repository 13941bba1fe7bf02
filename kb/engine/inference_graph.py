"""The inference graph (Machine Coaching, proof of Theorem 4.2): the instances of rules that modus ponens reaches.

Conflicts and priorities play no part: the semantics decide among the instances.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from ..logic.matching import Signature, signature
from ..logic.rules import Conflict, Conjunction, Force, Literal, Rule
from .joins import Joins, Needed, Reached
from .safety import reached
from .templates import Templates, template_of


class InferenceGraph:
    """The rules of a policy, indexed for forward chaining from any facts."""

    def __init__(self, rules: Sequence[Rule], conflicts: Iterable[Conflict] = ()) -> None:
        awaited = _awaited(rules)
        self._needed = [Needed(rule, _required(rule, awaited)) for rule in rules]
        self._templates = list(map(template_of, self._needed))
        self.has_joins = not all(self._templates)
        self._conflicts = conflicts
        self._prepared: dict[frozenset[Signature], tuple[Joins | None, Templates, set[Signature]]] = {}

    def instances(self, facts: Iterable[Literal]) -> list[Rule]:
        return self._reached(list(facts), frozenset())[0].instances

    def shortened(self, facts: Collection[Literal]) -> tuple[Reached, list[Literal]]:
        """What nothing contests needs no argument, so it is given as literals, in place of its rules' instances.

        Also those of the literals that the remaining rules read.
        """
        if not self.has_joins:
            return self._reached(facts, frozenset())
        denied = {(each.predicate, len(each.arguments), not each.positive) for each in facts}
        return self._reached(facts, self._uncontested(denied & self._concluding.keys()))

    def _reached(self, facts: Collection[Literal], settled: frozenset[Signature]) -> tuple[Reached, list[Literal]]:
        if settled not in self._prepared:
            self._prepared[settled] = self._prepare(settled)
        joins, templates, read = self._prepared[settled]
        joined = joins.run(facts) if joins else Reached([], [])
        if stated := {each for each in facts if signature(each) in settled}:
            joined = joined._replace(literals=[each for each in joined.literals if each not in stated])
        known = [each for each in joined.literals if signature(each) in read] if read else []
        found = templates.instances([*facts, *known, *(rule.head for rule in joined.instances)])
        return joined._replace(instances=[*found, *joined.instances]), known

    def _prepare(self, settled: frozenset[Signature]) -> tuple[Joins | None, Templates, set[Signature]]:
        if not self.has_joins:
            return None, Templates(list(filter(None, self._templates))), set()
        pairs = list(zip(self._needed, self._templates, strict=True))
        feeding = self._leading_to(each.rule for each, template in pairs if not template)
        settled &= feeding
        left = [(each, template) for each, template in pairs if signature(each.rule.head) not in settled]
        others = [
            each
            for each, template in pairs
            if signature(each.rule.head) in settled or (template and not feeding.isdisjoint(_heads(each.rule)))
        ]
        read = {signature(literal) for each, _ in left for literal in each.rule.literals()} & settled
        joins = Joins([each for each, template in left if not template], others, settled)
        return joins, Templates([template for _, template in left if template]), read

    @cached_property
    def _concluding(self) -> dict[Signature, list[Rule]]:
        found = defaultdict(list)
        for rule, _ in self._needed:
            for each in _heads(rule):
                found[each].append(rule)
        return dict(found)

    def _leading_to(self, rules: Iterable[Rule]) -> set[Signature]:
        """The predicates of the rules, and of all that those rest on."""
        found, todo = set(), list(rules)
        for rule in todo:
            for each in set(map(signature, reached(rule.literals()))) - found:
                found.add(each)
                todo += self._concluding.get(each, ())
        return found & self._concluding.keys()

    def _uncontested(self, denied: set[Signature]) -> frozenset[Signature]:
        """The predicates that are plain Datalog: whatever modus ponens reaches, holds."""
        conflicting, resting = {each.predicate for pair in self._conflicts for each in pair}, defaultdict(set)
        todo = list(denied)
        for head, rules in self._concluding.items():
            name, size, positive = head
            is_opposed = name[:1] == "#" or name in conflicting or (name, size, not positive) in self._concluding
            if is_opposed or any(rule.exceptions or rule.force for rule in rules):
                todo.append(head)
            for literal in (each for rule in rules for each in rule.body):
                resting[signature(literal)].add(head)
                todo += [head] if literal.test else []
        for each in todo:
            todo += resting.pop(each, ())
        return frozenset(self._concluding.keys() - todo)


def _heads(rule: Rule) -> list[Signature]:
    return list(map(signature, reached([rule.head])))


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
    """Where something waits, a comparison may lack its value."""
    if rule.force is not Force.WAITING and rule.head.predicate not in awaited:
        return rule.body
    return rule.without_tests()
