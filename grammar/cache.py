"""Where what is slow to build is kept between runs. Anything there can be deleted."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_dir


def cache_file(name: str) -> Path | None:
    """None if there is no such place. Only the user can write there, so it stays out of the shared temporary folder."""
    with suppress(OSError):
        os.makedirs(folder := user_cache_dir("advisee"), mode=0o700, exist_ok=True)
        return Path(folder, name) if os.access(folder, os.W_OK) else None
    return None
