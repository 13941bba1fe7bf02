"""Facts that people state in other words than the rule's: "there is rain" and "it rains", "has" and "contains"."""

from collections.abc import Iterator

from ...kb.logic.predicates import (
    AMBIENT,
    AMOUNT_GAP,
    EXISTS,
    GAP,
    SOMEONE,
    Predicate,
    kind,
    kind_named,
    noun_of,
    parts_of,
    predicate,
)
from ...kb.logic.rules import Compound, Literal, Term
from ..lexicon.entries import entry, is_among, pairs, words

_HAS, _MISSES = predicate("have", [GAP]), predicate("miss", [GAP])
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
    if not positive:
        return
    if name.rest[-2:] == ("by", GAP) and type(way := arguments[-1]) is str and " " in way:
        yield from [literal._replace(arguments=(*arguments[:-1], way.split()[-1]))] if _is_a_way(way) else ()
    for pair in (each for each in pairs("contrary states") if kind_named(literal) in each):
        yield from (-kind(each, arguments[0]) for each in pair if each != kind_named(literal))


def other_counts(clause: Predicate, arguments: tuple[Term, ...]) -> list[Term]:
    """ "The order has 6 items", "it contains 6 items" and "there are 6 items in it" give one number."""
    is_inside = clause.subject[:1] == (AMOUNT_GAP,) and (clause.verb, clause.rest) == ("be", ("in", GAP))
    is_held = clause.verb in ("have", "contain", "include") and clause.rest[:1] == (AMOUNT_GAP,)
    counted = clause.subject if is_inside else clause.rest
    if not (is_inside or is_held) or GAP in counted or not counted[1:] or clause.perfect:
        return []
    forms = [predicate(verb, counted) for verb in ("have", "contain", "include")]
    forms.append(predicate("be", ["in", GAP], subject=counted))
    return [Compound(each, arguments) for each in forms if each != clause and _is_a_thing(arguments[0])]


def _is_a_thing(term: Term) -> bool:
    noun = noun_of(term).rpartition(" ")[2]
    return term != SOMEONE and entry(noun).is_noun and not is_among(noun, "people") and not is_among(noun, "names")


def _is_a_way(name: str) -> bool:
    """Who pays by credit card pays by card."""
    return name.rpartition(" ")[2] in words("ways to pay or go")
