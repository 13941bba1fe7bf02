"""Reading many sentences that differ only in their numbers, as a generated policy has them.

The sentence is read once with stand-ins for its numbers, and each later one fills in its own. Only numbers whose value
cannot change the reading are treated so: those in a name ("sensor 12", "x12") and those after a comparison.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache, partial
from operator import lt
from typing import Any

from ...kb.errors import AdviseeError
from ...kb.logic.ranges import Cut, Range
from ...kb.logic.rules import Rule
from ...kb.logic.units import TEXT, is_calendar
from ..lexicon.amounts import read_number
from ..lexicon.times import MONTHS
from ..meaning.lowering import is_impossible
from ..meaning.meanings import Advice, Case, Hints
from ..meaning.reader import read_sentence
from ..meaning.scope import Use

_NOT_NAMES = "|".join(
    [
        *(month[:3] + r"\w*" for month in MONTHS),
        "at|on|in|by|to|and|or|the|is|from|after|before|until|between|past|of|for",
    ]
)
_NUMBER = re.compile(
    r"(?:\b(?P<compared>(?:above|below|over|under|than|at least|at most) [$€£]?)(?P<amount>(?!0\d)\d(?:[\d,.]*\d)?)"
    rf"|\b(?!(?:{_NOT_NAMES}) )(?P<noun>[a-z]+ )(?P<label>(?!0\d)\d{{1,8}})"
    r"|\b(?P<start>[a-z]+)(?<!\bm)(?P<code>\d[\d_]*))"
    r"(?=[ %]|[.,]?$|, )(?! (?:[\d-]|[ap]\.?m\b|o'clock|to\b|through\b|in the (?:morning|afternoon|evening)|at night"
    rf"|(?:of )?(?:{'|'.join(month[:3] for month in MONTHS)})))",
    re.IGNORECASE,
)
_STAND_IN = re.compile(r"7770(\d\d)777")
Filler = Callable[[Sequence[str]], Any]


def stand_in(place: int) -> str:
    """They rise with their places."""
    return f"7770{place:02}777"


def read_by_shape(text: str, use: Use | None) -> Advice | None:
    """The advice, or None if it is something else or should be read the long way."""
    numbers: dict[str, int] = {}

    def replacement(found: re.Match[str]) -> str:
        number = found["amount"] or found["label"] or found["code"]
        place = numbers.setdefault(number, len(numbers))
        return f"{found['compared'] or found['noun'] or found['start']}{stand_in(place)}"

    if "7770" in text or '"' in text or "`" in text:
        return None
    fill = _filler(_NUMBER.sub(replacement, text), use)
    try:
        advice = fill and fill(list(numbers))
    except (AdviseeError, ValueError):
        return None
    return None if not advice or any(_is_doubtful(rule) for rule in advice.rules) else advice


def _is_doubtful(rule: Rule) -> bool:
    quantities = [literal.arguments[0] for literal in rule.body if literal.test]
    return len(quantities) > len(set(quantities)) and (is_impossible(rule.body) or len(set(rule.body)) < len(rule.body))


@lru_cache(maxsize=100_000)
def _filler(shape: str, use: Use | None) -> Filler | None:
    try:
        advice = read_sentence(shape, Hints(use=use))
        if not isinstance(advice, Advice) or advice.members or advice.aliases:
            return None
        if advice.cases[1:] and use is not Use.CONDITION and _STAND_IN.search(shape):
            return None  # Which of several cases comes first depends on their numbers.
        cases = tuple(tuple(getattr(each, field.name) for field in fields(each)) for each in advice.cases)
        parts = (cases, tuple(advice.usage.items()), advice.implied, tuple(advice.categories))
        fill = template(parts) or (lambda _: parts)
    except (AdviseeError, ValueError):
        return None

    def filled(numbers: Sequence[str]) -> Advice:
        cases, usage, implied, categories = fill(numbers)
        found = tuple([Case(*each) for each in cases])
        return Advice(found, usage=dict(usage), implied=implied, categories=frozenset(categories))

    return filled


def template(value: Any, any_range: bool = False) -> Filler | None:
    """A function that rebuilds the value with real numbers; None if it has no stand-in.

    Without `any_range`, a number may only be the one end of a comparison.
    """
    if type(value) is str:
        pattern = _STAND_IN.sub(lambda found: f"{{{int(found[1])}}}", value.replace("{", "{{").replace("}", "}}"))
        return (lambda numbers: pattern.format(*numbers)) if _STAND_IN.search(value) else None
    if isinstance(value, str) and _STAND_IN.search(value):  # A predicate or a functor, which is made from its parts.
        make, arguments = value.__reduce__()[:2]
        fill = template(arguments)
        return lambda numbers: make(*fill(numbers))  # pyright: ignore[reportCallIssue, reportOptionalCall]
    if type(value) is Range and value.unit == TEXT:
        cuts = template(value.cuts)
        if cuts and len(value.thresholds) > 1:
            raise ValueError("The numbers settle the order of the texts.")
        return cuts and (lambda numbers: Range(cuts(numbers), TEXT))
    if type(value) is Range:
        places = [_STAND_IN.fullmatch(str(each)) for each, _ in value.cuts]
        if not any(places) and (is_calendar(value.unit) or all(abs(each) < 10**6 for each in value.thresholds)):
            return None
        if (
            is_calendar(value.unit)
            or (value.thresholds[1:] and not any_range)
            or sum(map(bool, places)) < len(value.thresholds)
        ):
            raise ValueError("The number was computed with.")
        start = value.cuts[: -len(value.thresholds)]
        ends = [(int(found[1]), side) for found, (_, side) in zip(places, value.cuts, strict=True) if found]
        return partial(_filled_range, start, ends, value.unit)
    if isinstance(value, int | Fraction) and abs(value.numerator) > 10**6:
        raise ValueError("The number was computed with.")
    if not isinstance(value, tuple):
        return None
    changing = [(place, fill) for place, each in enumerate(value) if (fill := template(each, any_range))]
    kind = type(value)

    def rebuilt(numbers: Sequence[str]) -> Any:
        parts = list(value)
        for place, fill in changing:
            parts[place] = fill(numbers)
        return tuple.__new__(kind, parts)

    return rebuilt if changing else None


def _filled_range(start: tuple[Cut, ...], ends: Sequence[tuple[int, int]], unit: str, numbers: Sequence[str]) -> Range:
    cuts = [(_number(numbers[place]), side) for place, side in ends]
    if not all(map(lt, cuts, cuts[1:])):
        raise ValueError("The numbers are in another order.")
    return Range((*start, *cuts), unit)


_number = lru_cache(maxsize=100_000)(read_number)
