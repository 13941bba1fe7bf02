"""Which classes some rules allow, and which kind of rule goes first where they conflict."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

from .class_rules import ClassRule
from .formulas import Formula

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
