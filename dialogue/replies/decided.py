"""Everything that follows in one situation or row, with the reasons and the working."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ...grammar.files.columns import ROW
from ...grammar.files.english_wording import EnglishWording
from ...grammar.write.speaker import Speaker
from ...kb.deciding.form import Form
from ...kb.logic.expressions import INTERNAL, operator_of
from ...kb.logic.rules import Literal
from ...kb.policy import Policy
from .explanations import MAX_STEPS, Explainer, explainer_for
from .figures import Figures


def explain_conclusions(policy: Policy, context: Iterable[Literal]) -> list[str]:
    return _reasons(explainer_for(policy, context))


def explain_row(policy: Policy, form: Form, values: Mapping[str, Any]) -> list[str]:
    """The argument for each conclusion of a row, and for each that stays open, why it does."""
    speaker = policy.wording.speaker() if isinstance(policy.wording, EnglishWording) else Speaker({}, replying=True)
    speaker.usage = {**speaker.usage, form.each or ROW: f"the {form.each or ROW}"}
    rules, context = form.situation(values)
    tell = Explainer(rules, rules.debate_in(context), speaker, policy.wording)
    lines, answers = _reasons(tell), form.decide(values)
    for outcome in [each for each in form.outcomes if answers[each.name] is None][:MAX_STEPS]:
        reasons = [line for each in (*outcome.yes[:1], *outcome.no[:1]) for line in tell.why_not(each, 2)]
        reasons += [] if outcome.quantity is None else Figures(tell).why_unknown(outcome.quantity)
        lines += [f'"{outcome.name}" stays open.', *(f"  {line}" for line in reasons)]
    return lines


def _reasons(tell: Explainer) -> list[str]:
    debate, figures = tell.debate, Figures(tell)
    advised = [literal for literal, rule in debate.reached.items() if rule and rule.name]
    worked_out = (each for each, working in debate.workings.items() if working.value and not operator_of(each))
    lines = [line for each in worked_out for line in figures.why(each)]
    if concluded := [each for each in advised if each.predicate not in INTERNAL]:
        lines += tell.why(concluded, most=sys.maxsize)
    return list(dict.fromkeys([*lines, *tell.assumptions(advised)]))
