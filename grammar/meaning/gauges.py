"""Clauses that give or compare the value of their subject: "the fee is $5", "the bag weighs over 20 kg"."""

from collections.abc import Sequence
from fractions import Fraction

from ...kb.logic.expressions import Operator, operation, operator_of
from ...kb.logic.predicates import (
    AMBIENT,
    SHOULD,
    SOMEONE,
    is_now,
    noun_of,
    owned,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Term
from ...kb.logic.units import (
    COUNT,
    DELTA,
    MOMENT,
    PERCENT,
    TEXT,
    is_calendar,
    is_money,
    is_per_count,
    unit_factors,
)
from ..lexicon.amounts import TIME, TIMES, Amount, Comparison, compared, dimension_of, is_duration
from ..lexicon.entries import is_among, words
from ..lexicon.tokens import Word
from ..parse.costs import is_a_radius
from ..parse.syntax import NOWHERE, Noun, Places
from .doubts import Unclear
from .phrases import is_definite
from .pieces import Compared, Constituent, Frame, Measured, Offset, Text, Thing, words_of
from .rates import applied_rate, is_rate, one
from .scope import Scope, Use
from .tree import Assign, Compare, Node
from .usage import Note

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
_OF_AGE = 16
"""Who "can vote when they are 18" still can at 19. What a child can do "when it is 2" may be for that year."""


def comparison(left: Term, relation: str, right: Term, said: Places) -> Node:
    if type(right) is Range and right.point is not None:
        return Compare(left, compared(relation, right.point, right.unit), words=said)
    return Compare(operation(Operator.GAP, left, right), compared(relation, 0), words=said)


def multiplied(other: Term, way: Comparison) -> Term:
    return other if way.times == 1 else operation(Operator.SHARE, Range.of("=", way.times), other)


def text_test(scope: Scope, subject: Thing, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node | None:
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


def stated_value(scope: Scope, subject: Thing, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node | None:
    """A clause that only gives the value of its subject, or of something that the subject has."""
    said, term = frame.words | subject.words | words_of(pieces), subject.term
    match pieces:
        case [Measured(mark, "")] if verb in ("pass", "cross") and is_among(noun_of(term), "quantities"):
            verb = "exceed" if mark.range.point and not mark.dimension else verb
    if term == SOMEONE and verb in _LIMITS:  # "The limit is exceeded" does not say by what.
        return None
    if frame.mode and not (frame.mode == SHOULD and verb == "be" and not frame.negated and _is_figure(term, pieces)):
        return None
    match pieces:
        case [Thing(other), Text("by"), Measured(amount, "")] if _LIMITS.get(verb) == ">" and not frame.mode:
            return _excess(term, other, amount.range, said)
        case [Compared(Comparison(">" | "<" as way, ""), other), Text("by"), Measured(amount, "")] if verb == "be":
            return _excess(*((term, other) if way == ">" else (other, term)), amount.range, said)
        case [Measured(amount, ""), Text("since"), Thing(other)] if term == AMBIENT and is_duration(amount.range.unit):
            return time_offset(scope, MOMENT, Offset(Operator.AFTER, amount.range, other, NOWHERE), frame, said)
        case [Measured(amount, ""), Text("ago" | "away" as way)] if _is_dated(term, amount, frame):
            operator = Operator.BEFORE if way == "ago" else Operator.AFTER
            return time_offset(scope, term, Offset(operator, amount.range, MOMENT, NOWHERE), frame, said)
        case [Text("within" | "in"), Thing(noun=Noun(number=Word(value=Amount() as amount)) as stretch)] if _is_dated(
            term, amount, frame
        ) and stretch.head.key in ("next", "last", "past"):
            operator = Operator.AFTER if stretch.head.key == "next" else Operator.BEFORE
            allowed = Range.of("<=", amount.range.point, amount.range.unit).intersection(Range.of(">=", 0))
            return time_offset(scope, term, Offset(operator, allowed, MOMENT, NOWHERE), frame, said)
        case [Text("from"), Thing(other), Text("by"), Measured(amount, "")] if verb == "differ" and not frame.mode:
            return _excess(term, other, amount.range, said, Operator.APART)
        case [Measured(amount, "") as age] if verb == "turn" and scope.is_person(term) and not amount.range.unit:
            return _measured(scope, term, verb, ">=", age, "age", frame, said)
        case [Measured(amount, noun)] if verb == "stay" and (noun == "night" or is_duration(amount.range.unit)):
            return None  # It says for how long, and not at what level.
        case [Measured(_, "", word)] if verb in ("get", "come") and is_a_radius(word):
            return None
        case [Measured(amount, noun), *_] if verb == "get" and (noun or amount.range.point is not None):
            return None  # What "gets above 30" changes, and who "gets 30" receives.
    reading = _reading(term, verb, pieces)
    if reading is None or (verb in ("get", "read", "grow", "measure") and scope.is_person(term)):
        return None
    relation, pieces = reading
    if verb in ("start", "begin"):
        scope.defines = True
        scope.markers.append(scope.words[min(frame.words)]._replace(key="by default"))
    dimension = _MEASURING.get(verb, "")
    match pieces:
        case [Measured(amount, "") as gauge, Text("in"), Thing(place)] if (
            term == AMBIENT and amount.range.unit[:3] == "deg"
        ):
            term = owned(place, "temperature")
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
        case [Compared(Comparison(counted=counted))] if counted:
            return None
        case [Measured() | Compared() as gauge]:
            pass
        case [Offset() as offset]:
            return time_offset(scope, MOMENT if term == AMBIENT else term, offset, frame, said)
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


def _is_dated(term: Term, length: Amount, frame: Frame) -> bool:
    """Whether a condition says how far a date is from today."""
    return frame.use is Use.CONDITION and is_among(noun_of(term), "moments") and is_duration(length.range.unit)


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
    if allowed.point is not None and (
        relation == ">" or frame.negated or not (frame.use is Use.FACT or frame.concludes)
    ):
        allowed = Range.of(relation, allowed.point, allowed.unit)
    if (
        not dimension
        and allowed.unit in ("", "year", "month", "week")
        and scope.is_person(term)
        and not frame.concludes
    ):
        dimension = "age"
    is_reached = frame.use is Use.CONDITION and scope.key_at(min(said) - 1) in ("once", "until")
    is_allowed = any(each.key in ("can", "may") and each.role == "AUXILIARY" for each in scope.words)
    comes_of_age = is_allowed and scope.key_at(min(said) - 1) == "when" and (allowed.point or 0) >= _OF_AGE
    is_reached = is_reached or (frame.use is Use.CONDITION and comes_of_age)
    if dimension == "age" and is_reached and allowed.point is not None:  # "Once you are 18"
        allowed = Range.of(">=", allowed.point, allowed.unit)
    # "Until it is 21 degrees" and "reaches 10%" do not say from which side.
    scope.doubt(allowed.point is not None and scope.key_at(min(said) - 1) == "until")
    level = min(allowed.thresholds, default=1)
    is_low = level <= 0 or (level < 50 and is_among(noun_of(term), "things that run out"))
    scope.doubt(frame.use is Use.CONDITION and verb in ("reach", "hit") and is_low)
    if not dimension and is_a_radius(gauge.word) and scope.is_person(term):
        dimension = "distance"
    if dimension == "length" and verb == "be" and scope.is_person(term):
        dimension = "height"  # "Shorter than 1.2 m"
    if term == AMBIENT:
        is_of_the_air = not allowed.unit and any(each.key in words("climate controls") for each in scope.words)
        if not (allowed.unit.startswith("deg") or is_of_the_air):
            raise Unclear("I cannot tell what this number measures.", 'For a time, say "7 am" or "19:00".', gauge.word)
        term = "temperature"
        scope.usage.setdefault(term, "the temperature")
    allowed = as_change(allowed) if is_among(noun_of(term), "changes") else allowed
    quantity = term if not dimension or operator_of(term) or _is_named(term, dimension) else owned(term, dimension)
    scope.defines = scope.defines or (frame.main and allowed.point is not None and _is_a_tariff(quantity, allowed.unit))
    if frame.concludes and not frame.negated and allowed.point is not None:
        return _assigned(scope, quantity, allowed, said)
    is_cap = frame.main and scope.key_at(gauge.word.place - 1) == "but" and not is_rate(term)
    if is_cap and is_per_count(allowed.unit):
        cause = "I cannot tell whether this limits the whole amount or each one."
        raise Unclear(cause, 'For the whole amount, say "capped at" or "floored at".', gauge.word)
    return Compare(quantity, allowed, words=said)


def _is_a_tariff(quantity: Term, unit: str) -> bool:
    """ "The fee is $10 per bag" says how to work it out. "The fee is $10 per night" may be one hotel's figure."""
    above, below = unit_factors(unit)
    is_by_time = any(is_duration(each) or each.endswith("night") for each in below)
    is_levied = type(quantity) is str and is_among(quantity, "tariffs")
    return is_levied and bool(below) and any(map(is_money, above)) and not is_by_time


def as_change(allowed: Range) -> Range:
    """A rise of 18 °F is one of 10 °C."""
    return allowed._replace(unit=DELTA + allowed.unit) if allowed.unit in ("degC", "degF") else allowed


def _is_named(term: Term, dimension: str) -> bool:
    """ "Their age is under 3 years old" is not about the age of the age."""
    if dimension == "length" and is_among(noun_of(term), "lengths of time"):
        return True
    return noun_of(term).rpartition(" ")[2] == dimension or dimension in (TIMES, "share")


def _assigned(scope: Scope, quantity: Term, value: Term, said: Places) -> Node:
    scope.note_value_of(quantity)
    if type(value) is Range and unit_factors(value.unit)[1] and not is_rate(quantity):
        above = unit_factors(value.unit)[0]
        if all(map(is_money, above)) or above == (PERCENT,) or COUNT in value.unit:
            value = applied_rate(scope.usage, value)
    return Assign(quantity, value, words=said)


def _compared(scope: Scope, term: Term, gauge: Compared, dimension: str, frame: Frame, said: Places) -> Node:
    relation, named, *_ = gauge.comparison
    named = "" if named == TIME else named
    term = MOMENT if term == AMBIENT else term
    is_own = (dimension or named) and not (operator_of(term) or _is_named(term, dimension or named))
    left = owned(term, dimension or named) if is_own else term
    is_plain = named and not operator_of(gauge.other) and not is_among(noun_of(gauge.other), "quantities")
    right = owned(gauge.other, named) if is_plain else gauge.other
    right = multiplied(right, gauge.comparison)
    if gauge.key in ("the same as", "different from", "equal to"):
        scope.categories |= {(noun_of(each), "") for each in (left, right) if not is_among(noun_of(each), "quantities")}
    if relation == "=" and frame.main and not frame.negated and type(right) is not Range and gauge.key != "the same as":
        scope.defines = True
    if relation == "=" and frame.concludes and not frame.negated and not operator_of(left):
        return _assigned(scope, left, right, said)
    return comparison(left, relation, right, said)


def time_offset(scope: Scope, term: Term, offset: Offset, frame: Frame, said: Places) -> Node:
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


def _reading(term: Term, verb: str, pieces: Sequence[Constituent]) -> tuple[str, Sequence[Constituent]] | None:
    """How a verb such as "is", "exceeds" or "drops to" relates its subject to the pieces that then remain."""
    compares = verb in _AGAINST_A_QUANTITY and is_among(noun_of(term), "quantities")
    match pieces:
        case [Thing(other, said)] if verb in ("precede", "follow") and _is_moment(term) and _is_moment(other):
            return "=", [Compared(Comparison("<" if verb == "precede" else ">", TIME), other, verb, said)]
        case [Thing(other, said)] if verb == "match" and all(
            is_among(noun_of(each), "identifiers") for each in (term, other)
        ):
            return "=", [Compared(Comparison("="), other, "the same as", said)]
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
        case [Text("to"), *rest] if verb in ("come", "amount") or (verb == "go" and Thing not in map(type, rest)):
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
        case [Text("to"), Thing(goal)] if verb == "go" and not is_among(noun_of(goal), "quantities"):
            return None  # "The payment goes to the account."
        case [Text("to"), *rest] if verb != "be":
            return "<=" if verb in _DOWNWARD else ">=", rest
        case [Text("at" | "of" | "worth" | "aged" | "for" as word), Measured() | Compared(), *_] if (
            word != "for" or verb == "be"
        ):
            return "=", pieces[1:]
        case [Thing(), *_] | [Text(), Thing()] if verb != "be":
            return None
    return "=", pieces
