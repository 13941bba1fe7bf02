"""Things that only the wording of a policy names. "Reject damaged parcels" does not say that a parcel is damaged."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...kb.logic.matching import substituted
from ...kb.logic.predicates import ANYTHING, IS, kind_named, mode_of
from ...kb.logic.rules import Conjunction, Literal, Rule, Term, Variable, variables
from ..meaning.implications import closure, is_quality
from ..meaning.lowering import variables_in

_SOME = Variable("")


def without_false_witnesses(given: Sequence[Literal], rules: Sequence[Rule], usage: Mapping[str, str]) -> list[Literal]:
    """What the wording takes for granted, but not of a thing that would then meet "if a parcel is damaged" by itself.

    A fact or a question that names the thing grants the same again.
    """
    about: dict[Term, list[Literal]] = defaultdict(list)
    roles = []
    for literal in given:
        if kind_named(literal) and _is_generic(literal.arguments[0], usage):
            about[literal.arguments[0]].append(literal)
        elif literal.predicate == IS and literal.arguments[0] == literal.arguments[1]:  # The manager is the manager.
            roles.append(literal)
    general = [rule for rule in rules if not rule.is_ground] if about or roles else []
    # What a rule may conclude of any one thing, it may conclude of this one.
    heads = (rule.head for rule in general if rule.head.positive and not mode_of(rule.head))
    concluded = {substituted(head, {each: _SOME}) for head in heads for each in variables(head.arguments[-1:])}
    sought: dict[str, set[Conjunction]] = defaultdict(set)
    for wanted in (each for rule in general for each in _sought(rule)):
        stated = tuple(each for each in wanted if each not in concluded or variables(each.arguments[:-1])) or wanted
        sought[stated[0].predicate].add(stated)

    def is_witness(term: Term) -> bool:
        granted = {substituted(each, {term: _SOME}) for each in (*about[term], *closure(about[term]))}
        return any(granted.issuperset(wanted) for each in granted for wanted in sought.get(each.predicate, ()))

    witnesses = set(filter(is_witness, about)) if sought else set()
    held = {each for each in roles if (Literal(IS, (_SOME, each.arguments[1])),) in sought[IS]}
    return [each for each in given if each not in held and not (kind_named(each) and each.arguments[0] in witnesses)]


def _is_generic(term: Term, usage: Mapping[str, str]) -> bool:
    """ "The claim" is the one in hand, but "claims", "a refund" and "the late claim" may not be there at all."""
    if type(term) is not str:
        return False
    return not usage.get(term, "").startswith("the ") or (" " in term and is_quality(term.split()[0]))


def _sought(rule: Rule) -> Iterator[Conjunction]:
    """What it asks of each thing that only has to exist, as the conclusion is not about it."""
    bound = set(variables(rule.head.arguments))
    in_body = set(variables_in(rule.body))
    for conditions, outer in ((rule.body, bound), *((each, bound | in_body) for each in rule.exceptions)):
        for variable in set(variables_in(conditions)) - outer:
            wanted = (each for each in conditions if variable in variables(each.arguments))
            if found := tuple(substituted(each, {variable: _SOME}) for each in wanted if each.predicate != ANYTHING):
                yield found
