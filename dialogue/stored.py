"""What the dialogues on a policy and on a base share, because both are kept in a file with a journal."""

from abc import abstractmethod
from typing import Any, Generic

from .loop import Dialogue
from .privacy import UNNAMED, private_to
from .reply import Reply
from .reviewing.records import history_text
from .steps import Trail
from .store import OUTSIDE_EDIT, Content, Store, Version, current_user

_RECALLED = 200


class StoredDialogue(Dialogue, Generic[Content]):
    store: Store[Content]
    who: str | None = None
    """The name that the journal gives the user."""
    is_remote = False
    """The user is not whoever runs the program, so without a name no earlier change counts as theirs."""
    person: str | None = None
    """Whose the decisions are, where a name is no proof of that."""

    @property
    @abstractmethod
    def draft(self) -> Version[Content]:
        """The file as the turn under way has left it."""

    @property
    @abstractmethod
    def trail(self) -> Trail[Any]:
        """The steps, with those of the turn under way."""

    @property
    def signature(self) -> str:
        """The name under which the journal keeps what the user does."""
        return self.owner or UNNAMED

    @property
    def owner(self) -> str | None:
        """Whose changes in the journal are this user's own."""
        return self.who or (None if self.is_remote else current_user())

    def say(self, text: str) -> Reply:
        with private_to(self.person or self.signature):
            return super().say(text)

    def rules_text(self) -> str:
        return self.draft.text

    def history(self) -> str:
        return history_text(self.store.journal)

    def earlier(self) -> list[str]:
        return [each.words for each in reversed(self.store.journal.changes(_RECALLED)) if each.words != OUTSIDE_EDIT]

    def close(self) -> None:
        self.store.journal.close()
