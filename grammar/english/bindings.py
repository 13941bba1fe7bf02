"""An English condition, such as "above 10", as the meaning of a Prudens `?predicate`."""

import re
from fractions import Fraction
from typing import NamedTuple

from ...kb.errors import NotUnderstood, Place
from ...kb.ranges import Range
from .amounts import Amount, read_amount
from .tokens import lowered, tidy


class InRange(NamedTuple):
    allowed: Range

    def __call__(self, value: object) -> bool:
        if not isinstance(value, int | Fraction):
            raise NotUnderstood(f'A condition on numbers met "{value}".', "Give a number in the facts.")
        return self.allowed.has(value)


def read_binding(condition: str) -> InRange:
    text = re.sub(r"^(?:(?:x|it|the value) )?(?:is )?", "", lowered(tidy(condition)).rstrip("."))
    denied, text = text.startswith("not "), text.removeprefix("not ")
    found = read_amount(text, 0)
    if found is None or found[1] != len(text) or not isinstance(found[0], Amount):
        raise NotUnderstood(
            "I cannot read this condition.",
            'Write it like "above 10" or "between 2 and 5".',
            Place(condition, 1, len(condition)),
        )
    return InRange(found[0].range.complement() if denied else found[0].range)
