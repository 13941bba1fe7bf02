"""Reading a script, and showing a dialogue."""

import io
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from ..dialogue.reply import Reply
from ..kb.errors import FileProblem
from ..kb.files import read_text
from .output import printable, show

FAREWELLS = ("quit", "exit", "bye", "goodbye")
_STYLES = {"yes": "green", "no": "red", "unknown": "yellow"}


@cache
def _console() -> Any:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def show_styled(text: str, style: str) -> None:
    if sys.stdout.isatty():
        _console().print(printable(text), style=style, soft_wrap=True)
    else:
        show(text)


def show_sentence(sentence: str) -> None:
    show_styled(f"> {sentence}", "bold")


def show_reply(reply: Reply, indent: str = "  ") -> None:
    first, *rest = (indent + line for line in reply.text.split("\n"))
    show_styled(first, "magenta" if reply.refused else _STYLES.get(reply.answer or "", "cyan"))
    for line in rest:
        show(line)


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
