"""What the facts of a situation say only together: ages, durations, and the date and time of one moment."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from ...kb.engine.arithmetic import Interval, apply, exactly, interval_of, range_of
from ...kb.logic.expressions import Operator
from ...kb.logic.predicates import (
    AMOUNT_GAP,
    PAST,
    SOMEONE,
    is_now,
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
from ...kb.logic.rules import MEASURE, Compound, Literal, Term, Variable, measure, variables
from ...kb.logic.units import CLOCK, DATE, MINUTES_A_DAY, MOMENT
from ..lexicon.entries import is_among, words
from ..lexicon.times import implied_by
from .implications import event_names, is_someone, shorter_events
from .relations import SINCE

_BIRTHS = ("date of birth", "birth date", "birthdate", "dob")
_NEAR_DAYS = {"yesterday": 1, "today": 0, "tomorrow": -1}
"""How many days have passed since each."""
_Known = Mapping[tuple[Term, str], Range]


def together(facts: Sequence[Literal], units: Mapping[Hashable, str], events: Sequence[Literal]) -> Iterator[Literal]:
    """`units` has the unit in which the policy compares each family of quantities, and `events` those that it times."""
    known = {(each.arguments[0], each.range.unit): each.range for each in reversed(facts) if each.predicate == MEASURE}
    owned_names = {owned_noun(term) for term, _ in known}
    for (term, scale), value in known.items():
        if scale in (DATE, CLOCK):
            yield from _moment(term, scale, value, known)
            yield from _age(term, value, known, units)
            yield from _against_today(term, value, known, units)
            yield from _duration(term, value, known, units)
            # Once Tom's arrival time is known, "the arrival time" is his, and not Ann's.
            yield from _stamps(term, value, facts, () if term in owned_names else events)


def in_years(fact: Literal, units: Mapping[Hashable, str]) -> Literal:
    """Where the policy says "a child under 4", a child of 18 months is 1.5 and not 18."""
    term = fact.arguments[0] if fact.predicate == MEASURE else ""
    if type(term) is not Compound or noun_of(term) != "age" or not is_someone(term.arguments[0]):
        return fact
    if not fact.range.unit and units.get(term.functor) in ("month", "week", "day"):  # A baby who is 1 is a year old.
        return measure(term, fact.range._replace(unit="year"))
    years = units.get(term.functor) == "" and fact.range.unit in ("month", "week", "day") and fact.range.to("year")
    return measure(term, years) if years else fact


def without_lapsed(facts: Sequence[Literal], events: Sequence[Literal]) -> Sequence[Literal]:
    """What "is valid until 1 May" is not known to be valid in June. `events` are those that the policy times itself."""
    tests = [each for each in facts if each.predicate == MEASURE]
    states = [(state, each) for each in tests if (state := timed_event(each.arguments[0])) and kind_named(state)]
    if not states:
        return facts
    places = {each: place for place, each in enumerate(facts)}
    now = [scale for each in tests if is_now(each.arguments[0]) for scale in (each.range, *implied_by(each.range))]
    timed_ones = {each.predicate for each in events}
    lapsed = {
        state
        for state, when in states
        if state.predicate not in timed_ones
        and places.get(state, 0) <= places[when]  # One that was stated again after its time stands by itself.
        and kind_named(state) != "due"
        and any(each.unit == when.range.unit and each.decides(when.range) is False for each in now)
    }
    return [each for each in facts if each not in lapsed]


def _moment(term: Term, scale: str, day: Range, known: _Known) -> Iterator[Literal]:
    clock = known.get((on_scale(term, CLOCK), CLOCK))
    if scale == DATE and clock and clock.point is not None and interval_of(day).is_exact:
        yield measure(on_scale(term, MOMENT), Range.of("=", day.cuts[0][0] * MINUTES_A_DAY + clock.point, MOMENT))


def _elapsed(start: Range, known: _Known, unit: str) -> Interval | None:
    now = known.get((start.unit, start.unit))
    if now is None:
        return None
    if start.unit == CLOCK:
        return apply(Operator.MINUS, [interval_of(now), interval_of(start)])
    return apply(
        Operator.AFTER,
        [interval_of(now), interval_of(start), exactly(1, "month" if unit in ("month", "year", "") else "day")],
    )


def _age(term: Term, born: Range, known: _Known, units: Mapping[Hashable, str]) -> Iterator[Literal]:
    """The years completed, or the months or days where the policy counts those."""
    event = timed_event(term)
    name = event and parts_of(event.predicate)
    if born.unit != DATE or not (noun_of(term) in _BIRTHS or (name and name.verb == "bear")):
        return
    age = owned(term.arguments[1 if event else 0], "age") if type(term) is Compound else "age"
    unit = units.get(age.functor if type(age) is Compound else age, "")
    passed = _elapsed(born, known, unit)
    if passed and passed.is_exact and passed.low >= 0:
        is_years = unit in ("", "year")
        yield measure(age, Range.of("=", passed.low // (12 if is_years else 1), "year" if is_years else passed.unit))


def _duration(term: Term, start: Range, known: _Known, units: Mapping[Hashable, str]) -> Iterator[Literal]:
    """What has been open since 6 pm has at 7 pm been open for an hour."""
    event = timed_event(term)
    name = event and parts_of(event.predicate)
    if event and name and name.rest[-1:] == (SINCE,):
        quantity = Compound(name.but(rest=(*name.rest[:-1], "#")), event.arguments)
        passed = _elapsed(start, known, units.get(quantity.functor, "day"))
        if passed and (allowed := range_of(passed)):
            yield measure(quantity, allowed)


def _against_today(term: Term, day: Range, known: _Known, units: Mapping[Hashable, str]) -> Iterator[Literal]:
    """On 4 May, what was bought on 1 May was bought 3 days ago, and what is due on 5 May is due tomorrow."""
    is_named = is_among(noun_of(term), "moments") or noun_of(term).startswith("last ")
    event = timed_event(term) or (Literal(predicate("be"), (term,)) if is_named else None)
    name, passed = event and parts_of(event.predicate), _elapsed(day, known, "day") if day.unit == DATE else None
    if not (event and name and passed and passed.is_exact):
        return
    for word, days in _NEAR_DAYS.items():
        for tense in ("", PAST):
            yield Literal(name.but(rest=(*name.rest, word), tense=tense), event.arguments, passed.low == days)
    is_coming = is_named or not words("said of a coming day").isdisjoint([name.verb, *name.rest])
    ways: list[tuple[tuple[str, ...], Range, Range]]
    ways = [((AMOUNT_GAP, "ago"), day, known[DATE, DATE])] if passed.low >= 0 else []
    if is_coming and passed.low <= 0:
        ways.append((("in", AMOUNT_GAP) if name.verb == "be" else (AMOUNT_GAP,), known[DATE, DATE], day))
    for rest, start, end in ways:
        quantity = Compound(name.but(rest=(*name.rest, *rest), tense=""), event.arguments)
        if (unit := units.get(quantity.functor)) and (gap := _elapsed(start, {(DATE, DATE): end}, unit)):
            yield from [measure(quantity, allowed)] if (allowed := range_of(gap)) else ()


def _stamps(term: Term, value: Range, facts: Sequence[Literal], events: Sequence[Literal]) -> Iterator[Literal]:
    """The submission date is when the claim was submitted, and who was born in Leeds was born there that day."""
    if stamped := timed_event(term):
        longer = (each for each in facts if each.positive and not each.test and stamped in shorter_events(each))
        yield from (measure(timed(each, value.unit), value) for each in longer)
        return
    for event in events:
        things = [each for each in event.arguments if each != SOMEONE]
        if noun_of(term) in event_names(event, value.unit) and len(things) == 1:
            owner = term.arguments[0] if type(term) is Compound else things[0]
            owner = owner.noun if type(owner) is Variable else owner
            happened = event._replace(arguments=tuple(each if each == SOMEONE else owner for each in event.arguments))
            if not variables(happened.arguments):
                yield from (happened, measure(timed(happened, value.unit), value))
