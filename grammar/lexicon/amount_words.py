"""Numbers, units and ranges in words."""

from fractions import Fraction

from ...kb.logic.ranges import BELOW, LOWEST, Range
from ...kb.logic.units import (
    COUNT,
    DELTA,
    RATIO,
    Number,
    conversion,
    decimal,
    exact,
    unit_factors,
)
from .amounts import RELATION_WORDS, is_duration
from .entries import entry, pluralised
from .unit_names import SIGN_OF, UNITS

_LONGEST_SYMBOL = 3
"""An unknown unit as short as "dBA" has no plural."""


def write_unit(unit: str, plural: bool = True) -> str:
    """ "Miles", "mmol/L", "USD per night"."""
    if unit == RATIO:
        return ""
    unit = unit.removeprefix(DELTA)
    if unit in UNITS and unit not in SIGN_OF:
        return UNITS[unit].split("|")[1 if plural else 0]
    above, below = unit_factors(unit)
    if not below and len(above) < 2:
        noun = unit.removeprefix(COUNT)
        is_word = entry(noun.rpartition(" ")[2]).known or len(noun) > _LONGEST_SYMBOL
        return pluralised(noun) if plural and unit.startswith(COUNT) and is_word else noun
    names = [" ".join(write_unit(each, plural) for each in above), *(write_unit(each, False) for each in below)]
    is_symbol = all(write_unit(each) == write_unit(each, False) for each in above) and above[:1] != ("percent",)
    if is_symbol and above and below == ("liter",):
        return f"{names[0]}/L"
    return " per ".join(names).strip()


def write_number(value: Number, unit: str) -> str:
    above, below = unit_factors(unit)
    sign = SIGN_OF.get(above[0], "") if len(above) == 1 else ""
    whole, point, rest = decimal(abs(value)).partition(".")
    if whole.isdigit() and len(whole) > (3 if sign else 4):
        whole = f"{int(whole):,}"
    digits = f"{'-' if value < 0 else ''}{sign}{whole}{point}{rest.ljust(2, '0') if sign and rest else rest}"
    if sign:
        return " per ".join([digits, *(write_unit(each, False) for each in below)])
    name = write_unit(unit, value != 1)
    return digits + name if name[:1] in ("", "%", "°") else f"{digits} {name}"


def write_roughly(allowed: Range) -> str | None:
    """For a value whose exact form is a fraction that nobody could read."""
    value = allowed.point
    if not isinstance(value, Fraction) or value.denominator <= 12 or "/" not in decimal(value):
        return None
    return f"about {write_number(exact(round(value, 2 if abs(value) >= 1 else 6)), allowed.unit)}"


def _in_whole_units(value: Number, unit: str) -> str:
    """ "20 minutes" for a third of an hour."""
    for smaller in ("month", "week", "day", "hour", "minute", "second"):
        if (factor := conversion(unit, smaller)) and type(whole := exact(value * factor[0])) is int:
            return write_number(whole, smaller)
    return write_number(value, unit)


def write_amount(allowed: Range, words: dict[str, str] = RELATION_WORDS) -> str:
    """A range of numbers as it follows "is"."""
    if allowed.point is not None:
        return write_number(allowed.point, allowed.unit)
    spans = []
    for start, stop in zip(allowed.cuts[::2], (*allowed.cuts[1::2], None), strict=False):
        ends = [(cut, relation) for cut, relation in ((start, ">"), (stop, "<")) if cut and cut != LOWEST]
        values = [write_number(cut[0], allowed.unit) for cut, _ in ends]
        if len(ends) == 2 and "/" in decimal(start[0]) and is_duration(allowed.unit):
            values[0] = _in_whole_units(start[0], allowed.unit)
        relations = [f"{relation}=" if (cut[1] == BELOW) == (relation == ">") else relation for cut, relation in ends]
        if relations == [">=", "<="]:
            values[0] = write_number(start[0], "") if allowed.unit.startswith(COUNT) else values[0]
            spans.append(f"between {values[0]} and {values[1]}" if values[0] != values[1] else values[0])
        else:
            spans.append(
                " and ".join(f"{words[relation]} {value}" for relation, value in zip(relations, values, strict=True))
            )
    return " or ".join(spans) or "anything"
