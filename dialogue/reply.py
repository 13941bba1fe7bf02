"""What the assistant says back."""

from collections.abc import Sequence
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


def combined(replies: Sequence[Reply]) -> Reply:
    """One reply to several sentences, with the last answer."""
    answer: Answer | None = next((each.answer for each in reversed(replies) if each.answer), None)
    return Reply("\n".join(each.text for each in replies), answer, any(each.refused for each in replies))
