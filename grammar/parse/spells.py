"""Times that go together: "on weekdays after 6 pm or on Sundays" names two spells, and not three times."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ...kb.logic.units import CLOCK, WEEKDAY
from ..lexicon.entries import words
from ..lexicon.times import When
from .children import as_list
from .syntax import NOWHERE, Adjunct, Joined, Part, PartKind, first


def with_spells(parts: Sequence[Part | Joined[Part]]) -> tuple[Part | Joined[Part], ...]:
    """A run of times as one list of spells, each with its times as `inner`."""
    if len(parts) < 2:
        return tuple(parts)
    runs = groupby(parts, key=lambda each: first(each).kind is PartKind.TIME)
    return tuple(each for are_times, run in runs for each in (_cut([*run]) if are_times else run))


def with_opening_spells(leads: tuple[Adjunct, ...]) -> tuple[Adjunct, ...]:
    settings = [each.setting for each in leads if each.setting]
    if len(settings) < len(leads) or len(found := with_spells(settings)) != 1 or not leads[1:]:
        return leads
    return (replace(leads[0], setting=found[0], own=NOWHERE.union(*(each.own for each in leads))),)


def _cut(run: list[Part | Joined[Part]]) -> list[Part | Joined[Part]]:
    lists = [*map(as_list, run)]
    if not run[1:] or all(_are_alike(*pair) for each in lists for pair in pairwise(each.items)):
        return run
    spells: list[list[Part]] = [[]]
    for lead, *later in (each.items for each in lists):
        spells[-1].append(lead)
        spells += ([each] for each in later)
    items = tuple(replace(each[0], inner=Joined(tuple(each))) for each in spells)
    links = tuple(link._replace(key="or", kind="word") for each in lists for link in each.links)
    return [Joined(items, links, NOWHERE.union(*(each.own for each in lists)))]


def _are_alike(*times: Part) -> bool:
    """Whether the times beside them could be said of both, as "at noon" is in "on Monday or on a holiday at noon"."""
    one, other = (each.word.value for each in times if each.word)
    assert isinstance(one, When) and isinstance(other, When)
    return _scale(one) == _scale(other) and not (one.range and one.range.complement() == other.range)


def _scale(when: When) -> str:
    return when.range.unit if when.range else CLOCK if when.period in words("times of the day") else WEEKDAY
