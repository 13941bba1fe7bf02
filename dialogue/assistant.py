"""The assistant: a sentence in, a reply out."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..grammar.bases.detect import declares_number, is_base
from ..grammar.files.document import Document
from ..grammar.lexicon.tokens import sentences
from ..grammar.prudens import is_prudens
from ..kb.errors import AdviseeError, FileProblem
from ..kb.files import StrPath
from .policy.completion import completions
from .policy.policy_dialogue import PolicyDialogue
from .reply import Reply
from .store import Store

if TYPE_CHECKING:
    from .bases import BaseDialogue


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
        from ..grammar.bases.base_reader import parse_base

        return parse_base(text, path)
    return Document(text, path)


class Assistant:
    """One user's dialogue. It owns only the situation; the policy belongs to the store."""

    def __init__(
        self,
        source: StrPath | Store[Any] | None = None,
        *,
        who: str | None = None,
        writes_files: bool = False,
        bases: Callable[[], "BaseDialogue"] | None = None,
    ) -> None:
        """`source` is a file, which is made when first needed, or a shared store. With neither, nothing is stored.

        `who` is the name that the journal gives the user. `writes_files` lets a sentence name a file to save.
        `bases` gives the dialogue to use once the file is a base, for a front that has a kind of its own.
        """
        self.store = source if isinstance(source, Store) else open_store(source)
        self.who = who
        self.policies = PolicyDialogue(self.store, who, writes_files)
        self._make_bases = bases
        self._said: deque[str] = deque(maxlen=1000)
        """What was said before any advice, which may turn out to be the declarations of a base."""

    def say(self, text: str) -> Reply:
        """Take one or more sentences. If one is refused, nothing changes."""
        text = text.encode(errors="replace").decode()  # Half of a surrogate pair cannot be saved.
        try:
            content = self.store.current().content
            if not isinstance(content, Document):
                return self._bases.say_all(text)
            return self.policies.say(text) if content.pieces else self._say_to_blank(text, content)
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

    @cached_property
    def _bases(self) -> "BaseDialogue":
        from .bases import BaseDialogue

        return self._make_bases() if self._make_bases else BaseDialogue(self.store, self.who)

    def _say_to_blank(self, text: str, document: Document) -> Reply:
        """A file with no advice yet becomes a base when it is told its classes, or a number that no policy takes."""
        said = [each for line in text.split("\n") for each in sentences(line.strip())]
        if any(map(is_base, said)) and (reply := self._begin_base(text, document)):
            return reply
        try:
            reply = self.policies.say(text)
        except AdviseeError:
            if any(map(declares_number, said)) and (reply := self._begin_base(text, document)) and not reply.refused:
                return reply
            raise
        self._said.extend(said)
        return reply

    def _begin_base(self, text: str, document: Document) -> Reply | None:
        from .bases.beginning import as_base, news, only_declares

        if not only_declares(document.text):
            return None
        reply = self._bases.begin(text, lambda old: as_base(old, self._said))
        return reply if reply.refused else replace(reply, text=f"{reply.text}\n{news(self._bases.base)}")
