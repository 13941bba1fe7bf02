"""Decisions that programs ask for. Each is made by one whole version of the file, and is in the journal when returned."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from ..grammar.english.answers import Inquiry
from ..grammar.english.document import Document
from ..grammar.english.situation import read_situation
from ..grammar.english.writer import write_facts
from ..kb.errors import AdviseeError, Place
from . import asking, past, views
from .deadline import within
from .journal import Decision
from .shown import Explanation, PastDecision, version_name
from .store import Store, Version
from .turn import Memory, Turn

Conclusions = Mapping[str, Any]


class Case(TypedDict, total=False):
    """One situation: a program's values, or facts in English."""

    values: dict[str, Any]
    facts: str


class Order(NamedTuple):
    """Situations that are decided together or not at all."""

    cases: Sequence[Case]
    who: str | None


class Decided(NamedTuple):
    version: str
    numbers: list[int]
    conclusions: list[Conclusions]


def decide(store: Store[Any], orders: Sequence[Order], seconds: float) -> list[Decided | AdviseeError]:
    """An order that is refused leaves the others alone."""
    version = store.current()
    made: list[Decided | AdviseeError] = []
    kept: dict[str | None, list[tuple[Decided, list[str]]]] = {}
    for order in orders:
        try:
            conclusions, situations = within(seconds, _decide_all, version, order.cases)
        except AdviseeError as error:
            made.append(error)
            continue
        made.append(decided := Decided(version_name(version.text), [], conclusions))
        kept.setdefault(order.who, []).append((decided, situations))
    for who, group in kept.items():
        numbers = iter(store.record(version, [each for _, situations in group for each in situations], who))
        for decided, situations in group:
            decided.numbers.extend(next(numbers) for _ in situations)
    return made


def latest(store: Store[Any], limit: int, up_to: int) -> list[PastDecision]:
    return [_recalled(store, each) for each in store.journal.decisions(limit, up_to)]


def explain(store: Store[Any], number: int) -> Explanation:
    decision = store.decision(number)
    content = store.at(decision.version)
    if isinstance(content, Document):
        inquiry = Inquiry(content, past.situation_of(decision, content))
        argument = views.argument(inquiry, asking.explain(Turn(store, content, Memory()), inquiry))
    else:
        from . import base_views

        argument = base_views.argument(content, base_views.case_of(json.loads(decision.situation), content))
    return Explanation(**vars(_recalled(store, decision)), argument=argument)


def _decide_all(version: Version[Any], cases: Sequence[Case]) -> tuple[list[Conclusions], list[str]]:
    one = _by_policy if isinstance(version.content, Document) else _by_base
    conclusions, situations = [], []
    for place, case in enumerate(cases, 1):
        try:
            concluded, stored = one(version.content, case)
        except AdviseeError as error:
            if len(cases) > 1:
                error.place = (error.place or Place(""))._replace(file=f"Situation {place}", line=None)
            raise
        conclusions.append(concluded)
        situations.append(stored)
    return conclusions, situations


def _by_policy(document: Document, case: Case) -> tuple[Conclusions, str]:
    if "values" in case:
        return document.policy.decide(case["values"]), json.dumps(case)
    situation = read_situation(case.get("facts", ""))
    inquiry = Inquiry(document, situation)
    return {document.wording.phrase(each.atom): each.positive for each in inquiry.conclusions}, past.stored(situation)


def _by_base(base: Any, case: Case) -> tuple[Conclusions, str]:
    from ..kb.revision.deciding import judge
    from .base_views import case_of

    saved = case if "values" in case else {"facts": case.get("facts", "").split("\n")}
    judgement = judge(base, case_of(saved, base))
    return {"class": judgement.decided, "possible": judgement.possible}, json.dumps(saved)


def _recalled(store: Store[Any], decision: Decision) -> PastDecision:
    content = store.at(decision.version)
    if isinstance(content, Document):
        situation = past.situation_of(decision, content)
        facts, outcome = write_facts(situation.literals, situation.usage), asking.summary(Inquiry(content, situation))
    else:
        from . import base_views

        facts, outcome = base_views.in_words(content, base_views.case_of(json.loads(decision.situation), content))
    version = version_name(store.journal.text(decision.version))
    return PastDecision(decision.id, decision.time, decision.who, version, facts, outcome)
