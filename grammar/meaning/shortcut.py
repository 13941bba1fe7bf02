"""A quick way through the commonest line of a policy, "C if A and B": each clause is read once and remembered.

It answers only when every clause stands alone, so that the sentence can mean nothing else. A test holds it to that.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ...kb.logic.rules import Literal, Rule
from .atoms import template
from .scope import Use
from .sentences import Advice, is_impossible
from .shapes import read_by_shape

_RULE = re.compile(
    r"If (?P<early>[^,]+?)(?:, then|,| then) (?P<late>(?:[^,]|,\d)+)\.|(?P<head>.+?) (?:if|when) (?P<body>.+)\."
)
_LEANS_ON_OTHERS = re.compile(
    r"\b(?:it|its|they|them|their|he|him|his|she|her|this|that|those|these|who|which|and|or|nor|but|if|when|while"
    r"|unless|except|then|both|either|neither|between|only|until|once|where|whenever|provided|as|even)\b"
    r'|, |[()"]|[.?!] ',
    re.IGNORECASE,
)
_INDEFINITE = re.compile(r"\b(?:[Aa]n?|[Ss]ome) ((?:(?!(?:if|when|and|is|the) )[a-z]+\b ?){1,4})")
_HAS_SUBJECT = re.compile(r"(?:the|my|your|our|I|you|we|there) |[A-Z]|[a-z]+ (?:\w*\d\w* )?(?:is|are|has|does) ")


class _Clause(NamedTuple):
    advice: Advice
    literals: tuple[Literal, ...]
    bare: bool


def read_plain_rule(text: str) -> Advice | None:
    found = _RULE.fullmatch(text) if len(text) < 2000 else None
    conclusion = found and _clause(found["late"] or found["head"], Use.CONCLUSION)
    if not found or not conclusion:
        return None
    said = (found["early"] or found["body"]).split(" and ")
    conditions = [clause for each in said if (clause := _clause(each, Use.CONDITION))]
    bare = sum(each.bare for each in conditions)
    # A bare word may continue the clause before it ("the door is open and red") or describe the object.
    if len(conditions) < len(said) or 0 < bare < len(said) or (bare and conclusion.literals[0].arguments):
        return None
    # In "give a discount if the discount is small" the second noun refers to the first.
    indefinite = {word for phrase in _INDEFINITE.findall(text) for word in phrase.split()}
    if indefinite and sum(word in indefinite for word in re.findall("[a-z]+", text)) > len(indefinite):
        return None
    body = tuple([literal for each in conditions for literal in each.literals])
    subjects = {(each.predicate.replace(" may ", " should "), each.arguments) for each in body}
    if len(subjects) < len(body) and (is_impossible(body) or len(set(body)) < len(body)):
        return None
    usage, implied = {}, ()
    for clause in reversed([*conditions, conclusion] if found["early"] else [conclusion, *conditions]):
        usage |= clause.advice.usage
        implied = clause.advice.implied + implied
    return Advice((Rule("", body, conclusion.literals[0]),), usage=usage, implied=implied)


@lru_cache(maxsize=200_000)
def _clause(text: str, use: Use) -> _Clause | None:
    """None if the clause does not stand alone."""
    tells_time = re.match(r"it is (?:\d+ [ap]m|after |before |[A-Z])", text) and use is Use.CONDITION
    advice = None if _LEANS_ON_OTHERS.search(text, 2 * bool(tells_time)) else read_by_shape(text, use)
    if advice is None or len(advice.rules) != 1 or not advice.rules[0].is_ground or advice.rules[0].exceptions:
        return None
    (rule,) = advice.rules
    literals = rule.body if use is Use.CONDITION else (rule.head,)
    bare = not literals[0].test and not template(literals[0].predicate)
    if use is Use.CONCLUSION:
        return None if rule.body else _Clause(advice, literals, bare)
    return _Clause(advice, literals, bare) if bare or tells_time or _HAS_SUBJECT.match(text) else None
