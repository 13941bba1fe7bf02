"""Which classes a base allows: for columns of points, or for one case that may be described only in part."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import TYPE_CHECKING, Any, NamedTuple

from .class_rules import ClassRule
from .formulas import FALSE, TRUE, Formula, any_of
from .sat import implies, satisfiable

if TYPE_CHECKING:
    from .base import Base

PRECEDENCE = (("data", "rows"), ("feedback",), ("explanation",))


def allowed_where(
    rules: Sequence[ClassRule], classes: Sequence[str], union: Callable[[Iterable[Formula]], Any], everywhere: Any
) -> dict[str, Any]:
    """For each class, where it is allowed, as bits or as a formula: whichever `union` makes of some bodies.

    In a consistent base this is the intersection of the heads. Where rules conflict, data goes first, then feedback.
    """
    allowed: dict[str, Any] = dict.fromkeys(classes, everywhere)
    for kinds in PRECEDENCE:
        bodies: dict[frozenset[str], list[Formula]] = {}
        for rule in rules:
            if rule.kind in kinds:
                bodies.setdefault(rule.head, []).append(rule.body)
        covered = {head: union(each) for head, each in bodies.items()}
        left: dict[str, Any] = {
            name: reduce(and_, (~where for head, where in covered.items() if name not in head), allowed[name])
            for name in classes
        }
        # Rules that leave no class are overruled if an earlier kind has spoken. Otherwise nothing is allowed.
        overruled = ~reduce(or_, left.values()) & ~reduce(and_, allowed.values())
        allowed = {name: left[name] | (allowed[name] & overruled) for name in classes}
    return allowed


class Classification(NamedTuple):
    possible: list[str]
    """The classes that some point of the case may have."""
    decided: str | None
    """The class of every point of the case, if they have the same one."""
    applying: list[ClassRule]
    """The rules that cover the whole case, in order of precedence."""
    touching: list[ClassRule]
    """The rules that cover only some of it."""


def judge(base: "Base", case: Formula) -> Classification:
    rank = {kind: at for at, kinds in enumerate(PRECEDENCE) for kind in kinds}
    rules = sorted(
        (rule for rule in base.knowledge.near(case) if rule.overlaps(case)), key=lambda rule: rank[rule.kind]
    )
    applying = [rule for rule in rules if implies(case, rule.body)]
    allowed = allowed_where(rules, base.vocabulary.classes, any_of, TRUE)
    possible = [name for name, where in allowed.items() if where is not FALSE and satisfiable(case, where)]
    decided = possible[0] if len(possible) == 1 and implies(case, allowed[possible[0]]) else None
    return Classification(possible, decided, applying, [rule for rule in rules if rule not in applying])
