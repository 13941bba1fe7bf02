"""Judging one piece of advice on a coached policy by the postulates."""

from collections.abc import Mapping, Sequence

from ...grammar.files.english_wording import EnglishWording, Glossary
from ...grammar.files.statements import read_advice
from ...grammar.lexicon.tokens import tidy
from ...grammar.meaning.chains import Chains
from ...grammar.prudens import read_policy
from ...grammar.write.phrasing import counted
from ...grammar.write.writer import normal_form, signature
from ...kb.analysis.advice import advice_postulates
from ...kb.engine.value_rules import with_values
from ...kb.errors import AdviseeError
from ...kb.logic.expressions import MET, VALUE
from ...kb.logic.rules import Rule
from ...kb.policy import Policy
from ...kb.revision.verdicts import Report, Verdict
from .findings import Reporter, labelled


def judge_advice(before: Policy, advice: str, after: Policy, seconds: float, individuals: int) -> Report:
    """Each witness is already in words."""
    reporter = Reporter(before, after)
    rules, usage = _read(advice, after)
    earlier = {before.wording.quote(rule.name) for rule in before.rules}
    added = {rule.name for rule in after.rules if after.wording.quote(rule.name) not in earlier}
    if own := {name for name in added if _says(after.wording.quote(name), advice)}:
        # Only in its place does an "otherwise" have a meaning, or an adjustment an order.
        rules = [rule for rule in after.rules if rule.name in own or rule.head.predicate == MET]
    reporter.usage = {**usage, **reporter.usage}
    proofs = advice_postulates(before, rules, after, seconds=seconds, individuals=individuals)
    verdicts = {}
    for name, proof in proofs.items():
        lines = [f"Situation: {reporter.shown(proof.situation)}"]
        for literal in proof.about:
            if name != "success":
                lines += labelled("Before", reporter.decision(before, proof.situation, literal))
            lines += labelled("After", reporter.decision(after, proof.situation, literal))
        bound = ""
        if proof.result == "no proof":
            bound = "typical values"
        elif proof.scope and proof.scope.individuals is not None:
            bound = counted(individuals, "unnamed individual")
        verdicts[name] = Verdict(
            {"proved": True, "refuted": False}.get(proof.result),
            "\n".join(lines) if proof.result == "refuted" else None,
            bound,
        )
    allowed = {normal_form(rule) for rule in (*before.rules, *rules)}
    others = (
        rule for rule in after.rules if rule.name and (rule.name in added - own or not after.wording.quote(rule.name))
    )
    extra = next((rule for rule in others if normal_form(rule) not in allowed), None)
    witness = extra and f"Rule {extra.name} is new, and it is not the advice. {after.wording.quote(extra.name)}".strip()
    return Report({"success": verdicts.pop("success"), "inclusion": Verdict(extra is None, witness), **verdicts})


def _says(text: str, advice: str) -> bool:
    try:
        return signature(read_advice(text)) == signature(read_advice(tidy(advice)))
    except AdviseeError:
        return False


def _as_computed(rule: Rule, after: Policy) -> Rule:
    """Where the policy works a quantity out, a figure for it is a value."""
    return with_values([rule, *(each for each in after.rules if each.head.predicate == VALUE)])[0]


def _read(advice: str, after: Policy) -> tuple[Sequence[Rule], Mapping[str, str]]:
    if " implies " in advice:
        named = advice if "::" in advice else f"advice :: {advice}"
        return read_policy(f"@KnowledgeBase {named.rstrip('; ')};").rules, {}
    said = read_advice(tidy(advice))
    chains = Chains()
    rules = [rule for case in said.cases for rule in chains.rules("advice", case, locked=False, unlocked=False)]
    wording = (
        after.wording
        if isinstance(after.wording, EnglishWording)
        else EnglishWording(
            {each.predicate for rule in after.rules for each in rule.literals()}, (), (), Glossary(), {}, "", None
        )
    )
    return [_as_computed(rule.rewritten(wording.shortened), after) for rule in rules], said.usage
