"""A quick way through the commonest saved line, "C if A and B": each clause is read once and remembered.

It answers only when every clause stands alone. Then the whole sentence can mean nothing else, and a test holds the two to that.
"""

import re
from functools import lru_cache

from ...kb.errors import AdviseeError
from ...kb.rules import Literal, Rule
from .atoms import opposite, template
from .meaning import Advice, Hints
from .reader import read_sentence
from .scope import Use

_RULE = re.compile(
    r"If (?P<early>[^,]+?),? then (?P<late>[^,]+)\.|If (?P<first>[^,]+), (?P<last>[^,]+)\.|(?P<head>.+?) (?:if|when) (?P<body>.+)\."
)
_LEANS_ON_OTHERS = re.compile(
    r"\b(?:it|its|they|them|their|he|him|his|she|her|this|that|those|these|who|which|or|nor|but|if|when|while|unless|except|then"
    r"|both|either|neither|between|only|until|once|where|whenever|provided|as)\b(?<!^it)|, |[()\"]|[.?!] ",
    re.IGNORECASE,
)


def read_plain_rule(text: str) -> Advice | None:
    found = _RULE.fullmatch(text) if len(text) < 2000 else None
    if found is None:
        return None
    conclusion = _clause(found["late"] or found["last"] or found["head"], Use.CONCLUSION)
    conditions = [
        _clause(each, Use.CONDITION) for each in (found["early"] or found["first"] or found["body"]).split(" and ")
    ]
    if conclusion is None or None in conditions:
        return None
    parts = [each for each in (conclusion, *conditions) if each]
    body = tuple(dict.fromkeys(literal for _, literals, _ in parts[1:] for literal in literals))
    # A bare word after a full clause may continue it: "the door is open and red".
    if len({terse for _, _, terse in parts[1:]}) > 1 or (parts[1][2] and conclusion[1][0].arguments[1:]):
        return None
    if len({each.arguments[0] if each.test else each.atom for each in body}) < len(body) or any(
        " may " in each.predicate and opposite(each) in body for each in body
    ):
        return None
    usage = {key: value for advice, _, _ in reversed(parts) for key, value in advice.usage.items()}
    implied = tuple(literal for advice, _, _ in parts for literal in advice.implied)
    return Advice((Rule("", body, conclusion[1][0]),), usage=usage, implied=implied)


@lru_cache(maxsize=200_000)
def _clause(text: str, use: Use) -> tuple[Advice, tuple[Literal, ...], bool] | None:
    """A clause's meaning, its literals and whether it is a bare word; None if it does not stand alone."""
    if (
        _LEANS_ON_OTHERS.search(text)
        or " and " in text
        or (text[:3].lower() == "it " and not re.match(r"it is (\d|after|before|from|[A-Z])", text))
    ):
        return None
    try:
        advice = read_sentence(text, Hints(use=use))
    except AdviseeError:
        return None
    if (
        not isinstance(advice, Advice)
        or len(advice.rules) != 1
        or not advice.rules[0].is_ground
        or advice.rules[0].exceptions
    ):
        return None
    rule = advice.rules[0]
    literals = rule.body if use is Use.CONDITION else (rule.head,)
    terse = not literals[0].test and not template(literals[0].predicate)
    has_subject = (
        terse or use is Use.CONCLUSION or re.match(r"(?:the|my|your|our|I|you|we|it|there) |[A-Z]|\w+ \d+ ", text)
    )
    return (advice, literals, terse) if has_subject and (use is Use.CONDITION or not rule.body) else None
