"""What a literal implies by its wording alone: an angry cat is a cat, and what the hotel provides is provided."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from ...kb.common_sense import generalisations
from ...kb.errors import Contradiction
from ...kb.logic.context import Context
from ...kb.logic.expressions import operator_of
from ...kb.logic.predicates import (
    AMBIENT,
    AMOUNT_GAP,
    EXISTS,
    GAP,
    IS,
    ME,
    SHOULD,
    SOMEONE,
    YOU,
    Predicate,
    is_now,
    kind,
    kind_named,
    noun_of,
    on_scale,
    owned,
    owned_noun,
    parts_of,
    predicate,
    timed,
    timed_event,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import (
    DIFFERENCE,
    MEASURE,
    Compound,
    Literal,
    Term,
    difference,
    measure,
    subterms,
    variables,
)
from ...kb.logic.units import (
    CLOCK,
    COUNT,
    DATE,
    MOMENT,
    PERCENT,
    TEXT,
    conversion,
    is_calendar,
    joined_unit,
    unit_factors,
)
from ..lexicon.amounts import is_duration
from ..lexicon.entries import conjugated, entry, is_among, is_happening, is_person, nouns_of_verb, pluralised, words
from ..lexicon.times import implied_by
from .named_amounts import levy_in
from .opposite_states import restated
from .paraphrases import as_a_quality_had, reworded, same_quantities
from .quantity_names import LATENESS, clauses_for, nouns_for, other_names

_NOT_NARROWING = ("modifiers that do not narrow", "adverbs that do not affirm", "degrees")
_LATE_UNITS = ("minute", "hour", "day", "week", "month")
_PHASES = {"start": True, "begin": True, "stop": False, "quit": False}
"""Whether it is raining, once it has so much as started or stopped."""
_CIRCUMSTANCES = ("in", "at", "inside", "near", "outside", "by", "with", "to", "from", "on", "via", "through")
"""Who pays by card pays, but who calls for help does not call."""
# What "it is 3 kg" or "it is $5" is the value of. Units other than these need the converter, so they are not tried.
_MONEY = ("USD", "EUR", "GBP", "JPY", "INR", "CHF", "CAD", "AUD", "CNY", "cent", "penny", "pound")
_DIMENSIONS = {
    **dict.fromkeys(("cost", "price", "value", "amount"), _MONEY),
    "weight": ("kg", "g", "mg", "lb", "oz", "tonne", "pound"),
    "size": ("byte", "kB", "MB", "GB", "TB", "KiB", "MiB", "GiB"),
    "length": ("km", "m", "cm", "mm", "mile", "yard", "foot", "inch", "second", "minute", "hour", "day", "week"),
    "age": ("", "year", "month"),
    "duration": ("second", "minute", "hour", "day", "week"),
    "level": (PERCENT,),
    "temperature": ("degree", "degC", "degF"),
    "speed": ("km/h", "mph", "m/s", "knot"),
}

_ALL_OF_IT = {"total": _MONEY} | {each: _DIMENSIONS[each] for each in ("duration", "level", "weight", "temperature")}
"""If the order total is $60, the order is $60. The insurance value need not be what the insurance is."""


def closure(literals: Iterable[Literal]) -> list[Literal]:
    """What the literals imply, other than themselves."""
    found = dict.fromkeys(literals)
    given = len(found)
    for literal in list(found):
        found.update(dict.fromkeys(implied(literal)))
    return list(found)[given:]


def with_implied(facts: Collection[Literal], granted: Iterable[Literal]) -> Context:
    """What is only implied gives way if it clashes: a lease with a length and an age "is" neither."""
    granted = list(granted)
    while True:
        try:
            return Context([*facts, *granted])
        except Contradiction as clash:
            if clash.literal in facts or not (clash.literal and clash.literal.test):
                raise
            granted = [each for each in granted if not each.test or each.arguments != clash.literal.arguments]


@lru_cache(maxsize=50_000)
def implied(literal: Literal) -> tuple[Literal, ...]:
    found = _parts(literal)
    states = (literal, *found) if kind_named(literal) else (literal,)  # "An unsigned form"
    return (
        *found,
        *(each for one in states for each in restated(one)),
        *(each for one in (literal, *found) for each in reworded(one)),
    )


def implied_by_conclusion(literal: Literal) -> tuple[Literal, ...]:
    """A pass that is said to be valid for a year is valid. One that a rule gives a year may have run out."""
    quantity = literal.arguments[0] if literal.predicate == MEASURE else None
    is_a_term = type(quantity) is Compound and quantity.functor == "_ be valid #"
    return tuple(each for each in implied(literal) if each.test or not is_a_term)


def _parts(literal: Literal) -> tuple[Literal, ...]:
    if literal.predicate == MEASURE:
        direct = [*_measured(literal.arguments[0], literal.range), *_relatives(literal)]
        return tuple(each for one in direct for each in (one, *(() if one.test else _parts(one))))
    if literal.predicate == DIFFERENCE and literal.arguments[2] == 1:  # If Tom is older than Ann, Ann is younger.
        return (difference(literal.arguments[1], literal.arguments[0], 1, Range.of("=", 0).minus(literal.range)),)
    if not literal.positive and literal.test is None:
        return tuple(_none_such(literal))
    direct = list(_direct(literal)) if literal.test is None else []
    return tuple(dict.fromkeys(each for one in direct for each in (one, *_parts(one))))


def _none_such(denial: Literal) -> Iterator[Literal]:
    """ "Seats are not free", "no seat is free" and "there are no free seats" deny one thing."""
    *agent, thing = denial.arguments or [None]
    name = parts_of(denial.predicate)
    if type(thing) is not str or not name or name.mode or agent not in ([], [SOMEONE]):
        return
    *modifiers, noun = thing.split() or [""]
    one = " ".join([*modifiers, entry(noun).singular]) if noun not in words("names") else thing
    if denial.predicate == EXISTS:
        parts = components(kind(one, " ".join(one.split()[1:])))
        yield from [-parts[0]] if parts and is_quality(one.split()[0]) else ()
        return
    if one == thing:
        return
    yield denial._replace(arguments=(*agent, one))
    if (quality := kind_named(denial)) and entry(quality).is_adjective:
        yield -Literal(EXISTS, (f"{quality} {one}",))


def _relatives(literal: Literal) -> Iterator[Literal]:
    """If Cy's child is 3, Cy has that child."""
    for term in subterms(literal.arguments):
        if type(term) is Compound and owned_noun(term) in words("people") and not variables([term]):
            yield Literal(predicate("have", [GAP]), (term.arguments[0], term))


def components(literal: Literal) -> tuple[Literal, Literal] | None:
    """The modifier and the noun of a kind such as "angry cat"."""
    name = kind_named(literal).split()
    if name[2:] and name[0] in words("degrees"):  # A very big dog is very big, and a dog.
        name[:2] = [" ".join(name[:2])]
    if len(name) < 2 or any(name[0] in words(each) for each in _NOT_NARROWING):
        return None
    is_placed = name[0] in ("back", "outside", "inside") and name[1] not in ("home", "hours")  # "The back door"
    noun, modifier, (term,) = entry(name[-1]), entry(name[0]), literal.arguments
    if (
        not name[-1][0].isalpha()
        or (noun.known and not noun.is_noun and (noun.is_adjective or "base" not in noun.forms))
        or any(each in words("prepositions") or each in words("particles") for each in name[is_placed:])
    ):
        return None
    if "participle" in modifier.forms and "base" not in modifier.forms:
        quality = Literal(predicate(modifier.verb, [GAP]), (SOMEONE, term))
    else:
        quality = Literal(predicate(modifier.verb), (term,)) if is_happening(name[0]) else kind(name[0], term)
    return quality, kind(" ".join(name[1:]), term)


def denied_by(literal: Literal) -> Literal | None:
    """ "Refundable", for "non-refundable" and "unrefundable"."""
    found = re.fullmatch(r"non-([a-z]+)|un([a-z]{2,}[ai]ble)", kind_named(literal))
    return found and kind(found[1] or found[2], literal.arguments[0])


def shorter_events(event: Literal) -> list[Literal]:
    return [each for each in generalisations(event, words("particles")) if each.arguments != (SOMEONE,)]


def event_names(event: Literal, scale: str) -> list[str]:
    """ "The submission date", for when something was submitted."""
    name = parts_of(event.predicate)
    word = {DATE: "date", CLOCK: "time"}.get(scale)
    if name and word and (name.verb, name.rest) == ("be", ("due",)):
        return [f"due {word}"]
    nouns = nouns_of_verb(name.verb) if name and word and name.verb not in ("be", "have") else ()
    return [each for noun in nouns for each in (f"{noun} {word}", f"{word} of {noun}")]


def is_someone(term: Term) -> bool:
    noun = noun_of(term).rpartition(" ")[2]
    is_name = noun in words("names") or not entry(noun).known
    return term not in (AMBIENT, YOU, SOMEONE) and (term == ME or is_name or is_person(entry(noun).singular))


def is_quality(word: str) -> bool:
    """A red bus is red, but a school bus is not a school."""
    found = entry(word)
    return (
        word == "other"
        or found.is_adjective
        or not found.is_noun
        or ("participle" in found.forms and "base" not in found.forms)
    )


def verdict_in(literal: Literal) -> Literal | None:
    """What is deemed late, or classed as late, is late. What is only treated as late need not be."""
    parts = parts_of(literal.predicate)
    if not parts or parts.mode == "may" or parts.rest[:1] != (GAP,) or parts.tense or not literal.positive:
        return None
    _, thing, *named = literal.arguments
    phrase = re.fullmatch(r"(as |to be )?(\S+)", " ".join(parts.rest[1:]))
    if not phrase or f"{parts.verb} {phrase[1] or ''}".strip() not in words("verbs that judge"):
        return None
    value = named[0] if named else phrase[2]
    is_quality = named or (entry(phrase[2]).is_adjective and value not in ("first", "last", "next"))
    return kind(value, thing) if type(value) is str and is_quality else None


def _direct(literal: Literal) -> Iterator[Literal]:
    parts, arguments = parts_of(literal.predicate), literal.arguments
    if parts is None or parts.subject != ("_",):
        return
    if plain := denied_by(literal):
        yield -plain
    if literal.predicate == IS:
        if type(role := owned_noun(arguments[1]) or arguments[1]) is str:
            yield kind(role, arguments[0])
    elif parts.rest[:2] == ("member", "of") and parts.rest[-1] in words("plural without s"):
        yield kind(" ".join(parts.rest[2:]), arguments[0])  # A member of staff is among the staff.
    elif parts.verb == "be" and (len(parts.rest) == 2 or GAP in parts.rest[2:]) and _is_a_degree(parts.rest[0]):
        yield Literal(parts.but(rest=parts.rest[1:]), arguments)
    elif both := components(literal):
        yield both[1]
        if is_quality(parts.rest[0]):
            yield both[0]
    elif parts.verb == "be" and arguments == (AMBIENT,) and parts.rest[1:] == ("outside",):
        yield kind(parts.rest[0], AMBIENT)
    if (
        arguments == (AMBIENT,)
        and (period := kind_named(literal))
        and (is_among(period, "periods") or period in words("events"))
    ):
        yield Literal(EXISTS, (period,))  # "It is the holiday season" meets "during the holiday season".
    if parts.rest[-2:] in (("after", GAP), ("before", GAP)) and not parts.mode:
        yield -Literal(
            parts.but(rest=(*parts.rest[:-2], "after" if "before" in parts.rest[-2:] else "before", GAP)), arguments
        )
    if not (parts.rest or parts.mode or parts.perfect or parts.tense) and parts.verb in words("pastimes"):
        yield kind(conjugated(parts.verb, "ing"), arguments[0])  # "The lesson is swimming."
    if parts.verb == "be" and not parts.mode and _is_a_whole_state(parts.rest):
        yield Literal(parts.but(rest=parts.rest[:1]), arguments[:1])
    if parts.mode == SHOULD and (deed := _without_its_purpose(parts, arguments)):
        yield deed
    if parts.rest[:1] == ("only",) and not parts.mode:  # Who has only a permit has a permit.
        yield Literal(parts.but(rest=parts.rest[1:]), arguments)
    if parts.verb in ("be", "have") or not parts.rest:
        return
    if parts.perfect and parts.verb in _PHASES and type(arguments[-1]) is str and is_happening(arguments[-1]):
        yield Literal(predicate(entry(arguments[-1]).verb), arguments[:1], _PHASES[parts.verb])
    if verdict := verdict_in(literal):
        yield verdict
    if not parts.mode and "_" in parts.rest and arguments[0] != SOMEONE:
        yield Literal(literal.predicate, (SOMEONE, *arguments[1:]))
    # "By lightning" has no article, so it may name who acts as well as how.
    if not parts.mode and parts.rest == ("_",) and type(arguments[0]) is str and arguments[0] != SOMEONE:
        yield Literal(parts.but(rest=("_", "by", "_")), (SOMEONE, arguments[1], arguments[0]))
    if levy := levy_in(literal):  # To charge a $5 fee is to charge a fee of $5, and so to charge a fee.
        yield from [levy.plain] if parts.mode != "may" else ()
        yield from [levy.with_of] if levy.with_of != literal else ()
    last = parts.rest[-1]
    if _only_adds(last) and parts.mode != "may":
        yield Literal(parts.but(rest=parts.rest[:-1]), arguments)
    elif not parts.mode and last == "_" and _is_a_circumstance(parts):
        yield Literal(parts.but(rest=parts.rest[:-2]), arguments[:-1])
    elif (
        parts.rest in ((GAP,), ("for", GAP))
        and not parts.mode
        and arguments[0] != SOMEONE
        and parts.verb in words("verbs that hold without their object")
        and arguments[-1] not in ("attention", "respect", "tribute")
    ):
        yield Literal(parts.but(rest=()), arguments[:1])  # Who smokes cigars smokes.
    elif parts.rest == ("_",) and arguments[1] == ME and arguments[0] != YOU:
        yield Literal(parts.but(rest=()), arguments[:1])


def _without_its_purpose(name: Predicate, arguments: tuple[Term, ...]) -> Literal | None:
    """Who should lower the boom to avoid the wires should lower the boom."""
    aims = (
        place
        for place, pair in enumerate(pairwise(name.rest))
        if pair[0] == "to" and pair[1] in words("verbs of purpose")
    )
    is_so_that = name.rest[-1:] == (GAP,) and str(arguments[-1]).startswith("so that ")
    end = len(name.rest) - 1 if is_so_that else next(aims, 0)
    if not end or name.verb in words("verbs with an infinitive") or name.verb in ("be", "have", "use"):
        return None
    return Literal(name.but(rest=name.rest[:end]), arguments[: 1 + name.rest[:end].count(GAP)])


def _is_a_degree(word: str) -> bool:
    """Who is very ill, or seriously ill, is ill."""
    return word in words("degrees") or (word.endswith("ly") and not entry(word).is_noun and _only_adds(word))


def _only_adds(word: str) -> bool:
    """What is paid quickly is paid. What is paid partly is not."""
    is_adverb = word.endswith("ly") or word in words("adverbs that only add")
    return is_adverb and word not in words("adverbs that do not affirm")


def _is_a_circumstance(name: Predicate) -> bool:
    """Whether its last phrase only says where or how. In "turns on the tap" the "on" is the verb's."""
    preposition = name.rest[-2] if name.rest[1:] else ""
    is_particle = preposition == "on" and not name.rest[2:]
    is_bound = f"{name.verb} {preposition}" in words("verbs bound to a preposition")
    return preposition in _CIRCUMSTANCES and not (is_particle or is_bound)


def _is_a_whole_state(rest: tuple[str, ...]) -> bool:
    """Who is late again, or late for work, is late, and a student at Oxford is a student."""
    match rest:
        case (str(state), "again" | "today"):
            return state != GAP
        case ("sick" | "ill", "with", "_"):
            return True
        case (str(state), "for" | "at" | "in", "_"):
            return state in LATENESS or (is_person(state) and rest[1] != "for")
    return False


def _measured(quantity: Term, allowed: Range) -> Iterator[Literal]:
    if operator_of(quantity):
        return
    if is_calendar(allowed.unit):
        yield from _dated(quantity, allowed)
        return
    yield from (measure(each, allowed) for each in same_quantities(quantity, allowed.unit))
    if type(quantity) is Compound and (parts := parts_of(quantity.functor)):
        yield from (measure(each, allowed) for each in nouns_for(parts, quantity.arguments))
        if parts.verb == "be" and is_duration(allowed.unit):  # For a rate "per day late".
            states = (each for each in parts.rest if each in LATENESS)
            yield from (measure(f"number of {each} {unit}s", allowed) for each in states for unit in _LATE_UNITS)
        if "#" in parts.rest and allowed.decides(Range.of(">", 0)):
            yield from _without_amount(parts, quantity.arguments)
        if parts.perfect and parts.verb == "be" and parts.rest[1:] == (AMOUNT_GAP,) and is_duration(allowed.unit):
            yield measure(quantity._replace(functor=parts.but(perfect=False)), allowed)  # What has been open still is.
            if allowed.decides(Range.of(">", 0)):
                thing, level = quantity.arguments[0], quantity.arguments[-1]
                state = Literal(IS, (thing, level)) if parts.rest[0] == GAP else kind(parts.rest[0], thing)
                yield measure(thing, level) if type(level) is Range else state
        elif parts.perfect and parts.rest == (AMOUNT_GAP,) and parts.verb in words("verbs of going on"):
            yield measure(quantity._replace(functor=parts.but(perfect=False)), allowed)  # "Has been crying for an hour"
        if parts.subject[1:] and parts.verb != "exist" and not allowed.unit:
            yield from _of_some(parts, quantity.arguments, allowed)
        yield from _per_period(parts, quantity.arguments, allowed)
        if not allowed.unit and (some := _with_one(parts, quantity.arguments)):
            yield from _whether_any(some, allowed)
        if parts.verb == "have" and len(parts.rest) == 2 and parts.rest[0] == "#" and not allowed.unit:
            yield measure(quantity.arguments[0], allowed._replace(unit=COUNT + parts.rest[1]))  # A group of so many.
        return
    yield from (measure(each, allowed) for each in (*other_names(quantity), *clauses_for(quantity)))
    for each in clauses_for(quantity) if type(quantity) is str and not allowed.unit else ():
        yield from (one for one in _measured(each, allowed) if not one.test)
    if allowed.unit.startswith(COUNT) and is_among(noun_of(quantity), "things with a size"):  # "The stay is 3 nights."
        yield measure(f"number of {pluralised(allowed.unit.removeprefix(COUNT))}", allowed._replace(unit=""))
    if allowed.unit == TEXT:
        if allowed.point is not None:
            yield from (kind(allowed.point, quantity), *as_a_quality_had(quantity, allowed.point))
        return
    whole, _, dimension = quantity.rpartition(" ") if type(quantity) is str else ("", "", owned_noun(quantity))
    if allowed.unit in _ALL_OF_IT.get(dimension, ()) and (whole or type(quantity) is Compound):
        yield measure(quantity.arguments[0] if type(quantity) is Compound else whole, allowed)
    # "Has a fever of 39 degrees". But who "has a temperature" has a high one.
    if type(quantity) is Compound and dimension not in ("", "temperature") and allowed.decides(Range.of(">", 0)):
        yield from (Literal(predicate("have", [GAP]), (quantity.arguments[0], dimension)), kind(dimension, dimension))
    if type(quantity) is Compound and allowed.unit in _DIMENSIONS.get(
        "length" if dimension == "height" else dimension, ()
    ):
        yield measure(quantity.arguments[0], allowed._replace(unit=allowed.unit or "year"))
    elif not is_calendar(str(quantity)) and dimension not in _DIMENSIONS:
        parts = [owned(quantity, name) for name, units in _DIMENSIONS.items() if allowed.unit in units]
        parts += (
            [owned(quantity, "height")] if allowed.unit in ("m", "cm", "foot", "inch") and is_someone(quantity) else ()
        )
        yield from (measure(each, allowed) for part in parts for each in (part, *other_names(part)))


def _dated(quantity: Term, allowed: Range) -> Iterator[Literal]:
    event, name = timed_event(quantity), noun_of(quantity)
    others = other_names(quantity)
    if event:
        owner = next((each for each in event.arguments if each != SOMEONE), SOMEONE)
        others = [term for each in event_names(event, allowed.unit) for term in (each, owned(owner, each))]
        others += [timed(each, allowed.unit) for each in shorter_events(event)]
        others += [each.removesuffix(" date") for each in event_names(event, allowed.unit)[::2] if allowed.unit == DATE]
    elif type(quantity) is str and not is_now(quantity) and allowed.unit in (DATE, CLOCK):
        word = "date" if allowed.unit == DATE else "time"  # The purchase is on the purchase date.
        others.append(name.removesuffix(f" {word}") if name.endswith(f" {word}") else f"{name} {word}")
    for term in (quantity, *others):
        if term != quantity:
            yield measure(term, allowed)
        yield from (measure(on_scale(term, each.unit), each) for each in implied_by(allowed))
        if allowed.unit in (DATE, CLOCK) and on_scale(term, MOMENT) != term:
            yield measure(on_scale(term, MOMENT), allowed)


def _without_amount(parts: Predicate, arguments: tuple[Term, ...]) -> Iterator[Literal]:
    """Who has waited 5 minutes has waited, what is 3 days late is late, and who has 2 dogs has a dog."""
    place = parts.rest.index("#")
    before, after = parts.rest[:place], parts.rest[place + 1 :]
    is_a_rate = after[-1:] == (GAP,) and is_duration(str(arguments[-1]))  # "10 cigarettes a day"
    if before[:1] == ("not",):
        yield -Literal(parts.but(rest=before[1:]), arguments)
        return
    if before[-2:] == (GAP, "of") or (before[1:] and before[-1] == "by"):  # Who pays a fine of $5 pays a fine.
        yield Literal(parts.but(rest=(*before[:-1], *after)), arguments)
    elif after in ((), ("time",), ("ago",)) and (before or parts.verb not in ("be", "have")):
        yield Literal(parts.but(rest=before), arguments)
    elif parts.verb == "be":
        yield from [kind(after[0], arguments[0])] if len(after) == 1 and after[0] in (*LATENESS, "pregnant") else ()
    elif not before and (noun := " ".join(after[:-1] if is_a_rate else after)) and GAP not in noun:
        yield Literal(parts.but(rest=("_",)), (arguments[0], noun))
        yield kind(noun, noun)


def _per_period(parts: Predicate, arguments: tuple[Term, ...], allowed: Range) -> Iterator[Literal]:
    """ "Works 40 hours a week" is "works 40 hours per week"."""
    above, below = unit_factors(allowed.unit)
    if parts.rest[-2:] == (AMOUNT_GAP, GAP) and above and not below and is_duration(str(arguments[-1])):
        rate = allowed._replace(unit=joined_unit(above, [str(arguments[-1])]))
        yield measure(Compound(parts.but(rest=parts.rest[:-1]), arguments[:-1]), rate)
    elif parts.rest[-1:] == (AMOUNT_GAP,) and len(above) == len(below) == 1 and is_duration(below[0]):
        each = Compound(parts.but(rest=(*parts.rest, GAP)), (*arguments, below[0]))
        yield measure(each, allowed._replace(unit=above[0]))


def _with_one(parts: Predicate, arguments: tuple[Term, ...]) -> Literal | None:
    """ "There is a guest" for "there are … guests", and "Tom has a dog" for "Tom has … dogs"."""
    if parts.verb == "exist" and parts.subject[1:] and not (parts.rest or parts.perfect):
        return Literal(EXISTS, (" ".join(parts.subject[1:]),))
    if parts.verb == "have" and parts.rest[:1] == (AMOUNT_GAP,) and parts.rest[1:] and GAP not in parts.rest:
        return Literal(parts.but(rest=(GAP,)), (*arguments, " ".join(parts.rest[1:])))
    return None


def _of_some(parts: Predicate, arguments: tuple[Term, ...], number: Range) -> Iterator[Literal]:
    """If 2 windows are open, windows are open. If 0 are, no window is."""
    noun, is_any = " ".join(parts.subject[1:]), number.decides(Range.of(">", 0))
    if is_any is None or AMOUNT_GAP in parts.rest or GAP in parts.subject:
        return
    some = SOMEONE if noun in ("person", "people") else f"some {pluralised(noun)}" if is_any else noun
    yield Literal(parts.but(subject=(GAP,)), (some, *arguments), is_any)
    yield from [kind(noun, some)] if is_any and some != SOMEONE else ()


def _whether_any(some: Literal, number: Range) -> Iterator[Literal]:
    is_any, thing = number.decides(Range.of(">", 0)), some.arguments[-1]
    if is_any is not None:
        yield from (some, kind(str(thing), thing)) if is_any else [-some]


def comparable(one: Range, other: Range) -> bool:
    return conversion(one.unit, other.unit) is not None
