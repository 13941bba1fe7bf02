"""Changing a stored base. The store locks the file, writes it whole and keeps the history."""

from collections.abc import Callable
from pathlib import Path

from ...grammar.bases.base_reader import parse_base, refuse_policy
from ...grammar.bases.base_writer import written
from ...kb.files import StrPath
from ...kb.revision.base import Base
from ...kb.revision.outcome import Revision
from ..store import Draft, Store


def base_store(path: StrPath | None = None) -> Store[Base]:
    return Store(path, parse_base)


def put(draft: Draft[Base], base: Base, path: Path | None) -> None:
    if base is not draft.before.content:
        draft.text, draft.content = written(base, path)


def revise_stored(store: Store[Base], words: str, who: str | None, revise: Callable[[Base], Revision]) -> Revision:
    """Revise the latest version, with nobody else's change in between."""
    with store.editing(words, who) as draft:
        refuse_policy(draft.before.content, store.path)
        revision = revise(draft.before.content)
        put(draft, revision.base, store.path)
    return revision
