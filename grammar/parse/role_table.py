"""The roles that a word has by itself: those in roles.txt, or those of an open word."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from ..lexicon.entries import words
from ..lexicon.tokens import Word
from .open_words import open_roles
from .parser import ASIDE

Costs = dict[str, float]
_OPEN = "+"
_NEVER_STRANDED = ("between", "as", "per", "via", "since", "among", "without")
RELATIVES = ("who", "that", "which", "whose")
LINKS = ("and", "or", "nor", "but")


@cache
def small_words() -> dict[str, Costs]:
    found: dict[str, Costs] = {}
    for line in Path(__file__).with_name("roles.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            keys, _, listed = line.rpartition(": ")
            costs = {role: float(cost or 0) for role, _, cost in (each.partition(" ") for each in listed.split(", "))}
            for key in keys.split(" | "):
                found.setdefault(key, {}).update(costs)
    return found


def is_closed(key: str) -> bool:
    """Whether the word belongs to the grammar alone."""
    return key in small_words() and _OPEN not in small_words()[key]


def can_be(key: str, role: str) -> bool:
    return small_words().get(key, {}).get(role, 9) < 1


def has_a_condition(said: Iterable[Word]) -> bool:
    return any(can_be(each.key, "CONNECTIVE") for each in said)


def is_small(key: str) -> bool:
    return key in small_words() or key in words("prepositions") or key in words("particles")


@lru_cache(maxsize=100_000)
def word_roles(key: str, capitalised: bool, first: bool) -> Costs:
    if key == "a" and capitalised and not first:
        return {"LABEL": 0, "NAME": 0.1, "MODIFIER": 0.5, "DETERMINER": 3}
    if is_closed(key):
        return small_words()[key]
    if key in words("fillers"):
        return {ASIDE: 0}
    listed = {role: cost for role, cost in small_words().get(key, {}).items() if role != _OPEN}
    if key not in words("prepositions") and key not in words("particles"):
        return open_roles(key, capitalised, first) | listed
    found: Costs = {"PREPOSITION": 0} if key in words("prepositions") else {}
    if key in words("particles"):
        found["PARTICLE"] = 0
    elif key not in _NEVER_STRANDED:
        found |= {"PARTICLE": 1.2} | ({"ADVERB": 0.3} if key in words("places") else {})
    also_open = key in ("back", "like", "outside", "inside", "past", "near", "down")
    others = {role: cost + 0.6 for role, cost in open_roles(key, capitalised, first).items() if also_open}
    return (others | {"NOUN": 3} if key == "down" else others) | found | listed
