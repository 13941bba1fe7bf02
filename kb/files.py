"""Reading users' text files, and writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import FileProblem, LimitExceeded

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
    target = Path(path).resolve()  # Write through a symbolic link, not over it.
    draft = target.with_name(f".{target.stem}.{os.urandom(6).hex()}{target.suffix}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            target.open("ab").close()  # A rename would get round a read-only file.
            shutil.copymode(target, draft)
        yield draft
        _sync(draft, os.O_RDWR)
        draft.replace(target)
        if os.name == "posix":
            _sync(target.parent, os.O_RDONLY)
    except OSError as error:
        raise FileProblem(
            f"Cannot write {path}: {error.strerror or error}.",
            "Nothing was changed. Check the folder, its permissions and the free space.",
        ) from error
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
