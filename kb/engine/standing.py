"""What the semantics make of one context, whichever way that was found."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from ..logic.rules import Literal, Rule


class Standing(NamedTuple):
    """Where each literal and each rule stands in the grounded model."""

    holds: set[Literal]
    possible: set[Literal]
    live: set[Rule]
    accepted: set[Rule]


class Verdicts(NamedTuple):
    """The same of just the rules' conclusions. What few callers need is worked out when they ask."""

    holds: Sequence[Literal]
    possible: Callable[[], Collection[Literal]]
    accepted: Callable[[], Iterable[Rule]]
