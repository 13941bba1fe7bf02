"""The parameters of a state (Section 4 of the operator-selection paper)."""

from dataclasses import dataclass
from typing import Literal

from ...grammar.descriptions import ModelWord

EPSILON = 1 / 256
MIN_EPSILON = 2.0**-30


@dataclass(frozen=True)
class Settings:
    epsilon: float = EPSILON
    """A side is not cut once it is at most this share of its input's range."""
    reuse: bool = True
    """Resume from the boxes of the answer before."""
    narrow: bool = False
    """Cut only across the inputs that the question mentions."""
    wording: Literal["words", "mixed", "numbers"] = "mixed"
    """With "mixed", numbers are used only where they say much more than words."""
    lines: int = 5
    """The most lines in a description."""
    length: int = 4
    """The most words in a line."""
    digits: int = 2
    """About how many digits a number has, across its variable's range."""
    banned: frozenset[ModelWord] = frozenset()
    """By the user. No operator lifts these bans."""
    barred: frozenset[ModelWord] = frozenset()
    """By a predicate-constraining operator."""
    draw: int = 0
    """Which sample guides the choice among lines."""

    def allows(self, word: ModelWord) -> bool:
        return word not in self.banned and word not in self.barred
