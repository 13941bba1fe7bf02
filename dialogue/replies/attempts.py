"""What became of rules in a debate, including those whose conditions were never reached."""

from collections.abc import Iterator

from ...kb.engine.debate import Debate, Fate, Outcome
from ...kb.engine.theory import Theory
from ...kb.logic.expressions import MET
from ...kb.logic.matching import Binding, match, substituted
from ...kb.logic.predicates import MAY, SHOULD, in_mode, kind_named, mode_of
from ...kb.logic.rules import Compound, Force, Literal, Rule, Term, Variable, variables
from .inquiry import is_obvious


def outcomes_of(name: str, policy: Theory, debate: Debate) -> list[Outcome]:
    """Those of one piece of advice: first where it won, and last where it did not apply."""

    def is_own(rule: Rule) -> bool:
        return rule.name == name and rule.head.predicate != MET and rule.force is not Force.DOUBTING

    outcomes = [debate.outcome(rule) for rule in debate.instance.rules if is_own(rule)]
    outcomes = outcomes or [_unreached(rule, {}, debate) for rule in policy.rules if is_own(rule)]
    return sorted(outcomes, key=lambda each: (each.fate is not Fate.ACCEPTED, each.fate is Fate.UNMET))


def outcomes_for(goal: Literal, policy: Theory, debate: Debate) -> Iterator[Outcome]:
    """Those of every piece of advice whose conclusion fits the goal."""
    goals = [goal, in_mode(goal, SHOULD)] if mode_of(goal) == MAY else [goal]
    for rule in policy.rules:
        if not rule.name or rule.force is Force.DOUBTING:
            continue
        for each in goals:
            if (binding := _concluding(rule, each)) is None:
                continue
            instances = debate.instance.concluding(substituted(rule.head, binding))
            own = [one for one in instances if one.name == rule.name and (one.body == rule.body or not rule.is_ground)]
            yield from [debate.outcome(one) for one in own] or [_unreached(rule, binding, debate)]


def _concluding(rule: Rule, goal: Literal) -> Binding | None:
    """A value counts for every comparison that it meets."""
    if not goal.test:
        return match(rule.head, goal)
    binding = match(rule.head._replace(test=None, positive=True), goal._replace(test=None, positive=True))
    return binding if binding is not None and rule.head.range.decides(goal.range) else None


def _unreached(rule: Rule, binding: Binding, debate: Debate) -> Outcome:
    """A rule that modus ponens never got to: bind its variables as far as what holds allows."""
    kinds = [
        each
        for each in rule.body
        if kind_named(each) and type(each.arguments[0]) is Variable and each.arguments[0] not in binding
    ]

    def fits(wider: Binding) -> bool:
        bound = (substituted(each, wider) for each in kinds)
        return all(variables(each.arguments) or debate.holds(each) for each in bound)

    for literal in (*(each for each in rule.body if each not in kinds), *kinds):
        pattern = substituted(literal, binding)
        if variables(pattern.arguments) and not pattern.test:
            for held in (*debate.context, *debate.reached):
                found = match(pattern, held if held.positive == pattern.positive else -held)
                if found and fits(binding | found):
                    binding = binding | found
                    break
    body = tuple(substituted(each, binding) for each in rule.body)
    unmet = [each for each in body if not debate.holds(each) and not is_obvious(each)]

    def is_said_by_noun(kind: Literal) -> bool:
        """Another condition names the thing, and so its kind."""
        return kind in kinds and any(kind.arguments[0] in _inside(other) for other in unmet if other != kind)

    return Outcome(rule._replace(body=body), Fate.UNMET, tuple(each for each in unmet if not is_said_by_noun(each)))


def _inside(literal: Literal) -> list[Term]:
    inner = (each for term in literal.arguments if type(term) is Compound for each in term.arguments)
    return [*literal.arguments, *inner]
