"""A file's examples: a script beside it, which `advisee run` plays, with a numbered comment over each example."""

import re
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ...grammar.files.blocks import without_comment
from ...kb.errors import FileProblem, NotUnderstood
from ...kb.files import read_text, replace_unless_edited, share_like
from ..store import Store

_HEADING = re.compile(r"# Example (\d{1,9})(?::(.*))?")


class SavedExample(NamedTuple):
    number: int
    """0 for what someone has written above the first heading."""
    name: str
    start: int
    """The index of its heading, or 0."""
    lines: tuple[str, ...]
    """With its heading."""


class Shelf:
    """Without a journal the examples are not stored either, though they may start from the file."""

    def __init__(self, policy: Path | None, is_stored: bool) -> None:
        self._policy, self.path = policy, policy and policy.with_suffix(".examples.txt")
        self.is_stored = is_stored
        self._kept: str | None = None
        self._lock = Lock()

    def text(self) -> str:
        if self._kept is not None:
            return self._kept
        return read_text(self.path) if self.path and self.path.exists() else ""

    def replace(self, old: str, new: str) -> None:
        with self._lock:
            is_new = bool(self.path and not self.path.exists())
            if self.text() != old or not self._write(new, is_new):
                raise FileProblem("Someone has just changed the examples, so I left them alone.", "Say it again.")

    def _write(self, text: str, is_new: bool) -> bool:
        if not (self.is_stored and self.path and self._policy):
            self._kept = text
            return True
        old = None if is_new else self.path.read_bytes()
        data = text.replace("\n", "\r\n" if old and b"\r\n" in old else "\n").encode()
        done, _ = replace_unless_edited(self.path, data, old)
        if done and is_new:
            with suppress(OSError):
                share_like(self._policy, self.path)
        return done


_shelves: WeakKeyDictionary[Store[Any], Shelf] = WeakKeyDictionary()


def shelf_of(store: Store[Any]) -> Shelf:
    return _shelves.get(store) or _shelves.setdefault(store, Shelf(store.path, store.journal.path is not None))


def examples_in(text: str) -> list[SavedExample]:
    lines = text.removesuffix("\n").split("\n")
    headings = {index: found for index, line in enumerate(lines) if (found := _HEADING.fullmatch(line.strip()))}
    starts = [*headings, len(lines)]
    examples = [
        SavedExample(int(found[1]), (found[2] or "").strip(), start, tuple(lines[start:stop]))
        for (start, found), stop in zip(headings.items(), starts[1:], strict=True)
    ]
    opening = tuple(lines[: starts[0]])
    has_sentences = any(without_comment(line.strip()) for line in opening)
    return ([SavedExample(0, "The start of the script", 0, opening)] if has_sentences else []) + examples


def example_numbered(text: str, number: int) -> SavedExample:
    found = [each for each in examples_in(text) if each.number == number]
    if len(found) > 1:
        raise NotUnderstood(f"Several examples have the number {number}.", "Give each its own, in their file.")
    if not found:
        raise NotUnderstood(f"There is no example {number}.", 'Say "Run the examples." to see those that I have.')
    return found[0]


def adding_example(text: str, name: str, lines: list[str]) -> tuple[str, SavedExample]:
    number = max((each.number for each in examples_in(text)), default=0) + 1
    opening = text.rstrip("\n") + "\n\n" if text.strip() else ""
    after = opening + "".join(f"{line}\n" for line in (f"# Example {number}: {name}", *lines))
    return after, example_numbered(after, number)


def replacing_example(text: str, example: SavedExample, lines: list[str]) -> str:
    every = text.removesuffix("\n").split("\n")
    every[example.start : example.start + len(example.lines)] = lines
    return "".join(f"{line}\n" for line in every)
