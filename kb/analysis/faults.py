"""What checking a policy can find."""

from collections.abc import Sequence
from typing import NamedTuple

from ..logic.rules import Literal, Rule

NEVER_APPLIES = "never applies"
NEVER_WINS = "never wins"
REDUNDANT = "redundant"
UNRESOLVED = "unresolved conflict"
OPEN = "open decision"
SHADOWED = "shadowed row"
GAP = "gap"
OVERRIDDEN = "overridden prohibition"
UNWORKABLE = "unworkable formula"


class Finding(NamedTuple):
    kind: str
    rule: str | None = None
    about: Sequence[Literal] = ()
    """The conclusions concerned. For a rule that never applies, its conditions that no situation could state."""
    situation: Sequence[Literal] | None = None
    """An example. A rule that never applies has none."""
    case: Rule | None = None
    """The row of a table, or the case of a chain, that is at fault. For a prohibition, the rule that overrides it."""
    cause: str = ""
    """Why a formula has no value."""
