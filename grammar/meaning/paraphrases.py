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
    owned,
    owned_noun,
    parts_of,
    predicate,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, measure
from ...kb.logic.units import TEXT
from ..lexicon.entries import entry, is_among, is_person, is_stuff, pairs, pluralised, words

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
_GRADED = ("priority", "severity", "urgency", "risk", "status")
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
        if not is_among(noun_of(arguments[1]), "things with a time") and arguments[1] not in ("target", "goal", "stop"):
            yield Literal(_HAS if positive else _MISSES, arguments, not positive)  # "The form is missing a date."
    elif name in (_IS_HOME, _IS_AT) and arguments[1:] in ((), ("home",)):
        yield (
            Literal(_IS_AT, (*arguments, "home"), positive)
            if name == _IS_HOME
            else Literal(_IS_HOME, arguments[:1], positive)
        )
    elif name in _MUTUAL:
        yield literal._replace(arguments=(*arguments[:-2], arguments[-1], arguments[-2]))
    elif (name.verb, arguments[0], name.rest) == ("leave", SOMEONE, (GAP,)):
        noun = noun_of(arguments[-1])
        is_stock = entry(noun).plural or is_stuff(noun)
        if is_stock and not (name.tense or name.perfect):  # "No milk is left."
            yield Literal(EXISTS, arguments[-1:], positive)
    yield from _by_its_place(literal, name)
    if not positive:
        if name in (_HAS, EXISTS) and arguments[-1] in words("amounts that may be none"):  # "Has no income"
            noun = str(arguments[-1])
            yield measure(owned(arguments[0], noun) if name == _HAS else noun, Range.of("=", 0))
        return
    yield from _as_had(literal)
    if name.rest == (GAP,) and name.verb not in words("verbs of shunning") and (stuff := _stuff_in(arguments[-1])):
        yield literal._replace(arguments=(*arguments[:-1], stuff))
    if name.rest[-2:] == ("by", GAP) and type(way := arguments[-1]) is str and " " in way:
        yield from [literal._replace(arguments=(*arguments[:-1], way.split()[-1]))] if _is_a_way(way) else ()
    for pair in (each for each in pairs("contrary states") if kind_named(literal) in each):
        yield from (-kind(each, arguments[0]) for each in pair if each != kind_named(literal))


def _as_had(literal: Literal) -> Iterator[Literal]:
    """If Cy is Ann's child, Ann has a child. If her permit is valid, she has a valid permit."""
    thing, quality = literal.arguments[-1], kind_named(literal)
    if type(thing) is Compound and (noun := owned_noun(thing)):
        (owner,) = thing.arguments
        if literal.predicate == IS and thing != literal.arguments[0] and is_person(noun):
            yield Literal(_HAS, (owner, literal.arguments[0]))
            yield from [kind(f"{owner} {noun}", literal.arguments[0])] if _is_a_thing(owner) else ()  # "A club member"
        elif quality in words("merits") or quality in words("colours and tiers"):
            yield Literal(_HAS, (owner, thing))
    elif literal.predicate == _HAS and type(thing) is str and thing.count(" ") == 1:
        value, noun = thing.split()
        if noun in _GRADED:  # "Has high priority"
            yield measure(owned(literal.arguments[0], noun), Range.of("=", value, TEXT))


def as_a_quality_had(quantity: Term, value: Term) -> Iterator[Literal]:
    if type(quantity) is Compound and (noun := owned_noun(quantity)) in _GRADED:
        yield from (
            Literal(_HAS, (quantity.arguments[0], f"{value} {noun}")),
            kind(f"{value} {noun}", f"{value} {noun}"),
        )


def _by_its_place(literal: Literal, name: Predicate) -> Iterator[Literal]:
    """ "The light in the kitchen is on" and "the kitchen light is on"."""
    *_, thing = (None, *literal.arguments[:-1]) if name.rest[-2:] == ("in", GAP) else literal.arguments
    if type(thing) is not str or len(name.rest) not in (1, 3):
        return
    if name.rest[0] != GAP and name.rest[0] not in words("passing states"):
        return
    room, _, noun = thing.partition(" ")
    if name.rest[1:] == ("in", GAP) and literal.arguments[-1] in words("rooms") and not noun and _is_a_thing(thing):
        yield Literal(
            name.but(rest=name.rest[:1]),
            (*literal.arguments[:-2], f"{literal.arguments[-1]} {thing}"),
            literal.positive,
        )
    elif not name.rest[1:] and room in words("rooms") and noun:
        yield Literal(name.but(rest=(*name.rest, "in", GAP)), (*literal.arguments[:-1], noun, room), literal.positive)


def same_quantities(quantity: Term, unit: str) -> list[Term]:
    clause = parts_of(quantity.functor) if type(quantity) is Compound else None
    if quantity in _OUTSIDE:
        return [each for each in _OUTSIDE if each != quantity]
    if type(quantity) is Compound and (noun := owned_noun(quantity)).startswith("number of ") and not unit:
        *modifiers, things = noun.split()[2:]
        had = predicate("have", [AMOUNT_GAP, *modifiers, entry(things).singular])
        return [Compound(had, quantity.arguments), *_other_counts(had, quantity.arguments)]
    if clause is None or type(quantity) is not Compound:
        return []
    if clause.verb in words("verbs of putting off") and clause.rest in _BY_HOW_LONG:
        return [quantity._replace(functor=clause.but(rest=each)) for each in _BY_HOW_LONG if each != clause.rest]
    found = [] if unit else _other_counts(clause, quantity.arguments)
    if clause.rest[:1] == (GAP,) and clause.rest[-1] == "ago" and quantity.arguments[0] != SOMEONE:
        found.append(quantity._replace(arguments=(SOMEONE, *quantity.arguments[1:])))  # What I bought was bought.
    *gap, noun = clause.subject if clause.verb == "exist" else clause.rest or [""]
    is_one = gap == [AMOUNT_GAP] and clause.verb in ("exist", "have") and noun in words("things that are one amount")
    return [*found, noun] if unit and is_one else found  # "There is a 3-hour delay."


def _other_counts(clause: Predicate, arguments: tuple[Term, ...]) -> list[Term]:
    """ "The order has 6 items", "it contains 6 items" and "there are 6 items in it" give one number."""
    is_inside = clause.subject[:1] == (AMOUNT_GAP,) and (clause.verb, clause.rest) == ("be", ("in", GAP))
    is_held = clause.verb in ("have", "contain", "include") and clause.rest[:1] == (AMOUNT_GAP,)
    counted = clause.subject if is_inside else clause.rest
    if not (is_inside or is_held) or GAP in counted or not counted[1:] or clause.perfect:
        return []
    number = owned(arguments[0], f"number of {pluralised(' '.join(counted[1:]))}")
    if is_person(counted[-1]) and not is_among(noun_of(arguments[0]), "groups"):  # A gym's members are not all in it.
        return [number] if is_held else []
    forms = [predicate(verb, counted) for verb in ("have", "contain", "include")]
    forms.append(predicate("be", ["in", GAP], subject=counted))
    found: list[Term] = [Compound(each, arguments) for each in forms if each != clause and _is_a_thing(arguments[0])]
    return [*found, number]


def _stuff_in(term: Term) -> str:
    """Wine, for "red wine" and "bottle of wine"."""
    *before, stuff = term.split() if type(term) is str and " " in term else ("", "")
    if not is_stuff(stuff) and stuff not in _FALLS:
        return ""
    is_a_sort = (
        not before[1:] and entry(before[0]).is_adjective and before[0] not in words("modifiers that do not narrow")
    )
    is_a_sort = is_a_sort and before[0] not in ("fake", "imitation", "synthetic", "vegan", "vegetarian")
    return stuff if is_a_sort or (before[1:] == ["of"] and entry(before[0]).singular in words("portions")) else ""


def _is_a_thing(term: Term) -> bool:
    noun = noun_of(term).rpartition(" ")[2]
    return term != SOMEONE and entry(noun).is_noun and not is_among(noun, "people") and not is_among(noun, "names")


def _is_a_way(name: str) -> bool:
    """Who pays by credit card pays by card."""
    return name.rpartition(" ")[2] in words("ways to pay or go")
