"""What every command shares: flags, exit statuses and printing."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, TextIO

import typer

FAILED = 1
BAD_INPUT = 2
_USUAL_WIDTH = 80

Json = Annotated[bool, typer.Option("--json", help="Print JSON for programs instead of English.")]

Seed = Annotated[int, typer.Option("--seed", help="The seed of every random choice.")]
Seconds = Annotated[float, typer.Option("--seconds", min=0, help="The time that the search may take.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that a user's words cannot drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def columns(stream: TextIO) -> int:
    with suppress(OSError):
        return os.get_terminal_size(stream.fileno()).columns or _USUAL_WIDTH
    return _USUAL_WIDTH


def fitted(text: str, stream: TextIO) -> str:
    """Printable, and for a terminal wrapped between words."""
    if not stream.isatty():
        return printable(text)
    from .wrapping import wrapped

    return wrapped(printable(text), columns(stream))


def show(text: str) -> None:
    print(fitted(text, sys.stdout), flush=True)


def show_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def complain(text: str) -> None:
    print(fitted(text, sys.stderr), file=sys.stderr, flush=True)


@contextmanager
def progress(task: str) -> Iterator[Callable[[float, float | None], None]]:
    """Yield a function that takes the work done and the total, if known. Only a terminal is shown the bar."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    parts = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*parts, console=Console(stderr=True), transient=True) as bar:
        row = bar.add_task(escape(printable(task)), total=None)
        yield lambda done, total: bar.update(row, completed=done, total=total)
