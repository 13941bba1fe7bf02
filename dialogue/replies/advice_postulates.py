"""Judging one piece of advice on a coached policy by the postulates."""

from collections.abc import Mapping, Sequence

from ...grammar.files.english_wording import EnglishWording, Glossary
from ...grammar.files.statements import read_advice
from ...grammar.lexicon.tokens import tidy
from ...grammar.meaning.chains import spelled_out
from ...grammar.prudens import read_policy
from ...grammar.write.phrasing import counted
from ...grammar.write.writer import normal_form
from ...kb.analysis.advice import advice_postulates
from ...kb.logic.rules import Rule
from ...kb.policy import Policy
from ...kb.revision.verdicts import Report, Verdict
from .findings import Reporter, labelled


def judge_advice(before: Policy, advice: str, after: Policy, seconds: float, individuals: int) -> Report:
    """Each witness is already in words."""
    reporter = Reporter(before, after)
    rules, usage = _read(advice, after)
    reporter.usage = {**usage, **reporter.usage}
    proofs = advice_postulates(before, rules, after, seconds=seconds, individuals=individuals)
    verdicts = {}
    for name, proof in proofs.items():
        lines = [f"Situation: {reporter.shown(proof.situation)}"]
        for literal in proof.about:
            if name != "success":
                lines += labelled("Before", reporter.decision(before, proof.situation, literal))
            lines += labelled("After", reporter.decision(after, proof.situation, literal))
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
    witness = extra and f"Rule {extra.name} is new, and it is not the advice. {after.wording.quote(extra.name)}".strip()
    return Report({"success": verdicts.pop("success"), "inclusion": Verdict(extra is None, witness), **verdicts})


def _read(advice: str, after: Policy) -> tuple[Sequence[Rule], Mapping[str, str]]:
    if " implies " in advice:
        return read_policy(f"@KnowledgeBase {'advice :: ' * ('::' not in advice)}{advice.rstrip('; ')};").rules, {}
    said = read_advice(tidy(advice))
    rules = [each for rule in said.rules for each in spelled_out(rule)]
    wording = (
        after.wording
        if isinstance(after.wording, EnglishWording)
        else EnglishWording(
            {each.predicate for rule in after.rules for each in rule.literals()}, (), (), Glossary(), {}, "", None
        )
    )
    return [rule.rewritten(wording.shortened) for rule in rules], said.usage
