"""What the assistant says back."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from ..kb.logic.values import Value, as_json

Answer = Literal["yes", "no", "unknown"]


@dataclass(frozen=True)
class Reply:
    text: str
    answer: Answer | None = None
    """Set only for a yes/no question."""
    refused: bool = False
    """The sentence was refused or queried, and nothing changed."""
    value: Value | None = None
    """For "What is the fee?". None if it is not known."""
    unit: str | None = None

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"value": as_json(self.value)}


def combined(replies: Sequence[Reply]) -> Reply:
    """One reply to several sentences, with the last answer."""
    answer: Answer | None = next((each.answer for each in reversed(replies) if each.answer), None)
    valued = next((each for each in reversed(replies) if each.value is not None or each.answer), Reply(""))
    text, refused = "\n".join(each.text for each in replies), any(each.refused for each in replies)
    return Reply(text, answer, refused, valued.value, valued.unit)
