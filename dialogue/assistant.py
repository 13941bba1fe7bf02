"""The assistant: a sentence in, a reply out."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..grammar.bases.detect import asks_for_base, is_base, suggests_base
from ..grammar.files.document import Document, reopened
from ..grammar.lexicon.tokens import sentences
from ..grammar.prudens import is_prudens
from ..kb.errors import AdviseeError, FileProblem
from ..kb.files import StrPath
from .loop import pieces
from .policy.policy_dialogue import PolicyDialogue
from .reply import Reply
from .reviewing.previews import Preview, ReadSentence
from .reviewing.reviewed import ReviewedDialogue
from .store import Store, version_name

if TYPE_CHECKING:
    from .bases import BaseDialogue


def open_store(path: StrPath | None = None, detached: bool = False) -> Store[Any]:
    """The store of a policy or a base. Many assistants can share one. A `detached` one only starts from the file."""
    store = Store(path, _read, detached, _reopen)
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


def _reopen(text: str, path: Path | None) -> Any:
    if is_base(text):
        from ..grammar.bases.base_reader import reopened_base

        return reopened_base(text, path)
    return reopened(text, path)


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

    @property
    def dialogue(self) -> ReviewedDialogue[Any]:
        """The dialogue for what the file is now."""
        return self.policies if isinstance(self.store.current().content, Document) else self._bases

    @property
    def asked(self) -> bool:
        return self.dialogue.asked

    @property
    def asked_value(self) -> bool:
        return self.dialogue.asked_value

    def say(self, text: str) -> Reply:
        """Take one or more sentences. If one is refused, nothing changes."""
        try:
            content = self.store.current().content
            is_blank = isinstance(content, Document) and not content.pieces
            if isinstance(content, Document) and not is_blank and asks_for_base(text.strip()):
                raise _has_advice()
            return self._say_to_blank(text, content) if is_blank else self.dialogue.say(text)
        except AdviseeError as error:
            return Reply(str(error), refused=True)

    def preview(self, text: str) -> Preview:
        """What saying the text would do. Nothing changes."""
        now = self.store.current()
        if isinstance(now.content, Document) and not now.content.pieces and any(map(is_base, pieces(text))):
            # Whether a blank file becomes a base depends on the whole text.
            other = Assistant(self.store.scratch(now), who=self.who)
            other._make_bases, other._said = lambda: type(self._bases)(other.store, self.who), self._said.copy()
            reply = other.say(text)
            if not isinstance(other.store.current().content, Document):
                return Preview([ReadSentence(text, "rules", reply.text)], version=version_name(now.text, now.content))
        return self.dialogue.preview(text)

    def completions(self, typed: str) -> list[tuple[str, int]]:
        """Known phrases that continue the text, each with how many typed characters it replaces."""
        with suppress(AdviseeError):
            return self.dialogue.completions(typed)
        return []

    def earlier(self) -> list[str]:
        return self.policies.earlier()

    def close(self) -> None:
        self.store.journal.close()

    @cached_property
    def _bases(self) -> "BaseDialogue":
        from .bases import BaseDialogue

        return self._make_bases() if self._make_bases else BaseDialogue(self.store, self.who)

    def _say_to_blank(self, text: str, document: Document) -> Reply:
        """A file with no advice yet becomes a base on request, or once it has classes and a number or a table."""
        said = [each for line in text.split("\n") for each in sentences(line.strip())]
        if any(map(asks_for_base, said)):
            if reply := self._begin_base(text, document):
                return reply
            raise _has_advice()
        known = [*self._said, *document.lines, *said]
        is_new = any(is_base(each) or suggests_base(each) for each in said)
        is_plain = is_new and any(map(is_base, known)) and any(map(suggests_base, known))
        if is_plain and (reply := self._begin_base(text, document)):
            return reply
        reply = self.policies.say(text)
        if reply.refused:
            begun = self._begin_base(text, document) if any(map(suggests_base, said)) else None
            return begun if begun and not begun.refused else reply
        self._said.extend(said)
        if any(map(is_base, said)) and not self.store.current().content.pieces:
            offer = 'This is still a policy. If these are the classes of a classifier, say "Make this a base."'
            return replace(reply, text=f"{reply.text}\n{offer}")
        return reply

    def _begin_base(self, text: str, document: Document) -> Reply | None:
        from .bases.beginning import as_base, news, only_declares

        if not only_declares(document.text):
            return None
        reply = self._bases.begin(text, lambda old: as_base(old, self._said))
        if reply.refused:
            return reply
        self._said.clear()
        return (
            reply
            if any(map(asks_for_base, self._bases.split(text)))
            else replace(reply, text=f"{reply.text}\n{news(self._bases.base)}")
        )


def _has_advice() -> AdviseeError:
    return AdviseeError("This policy holds advice or facts that a base cannot take.", "Start the base in a new file.")
