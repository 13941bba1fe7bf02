"""What a text would do, before it is said: how each sentence is read, its proved effect, and the examples."""

from dataclasses import dataclass, field
from typing import Literal

from .example_runs import Fallout, fallout_lines

Outcome = Literal["rules", "facts", "nothing", "refused"]


@dataclass(frozen=True)
class ReadSentence:
    sentence: str
    changes: Outcome
    reply: str


@dataclass(frozen=True)
class Preview:
    """Of the sentences that are not refused. Saying the text is refused whole if one of them is."""

    readings: list[ReadSentence]
    effect: list[str] = field(default_factory=list)
    examples: Fallout = field(default_factory=Fallout)
    version: str = ""
    """Of the rules that it started from."""

    @property
    def is_refused(self) -> bool:
        return any(each.changes == "refused" for each in self.readings)

    def text(self) -> str:
        lines = [] if self.is_refused else ["This is only a preview."]
        for each in self.readings:
            lines += [each.reply] if len(self.readings) == 1 else [each.sentence, *_indented(each.reply)]
        closing = "Nothing has changed." if self.is_refused else 'Nothing has changed yet. Say "Yes." to go ahead.'
        return "\n".join([*lines, *self.effect, *fallout_lines(self.examples), closing])


def _indented(text: str) -> list[str]:
    return [f"  {line}" for line in text.split("\n")]
