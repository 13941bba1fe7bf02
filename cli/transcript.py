"""Reading a script, and showing a dialogue."""

import io
import sys
from collections.abc import Iterable, Iterator

from ..dialogue.loop import request_in
from ..dialogue.reply import Reply
from ..kb.errors import FileProblem
from ..kb.files import read_text
from .terminal import show_help, show_rules, show_styled

FAREWELLS = ("quit", "exit", "bye", "goodbye")
_INDENT = 2
_STYLES = {"yes": "green", "no": "red", "unknown": "yellow"}


def show_sentence(sentence: str) -> None:
    show_styled(f"> {sentence}", "bold")


def show_reply(reply: Reply, sentence: str = "") -> None:
    """A terminal gets the reply to some sentences as a table."""
    request = request_in(sentence) if sentence and sys.stdout.isatty() and not reply.refused else None
    if request and request.name == "help":
        show_help(reply.text, _INDENT)
    elif request and request.name == "rules":
        show_rules(reply.text, _INDENT)
    else:
        text = "\n".join(" " * _INDENT + line for line in reply.text.split("\n"))
        show_styled(text, "magenta" if reply.refused else _STYLES.get(reply.answer or "", "cyan"), rest="")


def script_name(script: str) -> str:
    return "<stdin>" if script == "-" else script


def script_lines(script: str) -> Iterable[str]:
    return _standard_input() if script == "-" else read_text(script).split("\n")


def _standard_input() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    try:
        while line := sys.stdin.readline():
            yield line
    except UnicodeDecodeError as error:
        raise FileProblem("Standard input is not UTF-8 text.", "Save it with the encoding UTF-8.") from error
