"""One subject and one verb with its parts, as a literal."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...kb.ranges import Range
from ...kb.rules import Compound, Literal, Term, difference, measure
from ...kb.units import COUNT
from .amounts import Amount, Comparison, dimension_of
from .atoms import AMBIENT, EXISTS, MAY, MUST, SHOULD, Template, kind, owned, timed
from .formulas import Formula, Implausible, Unclear, all_of, any_of, just
from .lexicon import words
from .scope import Scope, Use
from .times import When
from .tokens import Word

_MEASURING = {"cost": "cost", "weigh": "weight", "last": "length"}
_LIMITS = {"exceed": ">", "top": ">", "surpass": ">", "reach": ">=", "hit": ">=", "equal": "=", "total": "="}
_AMOUNTING = ("come", "amount")
_DOWNWARD = ("drop", "fall", "sink", "dip", "decrease")


class Frame(NamedTuple):
    """What the words before the verb have settled."""

    use: Use
    truth: bool = True
    """False asks for the negation of what the words say."""
    negated: bool = False
    mode: str = ""
    perfect: bool = False
    voice: str = ""
    main: bool = False

    @property
    def positive(self) -> bool:
        return self.truth != self.negated


class Piece(NamedTuple):
    """A part of the clause once its nouns are terms."""

    kind: str
    """word, thing, amount, comparison or time."""
    value: Term | Amount | When | tuple[Comparison, Term]
    word: Word | None = None
    noun: str = ""
    """What an amount counts."""


def said(text: str) -> Piece:
    return Piece("word", text)


class Predications:
    def __init__(self, scope: Scope, is_person: Callable[[Term], bool]) -> None:
        self.scope, self.is_person = scope, is_person

    def formula(self, subject: Term | Piece, verb: str, pieces: Sequence[Piece], frame: Frame) -> Formula:
        times = [piece.value for piece in pieces if isinstance(piece.value, When)]
        pieces = [piece for piece in pieces if piece.kind != "time"]
        if verb == "be" and not pieces:
            if isinstance(subject, Piece) or not times:
                raise Implausible(None)
            return self._moments(subject, times, frame)
        literal = self._quantity(subject, verb, pieces, frame) or self._literal(subject, verb, pieces, frame)
        if not times:
            return just(literal)
        if (frame.main and frame.use is not Use.FACT) or subject == AMBIENT or literal.test or not frame.positive:
            now = all_of(just(self.now(when)) for when in times)
            if frame.main and frame.use is not Use.FACT:
                self.scope.settings.append(now)
            elif not frame.truth and not frame.negated:
                return any_of([just(literal), *(just(-self.now(when)) for when in times)])
            else:
                return all_of([just(literal), now])
            return just(literal)
        stamps = [
            self.now(when) if when.range is None else measure(timed(literal, when.range.unit), when.range)
            for when in times
        ]
        happening = frame.use is Use.FACT and (frame.voice == "ing" or literal.predicate == EXISTS)
        return just(literal, *stamps, *(self.now(when) for when in times if happening and when.range))

    def now(self, when: When) -> Literal:
        if when.range is not None:
            return measure(when.range.unit, when.range)
        self.scope.usage.setdefault(
            f"_ be {when.period}", f"a {when.period}" if "holiday" in when.period else when.period
        )
        return kind(when.period, AMBIENT)

    def _moments(self, subject: Term, times: list[When], frame: Frame) -> Formula:
        """ "It is Monday", or "the meeting is on Monday"."""
        event = Literal("_ be", (subject,))
        found = [
            self.now(when)
            if subject == AMBIENT or when.range is None
            else measure(timed(event, when.range.unit), when.range)
            for when in times
        ]
        return just(*found) if frame.positive else [(-literal,) for literal in found]

    def _quantity(self, subject: Term | Piece, verb: str, pieces: list[Piece], frame: Frame) -> Literal | None:
        """A clause that only gives the value of its subject, or of something that the subject has."""
        if frame.mode or isinstance(subject, Piece) or not pieces:
            return None
        if verb in _AMOUNTING and pieces[0].value == "to" and pieces[1:]:
            verb, pieces = "be", pieces[1:]
        if verb == "be" or verb in words("verbs of change"):
            moved_to = pieces[0].value == "to" and verb != "be" and len(pieces) > 1
            if (
                len(pieces) > 1
                and pieces[0].kind == "word"
                and (moved_to or pieces[0].value in ("at", "of", "worth", "aged"))
                and pieces[1].kind != "thing"
            ):
                pieces = pieces[1:]
            elif moved_to:
                return None
            relation = ("<=" if verb in _DOWNWARD else ">=") if moved_to and verb != "go" else "="
            if verb in ("get", "read", "grow", "measure") and self.is_person(subject):
                return None
        elif verb in _MEASURING or verb in _LIMITS:
            relation = _LIMITS.get(verb, "=")
            if pieces[0].kind == "thing" and relation == ">":
                pieces = [Piece("comparison", (Comparison(">"), pieces[0].value)), *pieces[1:]]  # pyright: ignore
        else:
            return None
        if (
            len(pieces) == 3
            and pieces[0].kind == "amount"
            and pieces[1].value == "in"
            and type(subject) is str
            and not pieces[0].noun
            and pieces[2].kind == "thing"
            and subject != AMBIENT
            and not self.is_person(subject)
        ):
            subject, pieces = owned(pieces[2].value, subject), pieces[:1]  # pyright: ignore[reportArgumentType]
        first, dimension = pieces[0], _MEASURING.get(verb, "")
        if len(pieces) == 2 and pieces[1].kind == "word" and (dimension := dimension_of(str(pieces[1].value))):
            pieces = pieces[:1]
        if len(pieces) > 1 or first.kind not in ("amount", "comparison"):
            return None
        if isinstance(first.value, Amount) and first.noun:  # "The score is 700 points."
            if first.value.range.unit:
                return None
            first = first._replace(value=Amount(first.value.range._replace(unit=COUNT + first.noun)))
        if isinstance(first.value, Amount):
            allowed, named = first.value
            if allowed.point is not None and relation != "=" and (frame.use is not Use.FACT or relation == ">"):
                allowed = Range.of(relation, allowed.point, allowed.unit)
            dimension = dimension or named
            if not dimension and allowed.unit in ("", "year", "month", "week") and self.is_person(subject):
                dimension = "age"  # Reading 12.
            if subject == AMBIENT:
                if not allowed.unit.startswith("deg"):
                    raise Unclear(
                        "I cannot tell what this number measures.", 'For a time, say "7 am" or "19:00".', first.word
                    )
                subject = "temperature"
                self.scope.usage.setdefault(subject, "the temperature")
            return _signed(measure(owned(subject, dimension) if dimension else subject, allowed), frame)
        assert isinstance(first.value, tuple)
        (relation, named, factor), other = first.value  # pyright: ignore
        left = owned(subject, dimension or named) if dimension or named else subject
        return _signed(difference(left, owned(other, named) if named else other, factor, Range.of(relation, 0)), frame)

    def _literal(self, subject: Term | Piece, verb: str, pieces: list[Piece], frame: Frame) -> Literal:
        arguments: list[Term] = []
        gauge: list[Piece] = []

        def slot(piece: Piece) -> list[str]:
            if piece.kind == "word":
                return [str(piece.value)]
            if piece.kind == "thing":
                arguments.append(piece.value)  # pyright: ignore[reportArgumentType]
                return ["_"]
            if isinstance(piece.value, Amount):
                noun = piece.noun or "time" * (piece.value.dimension == "times")
                hours = (
                    not (noun or piece.value.range.unit)
                    and piece.word
                    and re.fullmatch(r"(between|from) 1?\d (and|to) 1?\d", piece.word.key)
                )
                if hours and frame.mode and verb not in ("keep", "set", "be", "stay", "score"):
                    raise Unclear(
                        "These hours could be in the morning or in the evening.", 'Add "am" or "pm".', piece.word
                    )
                if frame.mode or gauge:
                    arguments.append(piece.value.range)
                    return ["_", *noun.split()]
                gauge.append(piece)
                return ["#", *noun.split()]
            if frame.mode or gauge:
                arguments.append(piece.value[1])  # pyright: ignore
                return [piece.word.key if piece.word else "", "_"]
            gauge.append(piece)
            return ["#"]

        start = slot(subject if isinstance(subject, Piece) else Piece("thing", subject))
        rest = [word for piece in pieces for word in slot(piece)]
        # "Waits 5 minutes" and "waits for 5 minutes" are one fact.
        spare = rest.pop(rest.index("#") - 1) if "#" in rest[1:] and rest[rest.index("#") - 1] in ("for", "at") else ""
        mode, positive = frame.mode, frame.positive
        if mode == MUST:  # "Need not" is not "must not".
            mode = MUST if frame.negated or not frame.truth else SHOULD
            mode = SHOULD if positive else mode
        elif mode == MAY and not positive:
            mode = SHOULD
        elif mode == SHOULD and frame.negated and not frame.truth:
            mode = MAY
        predicate = str(Template(tuple(start), mode, frame.perfect, verb, tuple(rest)))
        if frame.voice:
            self.scope.usage.setdefault(predicate, frame.voice)
        if spare:
            self.scope.usage.setdefault(f"before {predicate}", spare)
        if not gauge:
            return Literal(predicate, tuple(arguments), positive)
        quantity, value = Compound(predicate, tuple(arguments)), gauge[0].value
        if isinstance(value, Amount):
            return _signed(measure(quantity, value.range), frame)
        (relation, _, factor), other = value  # pyright: ignore
        return _signed(difference(quantity, other, factor, Range.of(relation, 0)), frame)


def _signed(literal: Literal, frame: Frame) -> Literal:
    return literal if frame.positive else -literal
