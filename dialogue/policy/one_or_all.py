"""Whether "A horse is lame." tells of one horse or of all, where the policy makes the second unlikely."""

from contextlib import suppress

from ...grammar.meaning.implications import implied
from ...grammar.meaning.meanings import Advice, Facts
from ...grammar.meaning.reader import Ambiguous, read_sentence
from ...grammar.meaning.scope import Use
from ...kb.errors import NotUnderstood, Place
from ...kb.logic.predicates import mode_of
from ...kb.logic.rules import Conjunction, Literal, variables
from .turn import Turn


def ask_one_or_all(turn: Turn, advice: Advice, text: str) -> None:
    """After "call the vet if a horse is lame", to say it of every horse would leave that condition idle."""
    if not text.lower().startswith(("a ", "an ", "one of ")) or advice.cases[1:] or not advice.rules:
        return
    rule, fact = advice.rules[0], None
    if mode_of(rule.head) or rule.exceptions or not variables(rule.head.arguments):
        return
    said = set(map(_topic, (*rule.body, rule.head)))
    bodies = (each.body for piece in turn.document.pieces.values() for each in piece.advice.rules)
    if any(_asks_for(body, said) for body in bodies):
        with suppress(NotUnderstood):
            fact = read_sentence(text, turn.hints._replace(use=Use.FACT))
    if isinstance(fact, Facts):
        raise Ambiguous([fact, advice], Place(text, 1, len(text.partition(" ")[0])))


def _asks_for(body: Conjunction, said: set[str]) -> bool:
    return said <= {_topic(each) for literal in body for each in (literal, *implied(literal))}


def _topic(literal: Literal) -> str:
    return getattr(literal.arguments[0], "functor", "#") if literal.test else literal.predicate
