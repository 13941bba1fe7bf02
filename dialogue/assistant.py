"""The assistant: a sentence in, a reply out."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from ..grammar.bases.detect import is_base
from ..grammar.english.document import Document
from ..grammar.english.tokens import sentences
from ..grammar.prudens import is_prudens
from ..kb.errors import AdviseeError, FileProblem
from ..kb.files import StrPath
from .completion import completions
from .policies import PolicyDialogue
from .reply import Reply, combined
from .store import Store


class Dialogue(Protocol):
    def say(self, text: str, /) -> Reply: ...


def open_store(path: StrPath | None = None, detached: bool = False) -> Store[Any]:
    """The store of a policy or a base. Many assistants can share one. A `detached` one only starts from the file."""
    store = Store(path, _read, detached)
    store.current()
    return store


def _read(text: str, path: Path | None) -> Any:
    if is_prudens(text) or (path and path.suffix.lower() == ".prudens"):
        name = path or Path("policy.prudens")
        raise FileProblem(
            f"{name} is a Prudens file, and a dialogue saves English.",
            f"Run: advisee convert {name} {name.with_suffix('.advice')}",
        )
    if is_base(text):
        from ..grammar.bases.reading import parse_base

        return parse_base(text, path)
    return Document(text, path)


class Assistant:
    """One user's dialogue. It owns only the situation; the policy belongs to the store."""

    def __init__(
        self, source: StrPath | Store[Any] | None = None, *, who: str | None = None, writes_files: bool = False
    ) -> None:
        """`source` is a file, which is made when first needed, or a shared store. With neither, nothing is stored.

        `who` is the name that the journal gives the user. `writes_files` lets a sentence name a file to save.
        """
        self.store = source if isinstance(source, Store) else open_store(source)
        self.who = who
        self.policies = PolicyDialogue(self.store, who, writes_files)
        self._bases: Dialogue | None = None

    def say(self, text: str) -> Reply:
        """Take one or more sentences. If one is refused, nothing changes."""
        text = text.encode(errors="replace").decode()  # Half of a surrogate pair cannot be saved.
        try:
            if isinstance(self.store.current().content, Document):
                return self.policies.say(text)
            return self._say_to_base(text)
        except AdviseeError as error:
            return Reply(str(error), refused=True)

    def completions(self, typed: str) -> list[tuple[str, int]]:
        """Known phrases that continue the text, each with how many typed characters it replaces."""
        with suppress(AdviseeError):
            if isinstance(document := self.store.current().content, Document):
                return completions(document, typed)
        return []

    def close(self) -> None:
        self.store.journal.close()

    def _say_to_base(self, text: str) -> Reply:
        from .bases import BaseDialogue

        self._bases = self._bases or BaseDialogue(self.store, self.who)
        replies = []
        for sentence in (each for line in text.split("\n") for each in sentences(line.strip())):
            replies.append(self._bases.say(sentence))
            if replies[-1].refused:
                break
        return combined(replies) if replies else self._bases.say("")
