"""Completing what is being typed with phrases that the policy already uses."""

import re
from functools import lru_cache

from ..grammar.english.answers import is_obvious
from ..grammar.english.document import Document
from ..grammar.english.speaker import Speaker
from ..kb.rules import variables

_OPENINGS = (
    *("What should you do?", "Why?", "Why not?", "Undo.", "New situation.", "List the rules.", "List the facts."),
    *("List the decisions.", "Show the tree.", "Show the graph.", "Check the policy.", "What do you need to know?"),
    *("What would it take for ", "What if ", "Interview me.", "Forget rule ", "Lock rule ", "Remember that ", "Help."),
)
_MOST = 30


def completions(document: Document, typed: str) -> list[tuple[str, int]]:
    """Each phrase that could continue the text, with how many of its last characters the phrase replaces."""
    lower = typed.lower()
    found = [(each, len(typed)) for each in _OPENINGS if each.lower().startswith(lower)]
    for start in [word.start() for word in re.finditer(r"\S+", lower)][-8:]:
        begun = lower[start:]
        matching = [each for each in _phrases(document) if each.lower().startswith(begun) and len(each) > len(begun)]
        if matching:
            return (found + [(typed[start:] + each[len(begun) :], len(begun)) for each in matching])[:_MOST]
    return found[:_MOST]


@lru_cache(maxsize=2)
def _phrases(document: Document) -> list[str]:
    found = set()
    for literal in {
        each for piece in document.pieces.values() for rule in piece.advice.rules for each in rule.literals()
    }:
        speaker = Speaker(document.usage)
        if literal.test:
            found.add(
                "it is "
                if str(literal.arguments[0]).startswith("@")
                else f"{speaker.quantity(literal.arguments[0])} is "
            )
        elif not is_obvious(literal):
            said = speaker.clause(literal.atom, command=True)
            found |= {said.partition(" ")[2].partition(" ")[2]} if variables(literal.arguments[:1]) else {said}
            found |= (
                {f"{speaker.question(literal)}?"}
                if " should " in literal.predicate and not variables(literal.arguments)
                else set()
            )
    return sorted(each for each in found if each and '"' not in each)
