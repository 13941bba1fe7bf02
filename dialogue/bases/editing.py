"""Changing a stored base. The store locks the file, writes it whole and keeps the history."""

from collections.abc import Callable

from ...grammar.bases.base_reader import parse_base, refuse_policy, reopened_base
from ...grammar.bases.base_writer import written
from ...kb.files import StrPath
from ...kb.revision.base import Base
from ...kb.revision.outcome import Revision
from ..store import Store
from .revisions import noted


def base_store(path: StrPath | None = None) -> Store[Base]:
    return Store(path, parse_base, reopen=reopened_base)


def revise_stored(store: Store[Base], words: str, who: str | None, revise: Callable[[Base], Revision]) -> Revision:
    """Revise the latest version, with nobody else's change in between."""
    with store.editing(words, who) as draft:
        refuse_policy(draft.before.content, store.path)
        revision = revise(draft.before.content)
        if revision.base is not revision.before:
            draft.text, draft.content = written(revision.base, store.path)
            draft.revised = noted(revision, draft.before.text, draft.text)
    return revision
