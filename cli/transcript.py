"""Showing a dialogue."""

import sys
from functools import cache
from typing import Any

from ..dialogue.reply import Reply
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
