"""Clauses with two amounts. What has been 35 degrees for an hour has been above 30 degrees for an hour at least."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ...kb.logic.predicates import AMOUNT_GAP, GAP, parts_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import MEASURE, Compound, Literal, Term, measure
from ...kb.logic.units import conversion
from ..lexicon.amounts import is_duration

Levels = Mapping[str, set[Range]]
"""For each clause that rules measure, the fixed amounts that they put in it."""


def levels_in(quantities: Iterable[Term]) -> Levels:
    found = defaultdict(set)
    for each in quantities:
        if type(each) is not Compound or not each.arguments or type(level := each.arguments[-1]) is not Range:
            continue
        if _is_held(each.functor) or _is_a_window(each.functor, level):
            found[each.functor].add(level)
    return dict(found)


def at_other_levels(facts: Iterable[Literal], sought: Levels) -> Iterator[Literal]:
    for fact in (each for each in facts if each.predicate == MEASURE):
        quantity = fact.arguments[0]
        if type(quantity) is not Compound or quantity.functor not in sought:
            continue
        *things, told = quantity.arguments
        for level in sought[quantity.functor] - {told}:
            if type(told) is Range and (amount := _amount_at(level, told, fact.range, quantity.functor)):
                yield measure(quantity._replace(arguments=(*things, level)), amount)


def _amount_at(level: Range, told: Range, amount: Range, functor: str) -> Range | None:
    if conversion(told.unit, level.unit) is None:
        return None
    or_more = Range(amount.cuts[:1], amount.unit)
    if _is_held(functor):
        is_up_to_now = (name := parts_of(functor)) and name.perfect  # What "was" cold may have been hot too.
        never = Range.of("=", 0, amount.unit) if is_up_to_now else None
        return {True: or_more, False: never, None: None}[told.decides(level)]
    is_shorter = told.decides(Range.of("<=", level.thresholds[-1], level.unit))  # 7 in a minute are 7 in an hour.
    return or_more if is_shorter else None


def _is_held(functor: str) -> bool:
    name = parts_of(functor)
    return name is not None and (name.verb, name.rest) == ("be", (GAP, AMOUNT_GAP))


def _is_a_window(functor: str, length: Range) -> bool:
    name = parts_of(functor)
    return name is not None and name.rest[-2:] in (("in", GAP), ("within", GAP)) and is_duration(length.unit)
