"""Picking among the children of one grammar rule."""

from collections.abc import Sequence
from typing import Any, TypeVar

from ..lexicon.tokens import Word
from .syntax import (
    Joined,
    places,
)

Wanted = TypeVar("Wanted")
Children = Sequence[Any]
ADVERBS = ("NOT", "NEVER", "PREVERB", "MARKER", "ONLY")


def children_of(children: Children, wanted: type[Wanted]) -> tuple[Wanted, ...]:
    return tuple([each for each in children if type(each) is wanted])


def one_of(children: Children, wanted: type[Wanted]) -> Wanted | None:
    return next((each for each in children if type(each) is wanted), None)


def word_in(children: Children, *roles: str) -> Word | None:
    return next((each for each in children if type(each) is Word and each.role in roles), None)


def own_places(children: Children) -> frozenset[int]:
    return places(children_of(children, Word))


def nodes_in(children: Children) -> list[Any]:
    return [each for each in children if type(each) is not Word]


def adverbs_in(children: Children) -> tuple[Word, ...]:
    return tuple(each for each in children_of(children, Word) if each.role in ADVERBS)


def as_list(node: Any) -> Joined[Any]:
    return node if type(node) is Joined else Joined((node,))


def words_in(node: Any) -> Any:
    """Every word under a node."""
    if type(node) is Word:
        yield node
    elif isinstance(node, tuple | list):
        for child in node:
            yield from words_in(child)
    elif hasattr(node, "__dataclass_fields__"):
        yield from words_in(list(vars(node).values()))
