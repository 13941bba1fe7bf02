"""Two things that Linux can do with files and Python has no call for, each with the nearest that others can do."""

import ctypes
import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

_WORKING_FOLDER, _EXCHANGE = -100, 2  # AT_FDCWD and RENAME_EXCHANGE
_WAITS, _WAIT_SECONDS = 40, 0.005


def exchange(draft: Path, target: Path) -> None:
    """Swap two files' names. The target's name always leads to one of them."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if rename and rename(_WORKING_FOLDER, bytes(draft), _WORKING_FOLDER, bytes(target), _EXCHANGE) == 0:
        return
    spare = draft.with_name(f"{draft.name}~")
    try:
        try:
            os.link(target, spare)
        except OSError:
            shutil.copy2(target, spare)
        draft.replace(target)
        spare.replace(draft)
    finally:
        spare.unlink(missing_ok=True)


def wait_for_writers(path: Path) -> None:
    """Give any program that has the file open for writing a moment to finish. Only then is a read lease granted."""
    if sys.platform != "linux":
        return
    import fcntl

    with suppress(OSError), path.open("rb") as file:
        # Whoever opens the file during the lease sets off a signal. The usual one would end this process.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        for _ in range(_WAITS):
            try:
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
                return
            except BlockingIOError:
                time.sleep(_WAIT_SECONDS)
