"""Programs' decisions. Each is made by one whole version of the file, and is in the journal before it is returned."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from ...grammar.files.document import Document
from ...grammar.files.situation import read_context, read_situation
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_facts
from ...kb.deciding.together import decide_together
from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.matching import MAX_DIGITS
from ...kb.logic.rules import variables
from ..journal import Decision
from ..policy import asking, past
from ..policy.turn import Memory, Turn
from ..replies.inquiry import Inquiry
from ..store import Store, current_user
from . import views
from .deadline import within
from .shown import PastDecision, ShownExplanation, version_name

Conclusions = Mapping[str, Any]

_PLAIN = frozenset([bool, int, float, str, type(None)])
_TOO_LARGE = 10**MAX_DIGITS
_user = cache(current_user)
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Case(NamedTuple):
    """One situation: either a program's values, or facts in English."""

    values: dict[str, Any] | None = None
    facts: str | None = None


class Order(NamedTuple):
    """Situations that are decided together or not at all."""

    cases: Sequence[Case]
    who: str | None


class Decided(NamedTuple):
    version: str
    numbers: list[int]
    conclusions: list[Conclusions]


def decide(store: Store[Any], orders: Sequence[Order], seconds: float) -> list[Decided | Exception]:
    """An order that fails, in whatever way, leaves the others alone."""
    version, cases = store.current(), [case for order in orders for case in order.cases]
    try:
        situations, found = within(seconds, _decide_list, version.content, cases)
    except Exception as error:
        return [each for order in orders for each in decide(store, [order], seconds)] if len(orders) > 1 else [error]
    whose = [order.who or _user() for order in orders for _ in order.cases]
    runs = groupby(zip(whose, situations, strict=True), key=itemgetter(0))
    numbers = iter([each for who, run in runs for each in store.record(version, [text for _, text in run], who)])
    name, conclusions = version_name(version.text), iter(found)
    return [
        Decided(name, list(islice(numbers, len(order.cases))), list(islice(conclusions, len(order.cases))))
        for order in orders
    ]


def latest(store: Store[Any], limit: int, up_to: int) -> list[PastDecision]:
    return [_recalled(store, each) for each in store.journal.decisions(limit, up_to)]


def explain(store: Store[Any], number: int) -> ShownExplanation:
    decision = store.decision(number)
    content = store.at(decision.version)
    if isinstance(content, Document):
        inquiry = Inquiry(content, past.situation_of(decision, content))
        argument = views.argument(inquiry, asking.explain(Turn(store, content, Memory()), inquiry))
    else:
        from ..bases.saved_cases import case_of
        from . import base_views

        argument = base_views.argument(content, case_of(json.loads(decision.situation), content))
    return ShownExplanation(**vars(_recalled(store, decision)), argument=argument)


def _decide_all(content: Any, cases: Sequence[Case]) -> list[Conclusions]:
    if not isinstance(content, Document):
        return [_by_base(content, case) for case in cases]
    valued = iter(decide_together(content.policy, [case.values for case in cases if case.values is not None]))
    return [next(valued) if case.facts is None else _by_facts(content, case.facts) for case in cases]


def _decide_list(content: Any, cases: Sequence[Case]) -> tuple[list[str], list[Conclusions]]:
    """Each situation as it is stored, and its conclusions. A refusal says which of several it is about."""
    try:
        return list(map(_stored, cases)), _decide_all(content, cases)
    except AdviseeError:
        for place, case in enumerate(cases, 1) if len(cases) > 1 else ():
            try:
                _decide_list(content, [case])
            except AdviseeError as error:
                error.place = (error.place or Place(""))._replace(file=f"Situation {place}", line=None)
                raise
        raise


def _by_facts(document: Document, facts: str) -> Conclusions:
    policy = document.policy
    form, concluded = policy.form(()), policy.infer(read_context(facts)).conclusions
    # Facts can name things of their own, as in "Tom is eligible".
    general = {rule.head.predicate for rule in policy.rules if rule.name and variables(rule.head.arguments)}
    particular = [each for each in concluded if each.predicate in general and each not in form.heads]
    usage = document.usage | read_situation(facts).usage if particular else {}
    return form.answers(concluded) | {Speaker(usage).clause(each.atom): each.positive for each in particular}


def _stored(case: Case) -> str:
    if (case.values is None) == (case.facts is None):
        raise NotUnderstood(
            'A situation has either "values" or "facts".', 'Send one, as in {"facts": "It is raining."}'
        )
    if case.values and not _PLAIN.issuperset(map(type, case.values.values())):
        raise NotUnderstood("A value is a list or an object.", "Give true, false, a number, text or null.")
    for name, value in (case.values or {}).items():
        if type(value) in (int, float) and not abs(value) < _TOO_LARGE:
            raise LimitExceeded(
                f'The value of "{name[:100]}" is not a number of up to {MAX_DIGITS} digits.',
                "Check it, or give null if it is unknown.",
            )
    return _encode({"facts": [case.facts]} if case.values is None else {"values": case.values})


def _by_base(base: Any, case: Case) -> Conclusions:
    from ...kb.revision.classifying import judge
    from ..bases.saved_cases import case_of

    judgement = judge(base, case_of(json.loads(_stored(case)), base))
    return {"class": judgement.decided, "possible": judgement.possible}


def _recalled(store: Store[Any], decision: Decision) -> PastDecision:
    content = store.at(decision.version)
    if isinstance(content, Document):
        situation = past.situation_of(decision, content)
        facts, outcome = write_facts(situation.literals, situation.usage), asking.summary(Inquiry(content, situation))
    else:
        from ..bases.saved_cases import case_of
        from . import base_views

        facts, outcome = base_views.in_words(content, case_of(json.loads(decision.situation), content))
    version = version_name(store.journal.text(decision.version))
    return PastDecision(decision.id, decision.time, decision.who, version, facts, outcome)
