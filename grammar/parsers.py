"""Building a lark parser from a grammar file, with its tables cached between runs."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from lark import Lark
from platformdirs import user_cache_dir


def cache_file(name: str) -> Path | None:
    """A place for what is slow to build. It may be a pickle, so it stays out of the shared temporary folder."""
    with suppress(OSError):
        os.makedirs(folder := user_cache_dir("advisee"), mode=0o700, exist_ok=True)
        return Path(folder, name) if os.access(folder, os.W_OK) else None
    return None


def lalr(grammar: Path, **options: Any) -> Lark:
    """Lark checks the cache against the grammar."""
    cache = cache_file(f"{grammar.stem}.tables")
    return Lark(grammar.read_text(encoding="utf-8"), parser="lalr", cache=str(cache) if cache else False, **options)
