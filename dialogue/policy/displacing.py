"""Advice with a bare "instead", which does not say what it takes the place of."""

import re
from dataclasses import replace

from ...grammar.files.content_words import content_words
from ...grammar.files.statements import Slip
from ...grammar.meaning.lowering import variables_in
from ...grammar.meaning.meanings import Advice
from ...grammar.write.writer import write_advice
from ...kb.engine.rivalry import rivals
from ...kb.logic.matching import substituted
from ...kb.logic.predicates import SHOULD, mode_of, opposite
from ...kb.logic.rules import Literal
from .turn import Turn


def refuse_bare_instead(turn: Turn, advice: Advice, text: str) -> None:
    """Offer to rule out the action just asked about or advised, unless the advice conflicts with it anyway."""
    if not re.search(r"(?i)\binstead\b(?! of\b)", text) or not advice.cases[-1].rules or advice.cases[-1].otherwise:
        return
    *earlier, case = advice.cases
    said = [rule.head for each in earlier for rule in each.rules] or _latest_actions(turn, text)
    named = set(variables_in(rule.head for rule in case.rules))
    actions = [each for each in dict.fromkeys(said) if each.positive and mode_of(each) == SHOULD]
    actions = [each for each in actions if all(each != rule.head for rule in case.rules)]
    if not actions or not all(rule.head.positive for rule in case.rules) or _conflicts(turn, advice):
        return
    cause = 'I cannot tell what "instead" rules out.'
    if len(named) == 1:  # "Escalate late claims instead" is about what "approve claims" was.
        actions = [substituted(each, dict.fromkeys(variables_in([each])[:1], *named)) for each in actions]
    if not named.issuperset(variables_in(actions)):
        raise Slip(cause, 'Say it with "instead of", or add what is not to be done.', text)
    denials = dict.fromkeys(rule._replace(head=opposite(each)) for each in actions for rule in case.rules)
    usage = {**turn.document.usage, **turn.situation.usage, **advice.usage}
    meant = write_advice(replace(advice, cases=(*earlier, replace(case, rules=(*case.rules, *denials))), usage=usage))
    raise Slip(cause, f'Did you mean "{meant}"?', text, f"Rule {turn.document.next_number}: {meant}")


def _latest_actions(turn: Turn, text: str) -> list[Literal]:
    last = turn.memory.last
    if last and last.document is turn.document and last.question.yes:
        return [*last.question.yes[0]]
    pieces = [*turn.document.pieces.values()][-1:]
    related = (each for each in pieces if content_words(text) & content_words(write_advice(each.advice)))
    return [rule.head for piece in related for rule in piece.advice.rules]


def _conflicts(turn: Turn, advice: Advice) -> bool:
    number = turn.document.next_number
    policy = turn.document.adding(f"{number}. {write_advice(advice)}").policy
    own = [rule for rule in policy.rules if rule.name == str(number)]
    return any(rule.name for rule in rivals(policy, own))
