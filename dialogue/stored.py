"""What the dialogues on a policy and on a base share, because both are kept in a file with a journal."""

from typing import Generic

from .loop import Dialogue
from .store import OUTSIDE_EDIT, Content, Store, current_user

_SHOWN = 20
_RECALLED = 200


class StoredDialogue(Dialogue, Generic[Content]):
    store: Store[Content]
    who: str | None = None
    """The name that the journal gives the user."""
    is_remote = False
    """The user is not whoever runs the program, so without a name no earlier change counts as theirs."""

    @property
    def owner(self) -> str | None:
        """Whose changes in the journal are this user's own."""
        return self.who or (None if self.is_remote else current_user())

    def history(self) -> str:
        changes = self.store.journal.changes(_SHOWN)
        undone = {each.undoes for each in changes}
        lines = (
            f"{each.time.astimezone():%Y-%m-%d %H:%M}  {each.who}: {each.words}{'  (undone)' * (each.id in undone)}"
            for each in reversed(changes)
        )
        return "\n".join(lines) or "Nothing has changed yet."

    def earlier(self) -> list[str]:
        return [each.words for each in reversed(self.store.journal.changes(_RECALLED)) if each.words != OUTSIDE_EDIT]

    def close(self) -> None:
        self.store.journal.close()
