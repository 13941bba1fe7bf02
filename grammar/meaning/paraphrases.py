"""Facts that people state in other words than the rule's: "there is rain" and "it rains", "has" and "contains"."""

from collections.abc import Iterator

from ...kb.logic.predicates import (
    AMBIENT,
    AMOUNT_GAP,
    EXISTS,
    GAP,
    IS,
    SOMEONE,
    Predicate,
    kind,
    kind_named,
    noun_of,
    owned_noun,
    parts_of,
    predicate,
)
from ...kb.logic.rules import Compound, Literal, Term
from ..lexicon.entries import entry, is_among, pairs, words

_HAS, _MISSES = predicate("have", [GAP]), predicate("miss", [GAP])
_IS_HOME, _IS_AT = predicate("be", ["home"]), predicate("be", ["at", GAP])
_MUTUAL = {predicate(verb, [GAP, "to", GAP]) for verb in ("marry", "relate")} | {
    predicate("be", [each, "to", GAP]) for each in ("next", "adjacent")
}
_OUTSIDE: list[Term] = [
    *("outside temperature", "outdoor temperature", "temperature outside"),
    Compound(predicate("be", [AMOUNT_GAP, "outside"]), (AMBIENT,)),
]
_BY_HOW_LONG = ((GAP, AMOUNT_GAP), (GAP, "by", AMOUNT_GAP))
_FALLS = ("rain", "snow", "hail")


def reworded(literal: Literal) -> Iterator[Literal]:
    name, arguments, positive = parts_of(literal.predicate), literal.arguments, literal.positive
    if name is None or name.mode or not arguments:
        return
    if name == EXISTS and arguments[0] in _FALLS:
        yield Literal(predicate(str(arguments[0])), (AMBIENT,), positive)
    elif name.verb in _FALLS and literal.atom == Literal(predicate(name.verb), (AMBIENT,)):
        yield Literal(EXISTS, (name.verb,), positive)
    elif name in (_HAS, _MISSES) and positive == (name == _MISSES) and _is_a_thing(arguments[0]):
        yield Literal(_HAS if positive else _MISSES, arguments, not positive)  # "The form is missing a date."
    elif name in (_IS_HOME, _IS_AT) and arguments[1:] in ((), ("home",)):
        yield (
            Literal(_IS_AT, (*arguments, "home"), positive)
            if name == _IS_HOME
            else Literal(_IS_HOME, arguments[:1], positive)
        )
    elif name in _MUTUAL:
        yield literal._replace(arguments=(*arguments[:-2], arguments[-1], arguments[-2]))
    if not positive:
        return
    if (
        name == IS
        and owned_noun(role := arguments[1]) in words("people")
        and type(role) is Compound
        and role != arguments[0]
    ):
        yield Literal(_HAS, (role.arguments[0], arguments[0]))  # If Cy is Ann's child, Ann has a child.
    if name.rest == (GAP,) and name.verb not in words("verbs of shunning") and (stuff := _stuff_in(arguments[-1])):
        yield literal._replace(arguments=(*arguments[:-1], stuff))
    if name.rest[-2:] == ("by", GAP) and type(way := arguments[-1]) is str and " " in way:
        yield from [literal._replace(arguments=(*arguments[:-1], way.split()[-1]))] if _is_a_way(way) else ()
    for pair in (each for each in pairs("contrary states") if kind_named(literal) in each):
        yield from (-kind(each, arguments[0]) for each in pair if each != kind_named(literal))


def same_quantities(quantity: Term, unit: str) -> list[Term]:
    clause = parts_of(quantity.functor) if type(quantity) is Compound else None
    if quantity in _OUTSIDE:
        return [each for each in _OUTSIDE if each != quantity]
    if clause is None or type(quantity) is not Compound:
        return []
    if clause.verb in words("verbs of putting off") and clause.rest in _BY_HOW_LONG:
        return [quantity._replace(functor=clause.but(rest=each)) for each in _BY_HOW_LONG if each != clause.rest]
    return [] if unit else _other_counts(clause, quantity.arguments)


def _other_counts(clause: Predicate, arguments: tuple[Term, ...]) -> list[Term]:
    """ "The order has 6 items", "it contains 6 items" and "there are 6 items in it" give one number."""
    is_inside = clause.subject[:1] == (AMOUNT_GAP,) and (clause.verb, clause.rest) == ("be", ("in", GAP))
    is_held = clause.verb in ("have", "contain", "include") and clause.rest[:1] == (AMOUNT_GAP,)
    counted = clause.subject if is_inside else clause.rest
    if not (is_inside or is_held) or GAP in counted or not counted[1:] or clause.perfect:
        return []
    forms = [predicate(verb, counted) for verb in ("have", "contain", "include")]
    forms.append(predicate("be", ["in", GAP], subject=counted))
    return [Compound(each, arguments) for each in forms if each != clause and _is_a_thing(arguments[0])]


def _stuff_in(term: Term) -> str:
    """Wine, for "red wine" and "bottle of wine"."""
    *before, stuff = term.split() if type(term) is str and " " in term else ("", "")
    if stuff not in words("mass nouns") and stuff not in words("food and drink") and stuff not in _FALLS:
        return ""
    is_a_sort = (
        not before[1:] and entry(before[0]).is_adjective and before[0] not in words("modifiers that do not narrow")
    )
    return stuff if is_a_sort or (before[1:] == ["of"] and entry(before[0]).singular in words("portions")) else ""


def _is_a_thing(term: Term) -> bool:
    noun = noun_of(term).rpartition(" ")[2]
    return term != SOMEONE and entry(noun).is_noun and not is_among(noun, "people") and not is_among(noun, "names")


def _is_a_way(name: str) -> bool:
    """Who pays by credit card pays by card."""
    return name.rpartition(" ")[2] in words("ways to pay or go")
