"""A script: a dialogue in a file, with lines that say what the replies should be."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..grammar.files.statements import refuse_long_line, without_comment
from ..grammar.lexicon.tokens import sentences, tidy
from ..kb.errors import NotUnderstood, Place, on_line
from .assistant import Assistant
from .reply import Reply

_EXPECTATION = re.compile(
    r"(?:^|(?<=[?.!] ))(?:expect(?:ed)?:?|=>) ?(?P<what>yes|no|unknown|refused|refusal|\".+\")\.?$", re.IGNORECASE
)
# "Expect delays if it snows" is advice. Without a condition it would be a test that silently checks nothing.
_MISTYPED = re.compile(r"=>|expect(?:ed)?:|expect(?:ed|s)?\b(?!.*\b(?:if|when|whenever|while|unless)\b)", re.IGNORECASE)


class Exchange(NamedTuple):
    line: int
    sentence: str
    reply: Reply


class Expectation(NamedTuple):
    line: int
    expected: str
    exchange: Exchange
    met: bool
    explanation: str = ""


def play(lines: Iterable[str], assistant: Assistant, file: str | None = None) -> Iterator[Exchange | Expectation]:
    """Say each line as it arrives, and judge each expectation by the reply before it."""
    last, asked = None, False
    for number, line in enumerate(lines, 1):
        with on_line(line, number, file):
            refuse_long_line(line)
        text = without_comment(tidy(line))
        expectation = _EXPECTATION.search(text)
        said = text[: expectation.start()].strip() if expectation else text
        where = Place(text, 1, len(text), number, file)
        if any(map(_MISTYPED.match, sentences(said))):
            raise NotUnderstood(
                "I cannot read this expectation.", 'Write Expect yes, no, unknown, refused or "some words".', where
            )
        if said:
            before = assistant.policies.memory.last
            yield (last := Exchange(number, said, assistant.say(said)))
            asked = bool(last.reply.answer) or assistant.policies.memory.last is not before
        if expectation:
            if last is None:
                raise NotUnderstood("Nothing has been said yet.", "Put the expectation after a sentence.", where)
            expected = (
                expectation["what"]
                if '"' in expectation["what"]
                else expectation["what"].lower().replace("refusal", "refused")
            )
            met = _meets(last.reply, expected)
            why = assistant.say("Why?").text if asked and not met else ""
            yield Expectation(number, expected, last, met, "" if why in last.reply.text else why)
    if last is None:
        raise NotUnderstood(f"{file or 'The script'} has no sentences.", "Write one on each line.")


def _meets(reply: Reply, expected: str) -> bool:
    if expected.startswith('"'):
        return expected[1:-1].casefold() in " ".join(reply.text.split()).casefold()
    return reply.refused if expected == "refused" else reply.answer == expected
