"""Amounts for a declared vocabulary, whose numbers are the floats of a table's column or of a model's input."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from ..kb.errors import NotUnderstood
from ..kb.logic.ranges import BELOW, LOWEST, Range
from ..kb.logic.units import Number, conversion
from .lexicon.amount_words import write_number, write_unit
from .lexicon.amounts import SHARE, TIMES, Amount, Comparison, read_amount, unit_named
from .lexicon.tokens import lowered

Relation = Literal["<", "<=", ">", ">=", "="]
AmountText = tuple[tuple[Relation, float], ...]
"""One or two comparisons that all hold."""

_LONGEST = 300
_AFTER_AMOUNT = re.compile(
    r" then\b|(?: and| or)? the (?!(?:same|ages?|range)\b)|(?: and| or)? \(|[()]|\.$", re.IGNORECASE
)
_PLUS = re.compile(r"(?<![\w.])\+(?=[$€£.\d])")
_NAMED_UNIT = re.compile(r"(?:[(\[](?:in )?([^()\[\]]+)[)\]]|[ _]in[ _](\w+)|[ _]([^\W\d_]{2,}))$")
_NOT_UNITS = ("min", "bar", "second", "day", "week", "month", "year", "hour", "minute", "degree")
"""At the end of a name these say what it is, as in "birth year" and "speed min"."""


def amount_at(text: str, start: int) -> tuple[Amount | Comparison, int] | None:
    """The amount or the comparison that starts here, and where it ends."""
    stop = _AFTER_AMOUNT.search(text, start, start + _LONGEST)
    found = _amount(text[start : stop.start() + (stop[0][0] == " ") if stop else start + _LONGEST])
    return found and (found[0], start + found[1])


@lru_cache(maxsize=65_536)
def _amount(text: str) -> tuple[Amount | Comparison, int] | None:
    """Remembered, because the rules of a tree share their thresholds."""
    signs = [each.start() for each in _PLUS.finditer(text)]
    found = read_amount(lowered(_PLUS.sub("", text)), 0)
    if found is None or found[0].dimension in (SHARE, TIMES):
        return None
    end = found[1]
    for sign in signs:
        end += sign < end
    return found[0], end


@lru_cache(maxsize=4096)
def unit_in(name: str) -> str:
    """The unit that a name states: "term (months)", "term in months" or "term_months"."""
    found = _NAMED_UNIT.search(name)
    if found is None or (found[3] or "").lower() in _NOT_UNITS:
        return ""
    return unit_named(found[1] or found[2] or found[3]) or ""


def in_unit_of(name: str, allowed: Range) -> Range:
    """The range in the unit that the name states, if both have one."""
    unit = allowed.unit and unit_in(name)
    converted = allowed.to(unit) if unit else allowed
    if converted is None:
        raise NotUnderstood(
            f"The {name} is in {write_unit(unit)}, which I cannot compare with {write_unit(allowed.unit)}.",
            "Use its own unit, or none.",
        )
    return converted


def common_factors(units: Sequence[str]) -> list[Fraction] | None:
    """What turns each unit into the first that is given. None if a factor cannot."""
    common = next(filter(None, units), "")
    found = [conversion(each, common) for each in units]
    factors = [Fraction(each[0]) for each in found if each and not each[1]]
    return factors if len(factors) == len(units) else None


def unknown_unit(name: str, unit: str) -> NotUnderstood:
    remedy = f'Write the numbers without units, or put the unit in its name, as in "{name} ({write_unit(unit)})".'
    return NotUnderstood(f"I do not know which unit the {name} is in.", remedy)


def stretches(allowed: Range) -> list[AmountText]:
    found: list[AmountText] = []
    for low, high in zip(allowed.cuts[::2], (*allowed.cuts[1::2], None), strict=False):
        bounds: list[tuple[Relation, float]] = []
        if high and low[0] == high[0]:
            bounds.append(("=", as_float(low[0])))
        else:
            if low != LOWEST:
                bounds.append((">=" if low[1] == BELOW else ">", as_float(low[0])))
            if high:
                bounds.append(("<" if high[1] == BELOW else "<=", as_float(high[0])))
        found.append(tuple(bounds))
    return found


def as_float(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        raise NotUnderstood("This number is too large.", "Use one below 1e308.") from None


@lru_cache(maxsize=65_536)
def write_float(value: float) -> str:
    """The fewest digits that read back as exactly this number."""
    shortest = repr(float(value) + 0.0)
    return shortest if "e" in shortest or not shortest[-1].isdigit() else write_number(Fraction(shortest), "")
