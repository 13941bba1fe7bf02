"""Questions that ask for a value: "What is the fee?", "How old is Tom?"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from ...grammar.files.columns import shown_value
from ...grammar.files.content_words import content_words
from ...grammar.lexicon.amount_words import write_unit
from ...grammar.lexicon.entries import entry
from ...grammar.meaning.meanings import Question
from ...grammar.meaning.named_amounts import levy_in, noun_measured
from ...grammar.meaning.quantity_names import other_names
from ...grammar.meaning.requests import Request
from ...grammar.parse.role_table import can_be
from ...grammar.write.phrasing import listed, sentence
from ...kb.errors import NotUnderstood
from ...kb.logic.predicates import kind_named, noun_of, timed
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Compound, Literal, Term, measure, subterms
from ...kb.logic.units import CLOCK, TEXT, is_calendar
from ..replies.figures import Figures
from ..replies.inquiry import Inquiry
from ..reply import Reply

_Said = TypeVar("_Said", Literal, Compound)
_WORDINGS = {
    "what": "{}",
    "aged": "{}'s age",
    "priced": "the cost of {}",
    "weighed": "the weight of {}",
    "counted": "the number of {}",
    "present": "the {}",
}


def as_question(request: Request) -> str:
    """ "How old is Tom?" is "What is Tom's age?"."""
    ((name, said),) = (each for each in request.parts.items() if each[0] in _WORDINGS)
    said = re.sub("^an? ", "the ", said)
    return (
        "What is "
        + {"I's age": "my age", "you's age": "your age"}.get(found := _WORDINGS[name].format(said), found)
        + "?"
    )


def as_count(request: Request) -> str | None:
    """ "How many guests are waiting?" counts the guests. "How many days are guests given?" has a subject of its own."""
    parts = request.parts
    if "many" not in parts or parts.get("helper") != "are":
        return None
    word = parts["having"].split()[0]
    is_subject = not word.islower() or entry(word).plural or can_be(word, "DETERMINER") or can_be(word, "PRONOUN")
    return None if is_subject else f"What is the number of {parts['many']} that are {parts['having']}?"


def as_stated_count(request: Request) -> str:
    return f"Is it true that at least 0 {request.parts['many']} are {request.parts['having']}?"


def for_its_time(question: Question) -> Question:
    """ "What time does the meeting start?" asks for the time of the event in "Does the meeting start?"."""
    events = [each for branch in question.yes for each in branch]
    if len(events) != 1 or events[0].test:
        raise NotUnderstood("I cannot tell which time you ask for.", 'Name it, as in "What is the start time?"')
    return replace(question, yes=(), no=(), quantity=timed(events[0], CLOCK))


def as_comparison(request: Request) -> str:
    """ "How many days does Tom get?" asks for the quantity that "Does Tom get at least 0 days?" compares."""
    parts = request.parts
    amount = f"0 {parts['many']}" if "many" in parts else f"$0 of {parts['much']}" if "much" in parts else "$0"
    return f"{parts.get('helper', 'does').capitalize()} {parts['having']} at least {amount}?"


def for_its_quantity(comparison: Question) -> Question:
    compared = [each for branch in comparison.yes for each in branch]
    if len(compared) != 1 or not compared[0].test:
        raise NotUnderstood("I cannot tell which amount you ask for.", 'Name it, as in "What is the fee?"')
    return replace(comparison, yes=(), no=(), quantity=compared[0].arguments[0])


def quantity_asked(inquiry: Inquiry, figures: Figures) -> Term:
    """The quantity under the name that the rules or the facts have for it."""
    asked = inquiry.quantity
    assert asked is not None
    names = [asked, *other_names(asked)]
    if found := next((each for each in names if each in figures.debate.workings), None) or next(
        filter(figures.known, names), None
    ):
        return found
    wanted = content_words(inquiry.speaker.quantity(asked))
    alike = (
        each
        for each in figures.tell.values.known
        if wanted and content_words(inquiry.speaker.quantity(each)) - {"week"} == wanted
    )
    # "The fee is $5 for students" gives Mia's fee, if she is the student.
    rule = figures.rule_for(figures.winner(noun_of(asked)))
    if type(asked) is Compound and rule and any(asked.arguments[0] in subterms(each.arguments) for each in rule.body):
        return noun_of(asked)
    measured = [
        each
        for each in {**figures.tell.values.known, **figures.debate.workings}
        if type(each) is Compound and figures.known(each) and _is_asked(asked, noun_measured(each), each.arguments)
    ]
    measured = _in_hand(inquiry, measured)
    return next(alike, measured[0] if len(measured) == 1 else asked)


def _in_hand(inquiry: Inquiry, found: Sequence[_Said]) -> list[_Said]:
    """Those about things that the facts name, if any are: what Gil is paid, and not what referees are."""
    named = {term for each in inquiry.facts for term in each.arguments}
    return [each for each in found if not named.isdisjoint(each.arguments)] or list(found)


def _is_asked(asked: Term, noun: str, things: Sequence[Term]) -> bool:
    """ "What is Mia's discount?" asks for one that a clause gives to Mia."""
    is_named = bool(noun) and f" {noun}".endswith(f" {noun_of(asked)}")
    return is_named and (type(asked) is not Compound or asked.arguments[0] in things)


def levies(inquiry: Inquiry, asked: Term) -> dict[Literal, Range]:
    """What the advice is to charge or to give, as in "charge a fee of $5"."""
    found = {
        each: levy.amount
        for each in map(inquiry.with_figures, inquiry.debate.reached)
        if each.positive and (levy := levy_in(each)) and _is_asked(asked, levy.noun, each.arguments)
        if type(levy.amount) is Range
    }
    return {each: found[each] for each in _in_hand(inquiry, list(found))}


def _levied(inquiry: Inquiry, figures: Figures, asked: Term) -> Reply | None:
    """Two such fees are no one value."""
    found = levies(inquiry, asked)
    if not found:
        return None
    sources = list(map(inquiry.source_of, found))
    said = listed([inquiry.speaker.clause(each) + figures.credit(inquiry.source_of(each)) for each in found], most=12)
    text, (amount, *others) = "\n".join([sentence(said), *figures.tell.assumptions(sources)]), found.values()
    return Reply(text) if set(others) - {amount} else _valued(inquiry, text, amount)


def _valued(inquiry: Inquiry, text: str, known: Range) -> Reply:
    unit = "" if known.unit == TEXT or is_calendar(known.unit) else write_unit(known.unit)
    return Reply(text, value=shown_value(inquiry.speaker, known), unit=unit or None)


def answer(inquiry: Inquiry, figures: Figures) -> Reply:
    quantity, speaker = quantity_asked(inquiry, figures), inquiry.speaker
    known = figures.known(quantity)
    if known and shown_value(speaker, known) is not None:
        winner = figures.winner(quantity)
        said = sentence(speaker.clause(measure(quantity, known)) + figures.credit(winner))
        waivers = (sentence(speaker.clause(each) + figures.credit(each)) for each in figures.waivers(quantity))
        lines = [said, *waivers, *figures.tell.assumptions([winner] if winner else [])]
        return _valued(inquiry, "\n".join(lines), known)
    if not known and (levied := _levied(inquiry, figures, quantity)):
        return levied
    if about := figures.categories(quantity):
        only = about[0] if len(about) == 1 else None
        name = only and (kind_named(only) or speaker.thing(only.arguments[only.arguments[0] == quantity]))
        said = sentence(listed([speaker.clause(each) + figures.credit(each) for each in about], most=12))
        return Reply("\n".join([said, *figures.tell.assumptions(about)]), value=name)
    bounds = f", only that it is {speaker.values(known)}" if known else ""
    return Reply("\n".join([f"I don't know {speaker.quantity(quantity)}{bounds}.", *figures.why_unknown(quantity)]))
