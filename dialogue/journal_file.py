"""The journal as a SQLite file: who may read it, whether it is whole, and how it is written."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..kb.files import hide_like, share_like

LOCK_SECONDS = 30


def create_beside(path: Path) -> None:
    """The journal holds the policy's text, and changes with it. So it is for the same people, no more and no fewer."""
    policy = path.with_suffix("")
    if not policy.exists():
        path.touch(exist_ok=False)
        return
    path.touch(0o600, exist_ok=False)
    share_like(policy, path)
    path.chmod(path.stat().st_mode & 0o666 | 0o600)


def hide_as(path: Path, table: Path) -> None:
    """The copy of a table is no more public than the table. Who cannot read that cannot open the base anyway."""
    for suffix in ("", "-wal", "-journal"):
        with suppress(OSError):
            hide_like(table, Path(f"{path}{suffix}"))


def is_cut(database: sqlite3.Connection, path: Path) -> bool:
    """SQLite would read the missing part of a last page as zeros."""
    database.execute("BEGIN")  # No other process may write between the count and the measurement.
    try:
        (pages,), (size,) = (database.execute(f"PRAGMA {name}").fetchone() for name in ("page_count", "page_size"))
        log = Path(f"{path}-wal")
        return path.stat().st_size < pages * size and not (log.exists() and log.stat().st_size)
    finally:
        database.rollback()


def try_mode(database: sqlite3.Connection, mode: str) -> bool:
    """Switch SQLite's way of logging, if that is possible without waiting."""
    with suppress(sqlite3.Error):
        try:
            database.execute("PRAGMA busy_timeout = 0")
            return database.execute(f"PRAGMA journal_mode = {mode}").fetchone() == (mode,)
        finally:
            database.execute(f"PRAGMA busy_timeout = {1000 * LOCK_SECONDS}")
    return False


@contextmanager
def atomic(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    try:
        yield
        database.commit()
    finally:
        database.rollback()
