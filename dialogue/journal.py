"""The journal: a SQLite file beside the policy that holds its history. The policy works without it."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from ..kb.errors import FileProblem
from ..kb.files import share_like
from .journal_file import LOCK_SECONDS, atomic, create_beside, hide_as, is_cut, try_mode
from .privacy import is_client, present_person

FORMAT = 2
_APPLICATION_ID = 0x41445631  # "ADV1"
_LONGEST_CHAIN = 200
_ESCAPE = re.compile(r"\\u(?!d[89a-f])([\da-f]{4})")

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
    "PRAGMA user_version = 1",
)
# A journal moves to format 2 when it first has a table to keep.
_TO_FORMAT_2 = (
    "CREATE TABLE data (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, name TEXT NOT NULL, bytes BLOB NOT NULL)",
    "CREATE TABLE version_data (version INTEGER PRIMARY KEY REFERENCES version, data INTEGER NOT NULL REFERENCES data)",
    "PRAGMA user_version = 2",
)
# Every format may have this table or lack it: an Advisee that does not know it loses nothing by it. It is found by a
# change's two versions, so that it holds again when the change is redone.
_REVISIONS = """CREATE TABLE IF NOT EXISTS revision (
    id INTEGER PRIMARY KEY, change_before INTEGER NOT NULL, change_after INTEGER NOT NULL,
    before INTEGER NOT NULL REFERENCES version, after INTEGER NOT NULL REFERENCES version, note TEXT NOT NULL)"""
# So may this. An Advisee that did not know it wrote a person's facts with a space, and a program's without. Nothing
# proves whose those are, so they are for people who can read the journal anyway, and not for a server's clients.
_PRIVATE = "CREATE TABLE IF NOT EXISTS private (decision INTEGER PRIMARY KEY REFERENCES decision, person TEXT NOT NULL)"
_OWNER = "(SELECT person FROM private WHERE private.decision = decision.id)"
_BY_PROGRAM = """situation NOT LIKE '{"facts": [%'"""
LATEST = 2**63 - 1


class TableCopy(NamedTuple):
    """The table that a base names, as it was at one time."""

    name: str
    """Its path, from the base's folder."""
    content: bytes
    digest: bytes

    @property
    def sizes(self) -> dict[str, int]:
        """A policy's tables make one copy, whose name is the JSON of each one's path and size. Empty for a base."""
        return json.loads(self.name) if self.name.endswith("}") else {}

    @staticmethod
    def of(name: str, content: bytes) -> "TableCopy":
        return TableCopy(name, content, sha256(name.encode() + sha256(content).digest()).digest())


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
                self._writes_ahead = not self.path or try_mode(self._connection, "wal")
                if self.path and self._writes_ahead:
                    self._share_logs(self.path)

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """Write all or nothing. While it lasts, no other thread or process that uses this journal can write."""
        with self._open() as database:
            if database.in_transaction:  # This thread's own, which takes in the new writes.
                yield
                return
            database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with atomic(database):
                yield

    def add_version(self, text: str, table: TableCopy | None, parent: tuple[int, str] | None = None) -> int:
        """The number of this text and table, stored if new. `parent` is the number and text of a similar version."""
        digest = sha256(text.encode() + (table.digest if table else b"")).digest()
        if found := self._rows("SELECT id FROM version WHERE digest = ?", digest):
            return found[0][0]
        depth = self._rows("SELECT depth + 1 FROM version WHERE id = ?", parent[0])[0][0] if parent else 0
        if parent is None or depth > _LONGEST_CHAIN:
            parent_id, depth, head, tail = None, 0, 0, 0
        else:
            parent_id, head = parent[0], _shared_start(text, parent[1])
            tail = _shared_start(text[head:][::-1], parent[1][head:][::-1])
        middle = zlib.compress(text[head : len(text) - tail].encode(), 1)
        number = self._insert("version", digest, parent_id, depth, head, tail, middle)
        if table:
            self._keep_table(number, table)
        return number

    def text(self, version: int) -> str:
        chain, link = [], version
        with self._decoding():
            while link is not None:
                if len(chain) > _LONGEST_CHAIN:
                    raise ValueError("a circle of parents")
                link, *step = self._rows("SELECT parent, head, tail, middle FROM version WHERE id = ?", link)[0]
                chain.append(step)
            text = ""
            for head, tail, middle in reversed(chain):
                text = text[:head] + zlib.decompress(middle).decode() + text[len(text) - tail :]
        return text

    def table_digest(self, version: int) -> bytes | None:
        if not self._keeps_tables():
            return None
        found = self._rows("SELECT digest FROM data JOIN version_data ON data = id WHERE version = ?", version)
        return found[0][0] if found else None

    def table(self, digest: bytes) -> TableCopy:
        with self._decoding():
            name, packed = self._rows("SELECT name, bytes FROM data WHERE digest = ?", digest)[0]
            return TableCopy(name, zlib.decompress(packed), digest)

    def add_change(
        self, who: str, words: str, before: int, after: int, undoes: int | None = None, time: datetime | None = None
    ) -> int:
        return self._insert("change", _written(time or datetime.now()), who, words, before, after, undoes)

    def undone(self) -> set[int]:
        return {number for (number,) in self._rows("SELECT undoes FROM change WHERE undoes IS NOT NULL")}

    def changes(self, limit: int = -1, up_to: int = LATEST) -> list[Change]:
        """The changes numbered `up_to` or lower, latest first."""
        rows = self._rows("SELECT * FROM change WHERE id <= ? ORDER BY id DESC LIMIT ?", up_to, limit)
        with self._decoding():
            return [Change(id, datetime.fromisoformat(time), *rest) for id, time, *rest in rows]

    def add_revision(self, change: tuple[int, int], ends: tuple[int, int], note: str) -> None:
        """`change` and `ends` are the versions before and after the change, and the revision within it."""
        self._rows(_REVISIONS)
        self._insert("revision", *change, *ends, note)

    def revision(self, change: Change) -> tuple[int, int, str] | None:
        """The two versions and the note of the last revision that the change made."""
        if not self._has("revision"):
            return None
        query = "SELECT before, after, note FROM revision WHERE change_before = ? AND change_after = ? ORDER BY id DESC"
        return next(iter(self._rows(query, change.before, change.after)), None)

    def add_decision(self, who: str, version: int, situation: str) -> int:
        number = self._insert("decision", _written(datetime.now()), who, version, situation)
        if (person := present_person()) is not None:
            self._rows(_PRIVATE)
            self._rows("INSERT INTO private VALUES (?, ?)", number, person)
        return number

    def decisions(self, limit: int = -1, up_to: int = LATEST, words: Sequence[str] = ()) -> list[Decision]:
        """Those in sight that are numbered `up_to` or lower, latest first, with all the `words` in them."""
        tests = ["id <= ?", *["instr(folded(who || ' ' || situation), ?)"] * len(words)]
        values: list[object] = [up_to, *map(str.casefold, words)]
        if (person := present_person()) is not None:
            owner = _OWNER if self._has("private") else "NULL"
            tests.append(f"coalesce({owner} = ?, {_BY_PROGRAM if is_client(person) else 'TRUE'})")
            values.append(person)
        rows = self._rows(
            f"SELECT * FROM decision WHERE {' AND '.join(tests)} ORDER BY id DESC LIMIT ?", *values, limit
        )
        with self._decoding():
            return [Decision(id, datetime.fromisoformat(time), *rest) for id, time, *rest in rows]

    def close(self) -> None:
        with self._lock:
            if self._connection:
                # The last to leave makes it one plain file again, which can be copied or read in a read-only folder.
                try_mode(self._connection, "delete")
                self._connection.close()
                self._connection, self._writes_ahead = None, False

    def _has(self, table: str) -> bool:
        return bool(self._rows("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def _keeps_tables(self) -> bool:
        return self._rows("PRAGMA user_version") == [(2,)]

    def _keep_table(self, version: int, table: TableCopy) -> None:
        migrating = not self._keeps_tables()
        if migrating:
            for statement in _TO_FORMAT_2:
                self._rows(statement)
        if found := self._rows("SELECT id FROM data WHERE digest = ?", table.digest):
            number = found[0][0]
        else:
            if self.path:
                for name in table.sizes or [table.name]:
                    hide_as(self.path, self.path.parent / name)
            number = self._insert("data", table.digest, table.name, zlib.compress(table.content, 1))
        if migrating:  # Format 1 read every version with the table as it is now, so that is what they all keep.
            self._rows("INSERT INTO version_data SELECT id, ? FROM version", number)
        else:
            self._rows("INSERT INTO version_data VALUES (?, ?)", version, number)

    def _share_logs(self, path: Path) -> None:
        """SQLite gives its logs the journal's permissions, but not its group."""
        with suppress(FileProblem):
            self._rows("PRAGMA user_version")  # The first read makes them.
        for log in (Path(f"{path}-wal"), Path(f"{path}-shm")):
            with suppress(OSError):
                share_like(path, log)

    def _insert(self, table: str, *values: object) -> int:
        with self._open() as database:
            return database.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})", values).lastrowid or 0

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
                raise self._unusable(str(error)) from error

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite does not notice damage inside a row."""
        try:
            yield
        except (zlib.error, ValueError, TypeError, IndexError) as error:
            raise self._unusable("a record in it is damaged") from error

    def _unusable(self, cause: str) -> FileProblem:
        return FileProblem(
            f"Cannot use the journal {self.path}: {cause}.",
            "Check the free space and the permissions. If the journal is damaged, move it away and "
            "start again: the policy works without it.",
        )

    def _connect(self) -> sqlite3.Connection:
        if self.path and not self.path.exists():
            with suppress(OSError):  # SQLite says what is wrong.
                create_beside(self.path)
        database = sqlite3.connect(
            self.path or ":memory:", timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            database.create_function("folded", 1, _folded, deterministic=True)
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
        if found == 0:
            with atomic(database):
                if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    for statement in _SCHEMA:
                        database.execute(statement)
        if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise sqlite3.DatabaseError("it is another program's database")
        if self.path and is_cut(database, self.path):
            raise sqlite3.DatabaseError("its end is missing")


def _written(time: datetime) -> str:
    return time.astimezone().isoformat(timespec="seconds")


def _folded(text: str) -> str:
    """For searching: in small letters, and with the letters that JSON writes as escapes."""
    return (_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "\\u" in text else text).casefold()


def _shared_start(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one.startswith(other[low:middle], low) else (low, middle - 1)
    return low
