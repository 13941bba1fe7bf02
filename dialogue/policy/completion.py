"""Completing what is being typed with phrases that the policy already uses."""

import re
from functools import lru_cache

from ...grammar.files.document import Document
from ...grammar.meaning.usage import Usage
from ...grammar.write.speaker import Speaker
from ...kb.logic.predicates import ANYTHING, is_now, kind_named
from ...kb.logic.rules import Rule, Variable, variables
from ..replies.inquiry import is_obvious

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
    if found and " " in typed:
        return found
    for start in [word.start() for word in re.finditer(r"\S+", lower)][-8:]:
        begun = lower[start:]
        matching = [each for each in _phrases(document) if each.lower().startswith(begun) and len(each) > len(begun)]
        if matching:
            return (found + [(typed[start:] + each[len(begun) :], len(begun)) for each in matching])[:_MOST]
    return found[:_MOST]


@lru_cache(maxsize=2)
def _phrases(document: Document) -> list[str]:
    found = set()
    rules = (rule for piece in document.pieces.values() for rule in piece.advice.rules)
    for literal, nouns in {(each, _nouns(rule, document.usage)) for rule in rules for each in rule.literals()}:
        speaker = Speaker(document.usage)
        speaker.kinds = dict(nouns)
        subject = literal.arguments[0] if literal.arguments else None
        speaker.introduced = set(variables(literal.arguments[:1]))
        if literal.test:
            found.add("it is " if subject and is_now(subject) else f"{speaker.quantity(literal.arguments[0])} is ")
        elif literal.predicate == ANYTHING:
            continue
        elif type(subject) is Variable:
            # Whatever the user names can be the subject, so only the rest is offered.
            speaker.kinds[subject] = "one"
            found.add(speaker.clause(literal.atom).removeprefix("the one "))
        elif not is_obvious(literal):
            found.add(speaker.clause(literal.atom, command=True))
            if " should " in literal.predicate and not variables(literal.arguments):
                found.add(f"{speaker.question(literal)}?")
    return sorted(each for each in found if each and '"' not in each)


def _nouns(rule: Rule, usage: Usage) -> frozenset[tuple[Variable, str]]:
    """The noun of each variable, as "meeting" in "I am in a meeting"."""
    return frozenset(
        (each.arguments[0], re.sub("^an? ", "", shown))
        for each in rule.literals()
        if kind_named(each) and type(each.arguments[0]) is Variable
        if (shown := usage.get(each.predicate, "")).startswith(("a ", "an "))
        or each.arguments[0].name == kind_named(each)
        if shown
    )
