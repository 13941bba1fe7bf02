"""Symbolic literals inside English, between backticks: If `calls(X)` and `?<(X, 5)`, then `-ring(X)`."""

from ...kb.errors import AdviseeError
from ...kb.logic.rules import Guard, Literal
from ..lexicon.tokens import Word
from ..prudens import read_condition
from .doubts import Unclear
from .tree import Atom

GUARD = "?"


def read_symbolic(word: Word) -> Atom:
    """A guard travels as a literal whose predicate begins with "?"."""
    try:
        found = read_condition(word.text.strip("`"))
    except AdviseeError as error:
        raise Unclear(f"I cannot read {word.text} as a literal.", "Write it like `-calls(X, ann)`.", word) from error
    if isinstance(found, Guard):
        if found.name not in ("=", "<") or len(found.arguments) != 2:
            raise Unclear(f"I cannot compute {word.text}.", "Use `?=(X, Y)` or `?<(X, Y)`.", word)
        found = guard_as_literal(found)
    return Atom(found, words=frozenset([word.place]))


def guard_as_literal(guard: Guard) -> Literal:
    return Literal(GUARD + guard.name, guard.arguments, guard.positive)


def literal_as_guard(literal: Literal) -> Guard | None:
    return (
        Guard(literal.predicate[1:], literal.arguments, literal.positive)
        if literal.predicate.startswith(GUARD)
        else None
    )
