"""States of which a thing is in just one: open or closed, on or off, signed or unsigned."""

from collections.abc import Iterator
from functools import cache

from ...kb.logic.predicates import GAP, SOMEONE, Predicate, predicate
from ...kb.logic.rules import Literal
from ..lexicon.entries import entry, pairs

_Side = list[Predicate]
"""The ways to say one state."""


def state_named(said: str) -> Predicate:
    """A participle is read as a passive, and anything else as a quality."""
    word, *particle = said.split()
    found = entry(word)
    return predicate(found.verb, [*particle, GAP]) if "participle" in found.forms else predicate("be", [said])


@cache
def _sides() -> dict[str, tuple[_Side, _Side]]:
    found = {}
    for pair in pairs("opposite states"):
        one, other = ([state_named(each) for each in side.split(",")] for side in pair)
        found |= dict.fromkeys(one, (one, other)) | dict.fromkeys(other, (other, one))
    return found


def restated(literal: Literal) -> Iterator[Literal]:
    """What is closed is shut and not open. "Tom closes the door" tells of a deed, and not of a state."""
    if literal.arguments[:-1] not in ((), (SOMEONE,)) or " " not in literal.predicate:
        return
    same, opposite = _sides().get(literal.predicate, ((), ()))
    for side, positive in ((same, literal.positive), (opposite, not literal.positive)):
        for name in (each for each in side if each != literal.predicate):
            yield Literal(name, (*([] if name.verb == "be" else [SOMEONE]), literal.arguments[-1]), positive)


def side_of(state: Predicate) -> tuple[str, bool] | None:
    """A name for its pair of states, and which of the two it is."""
    if (sides := _sides().get(state)) is None:
        return None
    same, opposite = (each[0] for each in sides)
    return min(same, opposite), same < opposite
