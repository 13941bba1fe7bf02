"""Statements that read as rules, but that a condition of the policy awaits as facts: "A horse is thin"."""

import re
from contextlib import suppress

from ...grammar.meaning.implications import implied
from ...grammar.meaning.meanings import Advice, Meaning
from ...grammar.meaning.reader import Ambiguous, read_sentence
from ...grammar.meaning.scope import Use
from ...grammar.write.writer import paraphrase
from ...kb.errors import NotUnderstood, Place
from ...kb.logic.expressions import VALUE
from ...kb.logic.predicates import mode_of
from ...kb.logic.rules import Conjunction, Literal, conditions_of, variables
from .turn import Turn


def as_an_awaited_fact(turn: Turn, advice: Advice, text: str) -> Meaning | None:
    """After "call the vet if a horse is thin", to say it of every horse would leave that condition idle."""
    opener = text.partition(" ")[0]
    if re.match(r"(?!(I|You|We) ).* can(not|'t) ", text) and _is_awaited(turn, advice):
        return _as_a_fact(turn, text)  # "… if the student cannot transfer"
    if opener.lower() not in ("a", "an", "all", "every", "each") or advice.cases[1:] or not advice.rules:
        return None
    rule, pieces = advice.rules[0], turn.document.pieces.values()
    if mode_of(rule.head) or rule.exceptions or not variables(rule.head.arguments):
        return None
    if any(each.test for each in rule.body) or re.search(r" is an? ", text):
        return None  # "A claim over $500 is large" and "a manager is an employee" define.
    said = set(map(_topic, (*rule.body, rule.head)))
    is_one = opener.lower() in ("a", "an")  # "All items are in stock" meets a condition that counts them.
    rules = (each for piece in pieces for each in (piece.advice.rules if is_one else piece.advice.members))
    bodies = (body for each in rules for body in (each.body, *each.exceptions))
    fact = _as_a_fact(turn, text) if any(_asks_for(body, said) for body in bodies) else None
    if fact and paraphrase(fact) != paraphrase(advice):
        raise Ambiguous([fact, advice], Place(text, 1, len(opener)))
    return fact


def _is_awaited(turn: Turn, advice: Advice) -> bool:
    """Whether it has no condition, is about one thing, and is word for word a condition of other advice."""
    if len(advice.rules) != 1 or advice.rules[0].body or advice.rules[0].exceptions:
        return False
    rules = (rule for piece in turn.document.pieces.values() for rule in piece.advice.rules)
    return advice.rules[0].head in conditions_of(rules)


def as_a_compared_rate(turn: Turn, advice: Advice, text: str) -> Meaning | None:
    """Where a rule asks whether the fare is under $3 per mile, "the fare is $2 per mile" is the fact that it awaits."""
    quantities = {each.head.arguments[0] for each in advice.rules if each.head.predicate == VALUE and not each.body}
    if not quantities or advice.cases[0].default:
        return None
    rates = (each for rule in turn.document.policy.rules for each in rule.body if each.test and "/" in each.range.unit)
    return _as_a_fact(turn, text) if any(each.arguments[0] in quantities for each in rates) else None


def _as_a_fact(turn: Turn, text: str) -> Meaning | None:
    with suppress(NotUnderstood):
        return read_sentence(text, turn.hints._replace(use=Use.FACT))


def _asks_for(body: Conjunction, said: set[str]) -> bool:
    return said <= {_topic(each) for literal in body for each in (literal, *implied(literal))}


def _topic(literal: Literal) -> str:
    return getattr(literal.arguments[0], "functor", "#") if literal.test else literal.predicate
