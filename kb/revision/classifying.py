"""Which classes a base allows for one case, which may be described only in part."""

from typing import NamedTuple

from .class_rules import ClassRule
from .contents import BaseContents
from .formulas import FALSE, TRUE, Formula, any_of
from .precedence import PRECEDENCE, allowed_where
from .sat import implies, satisfiable


class Classification(NamedTuple):
    possible: list[str]
    """The classes that some point of the case may have."""
    decided: str | None
    """The class of every point of the case, if they have the same one."""
    applying: list[ClassRule]
    """The rules that cover the whole case, in order of precedence."""
    touching: list[ClassRule]
    """The rules that cover only some of it."""


def judge(base: BaseContents, case: Formula) -> Classification:
    rank = {kind: at for at, kinds in enumerate(PRECEDENCE) for kind in kinds}
    rules = sorted(
        (rule for rule in base.knowledge.near(case) if rule.overlaps(case)), key=lambda rule: rank[rule.kind]
    )
    applying = [rule for rule in rules if implies(case, rule.body)]
    allowed = allowed_where(rules, base.vocabulary.classes, any_of, TRUE)
    possible = [name for name, where in allowed.items() if where is not FALSE and satisfiable(case, where)]
    decided = possible[0] if len(possible) == 1 and implies(case, allowed[possible[0]]) else None
    return Classification(possible, decided, applying, [rule for rule in rules if rule not in applying])
