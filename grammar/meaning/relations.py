"""Clauses that relate things, and those in which an amount makes a quantity: "waits for 5 minutes"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...kb.logic.expressions import Operator, operator_of
from ...kb.logic.predicates import (
    AMOUNT_GAP,
    FUTURE,
    GAP,
    ME,
    PAST,
    SOMEONE,
    YOU,
    Predicate,
    kind_named,
    noun_of,
    parts_of,
    predicate,
    timed,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, Variable, measure, subterms
from ...kb.logic.units import (
    MOMENT,
    PERCENT,
    is_money,
)
from ..lexicon.amounts import TIME, TIMES, Comparison, is_duration, unit_named
from ..lexicon.entries import entry, is_among, words
from .doubts import Implausible, Unclear
from .gauges import as_change, comparison, multiplied, time_offset
from .implications import implied, is_someone
from .phrases import quantifier
from .pieces import Compared, Constituent, Frame, Measured, Offset, Subject, Text, Thing, words_of
from .scope import Scope, Use
from .tree import AllOf, Assign, Atom, Compare, Node, Not
from .usage import Note

STATED_FOR = predicate("be", ["#", "for", "_"])
"""The amount in "the limit for the plan is $5"."""
NEGATED, SINCE = "not", "since"
"""Words in the predicate of a quantity: how long something has not been so, and from when it has been."""


def event_offset(scope: Scope, subject: Subject, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node | None:
    """ "Was submitted more than 90 days after the purchase date" compares the time of the event."""
    last = pieces[-1] if pieces else None
    is_dated = type(last) is Compared and last.comparison.dimension == TIME and verb != "be" and not frame.concludes
    if not (type(last) is Offset or is_dated) or frame.mode or frame.voice == "will":
        return None
    assert isinstance(last, Offset | Compared)
    if isinstance(last, Compared) and _is_a_rival(subject, last.other):  # "Arrives earlier than Ann"
        if not (order := {"<": "before", ">": "after"}.get(last.comparison.relation)):
            raise Implausible(scope.words[min(last.words)])
        return any_relation(scope, subject, verb, [*pieces[:-1], Text(order), Thing(last.other, last.words)], frame)
    found = any_relation(scope, subject, verb, pieces[:-1], frame)
    if type(found) is not Atom:
        raise Implausible(scope.words[min(last.words)])
    moment = timed(found.literal, MOMENT)
    if isinstance(last, Compared):  # "Was sent no later than the deadline"
        return AllOf((found, comparison(moment, last.comparison.relation, last.other, last.words)))
    return AllOf((found, time_offset(scope, moment, last, frame, last.words)))


def any_relation(scope: Scope, subject: Subject, verb: str, pieces: Sequence[Constituent], frame: Frame) -> Node:
    """Any other clause. Its first amount makes it a quantity, unless it is what should or may be done."""
    match pieces:
        case [Measured(amount, "") as limit, _, *_] if (
            verb == "exceed" and amount.range.point is not None and not frame.mode
        ):
            above = amount._replace(range=Range.of(">", amount.range.point, amount.range.unit))
            verb, pieces = "be", [replace(limit, amount=above), *pieces[1:]]  # "Exceeds 90% for 5 minutes"
    if _is_a_held_level(verb, pieces) and not frame.mode:
        verb = "be"
    is_barred = frame.concludes and frame.negated and frame.voice == "will"  # "Will not be asked for 30 days"
    is_barred = is_barred and any(
        type(word) is Text and word.key == "for" and type(each) is Measured and is_duration(each.amount.range.unit)
        for word, each in pairwise(pieces)
    )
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
            case Measured(amount, noun) if frame.mode or is_barred or gauges or _gives_way(scope, piece, verb, pieces):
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
    if frame.main and not frame.mode and (step := _step_in(subject, pieces)):
        remedy = f'Give the rate for one, or say "… times (the … divided by {step.word.text}, rounded up)".'
        raise Unclear(f'I cannot tell what a part of "{step.word.text}" comes to.', remedy, step.word)
    if frame.main and not frame.mode and _is_unfinished_sum(subject, pieces):
        remedy = 'Use "plus", "minus", "times", "divided by", "% of" or "capped at".'
        raise Unclear("I cannot work this value out.", remedy, scope.words[min(pieces[-1].words or frame.words)])
    if verb == "be" and (not rest or (is_sum and pieces[1:] and not frame.mode)):
        raise Implausible(None)
    said = frame.words | subject.words | words_of(pieces)
    if not gauges:
        name = predicate(verb, rest, frame.mode, frame.perfect, start, _tense(verb, frame))
        _note_voice(scope, name, frame, pieces)
        return Atom(Literal(name, tuple(arguments)), words=said)
    clause = predicate(verb, rest, "", frame.perfect, start)
    return _quantity(scope, subject, Literal(clause, tuple(arguments)), gauges[0], pieces, frame.adding(said))


def _quantity(
    scope: Scope,
    subject: Subject,
    clause: Literal,
    gauge: Measured | Compared,
    pieces: Sequence[Constituent],
    frame: Frame,
) -> Node:
    """The clause has a gap for its amount, and the gauge compares that."""
    name = parts_of(clause.predicate)
    assert name
    rest, place = list(name.rest), name.rest.index(AMOUNT_GAP) if AMOUNT_GAP in name.rest else 0
    before, said = rest[place - 1] if place else "", gauge.word.key if type(gauge) is Measured else ""
    is_limit = said.startswith("within ")
    is_length = type(gauge) is Measured and is_duration(gauge.amount.range.unit)
    is_absence = is_length and _is_absence(subject, name.verb, before, is_limit, frame)
    # "Waits 5 minutes" and "waits for 5 minutes" are one fact.
    is_last = before == "in" and place == len(rest) - 1 and name.verb != "be" and not is_limit
    spare = rest.pop(place - 1) if before in ("for", "at") or is_last or (is_absence and before == "after") else ""
    if is_absence:
        name, spare = name.but(rest=[NEGATED, *rest], perfect=True), "in" if spare == "in" else "for"
    else:
        is_due = (is_limit and name.verb != "be") or (is_length and before == "in" and frame.negated)
        name, spare = name.but(rest=rest), "within" if is_due else spare
    _note_voice(scope, name, frame, pieces)
    if spare:
        scope.usage.setdefault(Note.BEFORE.of(name), spare)
    quantity = Compound(name, clause.arguments)
    other = _compared_with(scope, subject, quantity, gauge) if type(gauge) is Compared else quantity
    if type(gauge) is Compared and gauge.comparison.relation == "=" and frame.main and not frame.negated:
        scope.defines = scope.defines or (bool(operator_of(other)) and frame.voice != "past")
        if frame.concludes:
            return Assign(quantity, other, words=frame.words)
    if type(gauge) is Compared:
        return comparison(quantity, gauge.comparison.relation, other, frame.words)
    assert type(gauge) is Measured
    allowed = as_change(gauge.amount.range) if before == "by" else gauge.amount.range
    is_tested = frame.use is not Use.FACT and (is_absence or not frame.concludes)
    if is_length and allowed.point is not None and is_tested and not said.startswith("exactly"):
        relation = ">=" if is_absence else {"for": ">=", "within": "<="}.get(spare, ">" if before == "after" else "=")
        allowed = Range.of(relation, allowed.point, allowed.unit)
    is_reached = frame.use is Use.CONDITION and scope.key_at(min(frame.words) - 1) == "once"
    is_reached = is_reached and scope.key_at(min(frame.words)) != "all"
    if is_reached and allowed.point is not None and allowed.point > 0 and not said.startswith("exactly"):
        keys = {each.key for each in scope.words}
        is_running_out = name.verb in ("leave", "remain") or bool(keys & {"left", "remaining", "away", "available"})
        scope.doubt(not is_running_out and allowed.unit == PERCENT)
        allowed = Range.of("<=" if is_running_out else ">=", allowed.point, allowed.unit)  # "Once they have 10 stamps"
    if is_absence:  # It has the "not" in its name, which takes back the one above it.
        return Not(Compare(quantity, allowed.complement() if is_limit else allowed, words=frame.words))
    if frame.use is Use.FACT and not frame.negated:
        scope.implied |= dict.fromkeys(_told_by_an_amount(measure(quantity, allowed), spare, frame))
    return Compare(quantity, allowed, words=frame.words)


def _told_by_an_amount(fact: Literal, preposition: str, frame: Frame) -> Iterator[Literal]:
    """What the name of a quantity does not keep: that who "paid $20" paid, and that "a claim for $50" is $50."""
    quantity = fact.arguments[0]
    for each in implied(fact) if frame.voice == "past" else ():
        if (
            (name := parts_of(each.predicate))
            and not each.test
            and not (kind_named(each) and each.arguments[0] not in subterms([quantity]))
        ):
            yield each._replace(predicate=name.but(tense=PAST))
    if preposition == "for" and is_money(fact.range.unit) and type(quantity) is Compound and quantity.arguments[1:]:
        yield from (
            [measure(thing, fact.range)]
            if is_among(noun_of(thing := quantity.arguments[-1]), "things for a sum")
            else ()
        )


def _compared_with(scope: Scope, subject: Subject, quantity: Compound, gauge: Compared) -> Term:
    """Who earns more than Ann earns more than Ann earns."""
    counted = gauge.comparison.counted
    if _counted(gauge):
        scope.usage.setdefault(Note.COUNTED.of(" ".join(_counted(gauge))), counted)
    is_rival = type(subject) is Thing and (counted or _is_a_rival(subject, gauge.other))
    if is_rival and quantity.arguments[0] == SOMEONE:
        raise Implausible(scope.words[min(gauge.words)])
    theirs = quantity._replace(arguments=(gauge.other, *quantity.arguments[1:]))
    return multiplied(theirs if is_rival else gauge.other, gauge.comparison)


def _is_a_rival(subject: Subject, other: Term) -> bool:
    """Whether it is someone, or a thing like the subject, and so no amount."""
    names = [
        (term.noun if type(term) is Variable else noun_of(term)).split()
        for term in (subject.term if type(subject) is Thing else "", other)
    ]
    if not all(names) or any(is_among(" ".join(each), "quantities") for each in names):
        return False
    is_alike = names[0][-1] == names[1][-1] or (len(names[0]) > 1 and names[0][:-1] == names[1][:-1])
    return is_alike or other in (ME, YOU) or is_someone(names[1][-1])


def _is_absence(subject: Subject, verb: str, preposition: str, is_limit: bool, frame: Frame) -> bool:
    """ "Has not logged in for 30 days" says how long it has not. "Has not stayed for 30 days" does not."""
    if not frame.negated or frame.voice == "past":
        return False
    if is_limit:
        return frame.perfect
    if verb == "be":
        is_none = type(subject) is Thing and subject.noun and quantifier(subject.noun) == "no"
        return bool(is_none) and preposition == "for"
    if frame.perfect:
        return preposition in ("for", "in", "after")
    return preposition == "after" or (preposition == "for" and verb not in words("verbs that take time"))


def _step_in(subject: Subject, pieces: Sequence[Constituent]) -> Measured | None:
    """The 10 kg of "the fee is $5 per 10 kg"."""
    is_quantity = type(subject) is Thing and is_among(noun_of(subject.term), "quantities")
    steps = (two for one, two in pairwise(pieces) if type(one) is Text and one.key == "per" and type(two) is Measured)
    return next(steps, None) if is_quantity else None


def _is_unfinished_sum(subject: Subject, pieces: Sequence[Constituent]) -> bool:
    """ "The fee is $10 on top of the base rate" gives a value by others, in words that are no arithmetic."""
    if type(subject) is not Thing or not is_among(noun_of(subject.term), "quantities"):
        return False
    things = [each.term for each in pieces if type(each) is Thing]
    values = [each for each in things if operator_of(each) or is_among(noun_of(each), "quantities")]
    count = len(values) + sum(type(each) in (Measured, Compared) for each in pieces)
    sums = [each for each in pieces if type(each) is Measured and is_money(each.amount.range.unit.partition("/")[0])]
    keys = [each.key for each in pieces if type(each) is Text]
    if values and not {"divided", "split", "shared", "multiplied"}.isdisjoint(keys):
        return True
    return len(sums) > 1 or any(map(operator_of, values)) or (bool(values) and count > 1)


def _is_a_held_level(verb: str, pieces: Sequence[Constituent]) -> bool:
    """ "Stays above 90% for 5 minutes"."""
    match pieces:
        case [Measured(level, ""), Text("for"), Measured(length, "")] if is_duration(length.range.unit):
            is_reached = verb in words("verbs of change") and (verb == "be" or level.range.point is None)
            return is_reached and not is_duration(level.range.unit)
    return False


def _gives_way(scope: Scope, count: Measured, verb: str, pieces: Sequence[Constituent]) -> bool:
    """In "has lain on one side for two hours" it is the hours that are compared, and in "the two differ by 5" the 5."""
    if _is_a_held_level(verb, pieces):
        return count is pieces[0]
    if count.noun and scope.key_at(count.word.place - 1) == "the" and count not in pieces:
        return any(type(each) is Measured for each in pieces)
    later = [each for word, each in pairwise(pieces) if type(word) is Text and word.key == "for" and each is not count]
    is_timed = any(type(each) is Measured and is_duration(each.amount.range.unit) for each in later)
    return is_timed and bool(count.noun) and count.amount.range == Range.of("=", 1)


def _tense(verb: str, frame: Frame) -> str:
    """Nobody is born twice, so there the tense tells nothing. Nor does the "will" of "it will be refused if …"."""
    if frame.voice == "will":
        return "" if frame.concludes else FUTURE
    return PAST if frame.voice == "past" and verb != "bear" else ""


def _counted(piece: Measured | Compared) -> list[str]:
    if isinstance(piece, Compared):
        said = [] if unit_named(piece.comparison.counted) else piece.comparison.counted.split()
        return [*said[:-1], *(entry(each).singular for each in said[-1:])]
    return ["time"] if piece.amount.dimension == TIMES and not piece.noun else piece.noun.split()


def _note_voice(scope: Scope, name: Predicate, frame: Frame, pieces: Sequence[Constituent]) -> None:
    is_level = name.verb in ("keep", *words("verbs of change"))
    levels = ("above ", "below ", *(("over ", "under ", "colder", "cooler", "hotter", "warmer") if is_level else ()))
    amounts = (each for each in pieces if type(each) is Measured and not is_duration(each.amount.range.unit))
    if any(each.word.key.startswith(levels) for each in amounts):
        scope.usage.setdefault(Note.LEVEL.of(name), "yes")
    if frame.placed:
        scope.usage.setdefault(Note.PLACED.of(name), frame.placed)
    if frame.stays_passive and frame.mode:
        scope.usage.setdefault(Note.PASSIVE.of(name), "yes")
    if frame.voice and not name.tense:
        scope.usage.setdefault(name, frame.voice)
