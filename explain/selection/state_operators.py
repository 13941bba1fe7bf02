"""The 101 operators of Section 4, and what each does to the parameters of a state."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import product
from typing import Literal

from ...grammar.descriptions import name_key
from ...kb.errors import NotUnderstood
from ..description.parameters import MIN_EPSILON, Settings

MAX_LINES, MAX_LENGTH, MAX_DIGITS = 12, 8, 6

CHANGES: dict[str, Callable[[Settings], Settings]] = {
    "halve epsilon": lambda s: replace(s, epsilon=max(MIN_EPSILON, s.epsilon / 2)),
    "double epsilon": lambda s: replace(s, epsilon=min(1.0, s.epsilon * 2)),
    "use words": lambda s: replace(s, wording="words"),
    "use numbers": lambda s: replace(s, wording="numbers"),
    "fewer lines": lambda s: replace(s, lines=max(1, s.lines * 2 // 3)),
    "more lines": lambda s: replace(s, lines=min(MAX_LINES, s.lines + 2)),
    "shorter lines": lambda s: replace(s, length=max(1, s.length * 2 // 3)),
    "longer lines": lambda s: replace(s, length=min(MAX_LENGTH, s.length + 1)),
    "fewer digits": lambda s: replace(s, digits=max(1, s.digits - 1)),
    "more digits": lambda s: replace(s, digits=min(MAX_DIGITS, s.digits + 1)),
    "start afresh": lambda s: replace(s, reuse=False),
    "cut named inputs": lambda s: replace(s, narrow=True),
    "cut all inputs": lambda s: replace(s, narrow=False),
    "draw again": lambda s: replace(s, draw=s.draw + 1),
}
MORE_ABSTRACT = {"double epsilon", "use words", "fewer lines", "shorter lines", "fewer digits", "cut named inputs"}
LESS_ABSTRACT = {"halve epsilon", "use numbers", "more lines", "longer lines", "more digits"}


@dataclass(frozen=True)
class StateOperator:
    name: str
    changes: tuple[str, ...] = ()
    constraint: Literal["bar", "restore"] | None = None
    aim: Literal["m", "l"] | None = None
    """Whose history a predicate-constraining operator consults."""

    def opposes(self, more: bool) -> bool:
        """Whether any part of it is meant for the opposite request."""
        return self.aim == ("l" if more else "m") or bool(
            (LESS_ABSTRACT if more else MORE_ABSTRACT) & set(self.changes)
        )

    def adjusted(self, settings: Settings) -> Settings:
        settings = replace(settings, reuse=True)
        for change in self.changes:
            settings = CHANGES[change](settings)
        return settings


def _adjusting() -> list[StateOperator]:
    names = list(CHANGES)
    sizes, *others = ((None, *names[place : place + 2]) for place in range(0, 8, 2))
    mixes = [*product(sizes, *others), *product(sizes, names[8:13])]
    return [StateOperator(", ".join(changes), changes) for mix in mixes if (changes := tuple(filter(None, mix)))]


START = StateOperator("start")
BLANK = StateOperator("blank", ("start afresh", "draw again"))
CONSTRAINING = (
    StateOperator("bar a word, to be more abstract", constraint="bar", aim="m"),
    StateOperator("bar a word, to be less abstract", constraint="bar", aim="l"),
    StateOperator("restore a word, to be more abstract", constraint="restore", aim="m"),
    StateOperator("restore a word, to be less abstract", constraint="restore", aim="l"),
)
OPERATORS = (BLANK, *_adjusting(), *CONSTRAINING)
"""S_O, from which the selectors choose. The start operator makes only the first description."""
PLACES = {operator: place for place, operator in enumerate(OPERATORS)}


def find_operator(text: str) -> StateOperator:
    """An operator by its number, or by its name with the parts in any order."""

    def key(name: str) -> frozenset[str]:
        return frozenset(map(str.strip, name_key(name).replace("ε", "epsilon").replace(" and ", ",").split(",")))

    for number, operator in enumerate((START, *OPERATORS)):
        if text.strip() == str(number) or key(text) == key(operator.name):
            return operator
    near = get_close_matches(text[:200].lower(), [operator.name for operator in OPERATORS], 1)
    hint = f'Did you mean "{near[0]}"? ' if near else ""
    raise NotUnderstood(f'There is no operator "{text[:80]}".', f'{hint}Say "show operators" for the list.')
