"""Reading users' text files, and writing files whole or not at all."""

import os
import shutil
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import FileProblem, LimitExceeded
from .support.file_system import exchange, wait_for_writers

StrPath = str | os.PathLike[str]

MAX_TEXT_BYTES = 100_000_000


def read_text(path: StrPath) -> str:
    """The file's text, without a byte-order mark and with every line ending as a line feed."""
    try:
        if Path(path).stat().st_size > MAX_TEXT_BYTES:
            raise LimitExceeded(f"{path} is larger than {MAX_TEXT_BYTES // 10**6} MB.", "Split it into several files.")
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileProblem(f"{path}:{line}: the file is not UTF-8 text.", "Save it with the encoding UTF-8.") from error
    except OSError as error:
        raise FileProblem(f"Cannot read {path}: {error.strerror}.", "Check the name and the permissions.") from error


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a draft to write. It replaces `path` once it is on disk; after any failure `path` is as it was."""
    with _drafting(path) as (draft, target):
        yield draft
        _sync(draft)
        draft.replace(target)


def write_text(path: StrPath, text: str) -> None:
    """Write a file that people keep. It stays the same file to them: its owner and its hard links are kept."""
    data = text.replace("\n", os.linesep).encode()
    with _drafting(path) as (draft, target):
        _fill(draft, data)
        if _must_stay(target, draft):
            _overwrite(target, data, target.read_bytes())
        else:
            draft.replace(target)


class Displaced:
    """A file that has lost its name. An editor that had it open may still write to it, so it is held open too."""

    def __init__(self, path: Path, known: bytes) -> None:
        # Windows cannot delete an open file, and for that reason no editor can be writing to this one.
        self._file = path.open("rb", buffering=0) if os.name == "posix" else None
        self._known, self._seen = known, None

    def late_edit(self) -> bytes | None:
        """What it holds, if that has changed since it was last asked."""
        if self._file is None:
            return None
        status = os.fstat(self._file.fileno())
        if self._seen == (status.st_size, status.st_mtime_ns):
            return None
        self._seen = status.st_size, status.st_mtime_ns
        known, self._known = self._known, os.pread(self._file.fileno(), status.st_size, 0)
        return None if known == self._known else self._known

    def __del__(self) -> None:
        if file := getattr(self, "_file", None):
            file.close()


def replace_unless_edited(path: StrPath, data: bytes, old: bytes | None) -> tuple[bool, Displaced | None]:
    """Whether the file still held `old`, or with None was still absent, and so now holds `data`.

    Editors take no lock. So the two files change places in one step, and change back if the old one had been edited.
    """
    with _drafting(path) as (draft, target):
        _fill(draft, data)
        if old is None:
            return _create(draft, target), None
        wait_for_writers(target)
        if not target.exists() or target.read_bytes() != old:
            return False, None
        if _must_stay(target, draft):
            return _overwrite(target, data, old), None
        exchange(draft, target)
        untouched = False
        try:
            wait_for_writers(draft)
            untouched = draft.read_bytes() == old
        finally:
            if not untouched:
                exchange(draft, target)
                wait_for_writers(draft)
        return untouched, Displaced(draft, old if untouched else data)


def share_like(model: Path, path: Path) -> None:
    """Give a new file the model's owner, group and permissions, as far as this user may."""
    status = model.stat()
    if os.name == "posix":
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
    with suppress(OSError):  # Some file systems have no permissions.
        shutil.copystat(model, path)  # With the access control lists, on Linux.
        if path.stat().st_gid != status.st_gid:  # Another group must not gain what the model's group may do.
            path.chmod(status.st_mode & ~stat.S_IRWXG | (status.st_mode & stat.S_IRWXO) << 3)
        os.utime(path)


def hide_like(model: Path, path: Path) -> None:
    """Close a file to the group and to others, where they may not read the model."""
    secret, status = model.stat(), path.stat()
    if secret.st_mode & stat.S_IROTH:
        return
    shared = secret.st_mode & stat.S_IRGRP and secret.st_gid == status.st_gid
    path.chmod(status.st_mode & ~(stat.S_IRWXO if shared else stat.S_IRWXO | stat.S_IRWXG))


@contextmanager
def _drafting(path: StrPath) -> Iterator[tuple[Path, Path]]:
    """Yield an empty draft, which is gone afterwards, and the file that it is for."""
    target = Path(path).resolve()  # Write through a symbolic link, not over it.
    draft = target.with_name(f".{target.stem}.{os.urandom(6).hex()}{target.suffix}")
    with tidy_on_termination():
        try:
            if target.exists():
                target.open("ab").close()  # A rename would get round a read-only file.
                draft.touch(0o600, exist_ok=False)
                share_like(target, draft)
            else:
                draft.touch(exist_ok=False)
            yield draft, target
        except OSError as error:
            raise FileProblem(
                f"Cannot write {path}: {error.strerror or error}.",
                "Nothing was changed. Check the folder, its permissions and the free space.",
            ) from error
        finally:
            with suppress(OSError):
                draft.unlink()
    # The file is in place by now, so a folder that cannot be synced, as on some network disks, is no failure.
    with suppress(OSError):
        _sync(target.parent, os.O_RDONLY)


@contextmanager
def tidy_on_termination() -> Iterator[None]:
    """Let SIGTERM and SIGHUP unwind the stack. At other times they end the process at once, even inside a solver."""
    numbers = []
    if os.name == "posix" and threading.current_thread() is threading.main_thread():
        numbers = [each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL]
    received = []

    def unwind(number: int, frame: object) -> None:
        if not received:
            received.append(number)
            raise SystemExit(128 + number)

    try:
        for number in numbers:
            signal.signal(number, unwind)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def _fill(draft: Path, data: bytes) -> None:
    draft.write_bytes(data)
    _sync(draft)


def _create(draft: Path, target: Path) -> bool:
    try:
        os.link(draft, target)  # Unlike a rename, this fails if someone has just made the file.
    except OSError:
        if target.exists():
            return False
        draft.replace(target)  # A file system without hard links.
    return True


def _must_stay(target: Path, draft: Path) -> bool:
    """Whether a rename would cut the target from its other names, or give it another owner."""
    if not target.exists():
        return False
    old, new = target.stat(), draft.stat()
    return old.st_nlink > 1 or (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid)


def _overwrite(target: Path, data: bytes, old: bytes) -> bool:
    """Write in place, if the file holds `old`. Should the power fail meanwhile, the draft is a whole copy."""
    if target.read_bytes() != old:
        return False
    try:
        _put(target, data, len(old))
    except BaseException:
        _put(target, old, len(data))
        raise
    return True


def _put(target: Path, data: bytes, old_size: int) -> None:
    with target.open("r+b") as file:
        file.write(data)
        if len(data) < old_size:
            file.truncate()
    _sync(target)


def _sync(path: Path, flags: int = os.O_RDWR) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
