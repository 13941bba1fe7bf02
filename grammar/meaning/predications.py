"""One subject and one verb with its pieces, as a node."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from ...kb.logic.expressions import Operator, operation, operator_of
from ...kb.logic.predicates import (
    AMBIENT,
    AMOUNT_GAP,
    EXISTS,
    GAP,
    SHOULD,
    YOU,
    Predicate,
    is_now,
    kind,
    noun_of,
    owned,
    predicate,
    timed,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, Variable
from ...kb.logic.units import (
    COUNT,
    DATE,
    DELTA,
    MOMENT,
    PERCENT,
    TEXT,
    is_calendar,
    is_money,
    is_per_count,
    unit_factors,
)
from ..lexicon.amounts import TIME, TIMES, Comparison, compared, dimension_of, is_duration
from ..lexicon.entries import entry, is_among, words
from ..lexicon.times import When
from ..parse.syntax import NOWHERE, Places
from .adjustments import adjustment
from .calculations import applied_rate, is_rate, one
from .doubts import Implausible, Unclear
from .phrases import is_definite, quantifier
from .pieces import Compared, Constituent, Frame, Measured, Offset, Subject, Text, Thing, Timing, words_of
from .scope import Scope, Use
from .tree import AllOf, Assign, Atom, Compare, Given, Node, Not, all_of
from .usage import Note

NEGATED, SINCE = "not", "since"
"""Words in the predicate of a quantity: how long something has not been so, and from when it has been."""

_MEASURING = {"cost": "cost", "weigh": "weight", "last": "length"}
_LIMITS = {"exceed": ">", "top": ">", "surpass": ">", "reach": ">=", "hit": ">=", "equal": "=", "total": "="}
_AGAINST_A_QUANTITY = {"meet": ">=", "cover": ">=", "beat": ">", "pass": ">", "match": "="}
"""They compare only where the subject is a quantity too."""
_DOWNWARD = ("drop", "fall", "sink", "dip", "decrease")
_TEXT_TESTS = {
    ("contain",): Operator.CONTAINS,
    ("include",): Operator.CONTAINS,
    ("mention",): Operator.CONTAINS,
    ("start", "with"): Operator.STARTS,
    ("begin", "with"): Operator.STARTS,
    ("end", "with"): Operator.ENDS,
    ("end", "in"): Operator.ENDS,
}
_ORDER = {"after": ">", "before": "<", "past": ">"}


def predication(scope: Scope, subject: Subject, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node:
    times = [piece for piece in pieces if type(piece) is Timing]
    rest = [piece for piece in pieces if type(piece) is not Timing]
    if subject.words and type(subject) is Thing and subject.term == AMBIENT and rest[-1:] and _is_today(rest[-1]):
        frame = frame.adding(rest.pop().words)
    if verb == "be" and not rest and type(subject) is Thing and times:  # "It is Monday", "the meeting is on Monday"
        return _dated(scope, subject, times, frame)
    rest, settings = _without_setting(scope, subject, verb, rest, frame)
    found = None
    if type(subject) is Thing:
        found = adjustment(scope, subject, verb, rest, frame) or _text_test(scope, subject, verb, rest, frame)
        found = found or _value(scope, subject, verb, rest, frame)
    found = found or _event_offset(scope, subject, verb, rest, frame) or _relation(scope, subject, verb, rest, frame)
    for setting in settings:
        found = Given(setting, found, is_setting=True)
    return _timed(scope, found, subject, times, frame)


def now(scope: Scope, when: When, said: Places) -> Node:
    if when.range is not None:
        return Compare(when.range.unit, when.range, words=said)
    found = kind(when.period, AMBIENT)
    scope.usage.setdefault(found.predicate, f"a {when.period}" if "holiday" in when.period else when.period)
    return Atom(found, words=said)


def comparison(left: Term, relation: str, right: Term, said: Places) -> Node:
    if type(right) is Range and right.point is not None:
        return Compare(left, compared(relation, right.point, right.unit), words=said)
    return Compare(operation(Operator.GAP, left, right), compared(relation, 0), words=said)


def _is_today(piece: Constituent) -> bool:
    return (type(piece) is Text and piece.key in ("today", "tonight")) or (
        type(piece) is Thing and piece.term == MOMENT
    )


def _dated(scope: Scope, subject: Thing, times: Sequence[Timing], frame: Frame) -> Node:
    said = frame.words | subject.words
    if subject.term == AMBIENT or is_now(subject.term):
        return all_of([now(scope, each.when, each.words) for each in times], said)
    parts = [
        Compare(subject.term, each.when.range, words=each.words)
        if each.when.range
        else Atom(Literal(predicate("be", [each.word.key]), (subject.term,)), words=each.words)
        for each in times
    ]
    if frame.concludes and len(times) > 1:  # "The check-out time is noon on Sundays."
        return Given(all_of(now(scope, each.when, each.words) for each in times[1:]), all_of(parts[:1], said), True)
    return all_of(parts, said)


def _timed(scope: Scope, found: Node, subject: Subject, times: Sequence[Timing], frame: Frame) -> Node:
    """In advice a time says when it applies. Elsewhere it says when the event is."""
    for timing in times:
        present, allowed = now(scope, timing.when, timing.words), timing.when.range
        event = found.literal if type(found) is Atom else None
        if frame.main and frame.use is not Use.FACT:
            found = Given(present, found, is_setting=True, only=timing.only)
        elif event and allowed and frame.perfect and frame.use is Use.FACT and timing.word.key.startswith("since "):
            found = _since(scope, found, event, allowed, timing, frame)
        elif frame.negated:
            found = Given(present, found, is_setting=True)
        elif event is None and (frame.voice == "past" or timing.word.key.startswith("by ")):
            raise Unclear(
                "I cannot keep a date for an amount.", "Name the date as a quantity, and compare it.", timing.word
            )
        elif event is None or allowed is None or (type(subject) is Thing and subject.term == AMBIENT):
            found = AllOf((found, present))
        else:
            happening = frame.use is Use.FACT and (frame.voice == "ing" or event.predicate == EXISTS)
            stamps = [Compare(timed(event, each.when.range.unit), each.when.range, words=each.words) if each.when.range
                      else now(scope, each.when, each.words) for each in times]  # fmt: skip
            return all_of([found, *stamps, *(now(scope, each.when, NOWHERE) for each in times if happening)])
    return found


def _since(scope: Scope, found: Node, event: Literal, allowed: Range, timing: Timing, frame: Frame) -> Node:
    start = allowed.cuts[0][0]
    moment = Range.span(start, start + 1, DATE) if allowed.unit == DATE else Range.of("=", start, allowed.unit)
    name = event.predicate.but(rest=(*([NEGATED] if frame.negated else []), *event.predicate.rest, SINCE))  # pyright: ignore[reportAttributeAccessIssue]
    scope.usage.setdefault(name, frame.voice)
    stamp = Compare(timed(event._replace(predicate=name), allowed.unit), moment, words=timing.words)
    return Given(stamp, found)


def _without_setting(
    scope: Scope, subject: Subject, verb: str, pieces: list[Constituent], frame: Frame
) -> tuple[list[Constituent], list[Node]]:
    """In "dim the lights after sunset" the last words say when the advice applies."""
    for count, word in pairwise(pieces) if verb == "be" and frame.main else ():
        is_offset = type(word) is Text and word.key in ("after", "before")
        if is_offset and type(count) is Measured and (count.noun or "").endswith(" day"):
            cause = f"I count calendar days, and do not know which are {count.noun}s."
            raise Unclear(cause, "Give the date or the number of days as a fact.", count.word)
    if (not frame.main or frame.use is Use.FACT or (verb == "be" and len(pieces) < 3 and not frame.mode)) and not (
        frame.concludes and verb == "be" and len(pieces) == 2 and type(pieces[0]) is Text and type(pieces[1]) is Offset
    ):
        return pieces, []
    if frame.use is Use.QUESTION and not frame.mode and (frame.voice or frame.perfect or verb == "be"):
        return pieces, []
    inner = Frame(Use.CONDITION if frame.concludes else Use.FACT)
    for word, later in pairwise(pieces) if frame.concludes and frame.mode else ():
        if (
            type(word) is Text
            and type(later) is Text
            and word.key == "after"
            and entry(later.key.partition(" ")[0]).forms & {"ing"}
        ):
            raise Unclear(
                "I have no memory of what was done before.", 'Say it with "if".', scope.words[min(word.words)]
            )
    match pieces:
        case [*rest, Text("after" | "before") as word, Measured(amount)] if is_duration(amount.range.unit):
            last = pieces[-1]
            assert type(last) is Measured
            cause = f'I cannot tell what "{word.key} {last.word.text}" is counted from.'
            is_delay = frame.mode and not frame.negated and subject.words and getattr(subject, "term", YOU) != YOU
            if frame.concludes and not is_delay:  # "The fan should stop after 5 minutes" says what the fan does.
                start = scope.text[: scope.words[min(word.words)].start]
                relation = "more" if word.key == "after" else "less"
                rewording = f"{start}if the time passed is {relation} than {scope.text[last.word.start :]}"
                raise Unclear(cause, "Name the starting point, or compare a quantity.", last.word, rewording)
        case [*_, Measured(amount) as gap, Text("later" | "earlier")] if frame.concludes and not scope.conditional:
            if is_duration(amount.range.unit):
                raise Unclear(
                    f'I cannot tell what "{gap.word.text}" is counted from.', "Name the starting point.", gap.word
                )
        case [*_, Text("after"), Measured(_, str(noun)) as count] if noun and frame.concludes and frame.mode:
            remedy = 'Make the number a condition, as in "if the number of attempts is at least 5".'
            raise Unclear("I keep no count of what has happened.", remedy, count.word)
        case [*rest, Text("after" | "before") as word, Thing() as moment] if type(moment.term) is not Variable:
            is_activity = noun_of(moment.term).endswith("ing") and not is_among(noun_of(moment.term), "weather")
            if verb not in ("look", "name") and not is_activity:
                return rest, [predication(scope, Thing(AMBIENT), "be", [word, moment], inner)]
        case [*rest, Offset() as offset] if rest or verb != "be":
            is_due = frame.mode == SHOULD or frame.voice == "will"
            is_deadline = offset.operator is not Operator.AFTER and is_due and not frame.negated
            if not is_deadline:
                return rest, [predication(scope, Thing(AMBIENT), "be", [offset], inner)]
    return pieces, []


def _text_test(scope: Scope, subject: Thing, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node | None:
    *between, text = pieces or [None]
    operator = _TEXT_TESTS.get((verb, *(each.key if type(each) is Text else "" for each in between)))
    if not operator or frame.mode or type(text) is not Thing or not text.noun or text.noun.head.kind != "quoted":
        return None
    if not noun_of(subject.term) or len(text.noun.words) > 1 or frame.concludes:
        return None
    value = text.noun.head
    scope.categories.add((noun_of(subject.term), ""))
    scope.usage.setdefault(Note.VALUE.of(value.key), f'"{value.text[1:-1]}"')
    tested = operation(operator, subject.term, Range.of("=", value.key, TEXT))
    return Compare(tested, Range.of(">", 0), words=frame.words | subject.words | words_of(pieces))


def _value(scope: Scope, subject: Thing, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node | None:
    """A clause that only gives the value of its subject, or of something that the subject has."""
    said, term = frame.words | subject.words | words_of(pieces), subject.term
    if frame.mode and not (frame.mode == SHOULD and verb == "be" and not frame.negated and _is_figure(term, pieces)):
        return None
    match pieces:
        case [Thing(other), Text("by"), Measured(amount, "")] if _LIMITS.get(verb) == ">" and not frame.mode:
            return _excess(term, other, amount.range, said)
        case [Compared(Comparison(">" | "<" as way, ""), other), Text("by"), Measured(amount, "")] if verb == "be":
            return _excess(*((term, other) if way == ">" else (other, term)), amount.range, said)
        case [Measured(amount, ""), Text("since"), Thing(other)] if term == AMBIENT and is_duration(amount.range.unit):
            return _offset(scope, MOMENT, Offset(Operator.AFTER, amount.range, other, NOWHERE), frame, said)
        case [Text("from"), Thing(other), Text("by"), Measured(amount, "")] if verb == "differ" and not frame.mode:
            return _excess(term, other, amount.range, said, Operator.APART)
        case [Measured(amount, "") as age] if verb == "turn" and scope.is_person(term) and not amount.range.unit:
            return _measured(scope, term, verb, ">=", age, "age", frame, said)
    reading = _reading(term, verb, pieces)
    if reading is None or (verb in ("get", "read", "grow", "measure") and scope.is_person(term)):
        return None
    relation, pieces = reading
    if verb in ("start", "begin"):
        scope.defines = True
        scope.markers.append(scope.words[min(frame.words)]._replace(key="by default"))
    dimension = _MEASURING.get(verb, "")
    match pieces:
        case [Measured(_, "") as gauge, Text("in"), Thing(place)] if type(term) is str and term != AMBIENT:
            if scope.is_person(term):
                return None
            term = owned(place, term)  # "The temperature in the hall"
        case [Measured() | Compared() as gauge, Text(adjective)] if dimension_of(adjective):
            dimension = dimension_of(adjective)
        case [Text("after" | "before" | "past" as order), Thing(other)] if _is_moment(term) or _is_moment(other):
            gauge = Compared(Comparison(_ORDER[order], TIME), other, order, NOWHERE)
        case [Text("different from"), Thing(other)] if noun_of(term) and noun_of(other):
            gauge = Compared(Comparison("!="), other, "different from", NOWHERE)
        case [Thing(other) as thing] if _is_value(term, thing) or (relation, verb) == ("=", "equal"):
            gauge = Compared(Comparison(relation), other, "", NOWHERE)
        case [Measured() | Compared() as gauge]:
            pass
        case [Offset() as offset]:
            return _offset(scope, MOMENT if term == AMBIENT else term, offset, frame, said)
        case _:
            return None
    if type(gauge) is Compared:
        return _compared(scope, term, gauge, dimension, frame, said)
    assert type(gauge) is Measured
    return _measured(scope, term, verb, relation, gauge, dimension, frame, said)


def _excess(term: Term, other: Term, allowed: Range, said: Places, way: Operator = Operator.MINUS) -> Node:
    """ "Exceeds the budget by more than $50", or "by 10%"."""
    allowed = allowed if allowed.point is None else Range.of(">=", allowed.point, allowed.unit)
    excess = operation(way, term, other)
    if allowed.unit == PERCENT:
        excess, allowed = operation(Operator.DIVIDED, excess, other), allowed.scaled(Fraction(1, 100))._replace(unit="")
    return Compare(excess, allowed.intersection(Range.of(">", 0)), words=said)


def _is_figure(term: Term, pieces: Sequence[Constituent]) -> bool:
    """Whether "should be $5" gives a value to be worked out, as "should be 20 degrees" does not."""
    name = noun_of(term)
    if len(pieces) != 1 or not is_among(name, "quantities") or is_among(name, "settings"):
        return False
    piece = pieces[0]
    return (type(piece) is Measured and piece.amount.range.point is not None) or type(piece) is Thing


def _is_moment(term: Term) -> bool:
    return is_now(term) or is_among(noun_of(term), "moments")


def _is_value(term: Term, other: Thing) -> bool:
    """Whether "is the base fee" gives a value, as "is the boss" does not."""
    if operator_of(other.term) or operator_of(term) or type(other.term) is Range or is_now(other.term):
        return True
    names = noun_of(term), noun_of(other.term)
    if (
        not all(names)
        or term == AMBIENT
        or is_among(names[1], "people")
        or not (other.noun and is_definite(other.noun))
    ):
        return False
    return any(is_among(each, "quantities") for each in names) or all(is_among(each, "attributes") for each in names)


def _measured(
    scope: Scope, term: Term, verb: str, relation: str, gauge: Measured, dimension: str, frame: Frame, said: Places
) -> Node | None:
    allowed, dimension = gauge.amount.range, dimension or gauge.amount.dimension
    if gauge.word.key.startswith("within ") and is_duration(allowed.unit) and scope.key_at(min(said)) == "it":
        cause = f'I cannot tell what "{gauge.word.text}" is counted from.'
        raise Unclear(
            cause, f'Name both dates, as in "the return date is {gauge.word.text} of the purchase date".', gauge.word
        )
    if gauge.noun:  # "The score is 700 points."
        if allowed.unit:
            return None
        allowed = allowed._replace(unit=COUNT + gauge.noun)
    if allowed.point is not None and (relation == ">" or not (frame.use is Use.FACT or frame.concludes)):
        allowed = Range.of(relation, allowed.point, allowed.unit)
    if (
        not dimension
        and allowed.unit in ("", "year", "month", "week")
        and scope.is_person(term)
        and not frame.concludes
    ):
        dimension = "age"
    is_reached = frame.use is Use.CONDITION and scope.key_at(min(said) - 1) == "once"
    if dimension == "age" and is_reached and allowed.point is not None:  # "Once you are 18"
        allowed = Range.of(">=", allowed.point, allowed.unit)
    if dimension == "length" and verb == "be" and scope.is_person(term):
        dimension = "height"  # "Shorter than 1.2 m"
    if term == AMBIENT:
        if not allowed.unit.startswith("deg"):
            raise Unclear("I cannot tell what this number measures.", 'For a time, say "7 am" or "19:00".', gauge.word)
        term = "temperature"
        scope.usage.setdefault(term, "the temperature")
    allowed = _as_change(allowed) if is_among(noun_of(term), "changes") else allowed
    quantity = term if not dimension or operator_of(term) or _is_named(term, dimension) else owned(term, dimension)
    if frame.concludes and not frame.negated and allowed.point is not None:
        return _assigned(scope, quantity, allowed, said)
    is_cap = frame.main and scope.key_at(gauge.word.place - 1) == "but" and not is_rate(term)
    if is_cap and is_per_count(allowed.unit):
        cause = "I cannot tell whether this limits the whole amount or each one."
        raise Unclear(cause, 'For the whole amount, say "capped at" or "floored at".', gauge.word)
    return Compare(quantity, allowed, words=said)


def _as_change(allowed: Range) -> Range:
    """A rise of 18 °F is one of 10 °C."""
    return allowed._replace(unit=DELTA + allowed.unit) if allowed.unit in ("degC", "degF") else allowed


def _is_named(term: Term, dimension: str) -> bool:
    """ "Their age is under 3 years old" is not about the age of the age."""
    return noun_of(term).rpartition(" ")[2] == dimension or dimension in (TIMES, "share")


def _assigned(scope: Scope, quantity: Term, value: Term, said: Places) -> Node:
    scope.note_value_of(quantity)
    if type(value) is Range and unit_factors(value.unit)[1] and not is_rate(quantity):
        above = unit_factors(value.unit)[0]
        if all(map(is_money, above)) or above == (PERCENT,) or COUNT in value.unit:
            value = applied_rate(scope.usage, value)
    return Assign(quantity, value, words=said)


def _compared(scope: Scope, term: Term, gauge: Compared, dimension: str, frame: Frame, said: Places) -> Node:
    relation, named = gauge.comparison
    named = "" if named == TIME else named
    term = MOMENT if term == AMBIENT else term
    left = owned(term, dimension or named) if (dimension or named) and not _is_named(term, dimension or named) else term
    is_plain = named and not operator_of(gauge.other) and not is_among(noun_of(gauge.other), "quantities")
    right = owned(gauge.other, named) if is_plain else gauge.other
    if gauge.key in ("the same as", "different from"):
        scope.categories |= {(noun_of(each), "") for each in (left, right) if not is_among(noun_of(each), "quantities")}
    if relation == "=" and frame.main and not frame.negated and type(right) is not Range and gauge.key != "the same as":
        scope.defines = True
    if relation == "=" and frame.concludes and not frame.negated and not operator_of(left):
        return _assigned(scope, left, right, said)
    return comparison(left, relation, right, said)


def _offset(scope: Scope, term: Term, offset: Offset, frame: Frame, said: Places) -> Node:
    allowed = offset.allowed
    if allowed.point is not None and frame.main and not is_now(term) and not _is_event(term):
        scope.defines = scope.defines or frame.voice != "past"
        if frame.concludes:
            way = Operator.LATER if offset.operator is Operator.AFTER else Operator.EARLIER
            return _assigned(scope, term, operation(way, offset.other, allowed), said)
    if allowed.point is not None and is_now(term) and frame.use is Use.CONDITION:  # It holds from that moment on.
        allowed = Range.of(">=" if offset.operator is Operator.AFTER else "<=", allowed.point, allowed.unit)
    step = "month" if allowed.unit in ("month", "year") else "day" if allowed.unit in ("day", "week") else "minute"
    return Compare(operation(offset.operator, term, offset.other, one(step)), allowed, words=said)


def _is_event(term: Term) -> bool:
    return type(term) is Compound and is_calendar(term.functor)


def _event_offset(
    scope: Scope, subject: Subject, verb: str, pieces: Sequence[Constituent], frame: Frame
) -> Node | None:
    """ "Was submitted more than 90 days after the purchase date" compares the time of the event."""
    if not pieces or type(offset := pieces[-1]) is not Offset or frame.mode or frame.voice == "will":
        return None
    found = _relation(scope, subject, verb, pieces[:-1], frame)
    if type(found) is not Atom:
        raise Implausible(scope.words[min(offset.words)])
    gap = _offset(scope, timed(found.literal, MOMENT), offset, frame, offset.words)
    return AllOf((found, gap))


def _reading(term: Term, verb: str, pieces: Sequence[Constituent]) -> tuple[str, Sequence[Constituent]] | None:
    """How a verb such as "is", "exceeds" or "drops to" relates its subject to the pieces that then remain."""
    compares = verb in _AGAINST_A_QUANTITY and is_among(noun_of(term), "quantities")
    match pieces:
        case [Thing(other, said)] if verb in ("precede", "follow") and _is_moment(term) and _is_moment(other):
            return "=", [Compared(Comparison("<" if verb == "precede" else ">", TIME), other, verb, said)]
        case [Thing(limit, said)] if compares and is_among(noun_of(limit), "quantities"):
            return "=", [Compared(Comparison(_AGAINST_A_QUANTITY[verb]), limit, verb, said)]
        case [Measured(amount, "")] if compares and amount.range.point is not None:
            return _AGAINST_A_QUANTITY[verb], pieces
        case [Thing(limit, said), *rest] if _LIMITS.get(verb) == ">" or (
            verb in _LIMITS and is_among(noun_of(limit), "quantities")
        ):
            return "=", [Compared(Comparison(_LIMITS[verb]), limit, verb, said), *rest]
        case _ if verb in _MEASURING or verb in _LIMITS:
            return _LIMITS.get(verb, "="), pieces
        case [Text("to"), *rest] if verb in ("come", "amount", "go"):
            return "=", rest
        case [Text("from"), *rest] if verb == "differ":
            return "=", [Text("different from"), *rest]
        case [Text("up"), Text("to"), *rest] if verb == "add":
            return "=", rest
        case [Text("up" | "down" as way), Text("to"), *rest] if verb in words("verbs of change"):
            return ">=" if way == "up" else "<=", rest
        case [Text("at" | "from"), Measured() as amount] if verb in ("start", "begin") and is_among(
            noun_of(term), "quantities"
        ):
            return "=", [amount]
        case _ if verb not in words("verbs of change"):
            return None
        case [Text("to"), *rest] if verb != "be":
            return "<=" if verb in _DOWNWARD else ">=", rest
        case [Text("at" | "of" | "worth" | "aged" | "for" as word), Measured() | Compared(), *_] if (
            word != "for" or verb == "be"
        ):
            return "=", pieces[1:]
        case [Thing(), *_] | [Text(), Thing()] if verb != "be":
            return None
    return "=", pieces


def _relation(scope: Scope, subject: Subject, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node:
    """Any other clause. Its first amount makes it a quantity, unless it is what should or may be done."""
    arguments: list[Term] = []
    gauges: list[Measured | Compared] = []

    def slot(piece: Constituent) -> list[str]:
        match piece:
            case Text(key):
                return key.split()
            case Thing(term) if operator_of(term) and not frame.mode and not gauges:
                return slot(Compared(Comparison("="), term, "", piece.words))
            case Thing(term):
                arguments.append(term)
                return [GAP]
            case Measured(amount, noun) if frame.mode or gauges or _gives_way(piece, pieces):
                hours = not noun and re.fullmatch(r"(between|from) 1?\d (and|to) 1?\d", piece.word.key)
                if hours and verb not in ("keep", "set", "be", "stay", "score"):
                    raise Unclear(
                        "These hours could be in the morning or in the evening.", 'Add "am" or "pm".', piece.word
                    )
                return [*slot(Thing(amount.range)), *_counted(piece)]
            case Compared(_, other, key) if frame.mode or gauges:
                return [*key.split(), *slot(Thing(other))]
            case Measured() | Compared():
                gauges.append(piece)
                return [AMOUNT_GAP, *_counted(piece)]
            case Offset(operator, allowed, other):
                if operator is Operator.WITHIN:
                    return [
                        "within",
                        *slot(Thing(Range.of("=", allowed.thresholds[-1], allowed.unit))),
                        "of",
                        *slot(Thing(other)),
                    ]
                return [*slot(Thing(allowed)), operator.name.lower(), *slot(Thing(other))]
        raise Implausible(scope.words[min(piece.words)])

    start, rest = slot(subject), [word for piece in pieces for word in slot(piece)]
    followed = (one for one, other in pairwise(pieces) if type(other) is Measured)
    if any(type(each) is Measured and "/" in each.amount.range.unit for each in followed):
        raise Implausible(None)  # "$20 for each bag over 23 kg" is no rate.
    match pieces:
        case [*_, Measured(), Text("after" | "before" as order, said)]:
            raise Unclear(f'I cannot tell what "{order}" is counted from.', "Name it.", scope.words[min(said)])
    is_sum = any(type(each) is Thing and operator_of(each.term) for each in pieces)
    if verb == "be" and any(type(each) is Thing and noun_of(each.term).startswith("same ") for each in pieces[-1:]):
        remedy = 'Say it like "the requester is the same as the approver".'
        raise Unclear('I cannot tell what it is "the same" as.', remedy, scope.words[min(pieces[-1].words)])
    if frame.main and not frame.mode and _is_unfinished_sum(subject, pieces):
        remedy = 'Use "plus", "minus", "times", "divided by", "% of" or "capped at".'
        raise Unclear("I cannot work this value out.", remedy, scope.words[min(pieces[-1].words or frame.words)])
    if verb == "be" and (not rest or (is_sum and pieces[1:] and not frame.mode)):
        raise Implausible(None)
    said = frame.words | subject.words | words_of(pieces)
    if not gauges:
        name = predicate(verb, rest, frame.mode, frame.perfect, start, _is_past(verb, frame))
        _note_voice(scope, name, frame, pieces)
        return Atom(Literal(name, tuple(arguments)), words=said)
    gauge = gauges[0]
    before = rest[rest.index(AMOUNT_GAP) - 1] if AMOUNT_GAP in rest[1:] else ""
    # "Waits 5 minutes" and "waits for 5 minutes" are one fact.
    is_spare = before in ("for", "at") or (before == "in" and rest[-1] == AMOUNT_GAP and verb != "be")
    is_spare = is_spare and not (before == "in" and type(gauge) is Measured and gauge.word.key.startswith("within "))
    spare = rest.pop(rest.index(AMOUNT_GAP) - 1) if is_spare else ""
    if type(gauge) is Measured and gauge.word.key.startswith("within ") and verb != "be":
        spare = "within"
    is_length = type(gauge) is Measured and is_duration(gauge.amount.range.unit)
    is_absence = type(gauge) is Measured and is_length and _is_absence(subject, verb, before, gauge, frame)
    if is_length and before == "in" and frame.negated and not is_absence:
        spare = "within"
    if is_absence and before == "after":
        del rest[rest.index(AMOUNT_GAP) - 1]
    spare = "for" if is_absence and spare != "in" else spare
    name = predicate(verb, [NEGATED, *rest] if is_absence else rest, "", frame.perfect or is_absence, start)
    _note_voice(scope, name, frame, pieces)
    if spare:
        scope.usage.setdefault(Note.BEFORE.of(name), spare)
    quantity = Compound(name, tuple(arguments))
    if type(gauge) is Compared:
        return comparison(quantity, gauge.comparison.relation, gauge.other, said)
    assert type(gauge) is Measured
    allowed = _as_change(gauge.amount.range) if before == "by" else gauge.amount.range
    if (
        is_length
        and allowed.point is not None
        and frame.use is not Use.FACT
        and not gauge.word.key.startswith("exactly")
    ):
        at_least = spare == "for" or is_absence
        relation = ">=" if at_least else {"after": ">", "in": "<=" if frame.negated else "="}.get(before, "=")
        allowed = Range.of(relation, allowed.point, allowed.unit)
    if is_absence and gauge.word.key.startswith("within "):
        allowed = allowed.complement()
    found = Compare(quantity, allowed, words=said)
    return Not(found) if is_absence else found


def _is_absence(subject: Subject, verb: str, preposition: str, length: Measured, frame: Frame) -> bool:
    """ "Has not logged in for 30 days" says how long it has not. "Has not stayed for 30 days" does not."""
    if not frame.negated or frame.voice == "past":
        return False
    if length.word.key.startswith("within "):
        return frame.perfect
    if verb == "be":
        is_none = type(subject) is Thing and subject.noun and quantifier(subject.noun) == "no"
        return frame.perfect and bool(is_none) and preposition == "for"
    if frame.perfect:
        return preposition in ("for", "in", "after")
    return preposition == "for" and verb not in words("verbs that take time")


def _is_unfinished_sum(subject: Subject, pieces: Sequence[Constituent]) -> bool:
    """ "The fee is $10 on top of the base rate" gives a value by others, in words that are no arithmetic."""
    if type(subject) is not Thing or not is_among(noun_of(subject.term), "quantities"):
        return False
    things = [each.term for each in pieces if type(each) is Thing]
    values = [each for each in things if operator_of(each) or is_among(noun_of(each), "quantities")]
    count = len(values) + sum(type(each) in (Measured, Compared) for each in pieces)
    return any(map(operator_of, values)) or (bool(values) and count > 1)


def _gives_way(count: Measured, pieces: Sequence[Constituent]) -> bool:
    """In "has lain on one side for two hours" it is the hours that are compared."""
    later = [each for word, each in pairwise(pieces) if type(word) is Text and word.key == "for" and each is not count]
    is_timed = any(type(each) is Measured and is_duration(each.amount.range.unit) for each in later)
    return is_timed and bool(count.noun) and count.amount.range == Range.of("=", 1)


def _is_past(verb: str, frame: Frame) -> bool:
    """Nobody is born twice, so there the tense tells nothing."""
    return frame.voice == "past" and verb != "bear"


def _counted(piece: Measured | Compared) -> list[str]:
    if type(piece) is not Measured:
        return []
    return ["time"] if piece.amount.dimension == TIMES and not piece.noun else piece.noun.split()


def _note_voice(scope: Scope, name: Predicate, frame: Frame, pieces: Sequence[Constituent]) -> None:
    is_moving = name.verb != "be" and name.verb in words("verbs of change")
    levels = ("above ", "below ", "over ", "under ") if is_moving else ("above ", "below ")
    amounts = (each for each in pieces if type(each) is Measured and not is_duration(each.amount.range.unit))
    if any(each.word.key.startswith(levels) for each in amounts):
        scope.usage.setdefault(Note.LEVEL.of(name), "yes")
    if frame.placed:
        scope.usage.setdefault(Note.PLACED.of(name), frame.placed)
    if frame.stays_passive and frame.mode:
        scope.usage.setdefault(Note.PASSIVE.of(name), "yes")
    if frame.voice and not name.past:
        scope.usage.setdefault(name, frame.voice)
