"""Judging one piece of advice on a coached policy by the postulates."""

from collections.abc import Sequence

from ...kb.analysis.advice import advice_postulates
from ...kb.policy import Policy
from ...kb.revision.verdicts import Report, Verdict
from ...kb.rules import Rule
from ..phrasing import counted
from ..prudens import read_policy
from .findings import Reporter
from .statements import read_advice
from .tokens import tidy
from .wording import EnglishWording, lowered
from .writer import normal_form


def judge_advice(before: Policy, advice: str, after: Policy, seconds: float, individuals: int) -> Report:
    """Each witness is already in words."""
    reporter = Reporter(before, after)
    rules = _rules(advice, after)
    proofs = advice_postulates(before, rules, after, seconds=seconds, individuals=individuals)
    verdicts = {}
    for name, proof in proofs.items():
        lines = [f"Situation: {reporter.shown(proof.situation)}"]
        for literal in proof.about:
            lines += [f"Before: {line}" for line in reporter.decision(before, proof.situation, literal)[:2]] * (
                name != "success"
            )
            lines += [f"After: {line}" for line in reporter.decision(after, proof.situation, literal)[:2]]
        bounded = proof.scope and (proof.scope.individuals is not None or not proof.scope.exact)
        bound = (
            counted(individuals, "unnamed individual")
            if bounded and proof.scope and proof.scope.exact
            else "typical values" * bool(bounded)
        )
        verdicts[name] = Verdict(
            {"proved": True, "refuted": False}.get(proof.result),
            "\n".join(lines) if proof.result == "refuted" else None,
            bound,
        )
    allowed = {normal_form(rule) for rule in (*before.rules, *rules)}
    extra = next((rule for rule in after.rules if rule.name and normal_form(rule) not in allowed), None)
    witness = extra and f"Rule {extra.name} is neither old nor the advice. {after.wording.quote(extra.name)}".strip()
    return Report({"success": verdicts.pop("success"), "inclusion": Verdict(extra is None, witness), **verdicts})


def _rules(advice: str, after: Policy) -> Sequence[Rule]:
    if " implies " in advice:
        return read_policy(f"@KnowledgeBase {'advice :: ' * ('::' not in advice)}{advice}").rules
    rules = [each for rule in read_advice(tidy(advice)).rules for each in lowered(rule)]
    wording = (
        after.wording
        if isinstance(after.wording, EnglishWording)
        else EnglishWording({each.predicate for rule in after.rules for each in rule.literals()}, (), (), {}, {}, "")
    )
    return [rule.rewritten(wording.shortened) for rule in rules]
