"""One subject and one verb with its pieces, as literals."""

import re
from collections.abc import Sequence

from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, difference, measure
from ...kb.logic.units import COUNT
from ..lexicon.amounts import Comparison, dimension_of
from ..lexicon.entries import words
from ..lexicon.times import When
from .atoms import AMBIENT, EXISTS, MAY, MUST, SHOULD, Template, kind, owned, timed
from .branches import Formula, Implausible, Unclear, any_of, just
from .pieces import Compared, Frame, Measured, Piece, Subject, Thing
from .scope import Scope, Use

_MEASURING = {"cost": "cost", "weigh": "weight", "last": "length"}
_LIMITS = {"exceed": ">", "top": ">", "surpass": ">", "reach": ">=", "hit": ">=", "equal": "=", "total": "="}
_DOWNWARD = ("drop", "fall", "sink", "dip", "decrease")


def predication(scope: Scope, subject: Subject, verb: str, pieces: Sequence[Piece], frame: Frame) -> Formula:
    times = [piece for piece in pieces if isinstance(piece, When)]
    rest = [piece for piece in pieces if not isinstance(piece, When)]
    if verb == "be" and not rest:  # "It is Monday", "the meeting is on Monday"
        if isinstance(subject, Measured) or not times:
            raise Implausible(None)
        found = [_stamp(scope, None if subject == AMBIENT else Literal("_ be", (subject,)), when) for when in times]
        return just(*found) if frame.positive else [(-literal,) for literal in found]
    value = None if frame.mode or isinstance(subject, Measured) else _value(scope, subject, verb, rest, frame)
    literal = frame.signed(value) if value else _relation(scope, subject, verb, rest, frame)
    present = [now(scope, when) for when in times]
    if frame.main and frame.use is not Use.FACT:
        scope.settings.append(just(*present))
        return just(literal)
    if not frame.truth and not frame.negated:
        return any_of([just(literal), *(just(-each) for each in present)])
    if subject == AMBIENT or literal.test or not frame.positive:
        return just(literal, *present)
    happening = frame.use is Use.FACT and (frame.voice == "ing" or literal.predicate == EXISTS)
    return just(*dict.fromkeys([literal, *(_stamp(scope, literal, when) for when in times), *present * happening]))


def now(scope: Scope, when: When) -> Literal:
    if when.range is not None:
        return measure(when.range.unit, when.range)
    scope.usage.setdefault(f"_ be {when.period}", "a " * ("holiday" in when.period) + when.period)
    return kind(when.period, AMBIENT)


def _stamp(scope: Scope, event: Literal | None, when: When) -> Literal:
    return measure(timed(event, when.range.unit), when.range) if event and when.range else now(scope, when)


def _value(scope: Scope, subject: Term, verb: str, pieces: Sequence[Piece], frame: Frame) -> Literal | None:
    """A clause that only gives the value of its subject, or of something that the subject has."""
    reading = _reading(verb, pieces)
    if reading is None or (verb in ("get", "read", "grow", "measure") and scope.is_person(subject)):
        return None
    relation, pieces = reading
    dimension = _MEASURING.get(verb, "")
    match pieces:
        case [Measured(noun="") as gauge, "in", Thing(place)] if type(subject) is str and subject != AMBIENT:
            if scope.is_person(subject):
                return None
            subject = owned(place, subject)  # "The temperature in the hall"
        case [Measured() | Compared() as gauge, str(adjective)] if dimension_of(adjective):
            dimension = dimension_of(adjective)
        case [Measured() | Compared() as gauge]:
            pass
        case _:
            return None
    if isinstance(gauge, Compared):
        named = gauge.comparison.dimension
        left = owned(subject, dimension or named) if dimension or named else subject
        return _compared(left, gauge._replace(other=owned(gauge.other, named)) if named else gauge)
    allowed, dimension = gauge.amount.range, dimension or gauge.amount.dimension
    if gauge.noun:  # "The score is 700 points."
        if allowed.unit:
            return None
        allowed = allowed._replace(unit=COUNT + gauge.noun)
    if allowed.point is not None and (frame.use is not Use.FACT or relation == ">"):
        allowed = Range.of(relation, allowed.point, allowed.unit)
    if not dimension and allowed.unit in ("", "year", "month", "week") and scope.is_person(subject):
        dimension = "age"  # Reading 12.
    if dimension == "length" and verb == "be" and scope.is_person(subject):
        dimension = "height"  # "Shorter than 1.2 m"
    if subject == AMBIENT:
        if not allowed.unit.startswith("deg"):
            raise Unclear("I cannot tell what this number measures.", 'For a time, say "7 am" or "19:00".', gauge.word)
        subject = "temperature"
        scope.usage.setdefault(subject, "the temperature")
    return measure(owned(subject, dimension) if dimension else subject, allowed)


def _reading(verb: str, pieces: Sequence[Piece]) -> tuple[str, Sequence[Piece]] | None:
    """How a verb such as "is", "exceeds" or "drops to" relates its subject to the pieces that then remain."""
    match pieces:
        case [Thing(limit), *rest] if _LIMITS.get(verb) == ">":
            return "=", [Compared(Comparison(">"), limit), *rest]
        case _ if verb in _MEASURING or verb in _LIMITS:
            return _LIMITS.get(verb, "="), pieces
        case ["to", *rest] if verb in ("come", "amount", "go"):
            return "=", rest
        case _ if verb not in words("verbs of change"):
            return None
        case ["to", *rest] if verb != "be":
            return "<=" if verb in _DOWNWARD else ">=", rest
        case [("at" | "of" | "worth" | "aged" | "for") as word, *rest] if word != "for" or verb == "be":
            return "=", rest
    return "=", pieces


def _compared(quantity: Term, piece: Compared) -> Literal:
    return difference(quantity, piece.other, piece.comparison.factor, Range.of(piece.comparison.relation, 0))


def _relation(scope: Scope, subject: Subject, verb: str, pieces: Sequence[Piece], frame: Frame) -> Literal:
    """Any other clause. Its first amount makes it a quantity, unless it is what should or may be done."""
    arguments: list[Term] = []
    gauges: list[Measured | Compared] = []

    def slot(piece: Piece) -> list[str]:
        if isinstance(piece, Thing):
            arguments.append(piece.term)
            return ["_"]
        if not isinstance(piece, Measured | Compared):
            return [str(piece)]
        noun = (piece.noun or "time" * (piece.amount.dimension == "times")).split() if type(piece) is Measured else []
        if not frame.mode and not gauges:
            gauges.append(piece)
            return ["#", *noun]
        if isinstance(piece, Compared):
            return [piece.word, *slot(Thing(piece.other))]
        hours = not noun and re.fullmatch(r"(between|from) 1?\d (and|to) 1?\d", piece.word.key)
        if hours and verb not in ("keep", "set", "be", "stay", "score"):
            raise Unclear("These hours could be in the morning or in the evening.", 'Add "am" or "pm".', piece.word)
        return [*slot(Thing(piece.amount.range)), *noun]

    start = slot(subject if isinstance(subject, Measured) else Thing(subject))
    rest = [word for piece in pieces for word in slot(piece)]
    # "Waits 5 minutes" and "waits for 5 minutes" are one fact.
    optional = ("for", "at", "in") if rest[-1:] == ["#"] and verb != "be" else ("for", "at")
    spare = rest.pop(rest.index("#") - 1) if "#" in rest[1:] and rest[rest.index("#") - 1] in optional else ""
    if gauges and isinstance(gauges[0], Measured) and gauges[0].word.key.startswith("within ") and verb != "be":
        spare = "in"
    predicate = str(Template(tuple(start), _mode(frame), frame.perfect, verb, tuple(rest)))
    for key, word in ((predicate, frame.voice), (f"before {predicate}", spare)):
        if word:
            scope.usage.setdefault(key, word)
    if not gauges:
        return Literal(predicate, tuple(arguments), frame.positive)
    quantity, gauge = Compound(predicate, tuple(arguments)), gauges[0]
    return frame.signed(
        measure(quantity, gauge.amount.range) if isinstance(gauge, Measured) else _compared(quantity, gauge)
    )


def _mode(frame: Frame) -> str:
    """ "May not" is "should not", "need not" is neither, and to deny "should not" is to say "may"."""
    if frame.mode == MUST:
        return SHOULD if frame.positive else MUST
    if frame.mode == MAY and not frame.positive:
        return SHOULD
    return MAY if frame.mode == SHOULD and frame.negated and not frame.truth else frame.mode
