"""Programs' decisions. Each is made by one whole version of the file, and is in the journal before it is returned."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from ...grammar.files.document import Document
from ...grammar.files.situation import read_context, read_situation
from ...grammar.write.speaker import Speaker
from ...grammar.write.writer import write_facts
from ...kb.deciding.cell_values import PLAIN
from ...kb.deciding.gaps import Gaps
from ...kb.deciding.together import decide_together
from ...kb.engine.value_rules import family
from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.logic.expressions import INTERNAL
from ...kb.logic.matching import MAX_DIGITS
from ...kb.logic.predicates import owned_noun
from ...kb.logic.rules import variables
from ..journal import Decision
from ..policy import asking, past
from ..policy.turn import Memory, Turn
from ..replies.inquiry import Inquiry
from ..store import Store, version_name
from . import views
from .limits import within
from .shown import PastDecision, ShownExplanation

Conclusions = Mapping[str, Any]

_TOO_LARGE = 10**MAX_DIGITS
_FIGURELESS = frozenset([bool, str, type(None)])
A_PROGRAM = "a program"
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class GivenCase(NamedTuple):
    """One situation: either a program's values, or facts in English."""

    values: dict[str, Any] | None = None
    facts: str | None = None


class Order(NamedTuple):
    """Situations that are decided together or not at all."""

    cases: Sequence[GivenCase]
    who: str | None


class Decided(NamedTuple):
    version: str
    numbers: list[int]
    conclusions: list[Conclusions]
    gaps: list[Gaps]


def decide(store: Store[Any], orders: Sequence[Order], seconds: float) -> list[Decided | Exception]:
    """An order that fails, in whatever way, leaves the others alone."""
    version, cases = store.current(), [case for order in orders for case in order.cases]
    try:
        situations, found = within(seconds, _decide_list, version.content, cases)
    except Exception as error:
        return [each for order in orders for each in decide(store, [order], seconds)] if len(orders) > 1 else [error]
    whose = [order.who or A_PROGRAM for order in orders for _ in order.cases]
    runs = groupby(zip(whose, situations, strict=True), key=itemgetter(0))
    numbers = iter([each for who, run in runs for each in store.record(version, [text for _, text in run], who)])
    name, results = version_name(version.text, version.content), iter(found)
    made = [(list(islice(numbers, len(order.cases))), list(islice(results, len(order.cases)))) for order in orders]
    return [Decided(name, taken, [each for each, _ in own], [each for _, each in own]) for taken, own in made]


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


def _decide_all(content: Any, cases: Sequence[GivenCase]) -> list[tuple[Conclusions, Gaps]]:
    if not isinstance(content, Document):
        return [(_by_base(content, case), Gaps()) for case in cases]
    valued = iter(decide_together(content.policy, [case.values for case in cases if case.values is not None]))
    return [next(valued) if case.facts is None else _by_facts(content, case.facts) for case in cases]


def _decide_list(content: Any, cases: Sequence[GivenCase]) -> tuple[list[str], list[tuple[Conclusions, Gaps]]]:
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


def _by_facts(document: Document, facts: str) -> tuple[Conclusions, Gaps]:
    policy = document.policy
    form, (rules, context) = policy.form(()), policy.wording.prepare(policy, read_context(facts))
    model = rules.model_in(context)
    concluded = [each for each in model.conclusions if each.predicate not in INTERNAL and not each.test]
    # Facts can name things of their own, as in "Tom is eligible".
    general = {rule.head.predicate for rule in policy.rules if rule.name and variables(rule.head.arguments)}
    heads = set(form.heads)
    particular = [each for each in concluded if each.predicate in general and each not in heads]
    asked = {each.quantity for each in form.outcomes}
    families = {family(rule.head.arguments[0]) for rule in policy.rules if rule.name and rule.head.predicate[:1] == "#"}
    own = [
        each for each in model.supported.known if each not in asked and owned_noun(each) and family(each) in families
    ]
    speaker = Speaker(document.usage | read_situation(facts).usage if particular or own else {})
    answers = form.answers_in(model)
    gaps = form.gaps_of(model, rules, [(each, answers[each.name] is not None) for each in form.outcomes])
    answers |= {speaker.clause(each.atom): each.positive for each in particular}
    return answers | {
        speaker.quantity(each): policy.wording.value(model.supported.known[each][0]) for each in own
    }, gaps


def _stored(case: GivenCase) -> str:
    if (case.values is None) == (case.facts is None):
        raise NotUnderstood(
            'A situation has either "values" or "facts".', 'Send one, as in {"facts": "It is raining."}'
        )
    for name, value in _figures(case.values or {}):
        if not abs(value) < _TOO_LARGE:
            raise LimitExceeded(
                f'The value of "{name[:100]}" is not a number of up to {MAX_DIGITS} digits.',
                "Check it, or give null if it is unknown.",
            )
    return _encode({"facts": [case.facts]} if case.values is None else {"values": case.values})


def _figures(values: Mapping[str, Any]) -> Iterator[tuple[str, int | float]]:
    for name, value in () if _FIGURELESS.issuperset(map(type, values.values())) else values.items():
        if type(value) in (int, float):
            yield name, value
        elif type(value) in (dict, list):
            for each in value if type(value) is list else [value]:
                yield from _figures(each if type(each) is dict else {name: each})


def _by_base(base: Any, case: GivenCase) -> Conclusions:
    from ...kb.revision.classifying import judge
    from ..bases.saved_cases import case_of

    if case.values and not PLAIN.issuperset(map(type, case.values.values())):
        raise NotUnderstood("A value is a list or an object.", "Give true, false, a number, text or null.")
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
    version = version_name(store.journal.text(decision.version), content)
    return PastDecision(decision.id, decision.time, decision.who, version, facts, outcome)
