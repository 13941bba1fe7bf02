"""Building a lark parser from a grammar file, with its tables cached between runs."""

from pathlib import Path
from typing import Any

from lark import Lark

from .cache import cache_file


def lalr(grammar: Path, **options: Any) -> Lark:
    """Lark checks the cache against the grammar."""
    cache = cache_file(f"{grammar.stem}.tables")
    return Lark(grammar.read_text(encoding="utf-8"), parser="lalr", cache=str(cache) if cache else False, **options)
