"""Reading many sentences that differ only in their numbers, as a generated policy has them.

The sentence is read once with stand-ins for its numbers, and each later one fills in its own. Only numbers whose value
cannot change the reading are treated so: those in a name ("sensor 12", "x12") and those after a comparison.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...kb.errors import AdviseeError
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Rule
from ...kb.logic.units import is_calendar
from ..lexicon.amounts import read_number
from ..lexicon.times import MONTHS
from .reader import read_sentence
from .scope import Use
from .sentences import Advice, Hints, is_impossible

_NOT_NAMES = "|".join(
    [
        *(month[:3] + r"\w*" for month in MONTHS),
        "at|on|in|by|to|and|or|the|is|from|after|before|until|between|past|of|for",
    ]
)
_NUMBER = re.compile(
    r"(?:\b(?P<compared>(?:above|below|over|under|than|at least|at most) [$€£]?)(?P<amount>\d(?:[\d,.]*\d)?)"
    rf"|\b(?!(?:{_NOT_NAMES}) )(?P<noun>[a-z]+ )(?P<label>\d{{1,8}})|\b(?P<start>[a-z]+)(?<!\bm)(?P<code>\d[\d_]*))"
    r"(?=[ %]|[.,]?$|, )(?! (?:[\d-]|[ap]\.?m\b|o'clock|to\b|through\b|in the (?:morning|afternoon|evening)|at night"
    rf"|(?:of )?(?:{'|'.join(month[:3] for month in MONTHS)})))",
    re.IGNORECASE,
)
_STAND_IN = re.compile(r"7770(\d\d)777")
Filler = Callable[[Sequence[str]], Any]


def read_by_shape(text: str, use: Use | None) -> Advice | None:
    """The advice, or None if it is something else or should be read the long way."""
    numbers: dict[str, int] = {}

    def stand_in(found: re.Match[str]) -> str:
        number = found["amount"] or found["label"] or found["code"]
        place = numbers.setdefault(number, len(numbers))
        return f"{found['compared'] or found['noun'] or found['start']}7770{place:02}777"

    if "7770" in text or '"' in text or "`" in text:
        return None
    fill = _filler(_NUMBER.sub(stand_in, text), use)
    try:
        advice = fill and fill(list(numbers))
    except AdviseeError:
        return None
    return None if not advice or any(_is_doubtful(rule) for rule in advice.rules) else advice


def _is_doubtful(rule: Rule) -> bool:
    quantities = [literal.arguments[0] for literal in rule.body if literal.test]
    return len(quantities) > len(set(quantities)) and (is_impossible(rule.body) or len(set(rule.body)) < len(rule.body))


@lru_cache(maxsize=100_000)
def _filler(shape: str, use: Use | None) -> Filler | None:
    try:
        advice = read_sentence(shape, Hints(use=use))
        if not isinstance(advice, Advice):
            return None
        parts = (advice.rules, tuple(advice.usage.items()), advice.implied)
        fill = _template(parts) or (lambda _: parts)
    except (AdviseeError, ValueError):
        return None

    def filled(numbers: Sequence[str]) -> Advice:
        rules, usage, implied = fill(numbers)
        return Advice(rules, usage=dict(usage), implied=implied)

    return filled


def _template(value: Any) -> Filler | None:
    """A function that rebuilds the value with real numbers; None if it has no stand-in."""
    if type(value) is str:
        pattern = _STAND_IN.sub(lambda found: f"{{{int(found[1])}}}", value.replace("{", "{{").replace("}", "}}"))
        return (lambda numbers: pattern.format(*numbers)) if _STAND_IN.search(value) else None
    if type(value) is Range:
        places = [_STAND_IN.fullmatch(str(each)) for each, _ in value.cuts]
        if not any(places) and (is_calendar(value.unit) or all(abs(each) < 10**6 for each in value.thresholds)):
            return None
        if len(places) != 1 or places[0] is None:
            raise ValueError("The number was computed with.")
        place, side, unit = int(places[0][1]), value.cuts[0][1], value.unit
        return lambda numbers: Range(((read_number(numbers[place]), side),), unit)
    if isinstance(value, int | Fraction) and abs(value.numerator) > 10**6:
        raise ValueError("The number was computed with.")
    if not isinstance(value, tuple):
        return None
    changing = [(place, fill) for place, each in enumerate(value) if (fill := _template(each))]
    kind = type(value)

    def rebuilt(numbers: Sequence[str]) -> Any:
        parts = list(value)
        for place, fill in changing:
            parts[place] = fill(numbers)
        return tuple.__new__(kind, parts)

    return rebuilt if changing else None
