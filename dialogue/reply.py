"""What the assistant says back."""

from dataclasses import dataclass
from typing import Literal

Answer = Literal["yes", "no", "unknown"]


@dataclass(frozen=True)
class Reply:
    text: str
    answer: Answer | None = None
    """Set only for a yes/no question."""
    refused: bool = False
    """The sentence was refused or queried, and nothing changed."""
