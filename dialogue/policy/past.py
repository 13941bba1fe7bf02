"""Decisions in the journal: finding the one that a question is about, and explaining it by the policy as it was."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from ...grammar.files.columns import ROW
from ...grammar.files.content_words import content_words, words_of
from ...grammar.files.document import Document
from ...grammar.files.situation import Situation, read_situation, saved_form
from ...grammar.lexicon.times import read_when
from ...grammar.lexicon.tokens import lowered
from ...grammar.meaning.meanings import Facts, Question
from ...grammar.meaning.requests import Request
from ...grammar.write.phrasing import listed
from ...grammar.write.writer import write_facts
from ...kb.deciding.form import Form
from ...kb.errors import AdviseeError, NotUnderstood
from ...kb.logic.context import Context
from ...kb.logic.predicates import YOU, opposite, parts_of
from ...kb.logic.rules import Literal, measure, variables
from ...kb.logic.units import CLOCK, DATE, DAY_OF_MONTH, DAY_OF_YEAR, MONTH, WEEKDAY
from ..journal import Decision
from ..replies.inquiry import Inquiry
from ..store import Store
from . import asking
from .turn import Turn

MAX_SEARCHED = 2000
"""How many of the latest decisions a question searches. An older one is reached by its number."""

_PAST = re.compile(r"(?:did|was|were|had)(?:n't)?\b", re.IGNORECASE)
_DAYS_AGO = {
    "today": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tonight": 0,
    "yesterday": 1,
    "last night": 1,
}
_CUE = re.compile(
    rf" ?\b(?:{'|'.join(_DAYS_AGO)}|(?P<count>\d{{1,4}}) days ago|(?P<week>last week|this week)"
    r"|just now|just|earlier|last time|recently|before$)\b"
)


class Past(NamedTuple):
    document: Document
    situation: Situation
    decision: Decision | None
    """None for the present situation."""


def stored(situation: Situation) -> str:
    facts = [
        text
        for each in situation.statements
        for text in _saved(each, each.typed, each.implied, tuple(each.usage.items()))
    ]
    return json.dumps({"facts": facts}, ensure_ascii=False)


@lru_cache(maxsize=4096)
def _saved(facts: Facts, *wording: object) -> list[str]:
    """Most facts outlast a decision. Equal facts can be worded differently, so the wording is part of the key."""
    return saved_form(facts)


def recalled(store: Store[Document], decision: Decision) -> Past:
    document = store.at(decision.version)
    return Past(document, situation_of(decision, document), decision)


def situation_of(decision: Decision, document: Document) -> Situation:
    saved = json.loads(decision.situation)
    if "values" in saved:
        return row_situation(document, *document.policy.form_for(saved["values"]))
    return _read("\n".join(saved["facts"]))


def row_situation(document: Document, form: Form, values: Mapping[str, Any]) -> Situation:
    """What goes without saying in a row or a program's values, such as that the applicant is one, is implied."""
    usage = document.usage | {form.each or ROW: f"the {form.each or ROW}"}
    return Situation((Facts(tuple(form.facts(values)), usage=usage, implied=tuple(form.given)),))


_read = lru_cache(maxsize=4096)(read_situation)


def why(turn: Turn, request: Request, words: str) -> str:
    what = request.parts.get("what")
    if what is None:
        if turn.memory.last is None:
            raise NotUnderstood("I have not answered anything yet.", 'Ask in full, as in "Why should you ring?"')
        inquiry = turn.memory.last
        premise = (
            replace(inquiry.question, negative=inquiry.verdict[0] is not True) if inquiry.yes else inquiry.question
        )
        return "\n".join(asking.explain(turn, Inquiry(inquiry.document, inquiry.actual, premise)))
    if _PAST.match(what):
        return _why_then(turn, what)
    question = asking.read_question(turn, what)
    inquiry = turn.memory.last = turn.inquire(
        replace(question, negative=question.negative or "denied" in request.parts)
    )
    turn.decided()
    return "\n".join(asking.explain(turn, inquiry))


def why_decision(turn: Turn, request: Request, words: str) -> str:
    past = recalled(turn.store, turn.store.decision(int(request.parts["number"])))
    inquiry = turn.memory.last = Inquiry(past.document, past.situation)
    return "\n".join([_which(turn, past), *asking.explain(turn, inquiry)])


def decisions(turn: Turn, request: Request, words: str) -> str:
    lines = []
    for decision in reversed(turn.store.journal.decisions(10)):
        try:
            past = recalled(turn.store, decision)
            outcome = " ".join(asking.summary(Inquiry(past.document, past.situation))[:3])
            outcome = f"{_facts(past.situation)}. {outcome}"
        except AdviseeError as error:  # One situation that has no answer must not hide the others.
            outcome = f"no answer. {error.cause}"
        lines.append(f"{decision.id}. {_when(decision.time).capitalize()}: {outcome}")
    return "\n".join(lines) or "I have made no decisions yet."


def _why_then(turn: Turn, what: str) -> str:
    text, in_time = _without_cues(what)
    cued = text != what
    negative = bool(re.search(r"n't\b|\bnot\b", text))
    exact, failure = None, None
    try:
        exact = asking.read_question(turn, text)
    except AdviseeError as error:
        failure = error
    best: tuple[tuple[bool, int], Past, Inquiry] | None = None
    for past in filter(in_time, _candidates(turn)):
        question = _about(past.document, exact, text, negative)
        if question is None:
            continue
        inquiry = Inquiry(past.document, past.situation, question)
        spare = content_words(text).difference(*(words_of(each) for branch in inquiry.yes for each in branch))
        found = len(spare.intersection(word for each in inquiry.context for word in words_of(each)))
        verdict = inquiry.verdict[0]
        # "Why didn't you" is true of nearly every decision, so an earlier one needs a better claim than the latest.
        fits = (
            verdict is True if not negative else verdict is False or (verdict is None and (best is None or found > 0))
        )
        if best is None or (fits, found) > best[0]:
            best = (fits, found), past, inquiry
        if fits and found == len(spare):
            break
    turn.decided()
    if best is None:
        if (
            cued
            and (turn.situation.literals or turn.store.journal.decisions(1))
            and not any(map(in_time, _candidates(turn)))
        ):
            return 'I made no decision at that time. Say "List the decisions." to see the latest.'
        if exact is None:
            raise failure or NotUnderstood("I cannot tell which decision you mean.")
        turn.memory.last = turn.inquire(exact)
        return "\n".join(asking.explain(turn, turn.memory.last))
    _, past, turn.memory.last = best
    return "\n".join(
        [
            *([_which(turn, past)] if past.decision or cued or best[2].question is not exact else []),
            *asking.explain(turn, best[2]),
        ]
    )


def _candidates(turn: Turn) -> Iterator[Past]:
    """The present situation, then each different decision, latest first."""
    if turn.situation.literals:
        yield Past(turn.document, turn.situation, None)
    seen = set()
    for decision in turn.store.journal.decisions(MAX_SEARCHED):
        if (key := (decision.version, decision.situation, decision.time.date())) not in seen:
            seen.add(key)
            with suppress(AdviseeError):
                yield recalled(turn.store, decision)


def _without_cues(text: str) -> tuple[str, Callable[[Past], bool]]:
    """The question without its words of time, and the test that those make of a decision."""
    periods, ranges = [period for cue in _CUE.finditer(lowered(text)) if (period := _period(cue))], []
    text = re.sub(_CUE.pattern, "", text, flags=re.IGNORECASE)
    for space in reversed([found.start() for found in re.finditer(r" (?=(?:on|at|in|last) )", text)]):
        probe = lowered(text).replace(" last ", "   on ")
        start = space + 1 + 2 * probe.startswith("  on", space + 1)
        if (found := read_when(probe, start)) and found[0].range:
            ranges.append(found[0].range)
            text = text[:space] + text[found[1] :]

    def in_time(past: Past) -> bool:
        moment = past.decision.time.astimezone() if past.decision else datetime.now()
        clock = {DATE: moment.toordinal(), WEEKDAY: moment.weekday(), MONTH: moment.month, DAY_OF_MONTH: moment.day}
        clock |= {CLOCK: moment.hour * 60 + moment.minute, DAY_OF_YEAR: moment.replace(year=2000).timetuple().tm_yday}
        facts = Context(each for each in past.situation.literals if each.test)
        verdicts = ((facts.decides(measure(each.unit, each)), each) for each in ranges)
        return all(start <= moment.replace(tzinfo=None) < end for start, end in periods) and all(
            each.has(clock[each.unit]) if said is None else said for said, each in verdicts
        )

    return text, in_time


def _period(cue: re.Match[str]) -> tuple[datetime, datetime] | None:
    """When a decision was made, by words such as "yesterday". "Earlier" and the like rule nothing out."""
    words, midnight = cue[0].strip(), datetime.now().replace(hour=0, minute=0, second=0, microsecond=0)
    if words == "last night":
        return midnight - timedelta(hours=6), midnight + timedelta(hours=6)
    if cue["week"]:
        monday = midnight - timedelta(midnight.weekday() + (7 if words == "last week" else 0))
        return monday, monday + timedelta(7)
    ago = int(cue["count"]) if cue["count"] else _DAYS_AGO.get(words)
    return None if ago is None else (midnight - timedelta(ago), midnight - timedelta(ago - 1))


def _about(document: Document, exact: Question | None, text: str, negative: bool) -> Question | None:
    """The question as put, if the policy speaks of that; otherwise the conclusion that shares most of its words."""
    heads = dict.fromkeys(rule.head for rule in document.policy.rules if rule.name)
    if exact and Inquiry(document, Situation(), exact).is_about_advice:
        return exact
    said = content_words(text)

    def overlap(head: Literal) -> float:
        own, parts = words_of(head), parts_of(head.predicate)
        wrong_verb = (
            parts and head.arguments[0] == YOU and re.match(r"\S+ (not )?you ", text) and parts.verb not in said
        )
        shared = len(own & said)
        return 0 if wrong_verb or 2 * shared <= len(own) else shared + shared / len(own) + head.positive / 100

    head = max((each for each in heads if not variables(each.arguments)), key=overlap, default=None)
    if head is None or not overlap(head):
        return None
    goal = head if head.positive else -head
    return Question(((goal,),), ((opposite(goal),),), negative=negative)


def _which(turn: Turn, past: Past) -> str:
    if past.decision is None:
        return f"You mean the present situation, in which {_facts(past.situation)}."
    is_changed = (past.document.text, past.document.tables) != (turn.document.text, turn.document.tables)
    changed = " The policy has changed since; this is how it stood then." if is_changed else ""
    found = f"I found decision {past.decision.id}, made {_when(past.decision.time)}"
    return f"{found} on these facts: {_facts(past.situation)}.{changed}"


def _facts(situation: Situation) -> str:
    clauses = [
        clause for each in situation.statements for clause in write_facts(each.literals, situation.usage, replying=True)
    ]
    return listed(clauses, most=8)


def _when(time: datetime) -> str:
    time = time.astimezone()
    days = {datetime.now().date(): "today", datetime.now().date() - timedelta(1): "yesterday"}
    return f"{days.get(time.date(), f'on {time:%Y-%m-%d}')} at {time:%H:%M}"
