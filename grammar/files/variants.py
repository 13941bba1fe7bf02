"""Rules that only some situations call for, about whoever holds a role."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

from ...kb.logic.matching import replaced, substituted
from ...kb.logic.predicates import IS, owned, owned_noun
from ...kb.logic.rules import Compound, Literal, Rule, Term, Variable, subterms, variables
from ..lexicon.entries import entry, words


def renamed_in(literal: Literal, names: Mapping[Term, Term]) -> Literal:
    """ "Sam is my spouse" has to go on naming the role."""
    if literal.predicate != IS:
        return _to_the_end(literal, names)
    holder, role = literal.arguments
    if type(role) is Compound:
        role = role._replace(arguments=_to_the_end(Literal("", role.arguments), names).arguments)
    return literal._replace(arguments=(replaced(holder, names), role))


def _to_the_end(literal: Literal, names: Mapping[Term, Term]) -> Literal:
    """The manager of the owner is the manager of Paul, who is Nina."""
    for _ in range(3):
        literal = substituted(literal, names)
    return literal


def for_holders(rule: Rule, holders: Mapping[Term, list[Term]]) -> Iterator[Rule]:
    """Once S is my spouse, advice about my spouse is advice about S; and so for "a pupil's guardian"."""
    terms = dict.fromkeys(term for each in rule.literals() for term in subterms(each.arguments)) if holders else {}
    roles = [each for each in terms if each in holders]
    choices = [
        [*holders[role], role] if len(holders[role]) > 1 or holders[role][0] in holders else holders[role]
        for role in roles
    ]
    held = {owned_noun(role) for role in holders}
    general = [each for each in terms if owned_noun(each) and owned_noun(each) in held and variables([each])]
    yield from _for_each_of_several(rule, held, holders)
    for chosen in product(*choices):
        named = rule.rewritten(partial(renamed_in, names=dict(zip(roles, chosen, strict=True)))) if roles else rule
        reached = {term for each in named.literals() for term in subterms(each.arguments)} if roles else set()
        if any(each in holders and each not in terms for each in reached):  # The winner's coach is now Ivo's coach.
            yield from for_holders(named, {role: found for role, found in holders.items() if role not in roles})
            continue
        yield named
        for size in range(1, len(general) + 1):
            holding: dict[Term, Term] = {
                role: Variable(f"{owned_noun(role)} {place}") for place, role in enumerate(general[:size])
            }
            other = named.rewritten(partial(renamed_in, names=holding))
            links = tuple(renamed_in(Literal(IS, (holder, role)), holding) for role, holder in holding.items())
            if other != named:
                yield other._replace(body=(*other.body, *links))


def _for_each_of_several(rule: Rule, held: set[str], holders: Mapping[Term, list[Term]]) -> Iterator[Rule]:
    """What is concluded of a member's children is concluded of each child."""
    for several in (each for each in rule.head.arguments if type(each) is Compound and holders):
        noun = entry(owned_noun(several))
        if noun.plural and noun.singular in held and noun.singular in words("people"):
            one = Variable(f"{noun.singular} 0")
            link = Literal(IS, (one, owned(several.arguments[0], noun.singular)))
            yield rule._replace(head=substituted(rule.head, {several: one}), body=(*rule.body, link))
