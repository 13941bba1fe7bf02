"""The changes of several sentences, held back until all of them are understood."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from ...grammar.bases.base_reader import parse_base
from ...kb.errors import AdviseeError
from ...kb.revision.base import Base
from ..journal import Change
from ..store import Draft, Store, Version


class Pending(Store[Base]):
    """Stands in for a store. It reads that store's history, and writes nothing."""

    def __init__(self, store: Store[Base], version: Version[Base]) -> None:
        self.path, self.journal, self.at = store.path, store.journal, store.at
        self._steps = [("", version)]
        self._undoes: Change | None = None

    def current(self) -> Version[Base]:
        return self._steps[-1][1]

    @contextmanager
    def editing(self, words: str, who: str | None = None) -> Iterator[Draft[Base]]:
        before = self.current()
        yield (draft := Draft(before, before.text))
        if draft.text != before.text:
            content = parse_base(draft.text, self.path) if draft.content is None else draft.content
            self._steps.append((words, Version(draft.text, content)))

    def undo(self, who: str | None = None) -> Change:
        if len(self._steps) > 1:
            return Change(0, datetime.now().astimezone(), who or "", self._steps.pop()[0], 0, 0, None)
        change = self.last_change()
        plain = change and self.journal.text(change.after) == self.current().text
        if not change or not plain or not isinstance(base := self.at(change.before), Base):
            raise AdviseeError("I cannot undo that among other sentences.", 'Say "Undo." on its own.')
        self._steps, self._undoes = [("", Version(self.journal.text(change.before), base))], change
        return change

    def last_change(self) -> Change | None:
        """The journal's, for as long as nothing has come after it."""
        return None if len(self._steps) > 1 or self._undoes else super().last_change()

    def fill(self, draft: Draft[Base]) -> None:
        """Hand the result to the real store, as one change."""
        draft.text, draft.content = self.current().text, self.current().content
        draft.undoes = self._undoes.id if self._undoes and len(self._steps) == 1 else None
