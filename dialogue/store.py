"""The store: the one owner of a policy's or a base's text file and of its journal."""

import getpass
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Generic, NamedTuple, TypeVar

from ..kb.errors import AdviseeError, FileProblem
from ..kb.files import Displaced, StrPath, read_text, replace_unless_edited
from ..kb.support.collector import collected_once
from .base_tables import copy_table, has_decision_tables, is_as_copied, read_with_copy, table_paths_of
from .journal import Change, Decision, Journal, TableCopy

Content = TypeVar("Content")

OUTSIDE_EDIT = "(edited outside Advisee)"
DISPLACED_EDIT = "(saved by an editor while Advisee was writing, and not in the file)"


class FaultyEdit(FileProblem):
    """The file was sound when it was opened, and someone has since saved a fault in it or in its table."""


class OthersChange(AdviseeError):
    """The change that would be undone is someone else's."""

    def __init__(self, change: Change) -> None:
        super().__init__(f'The last change was made by {change.who}: "{change.words}"', "Undo it under that name.")
        self.change = change

    def __reduce__(self) -> tuple[type, tuple[Change]]:
        return OthersChange, (self.change,)


class Revised(NamedTuple):
    """The texts before and after a revision of a base, and a note of its feedback and its setting."""

    before: str
    after: str
    note: str


def current_user() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"


@lru_cache(maxsize=16)
def version_name(text: str, content: object = None) -> str:
    """The start of the SHA-256 of the file's text, followed by each decision table that the content names."""
    return sha256(b"".join([text.encode(), *getattr(content, "tables", {}).values()])).hexdigest()[:16]


@dataclass(frozen=True)
class Version(Generic[Content]):
    text: str
    content: Content
    table: TableCopy | None = None


@dataclass
class Draft(Generic[Content]):
    """A change under way. Set `text`; set `content` too if it is at hand, to save reading the text again."""

    before: Version[Content]
    text: str
    content: Content | None = None
    undoes: int | None = None
    revised: Revised | None = None
    change: int | None = None
    """The journal's number for the change, once it is made."""


class _Stamp(NamedTuple):
    inode: int
    size: int
    written: int
    changed: int


_Stamps = tuple[_Stamp | None, tuple[_Stamp | None, ...] | None]
"""Of the file, and of the tables that it names."""


class Store(Generic[Content]):
    """Safe to share between threads, and beside other processes. With no path, nothing is stored."""

    def __init__(
        self,
        path: StrPath | None,
        read: Callable[[str, Path | None], Content],
        detached: bool = False,
        reopen: Callable[[str, Path | None], Content] | None = None,
    ) -> None:
        """`read` turns the file's text, which is empty for a new file, into its content.

        A `detached` store starts from the file and then keeps every change in memory. `reopen` reads a text from
        the journal, which may be of an earlier format without saying so.
        """
        self.path = None if path is None else Path(path)
        self._file = None if detached else self.path
        self.journal = Journal(self._file and Path(f"{self._file.resolve()}.journal"))
        self._read, self.reopen = read, reopen or read
        self.advisers = RLock()
        """Where those who would change the text queue, so that readers and deciders need not wait for them."""
        self._writing = RLock()
        self._state: tuple[_Stamps, Version[Content]] | None = None
        self._numbered: tuple[Version[Content], int] | None = None
        self._last_written: tuple[Version[Content], int] | None = None
        self._displaced: Displaced | None = None
        if detached and self.path:
            self._state = (None, None), self._version(read_text(self.path))
        self.at = lru_cache(maxsize=8)(self._at)

    def current(self) -> Version[Content]:
        """The file as it is now, whoever changed it last."""
        self._keep_late_edit()
        state = self._state
        if state is not None and state[0] == self._stamps(state[1]):
            return state[1]
        with self._writing:
            return self._reload()

    @contextmanager
    def editing(self, words: str, who: str | None = None) -> Iterator[Draft[Content]]:
        """Change the latest text. When the block ends the change is on disk; if anything raises, nothing changed."""
        written = None
        with self._writing:
            self._keep_late_edit()
            try:
                with self.journal.transaction():
                    before = self._reload()
                    yield (draft := Draft(before, before.text))
                    if draft.text != before.text or draft.undoes:
                        after = self._drafted(draft)
                        old = self._number(before)
                        new = self.journal.add_version(after.text, after.table, (old, before.text))
                        draft.change = self.journal.add_change(who or current_user(), words, old, new, draft.undoes)
                        if revised := draft.revised:
                            add, table = self.journal.add_version, after.table
                            ends = [add(text, table, (new, after.text)) for text in (revised.before, revised.after)]
                            self.journal.add_revision((old, new), (ends[0], ends[1]), revised.note)
                        self._write(after, before.text)
                        written = draft
                        self._last_written = after, new
            except BaseException:
                self._numbered = self._last_written = None
                if written:  # The journal failed last, so the change is not acknowledged: take it back.
                    with suppress(AdviseeError):
                        self._write(written.before, written.text)
                raise
            finally:
                self._keep_late_edit()

    def is_kept_as(self, version: Version[Content], number: int) -> bool:
        """Whether the journal has this text under that number."""
        last = self._last_written
        return bool(last and last[0] is version and last[1] == number) or self.journal.text(number) == version.text

    def undo(self, who: str | None = None, force: bool = False) -> Change:
        """Take back the latest change that still stands, and return it. Someone else's needs `force`."""
        with self.editing("Undo.", who) as draft:
            latest = self.last_change()
            change = self.own_change(who or current_user(), latest.id if force and latest else None)
            if self.journal.text(change.after) != draft.text:
                raise _edited_by_hand()
            draft.text, draft.undoes = self.journal.text(change.before), change.id
        return change

    def own_change(self, who: str | None, consent: int | None = None) -> Change:
        """The latest change that still stands, if `who` made it or has agreed to take back the one so numbered."""
        change = self.last_change()
        if change is None:
            raise AdviseeError("There is nothing to undo.")
        if change.words == OUTSIDE_EDIT or self.journal.text(self.journal.changes(1)[0].after) != self.current().text:
            raise _edited_by_hand()
        if change.who != who and change.id != consent:
            raise OthersChange(change)
        return change

    def last_change(self) -> Change | None:
        """The change that `undo` would take back, unless the file has been edited since."""
        return next(self.standing(), None)

    def standing(self) -> Iterator[Change]:
        """The changes that have not been undone, latest first."""
        changes = [change for change in self.journal.changes() if not change.words.startswith(DISPLACED_EDIT)]
        undone = {change.undoes for change in changes}
        return (change for change in changes if change.undoes is None and change.id not in undone)

    def record(self, version: Version[Content], situations: list[str], who: str | None = None) -> list[int]:
        """Keep decisions that `version` made, and return their numbers."""
        with self.journal.transaction(durable=False):
            numbered = self._numbered
            if numbered and numbered[0] is version:
                number = numbered[1]
            else:
                number = self.journal.add_version(version.text, version.table)
            found = [self.journal.add_decision(who or current_user(), number, each) for each in situations]
        self._numbered = version, number
        return found

    def scratch(self, version: Version[Content]) -> "Store[Content]":
        """A store that starts from the version and keeps every change in memory."""
        store = Store(None, self._read, reopen=self.reopen)
        store.path, store._state = self.path, ((None, None), version)
        return store

    def decision(self, number: int) -> Decision:
        found = self.journal.decisions(1, up_to=number) if 0 < number < 2**63 else []
        if not found or found[0].id != number:
            raise AdviseeError(f"There is no decision {number}.", 'Say "List the decisions." to see those that I have.')
        return found[0]

    def _at(self, version: int) -> Content:
        """The content as it was in one of the journal's versions."""
        text, digest = self.journal.text(version), self.journal.table_digest(version)
        now = self._state and self._state[1]
        if now and now.text == text and (digest is None or now.table is None or now.table.digest == digest):
            return now.content
        past = read_with_copy(text, self.path, self.journal.table(digest)) if digest else None
        return self.reopen(text, self.path) if past is None else past

    @collected_once()
    def _version(self, text: str) -> Version[Content]:
        content = self._read(text, self.path)
        return Version(text, content, copy_table(content, self.path))

    def _drafted(self, draft: Draft[Content]) -> Version[Content]:
        # Content that was taken from the history may hold rows that the table no longer has.
        has_tables = has_decision_tables(draft.content) or has_decision_tables(draft.before.content)
        if draft.content is None or has_tables or _rows(draft.content) is not _rows(draft.before.content):
            return self._version(draft.text)
        return Version(draft.text, draft.content, draft.before.table)

    def _number(self, version: Version[Content]) -> int:
        """The journal's number for the latest version, noting an edit that the journal has not seen."""
        number, latest = self.journal.add_version(version.text, version.table), self.journal.changes(1)
        if latest and latest[0].after != number and self.journal.text(latest[0].after) != version.text:
            self.journal.add_change("unknown", OUTSIDE_EDIT, latest[0].after, number)
        return number

    def _keep_late_edit(self) -> None:
        """Put in the history what an editor has written to a file that is no longer the policy."""
        displaced, state = self._displaced, self._state
        late = displaced.late_edit() if displaced else None
        if late is None or state is None:
            return
        text, now = "\n".join(late.decode("utf-8-sig", "replace").splitlines()) + "\n", state[1]
        present = set(now.text.split("\n"))
        words = " ".join([DISPLACED_EDIT, *(line for line in text.split("\n") if line not in present)])
        # A journal that cannot be written is reported by the next change; it must not fail one that is already made.
        with suppress(FileProblem), self.journal.transaction():
            after = self._number(now)
            self.journal.add_change("unknown", words, self.journal.add_version(text, now.table), after)

    def _stamps(self, version: Version[Content] | None) -> _Stamps:
        if self._file is None:
            return None, None
        return _stamp(self._file), tuple(map(_stamp, table_paths_of(version.content))) if version else None

    def _reload(self) -> Version[Content]:
        (was, table_was), known = self._state or ((None, None), None)
        stamp, table_stamp = self._stamps(known)
        if stamp is None and was is not None:
            raise FileProblem(
                f"{self.path} has been moved or deleted.", "Put it back, or start again with its new name."
            )
        try:
            text = read_text(self.path) if stamp and self.path else known.text if known else ""
            same = known and known.text == text and (table_stamp == table_was or self._has_same_table(known))
            version = known if known and same else self._version(text)
        except AdviseeError as error:
            if known is None:
                raise
            raise FaultyEdit(error.cause, error.remedy, error.place) from error
        self._state = (stamp, table_stamp), version
        return version

    def _has_same_table(self, version: Version[Content]) -> bool:
        return is_as_copied(version.content, self.path, version.table)

    def _write(self, version: Version[Content], replaces: str) -> None:
        if self._file is None:
            self._state = (None, None), version
            return
        old = _bytes(self._file)
        # An editor may have moved the file aside, to save a new one in its place.
        done = not replaces if old is None else read_text(self._file) == replaces
        if done:
            data = version.text.replace("\n", "\r\n" if old and b"\r\n" in old else "\n").encode()
            done, displaced = replace_unless_edited(self._file, data, old)
            self._displaced = displaced or self._displaced
        if not done:
            raise FileProblem(f"{self.path} was edited just now, so I changed nothing.", "Say it again.")
        # No stamp is kept: the file is compared once more, in case an editor saves in this very moment.
        self._state = (_Stamp(0, 0, 0, 0), self._state[0][1] if self._state else None), version


def _edited_by_hand() -> AdviseeError:
    return AdviseeError(
        "The file has been edited by hand since the last change, and undoing would lose that.",
        'Edit it again, or say "Forget rule …".',
    )


def _rows(content: object) -> object:
    return getattr(content, "table", None)


def _bytes(path: Path) -> bytes | None:
    with _unless_missing(path):
        return path.read_bytes()
    return None


def _stamp(path: Path | None) -> _Stamp | None:
    if path is None:
        return None
    with _unless_missing(path):
        status = os.stat(path)
        return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return None


@contextmanager
def _unless_missing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        pass
    except OSError as error:
        raise FileProblem(f"Cannot read {path}: {error.strerror}.", "Check the name.") from error
