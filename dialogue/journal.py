"""The journal: a SQLite file beside the policy that holds its history. The policy works without it."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from ..kb.errors import FileProblem

FORMAT = 1
_APPLICATION_ID = 0x41445631  # "ADV1"
_LOCK_SECONDS = 30
_LONGEST_CHAIN = 200

_SCHEMA = (
    # A version is stored as what differs from its parent: the middle, between `head` and `tail` shared characters.
    """CREATE TABLE version (
        id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, parent INTEGER REFERENCES version,
        depth INTEGER NOT NULL, head INTEGER NOT NULL, tail INTEGER NOT NULL, middle BLOB NOT NULL)""",
    """CREATE TABLE change (
        id INTEGER PRIMARY KEY, time TEXT NOT NULL, who TEXT NOT NULL, words TEXT NOT NULL,
        before INTEGER NOT NULL REFERENCES version, after INTEGER NOT NULL REFERENCES version,
        undoes INTEGER REFERENCES change)""",
    """CREATE TABLE decision (
        id INTEGER PRIMARY KEY, time TEXT NOT NULL, who TEXT NOT NULL,
        version INTEGER NOT NULL REFERENCES version, situation TEXT NOT NULL)""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class Change(NamedTuple):
    id: int
    time: datetime
    who: str
    words: str
    before: int
    after: int
    undoes: int | None


class Decision(NamedTuple):
    id: int
    time: datetime
    who: str
    version: int
    situation: str
    """The facts, as JSON."""


class Journal:
    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = RLock()
        self._connection: sqlite3.Connection | None = None
        self._writes_ahead = False

    def write_ahead(self) -> None:
        """Expect many decisions. Otherwise each waits for the disk, which is a hundred times a decision's work.

        A durable transaction still waits for the disk. If another process is in the way, the next call tries again.
        """
        with self._lock:
            if self._connection and not self._writes_ahead:
                self._writes_ahead = not self.path or _try_mode(self._connection, "wal")

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """Write all or nothing. While it lasts, no other thread or process that uses this journal can write."""
        with self._open() as database:
            database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with _atomic(database):
                yield

    def add_version(self, text: str, parent: tuple[int, str] | None = None) -> int:
        """The number of this text, stored if new. `parent` is the number and text of a version much like it."""
        digest = sha256(text.encode()).digest()
        if found := self._rows("SELECT id FROM version WHERE digest = ?", digest):
            return found[0][0]
        depth = self._rows("SELECT depth + 1 FROM version WHERE id = ?", parent[0])[0][0] if parent else 0
        if parent is None or depth > _LONGEST_CHAIN:
            parent_id, depth, head, tail = None, 0, 0, 0
        else:
            parent_id, head = parent[0], _shared_start(text, parent[1])
            tail = _shared_start(text[head:][::-1], parent[1][head:][::-1])
        middle = zlib.compress(text[head : len(text) - tail].encode(), 1)
        return self._insert("version", digest, parent_id, depth, head, tail, middle)

    def text(self, version: int) -> str:
        chain, link = [], version
        while link is not None:
            link, *step = self._rows("SELECT parent, head, tail, middle FROM version WHERE id = ?", link)[0]
            chain.append(step)
        text = ""
        for head, tail, middle in reversed(chain):
            text = text[:head] + zlib.decompress(middle).decode() + text[len(text) - tail :]
        return text

    def add_change(self, who: str, words: str, before: int, after: int, undoes: int | None = None) -> int:
        return self._insert("change", _now(), who, words, before, after, undoes)

    def changes(self, limit: int = -1) -> list[Change]:
        """The changes, latest first."""
        rows = self._rows("SELECT * FROM change ORDER BY id DESC LIMIT ?", limit)
        return [Change(id, datetime.fromisoformat(time), *rest) for id, time, *rest in rows]

    def add_decision(self, who: str, version: int, situation: str) -> int:
        return self._insert("decision", _now(), who, version, situation)

    def decisions(self, limit: int = -1, up_to: int = 2**63 - 1) -> list[Decision]:
        """The decisions numbered `up_to` or lower, latest first."""
        rows = self._rows("SELECT * FROM decision WHERE id <= ? ORDER BY id DESC LIMIT ?", up_to, limit)
        return [Decision(id, datetime.fromisoformat(time), *rest) for id, time, *rest in rows]

    def close(self) -> None:
        with self._lock:
            if self._connection:
                # The last to leave makes it one plain file again, which can be copied or read in a read-only folder.
                _try_mode(self._connection, "delete")
                self._connection.close()
                self._connection, self._writes_ahead = None, False

    def _insert(self, table: str, *values: object) -> int:
        return self._rows(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)}) RETURNING id", *values)[0][0]

    def _rows(self, statement: str, *values: object) -> list[tuple]:
        if self._connection is None and not (self.path and self.path.exists()):
            return []
        with self._open() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                yield self._connection
            except sqlite3.Error as error:
                raise FileProblem(
                    f"Cannot use the journal {self.path}: {error}.",
                    "Check the free space and the permissions. If the journal is damaged, move it away and "
                    "start again: the policy works without it.",
                ) from error

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(
            self.path or ":memory:", timeout=_LOCK_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            self._prepare(database)
        except BaseException:
            database.close()
            raise
        return database

    def _prepare(self, database: sqlite3.Connection) -> None:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise FileProblem(
                f"The journal {self.path} is in format {found}, from a later Advisee.", "Upgrade Advisee."
            )
        if found < FORMAT:
            if self.path:
                with suppress(OSError):  # It holds the policy's text, so it is no more public than the policy.
                    self.path.chmod(self.path.stat().st_mode & (self.path.with_suffix("").stat().st_mode | 0o600))
            with _atomic(database):
                if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    for statement in _SCHEMA:
                        database.execute(statement)
        if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise sqlite3.DatabaseError("it is another program's database")


def _try_mode(database: sqlite3.Connection, mode: str) -> bool:
    """Switch SQLite's way of logging, if that is possible without waiting."""
    with suppress(sqlite3.Error):
        try:
            database.execute("PRAGMA busy_timeout = 0")
            return database.execute(f"PRAGMA journal_mode = {mode}").fetchone() == (mode,)
        finally:
            database.execute(f"PRAGMA busy_timeout = {1000 * _LOCK_SECONDS}")
    return False


@contextmanager
def _atomic(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    try:
        yield
        database.commit()
    finally:
        database.rollback()


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def _shared_start(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one.startswith(other[low:middle], low) else (low, middle - 1)
    return low
