"""Arguments under ground rules. Those under the dual representation are the grounded model (Theorem 4.1)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..logic.context import Context
from ..logic.rules import Literal, Rule
from ..support.graphs import components

Support = Mapping[Literal, Rule | None]
"""The crown rule of a shortest argument for each literal; None for a fact."""


def support(rules: Sequence[Rule], context: Context, without: Literal | None = None) -> Support:
    """Modus ponens from the context, breadth first, never drawing `without`. Earlier rules are tried first."""
    waiting = defaultdict(list)
    for index, rule in enumerate(rules):
        for literal in set(rule.body):
            waiting[literal].append(index)
    missing = [len(set(rule.body)) for rule in rules]
    comparisons = [each for each in (*waiting, *(rule.head for rule in rules)) if each.test and context.decides(each)]
    found: dict[Literal, Rule | None] = dict.fromkeys(each for each in (*context, *comparisons) if each != without)
    frontier, ready = list(found), [index for index, count in enumerate(missing) if not count]
    while frontier or ready:
        for index in (index for literal in frontier for index in waiting.get(literal, ())):
            missing[index] -= 1
            if not missing[index]:
                ready.append(index)
        frontier = []
        for rule in (rules[index] for index in sorted(ready)):
            if rule.head not in found and rule.head != without:
                found[rule.head] = rule
                frontier.append(rule.head)
        ready = []
    return found


def crowns(rules: Sequence[Rule], context: Context) -> list[Rule]:
    """The rules that crown an argument in the context. An argument never passes through its own conclusion."""
    reached = support(rules, context)
    applicable = [rule for rule in rules if all(literal in reached for literal in rule.body)]
    order = {literal: place for place, literal in enumerate(reached)}
    premises = defaultdict(list)
    for rule in applicable:
        premises[rule.head] += rule.body
    cycle = {each: i for i, members in enumerate(components(order, premises.__getitem__)) for each in members}
    detours: dict[Literal, Support] = {}

    def is_crown(rule: Rule) -> bool:
        if all(cycle[each] != cycle[rule.head] or order[each] < order[rule.head] for each in rule.body):
            return True
        if rule.head not in detours:
            detours[rule.head] = support(applicable, context, without=rule.head)
        return all(literal in detours[rule.head] for literal in rule.body)

    return list(filter(is_crown, applicable))


def steps(goals: Sequence[Literal], reached: Support) -> Iterator[tuple[Literal, Rule | None]]:
    """The literals of the argument for the goals, each once and after those that it rests on, with its rule."""
    for (literal,) in components(goals, lambda literal: rule.body if (rule := reached[literal]) else ()):
        yield literal, reached[literal]
