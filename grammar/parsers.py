"""Building a lark parser from a grammar file, with its tables cached between runs."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from lark import Lark
from platformdirs import user_cache_dir


def lalr(grammar: Path, **options: Any) -> Lark:
    """Lark checks the cache against the grammar. It is a pickle, so it is kept out of the shared temporary folder."""
    cache: str | bool = False
    with suppress(OSError):
        os.makedirs(folder := user_cache_dir("advisee"), mode=0o700, exist_ok=True)
        cache = os.path.join(folder, f"{grammar.stem}.tables") if os.access(folder, os.W_OK) else False
    return Lark(grammar.read_text(encoding="utf-8"), parser="lalr", cache=cache, **options)
