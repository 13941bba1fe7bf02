"""One subject and one verb with its pieces, as a node."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from ...kb.logic.expressions import Operator
from ...kb.logic.predicates import (
    AMBIENT,
    EXISTS,
    GAP,
    MAY,
    ME,
    SHOULD,
    SOMEONE,
    US,
    YOU,
    is_now,
    kind,
    noun_of,
    parts_of,
    predicate,
    timed,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Variable
from ...kb.logic.units import (
    CLOCK,
    DATE,
    MOMENT,
)
from ..lexicon.amounts import TIME, Comparison, is_duration
from ..lexicon.entries import entry, is_among, words
from ..lexicon.times import When, before_it
from ..parse.syntax import NOWHERE, Noun, Places
from .adjustments import adjustment
from .doubts import Implausible, Unclear
from .gauges import stated_value, text_test
from .phrases import is_definite
from .pieces import Compared, Constituent, Frame, Measured, Offset, Subject, Text, Thing, Timing, words_of
from .relations import NEGATED, SINCE, STATED_FOR, any_relation, event_offset
from .scope import Scope, Use
from .tree import AllOf, Atom, Compare, Given, Node, Not, all_of


def predication(scope: Scope, subject: Subject, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node:
    times = [piece for piece in pieces if type(piece) is Timing]
    rest = [piece for piece in pieces if type(piece) is not Timing]
    if subject.words and type(subject) is Thing and subject.term == AMBIENT and rest[-1:] and _is_today(rest[-1]):
        frame = frame.adding(rest.pop().words)
    if verb == "be" and not rest and type(subject) is Thing and times:  # "It is Monday", "the meeting is on Monday"
        return _dated(scope, subject, times, frame)
    rest = _with_its_preposition(
        verb, rest if frame.concludes or frame.voice or frame.perfect else _with_its_case(verb, rest)
    )
    rest = _from_today(subject, verb, _with_a_term(scope, verb, rest, frame), frame)
    rest, settings = _without_a_spell(scope, verb, rest, frame) or _without_setting(scope, subject, verb, rest, frame)
    found = None
    if type(subject) is Thing:
        found = adjustment(scope, subject, verb, rest, frame) or text_test(scope, subject, verb, rest, frame)
        is_an_event = verb == "reach" and times and [type(each) for each in rest] == [Thing] and frame.voice == "past"
        found = found or (None if is_an_event else stated_value(scope, subject, verb, rest, frame))
    found = found or event_offset(scope, subject, verb, rest, frame) or any_relation(scope, subject, verb, rest, frame)
    for setting in settings:
        found = Given(setting, found, is_setting=True)
    return _timed(scope, found, subject, times, frame)


def now(scope: Scope, when: When, said: Places) -> Node:
    if when.range is not None:
        return Compare(when.range.unit, when.range, words=said)
    found = kind(when.period, AMBIENT)
    scope.usage.setdefault(found.predicate, f"a {when.period}" if "holiday" in when.period else when.period)
    return Atom(found, words=said)


def _is_today(piece: Constituent) -> bool:
    return (type(piece) is Text and piece.key in ("today", "tonight")) or (
        type(piece) is Thing and piece.term == MOMENT
    )


def _dated(scope: Scope, subject: Thing, times: Sequence[Timing], frame: Frame) -> Node:
    said = frame.words | subject.words
    if subject.term == AMBIENT or is_now(subject.term):
        return all_of([now(scope, each.when, each.words) for each in times], said)
    parts = [
        Compare(subject.term, _on_its_scale(subject, each.when.range), words=each.words)
        if each.when.range
        else Atom(Literal(predicate("be", [each.word.key]), (subject.term,)), words=each.words)
        for each in times
    ]
    if frame.concludes and len(times) > 1:  # "The check-out time is noon on Sundays."
        return Given(all_of(now(scope, each.when, each.words) for each in times[1:]), all_of(parts[:1], said), True)
    return all_of(parts, said)


def _on_its_scale(subject: Thing, allowed: Range) -> Range:
    """A year is stated as a number."""
    if allowed.unit != DATE or not noun_of(subject.term).endswith(("year", "vintage")) or len(allowed.thresholds) > 1:
        return allowed
    start = date.fromordinal(int(allowed.thresholds[0]))
    if (start.month, start.day) != (1, 1):
        return allowed
    later = Range.of(">=", start.year)
    return later if allowed.has(start.toordinal()) else later.complement()


def _with_its_preposition(verb: str, pieces: list[Constituent]) -> list[Constituent]:
    """What "drops 5 degrees" drops by so much, unlike what "drops below 5 degrees". One sets a thing "to" a value."""
    match pieces:
        case [Thing() as target, Measured(amount, "", _) as value] if verb == "set" and amount.range.point is None:
            return [target, Text("to"), value]
        case [Measured(amount, "", word), *_] if verb in words("verbs of moving") and amount.range.unit:
            is_change = amount.range.point is not None or word.key.startswith(("more than", "at least", "at most"))
            return [Text("by"), *pieces] if is_change and not is_duration(amount.range.unit) else pieces
    return pieces


def _with_its_case(verb: str, pieces: list[Constituent]) -> list[Constituent]:
    """In "is above the limit for the plan" the last phrase says which limit, as it would after a subject."""
    match pieces:
        case [
            Compared(other=limit) | Thing(limit) as piece,
            Text("for") as word,
            Thing(case, _, Noun() as noun) as thing,
        ]:
            is_compared = type(piece) is Compared or verb == "exceed"
            if (
                is_compared
                and is_among(noun_of(limit), "limits")
                and is_definite(noun)
                and not is_duration(noun.head.key)
            ):
                term, said = Compound(STATED_FOR, (limit, case)), words_of([piece, word, thing])
                return [replace(piece, other=term, words=said) if type(piece) is Compared else Thing(term, said)]
    return pieces


def _from_today(subject: Subject, verb: str, pieces: list[Constituent], frame: Frame) -> list[Constituent]:
    """What "is due within 3 days" is due in at most 3 days."""
    match pieces:
        case [*start, Measured(amount, "", word) as limit] if word.key.startswith("within ") and verb == "be":
            is_dated = [type(each) is Text and each.key for each in start[:1]] == ["due"] or (
                not start and type(subject) is Thing and is_among(noun_of(subject.term), "moments")
            )
            if is_dated and is_duration(amount.range.unit) and not frame.concludes:
                return [*start, Text("in"), limit]
    return pieces


def _timed(scope: Scope, found: Node, subject: Subject, times: Sequence[Timing], frame: Frame) -> Node:
    """In advice a time says when it applies. Elsewhere it says when the event is."""
    for timing in times:
        if frame.negated and frame.concludes:
            timing = replace(timing, when=before_it(timing.word.key) or timing.when)
        present, allowed = now(scope, timing.when, timing.words), timing.when.range
        event = found.literal if type(found) is Atom else None
        if allowed and frame.negated and not frame.mode and _is_a_deadline(timing, event, frame):
            # "Has not come by noon" cannot be known until noon has passed.
            present = now(scope, timing.when._replace(range=allowed.complement()), timing.words)
        if frame.main and frame.use is not Use.FACT:
            found = Given(present, found, is_setting=True, only=timing.only)
        elif event and allowed and frame.perfect and timing.word.key.startswith("since ") and _goes_on(event, frame):
            found = _since(scope, found, event, allowed, timing, frame)
        elif frame.negated and event and allowed and frame.use is Use.CONDITION and _happens_once(event, frame):
            # It is denied as well by its having happened at another time.
            at_another = Compare(timed(event, allowed.unit), allowed.complement(), words=timing.words)
            is_over = frame.voice == "past" and not timing.word.key.startswith("by ")
            found = AllOf((found if is_over else Given(present, found, is_setting=True), Not(at_another)))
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


def _happens_once(event: Literal, frame: Frame) -> bool:
    """As "was sent" and "arrives" do, and "is at home" does not."""
    name = parts_of(event.predicate)
    verb = name.verb if name and not name.mode and frame.voice != "ing" else "be"
    is_done = frame.voice == "past" or frame.perfect or event.arguments[0] == SOMEONE
    return verb not in ("be", "have", "exist") and (verb in words("passing events") or is_done)


def _is_a_deadline(timing: Timing, event: Literal | None, frame: Frame) -> bool:
    is_before = timing.word.key.startswith("before ") and frame.use is Use.CONDITION
    return timing.word.key.startswith("by ") or bool(is_before and event and _happens_once(event, frame))


def _since(scope: Scope, found: Node, event: Literal, allowed: Range, timing: Timing, frame: Frame) -> Node:
    start = allowed.cuts[0][0]
    moment = (
        Range.of("=", start, allowed.unit)
        if allowed.unit in (CLOCK, MOMENT)
        else Range.span(start, start + 1, allowed.unit)
    )
    name = event.predicate.but(rest=(*([NEGATED] if frame.negated else []), *event.predicate.rest, SINCE))  # pyright: ignore[reportAttributeAccessIssue]
    scope.usage.setdefault(name, frame.voice)
    if frame.use is not Use.FACT:  # What has been so since an earlier day has been so since this one.
        moment = Range(moment.cuts[-1:], allowed.unit).intersection(Range.everything(allowed.unit)).complement()
    stamp = Compare(timed(event._replace(predicate=name), allowed.unit), moment, words=timing.words)
    if frame.use is Use.FACT:
        return Given(stamp, found)
    return AllOf((Not(stamp) if frame.negated else stamp,), words=found.words)  # Its name has the "not".


def _goes_on(event: Literal, frame: Frame) -> bool:
    """Whether "since" says when it began. "If Tom has claimed since May" asks for one claim at any time after."""
    name = parts_of(event.predicate)
    is_lasting = frame.voice == "ing" or (name is not None and name.verb in ("be", *words("verbs that take time")))
    return frame.use is Use.FACT or (name is not None and name.subject == (GAP,) and (frame.negated or is_lasting))


def _with_a_term(scope: Scope, verb: str, pieces: list[Constituent], frame: Frame) -> list[Constituent]:
    """ "Is due 14 days after …" and "is valid for 2 years from …" are advice, and say on which days it holds."""
    match pieces:
        case [Text(quality), *between, Offset(Operator.AFTER, length) as term] if (
            verb == "be" and frame.main and frame.voice != "past" and quality in words("qualities with a term")
        ):
            scope.defines = True
            is_lasting = [type(each) is Text and each.key for each in between] == ["for"]
            is_lasting = is_lasting or (quality == "valid" and not between and "from" in map(scope.key_at, term.words))
            if frame.concludes and is_lasting and length.point is not None:
                return [pieces[0], replace(term, allowed=_up_to(length), words=words_of([term, *between]))]
        case [Offset(Operator.AFTER) as term] if verb == "last" and frame.main:
            return [Text("for", term.words), term]
    return pieces


def _without_a_spell(
    scope: Scope, verb: str, pieces: list[Constituent], frame: Frame
) -> tuple[list[Constituent], list[Node]] | None:
    """ "Keep it on for 10 minutes after sunset" holds from sunset until they have passed."""
    match pieces:
        case [*rest, Text("for") as word, Offset(Operator.AFTER, length) as term] if verb not in words(
            "verbs that fix a date"
        ):
            if not frame.main or frame.use is Use.FACT or (length.point is None and not length.has(0)):
                scope.defines = scope.defines or (frame.main and not (frame.voice or frame.perfect))
                raise Implausible(scope.words[min(word.words)])
            spell = replace(term, allowed=_up_to(length), words=term.words | word.words)
            inner = Frame(Use.CONDITION if frame.concludes else Use.FACT)
            return rest, [predication(scope, Thing(AMBIENT), "be", [spell], inner)]
    return None


def _up_to(length: Range) -> Range:
    return Range.of("<=", length.thresholds[-1], length.unit).intersection(Range.of(">=", 0))


def _without_setting(
    scope: Scope, subject: Subject, verb: str, pieces: list[Constituent], frame: Frame
) -> tuple[list[Constituent], list[Node]]:
    """In "dim the lights after sunset" the last words say when the advice applies."""
    for count, word in pairwise(pieces) if frame.main and (verb == "be" or frame.mode) else ():
        is_offset = type(word) is Text and word.key in ("after", "before")
        if is_offset and type(count) is Measured and (count.noun or "").endswith(" day"):
            if frame.mode == SHOULD and not frame.negated and verb != "be":
                return pieces, []  # A deadline says what to do, and not when it applies.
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
            is_told = getattr(subject, "term", YOU) != YOU
            is_delay = not frame.negated and ((frame.mode and is_told) or verb in ("stop", "end", "expire", "lapse"))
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
            is_timed = any(type(each) is Thing and is_among(noun_of(each.term), "weather") for each in rest[-1:])
            is_activity = is_activity or moment.term in (ME, YOU, US)  # "Close it after me."
            if verb not in ("look", "name") and not is_activity and not is_timed:  # Not in "the night before".
                return rest, [predication(scope, Thing(AMBIENT), "be", [word, moment], inner)]
        case [*rest, Compared(Comparison(way, dimension)) as moment] if dimension == TIME and frame.mode:
            is_deadline = "<" in way and frame.mode == SHOULD and not frame.negated
            if not is_deadline and (rest or verb != "be"):  # "May leave on or after the break date"
                return rest, [predication(scope, Thing(AMBIENT), "be", [moment], inner)]
        case [*rest, Offset() as offset] if rest or verb != "be":
            is_due = frame.mode == SHOULD or frame.voice == "will"
            is_limited = offset.operator is not Operator.AFTER or (
                offset.allowed.has(0) and offset.allowed.point is None
            )
            is_a_duty = type(subject) is Thing and subject.term != YOU and scope.is_person(subject.term)
            is_a_reminder = verb in words("verbs of reminding") and offset.allowed.point is not None and not is_a_duty
            is_a_last_chance = verb in words("verbs of undoing") and scope.key_at(min(offset.words)).startswith(
                "up to "
            )
            is_a_last_chance = is_a_last_chance and frame.mode == MAY and not frame.negated
            if offset.operator is Operator.BEFORE and is_a_last_chance:  # "May cancel up to 2 days before" it.
                offset = replace(offset, allowed=Range.of(">=", offset.allowed.thresholds[-1], offset.allowed.unit))
            is_deadline = is_limited and is_due and not (frame.negated or is_a_reminder)
            if not is_deadline:
                return rest, [predication(scope, Thing(AMBIENT), "be", [offset], inner)]
    return pieces, []
