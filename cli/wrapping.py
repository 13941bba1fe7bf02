"""Fitting text to a terminal, which would otherwise break lines in the middle of a word."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

_LABEL = re.compile(r" *(?:[-*>] |\d+\. |[\w ,]{1,18}: +)?")
_CARETS = re.compile(r" *\^+")
# A row of a table, or a command that the user will copy.
_WHOLE = re.compile(r"\s*\||.*\badvisee \w+ \S")


def wrapped(text: str, width: int) -> str:
    """A line goes on under its own text, and carets stay under the words that they mark."""
    if text.lstrip().startswith("digraph"):
        return text
    lines, found = text.split("\n"), []
    while lines:
        line = lines.pop(0)
        carets = lines.pop(0) if lines and _CARETS.fullmatch(lines[0]) else ""
        label = _LABEL.match(line)
        hang = min(label.end() if label else 0, width // 3)
        stretches = [(0, None)] if _WHOLE.match(line) else _stretches(line, width, hang)
        for start, stop in stretches:
            indent = " " * hang if start else ""
            found.append(indent + line[start:stop].rstrip())
            if carets[start:stop].strip():
                found.append(indent + carets[start:stop].rstrip())
    return "\n".join(found)


def _stretches(line: str, width: int, hang: int) -> Iterator[tuple[int, int | None]]:
    """A word that is longer than a line, such as an address, stays whole."""
    start, room = 0, width
    for word in list(re.finditer(r"\S+", line))[1:]:
        if cell_len(line[start : word.end()]) > room:
            yield start, word.start()
            start, room = word.start(), width - hang
    yield start, None
