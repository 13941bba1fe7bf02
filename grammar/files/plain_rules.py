"""A quick way through the commonest line of a policy, "C if A and B": each clause is read once and remembered.

It answers only when every clause stands alone, so that the sentence can mean nothing else. A test holds it to that.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ...kb.logic.predicates import parts_of
from ...kb.logic.rules import Literal, Rule
from ..lexicon.entries import words
from ..meaning.lowering import is_impossible
from ..meaning.meanings import Advice, Case
from ..meaning.requests import read_request
from ..meaning.scope import Use
from .shapes import read_by_shape

_RULE = re.compile(
    r"If (?P<early>[^,]+?)(?:, then|,| then) (?P<late>(?:[^,]|,\d)+)\.|(?P<head>.+?) (?:if|when) (?P<body>.+)\."
)
_LEANS_ON_OTHERS = re.compile(
    r"\b(?<!')(?:it|its|they|them|their|he|him|his|she|her|this|that|those|these|who|which|and|or|nor|but|if|when|while"
    r"|unless|except|then|both|either|neither|between|only|until|once|where|whenever|provided|as|even|rules?|what|why|otherwise|[b-hj-z])\b"
    r"|\bwe\b|\bto$|\bplus [$£€]?\d"
    r'|, |[():;"]|[.?!] | [-–—] ',
    re.IGNORECASE,
)
_INDEFINITE = re.compile(r"\b(?:[Aa]n?|[Ss]ome) ((?:(?!(?:if|when|and|is|the) )[a-z]+\b ?){1,4})")
_HAS_SUBJECT = re.compile(r"(?:the|my|your|our|I|you|we|there) |[A-Z]\S* |[a-z]+ (?:\w*\d\w* )?(?:is|are|has|does) ")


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
    usage, implied, categories = {}, (), frozenset()
    for clause in reversed([*conditions, conclusion] if found["early"] else [conclusion, *conditions]):
        usage |= clause.advice.usage
        implied = clause.advice.implied + implied
        categories |= clause.advice.categories
    case = conclusion.advice.cases[0]
    ruled = Case((Rule("", body, conclusion.literals[0]),), (), case.firm, case.default)
    return Advice((ruled,), usage=usage, implied=implied, categories=categories)


@lru_cache(maxsize=200_000)
def _clause(text: str, use: Use) -> _Clause | None:
    """None if the clause does not stand alone."""
    tells_time = re.match(r"it is (?:\d+ [ap]m|after |before |[A-Z])", text) and use is Use.CONDITION
    advice = None if _LEANS_ON_OTHERS.search(text, 2 if tells_time else 0) else read_by_shape(text, use)
    if advice is None or len(advice.cases) != 1 + (use is Use.CONDITION) or len(advice.cases[0].rules) != 1:
        return None
    (rule,) = advice.cases[0].rules
    if not rule.is_ground or rule.exceptions or rule.guards or (use is Use.CONDITION and not rule.body):
        return None
    literals = rule.body if use is Use.CONDITION else (rule.head,)
    bare = literals[0].predicate[:1] != "#" and not parts_of(literals[0].predicate)
    if use is Use.CONCLUSION:
        *start, last = text.lower().split()
        asks = last in words("verbs of asking") | words("verbs that ask when")  # "Check if", "tell me when it will"
        asks = asks or not {"ask", "tell", "show"}.isdisjoint(start[-3:])
        return None if rule.body or asks or _is_request(re.sub(r"\d+", "1", text)) else _Clause(advice, literals, bare)
    return _Clause(advice, literals, bare) if bare or tells_time or _HAS_SUBJECT.match(text) else None


@lru_cache(maxsize=10_000)
def _is_request(shape: str) -> bool:
    """As in "Check that …" and "Forget …", which take the rest of the sentence."""
    return read_request(shape) is not None
