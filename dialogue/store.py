"""The store: the one owner of a policy's or a base's text file and of its journal."""

import getpass
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Generic, NamedTuple, TypeVar

from ..kb.errors import AdviseeError, FileProblem
from ..kb.files import StrPath, read_text, replacing
from .journal import Change, Decision, Journal

Content = TypeVar("Content")

OUTSIDE_EDIT = "(edited outside Advisee)"


def current_user() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"


@dataclass(frozen=True)
class Version(Generic[Content]):
    text: str
    content: Content


@dataclass
class Draft(Generic[Content]):
    """A change under way. Set `text`; set `content` too if it is at hand, to save reading the text again."""

    before: Version[Content]
    text: str
    content: Content | None = None
    undoes: int | None = None
    change: int | None = None
    """The journal's number for the change, once it is made."""


class _Stamp(NamedTuple):
    inode: int
    size: int
    written: int
    changed: int


class Store(Generic[Content]):
    """Safe to share between threads, and beside other processes. With no path, nothing is stored."""

    def __init__(
        self, path: StrPath | None, read: Callable[[str, Path | None], Content], detached: bool = False
    ) -> None:
        """`read` turns the file's text, which is empty for a new file, into its content.

        A `detached` store starts from the file and then keeps every change in memory.
        """
        self.path = None if path is None else Path(path)
        self._file = None if detached else self.path
        self.journal = Journal(self._file and Path(f"{self._file.resolve()}.journal"))
        self._read = read
        self.advisers = RLock()
        """Where those who would change the text queue, so that readers and deciders need not wait for them."""
        self._writing = RLock()
        self._state: tuple[_Stamp | None, Version[Content]] | None = None
        self._numbered: tuple[Version[Content], int] | None = None
        if detached and self.path:
            self._state = None, Version(text := read_text(self.path), read(text, self.path))
        self.at = lru_cache(maxsize=8)(self._at)

    def current(self) -> Version[Content]:
        """The file as it is now, whoever changed it last."""
        stamp, state = self._stamp(), self._state
        if state is not None and state[0] == stamp:
            return state[1]
        with self._writing:
            return self._reload()

    @contextmanager
    def editing(self, words: str, who: str | None = None) -> Iterator[Draft[Content]]:
        """Change the latest text. When the block ends the change is on disk; if anything raises, nothing changed."""
        written = None
        with self._writing:
            try:
                with self.journal.transaction():
                    before = self._reload()
                    yield (draft := Draft(before, before.text))
                    if draft.text != before.text or draft.undoes:
                        content = self._read(draft.text, self.path) if draft.content is None else draft.content
                        old = self._number(before)
                        new = self.journal.add_version(draft.text, (old, before.text))
                        draft.change = self.journal.add_change(who or current_user(), words, old, new, draft.undoes)
                        self._write(Version(draft.text, content), before.text)
                        written = draft
            except BaseException:
                self._numbered = None
                if written:  # The journal failed last, so the change is not acknowledged: take it back.
                    with suppress(AdviseeError):
                        self._write(written.before, written.text)
                raise

    def undo(self, who: str | None = None) -> Change:
        """Take back the latest change that still stands, and return it."""
        with self.editing("Undo.", who) as draft:
            self._number(draft.before)
            change = self.last_change()
            if change is None:
                raise AdviseeError("There is nothing to undo.")
            draft.text, draft.undoes = self.journal.text(change.before), change.id
        return change

    def last_change(self) -> Change | None:
        """The change that `undo` would take back, unless the file has been edited since."""
        changes = self.journal.changes()
        undone = {change.undoes for change in changes}
        return next((change for change in changes if change.undoes is None and change.id not in undone), None)

    def record(self, version: Version[Content], situations: list[str], who: str | None = None) -> list[int]:
        """Keep decisions that `version` made, and return their numbers."""
        with self.journal.transaction(durable=False):
            numbered = self._numbered
            number = numbered[1] if numbered and numbered[0] is version else self.journal.add_version(version.text)
            found = [self.journal.add_decision(who or current_user(), number, each) for each in situations]
        self._numbered = version, number
        return found

    def decision(self, number: int) -> Decision:
        found = self.journal.decisions(1, up_to=number) if 0 < number < 2**63 else []
        if not found or found[0].id != number:
            raise AdviseeError(f"There is no decision {number}.", 'Say "List the decisions." to see those that I have.')
        return found[0]

    def _at(self, version: int) -> Content:
        """The content as it was in one of the journal's versions."""
        text, state = self.journal.text(version), self._state
        return state[1].content if state and state[1].text == text else self._read(text, self.path)

    def _number(self, version: Version[Content]) -> int:
        """The journal's number for the latest version, noting an edit that the journal has not seen."""
        number, latest = self.journal.add_version(version.text), self.journal.changes(1)
        if latest and latest[0].after != number:
            self.journal.add_change("unknown", OUTSIDE_EDIT, latest[0].after, number)
        return number

    def _stamp(self) -> _Stamp | None:
        try:
            status = self._file and os.stat(self._file)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise FileProblem(f"Cannot read {self.path}: {error.strerror}.", "Check the name.") from error
        return status and _Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def _reload(self) -> Version[Content]:
        stamp, known = self._stamp(), self._state and self._state[1]
        if stamp is None and self._state and self._state[0] is not None:
            raise FileProblem(
                f"{self.path} has been moved or deleted.", "Put it back, or start again with its new name."
            )
        text = read_text(self.path) if stamp and self.path else known.text if known else ""
        version = known if known and known.text == text else Version(text, self._read(text, self.path))
        self._state = stamp, version
        return version

    def _write(self, version: Version[Content], replaces: str) -> None:
        if self.path and self._file:
            with replacing(self.path) as draft:
                old = self.path.read_bytes() if self.path.exists() else b""
                draft.write_text(version.text, encoding="utf-8", newline="\r\n" if b"\r\n" in old else "\n")
                # An editor takes no lock, so look once more at the last moment.
                if old and read_text(self.path) != replaces:
                    raise FileProblem(f"{self.path} was edited just now, so I changed nothing.", "Say it again.")
        # No stamp is kept: the file is compared once more, in case an editor saves in this very moment.
        self._state = _Stamp(0, 0, 0, 0) if self._file else None, version
