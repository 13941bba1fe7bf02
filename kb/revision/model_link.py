"""What a base says about the model that it stands for: where it is, and what is expected of it."""

from pathlib import Path
from typing import NamedTuple


class ModelClaim(NamedTuple):
    """That a feature should not matter, or that more of it, or less, should never cost a class."""

    feature: str
    direction: int = 0
    """1 for higher, -1 for lower, and 0 if it should not matter."""
    wanted: str | None = None


class ModelLink(NamedTuple):
    path: Path | None = None
    """Only a question that needs the model loads it."""
    fixed: tuple[tuple[str, bool], ...] = ()
    """For some features, whether a counterfactual must leave them alone. Otherwise only sensitive ones are."""
    claims: tuple[ModelClaim, ...] = ()
