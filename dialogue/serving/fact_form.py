"""A policy's inputs as a form. Each field is set by a sentence, which is written here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from ...grammar.files.columns import ROW, spellings
from ...grammar.files.document import Document
from ...grammar.files.situation import Situation, saved_form
from ...grammar.lexicon.amount_words import write_unit
from ...grammar.meaning.meanings import Facts
from ...grammar.meaning.reader import read_sentence
from ...grammar.meaning.usage import Note, Usage
from ...grammar.write.phrasing import sentence
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_facts
from ...kb.deciding.needs import Category, Field, Quantity, Truth
from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.expressions import operator_of
from ...kb.logic.predicates import IS, kind_named, noun_of, on_scale, timed_event
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Literal, Term, measure, subterms
from ...kb.logic.units import BOUNDS, CLOCK, DATE, MOMENT, MONTH, TEXT, WEEKDAY, decimal, is_calendar
from ...kb.logic.values import value_of
from ..policy import asking
from ..replies.figures import Figures
from ..replies.inquiry import Inquiry, is_obvious
from .shown import Control, FormField, WorkedOut

MAX_WORKED_OUT = 40

_CONTROLS: dict[str, Control] = {DATE: "date", CLOCK: "time", MOMENT: "moment", WEEKDAY: "choice", MONTH: "choice"}


class _Inputs(NamedTuple):
    fields: dict[str, Field]
    """By the name that the form shows."""
    usage: Usage


def form_fields(document: Document, situation: Situation, now: Inquiry | None) -> list[FormField]:
    """Every input, then the facts that are about none, then the standing ones. `now` is None if the facts clash."""
    inputs, shown, taken = _inputs(document), [], set()
    for name, field in inputs.fields.items():
        stated = _stated(field, document, situation, now)
        taken.update(stated)
        shown.append(_shown(name, field, document, stated, now))
    speaker = Speaker(situation.usage)
    others = [each for each in situation.literals if each not in taken and not _goes_without_saying(each, situation)]
    standing = [each for facts in document.every(Facts) for each in facts.literals if not is_obvious(each)]
    return [
        *(FormField(sentence(speaker.clause(each), ""), "fact", "yes", is_stated=True) for each in others),
        *shown,
        *(FormField(sentence(each, ""), "fixed", note="standing") for each in write_facts(standing, document.usage)),
    ]


def worked_out(now: Inquiry) -> list[WorkedOut]:
    figures, found = Figures(asking.explainer(now)), []
    concluded = [each.arguments[0] for each in now.conclusions if each.test]
    open_ = [each for each in now.debate.workings if noun_of(each) and not operator_of(each)]
    speaker = Speaker(now.speaker.usage)
    for quantity in list(dict.fromkeys([*concluded, *open_]))[:MAX_WORKED_OUT]:
        known = figures.known(quantity)
        working = figures.why(quantity) if quantity in concluded else figures.why_unknown(quantity)
        if quantity in concluded or not known:
            found.append(
                WorkedOut(sentence(speaker.quantity(quantity), ""), speaker.values(known) if known else "", working)
            )
    return found


def setting(document: Document, situation: Situation, now: Inquiry | None, name: str, value: str) -> str:
    """What to say to give the field a value, or with none to forget it. Empty if there is nothing to say."""
    inputs, speaker = _inputs(document), Speaker(situation.usage)
    if (field := inputs.fields.get(name)) is None:
        stated = [each for each in situation.literals if sentence(speaker.clause(each), "") == name]
        if value or not stated:
            raise NotUnderstood(f'The rules no longer have the input "{name}".', "State it in a sentence.")
    else:
        stated = _stated(field, document, situation, now)
    forgetting = [f"Forget that {_inside(each, situation.usage)}" for each in stated]
    if field is None or not value:
        return " ".join(forgetting)
    literal = _literal(field, value, document)
    usage = inputs.usage | _spelling(value, inputs.usage)
    _refuse_unless_fact(said := _said(literal, usage), name)
    if stated and all(each.test for each in stated) == bool(literal.test):
        return f"Actually, {_inside(literal, usage)}"
    return " ".join([*forgetting, said])


def sentences_for(
    literals: Sequence[Literal], document: Document, each: str | None, cells: Iterable[object]
) -> list[str]:
    """The facts of a table's row, in which `each` is what the row is."""
    usage = _with_articles(document.usage, literals, each)
    for cell in (cell for cell in cells if isinstance(cell, str) and cell):
        usage |= _spelling(cell, usage)
    events = {timed_event(literal.arguments[0]) for literal in literals if literal.test}
    return [_said(literal, usage) for literal in literals if literal not in events]


@lru_cache(maxsize=8)
def _inputs(document: Document) -> _Inputs:
    try:
        form = document.policy.form(())
    except AdviseeError:
        return _Inputs({}, document.usage)
    fields = [each for each in form.inputs if isinstance(each, Truth | Quantity | Category)]
    about = [each.atom if type(each) is Truth else Literal("", (_term(each),)) for each in fields]
    speaker = Speaker(usage := _with_articles(document.usage, about, form.each))
    return _Inputs({sentence(_name(each, speaker), ""): each for each in fields}, usage)


def _with_articles(usage: Usage, literals: Sequence[Literal], each: str | None) -> Usage:
    """A rule about items in general is here about "the item"."""
    things = subterms(term for literal in literals for term in literal.arguments)
    general = (thing for thing in things if type(thing) is str and thing not in usage and Note.KIND.of(thing) in usage)
    return {**usage, **{noun: f"the {noun}" for noun in (*general, each or ROW)}}


def _term(field: Field) -> Term:
    assert isinstance(field, Quantity | Category) and field.term is not None
    return field.term


def _name(field: Field, speaker: Speaker) -> str:
    if type(field) is Truth:
        return speaker.clause(field.atom)
    name = speaker.quantity(_term(field))
    return re.sub(r'^the number in "(.*)"$', r"\1", name)


def _unit(field: Quantity) -> str:
    """Where no rule compares it with a figure, a name such as "the sale date" still tells its sort."""
    is_dated = noun_of(field.term).endswith(" date") or timed_event(field.term)
    return field.units[0] or field.heading or (DATE if is_dated else "")


def _stated(field: Field, document: Document, situation: Situation, now: Inquiry | None) -> list[Literal]:
    """The facts that the user stated about it."""
    meant = now.facts if now else map(document.wording.shortened, situation.literals)
    return [said for said, literal in zip(situation.literals, meant, strict=True) if _is_about(field, literal)]


def _is_about(field: Field, literal: Literal) -> bool:
    if type(field) is Truth:
        return literal.atom == field.atom
    if literal.test:
        event = timed_event(literal.arguments[0])  # Its time may be given on any scale.
        return literal.arguments[0] == _term(field) or (event is not None and event == timed_event(_term(field)))
    subject = literal.arguments[1] if literal.predicate == IS else kind_named(literal) and literal.arguments[0]
    return type(field) is Category and subject == field.term and not is_obvious(literal)


def _goes_without_saying(literal: Literal, situation: Situation) -> bool:
    return is_obvious(literal) and len(situation.literals) > 1


def _shown(name: str, field: Field, document: Document, stated: list[Literal], now: Inquiry | None) -> FormField:
    if type(field) is Truth:
        value = "" if not stated else "yes" if stated[0].positive else "no"
        follows = None if stated or not now else now.context.decides(field.atom)
        note = {True: "follows from the rest", False: "ruled out by the rest", None: ""}[follows]
        return FormField(name, "truth", value, bool(stated), note=note)
    speaker = Speaker({**document.usage, **(now.speaker.usage if now else {})})
    known = next(iter(now.context.known.get(_term(field), ())), None) if now else None
    known = next((each.range for each in stated if each.test), known)
    note = f"{speaker.values(known)}, from the rest" if known and not stated else ""
    unit = _unit(field) if type(field) is Quantity else TEXT
    options = [speaker.values(each).strip('"') for each in _choices(field, unit, document)]
    control: Control = _CONTROLS.get(unit, "text" if is_calendar(unit) else "number")
    if unit == TEXT:
        control = "category" if options else "text"
    value = ""
    if stated and known:
        value, fits = _written(known, unit, speaker)
        control = control if fits else "text"
    shown_unit = "" if unit == TEXT or is_calendar(unit) or control == "text" else write_unit(unit)
    return FormField(name, control, value, bool(stated), options, shown_unit, note)


def _choices(field: Field, unit: str, document: Document) -> Iterator[Range]:
    if unit in (WEEKDAY, MONTH):
        yield from (Range.span(each, each + 1, unit) for each in range(*BOUNDS[unit]))
    elif type(field) is Category and field.term:
        declared = {value for noun, value in document.wording.categories if noun == noun_of(field.term)}
        yield from (Range.of("=", str(each), TEXT) for each in sorted(field.named | declared))


def _written(known: Range, unit: str, speaker: Speaker) -> tuple[str, bool]:
    """The value as its control wants it, and whether the control can hold it."""
    value = value_of(known)
    if isinstance(value, date | time):
        is_timed = isinstance(value, datetime | time)
        return value.isoformat(timespec="minutes") if is_timed else value.isoformat(), known.unit == unit
    if known.point is not None and known.unit == unit != TEXT:
        return decimal(known.point), True
    is_single = value is not None or (unit in (WEEKDAY, MONTH) and known.unit == unit)
    return speaker.values(known).strip('"'), is_single and (not unit or known.unit == unit)


def _literal(field: Field, value: str, document: Document) -> Literal:
    if type(field) is Truth:
        if value not in ("yes", "no"):
            raise NotUnderstood(f'"{value}" is neither yes nor no.', "Choose one of them.")
        return field.atom if value == "yes" else -field.atom
    if type(field) is Category:
        if '"' in value:
            raise NotUnderstood("A value cannot hold a quotation mark.", "Leave it out.")
        known = [each for each in spellings(value) if each in field.named]
        return measure(_term(field), Range.of("=", [*known, spellings(value)[0]][0], TEXT))
    assert type(field) is Quantity
    try:
        amount = document.wording.amount(re.sub(r"(?<=-\d\d)T(?=\d)", " at ", value))
    except AdviseeError:
        if not field.may_be_text or '"' in value:
            raise
        amount = Range.of("=", spellings(value)[0], TEXT)
    if not amount.unit and is_calendar(_unit(field)):
        raise NotUnderstood(f'"{value}" is not a date or a time.', "Write it like 2027-03-05 or 17:30.")
    term = on_scale(field.term, amount.unit) if timed_event(field.term) else field.term
    return measure(term, amount if amount.unit else amount._replace(unit=_unit(field)))


def _spelling(typed: str, usage: Usage) -> Usage:
    """A value that the rules do not name keeps its capitals, and unless it is one plain word goes in quotes."""
    key = Note.VALUE.of(spellings(typed)[0])
    return {} if key in usage or '"' in typed else {key: typed if typed.isalpha() else f'"{typed}"'}


def _said(literal: Literal, usage: Usage) -> str:
    return saved_form(Facts((literal,), usage=usage))[0]


def _inside(literal: Literal, usage: Usage) -> str:
    """As it would stand inside a sentence, where only a name keeps its capital."""
    said, clause = _said(literal, usage), Speaker(usage).clause(literal)
    return clause[:1] + said[1:] if clause[:1].lower() == said[:1].lower() else said


def _refuse_unless_fact(said: str, name: str) -> None:
    """Filling in a field must never add a rule."""
    try:
        is_fact = isinstance(read_sentence(said), Facts)
    except AdviseeError:
        is_fact = False
    if not is_fact:
        raise NotUnderstood(f'I cannot put "{name}" into a plain fact.', "State it in a sentence of your own.")
