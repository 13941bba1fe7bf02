"""One client of a server: its own dialogue, and what it is shown of it."""

from base64 import b64encode
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Any

from ...grammar.files.document import Document
from ...grammar.files.table_files import no_working_folder
from ...kb.errors import AdviseeError
from ...kb.logic.context import Context
from ..assistant import Assistant
from ..policy import asking
from ..privacy import person_behind
from ..replies.inquiry import Inquiry
from ..reply import Reply
from ..store import Store
from . import views
from .shown import Argument, Hint, Rules, ShownDescription, ShownLine, ShownRevision, View

if TYPE_CHECKING:
    from ...explain.description import Describer, Description
    from ..descriptions import ModelDialogue
    from .base_views import ServedBaseDialogue

MAX_TYPED = 500
"""Longer text gets no read-back or completion while it is typed."""


class Client:
    """It does one thing at a time: whoever calls it holds `busy`."""

    title = ""
    example: str | None = None

    def __init__(self) -> None:
        self.id, self.busy = token_hex(8), Lock()
        self.person = person_behind(self.id)
        """Whose the decisions of this dialogue are."""

    @property
    def store(self) -> Store[Any]:
        raise AdviseeError("A model has no rules or decisions to show.", "Ask about it with /api/say.")

    def say(self, text: str, who: str | None) -> Reply:
        raise NotImplementedError

    def view(self) -> View:
        raise NotImplementedError

    def hint(self, typed: str) -> Hint:
        raise NotImplementedError

    def revision(self) -> ShownRevision | None:
        return None


class Coached(Client):
    """The client of a policy or a base."""

    def __init__(self, store: Store[Any]) -> None:
        super().__init__()
        self._assistant = Assistant(store, bases=lambda: self._bases)
        self._assistant.policies.is_remote = True
        self._answered = False
        self._written: str | None = None

    @property
    def store(self) -> Store[Any]:
        return self._assistant.store

    @no_working_folder()
    def say(self, text: str, who: str | None) -> Reply:
        policies, before = self._assistant.policies, self.store.current()
        last, policies.who, policies.person = policies.memory.last, who, self.person
        if not isinstance(before.content, Document):
            self._bases.who, self._bases.person = who or self._bases.who, self.person
        reply = self._assistant.say(text)
        self._answered = not reply.refused and policies.memory.last is not last
        after = self.store.current().text
        if after != before.text:
            self._written = after if self.made_last_change(text) else None
        return reply

    def made_last_change(self, text: str) -> bool:
        """Whether the latest change of the file came from these words, and is no undoing."""
        latest = self.store.journal.changes(1)
        said = iter(_letters(text))  # The history leaves out the sentences that changed no rule.
        return bool(latest) and latest[0].undoes is None and all(each in said for each in _letters(latest[0].words))

    def view(self) -> View:
        version = self.store.current()
        undoable = version.text == self._written
        if not isinstance(version.content, Document):
            bases = self._bases
            return View("base", rules(self.store), bases.switches(), bases.present(), bases.answer(), undoable)
        turn = self._assistant.policies.turn()
        undoable &= any(step.text is not None for step in turn.memory.steps[-1:])
        last, known = turn.memory.last, Context()
        answer = views.argument(last, []) if last and self._answered else None
        try:
            now = Inquiry(turn.document, turn.situation)
            present, known = views.argument(now, asking.summary(now)), now.context
        except AdviseeError as error:
            # Facts that the policy cannot take must not hide the rules and the switches that would mend them.
            present = Argument([str(error)])
        return View("policy", rules(self.store), views.switches(turn, known), present, answer, undoable)

    @no_working_folder()
    def hint(self, typed: str) -> Hint:
        content = self.store.current().content
        if len(typed) > MAX_TYPED:
            return Hint()
        if isinstance(content, Document):
            return Hint(views.reading(self._assistant.policies.turn(), typed), self._assistant.completions(typed))
        from . import base_views

        return base_views.hint(content, typed)

    def revision(self) -> ShownRevision | None:
        return None if isinstance(self.store.current().content, Document) else self._bases.revision()

    @cached_property
    def _bases(self) -> "ServedBaseDialogue":
        from .base_views import ServedBaseDialogue

        bases = ServedBaseDialogue(self.store, self._assistant.policies.who)
        bases.person = self.person
        return bases


class Inquirer(Client):
    """The client of a model. The words that it defines are its own, so it has a describer of its own."""

    def __init__(self, describer: Callable[[], "Describer"]) -> None:
        super().__init__()
        self._describer = describer
        self._shown: tuple[Description, ShownDescription] | None = None

    def say(self, text: str, who: str | None) -> Reply:
        return self._dialogue.say(text)

    def view(self) -> View:
        description = self._dialogue.description
        if description and (self._shown is None or self._shown[0] is not description):
            self._shown = description, _described(description)
        return View("model", description=self._shown and self._shown[1])

    def hint(self, typed: str) -> Hint:
        vocabulary = self._own.vocabulary
        phrases = [*(f"the {name} is " for name in vocabulary.variables), "more abstract", "less abstract"]
        return Hint(completions=views.continuations(phrases, typed[:MAX_TYPED]))

    @cached_property
    def _own(self) -> "Describer":
        return self._describer()

    @cached_property
    def _dialogue(self) -> "ModelDialogue":
        from ..descriptions import ModelDialogue

        return ModelDialogue(self._own)


def rules(store: Store[Any]) -> Rules:
    version = store.current()
    if isinstance(version.content, Document):
        return views.rules(version.content)
    from . import base_views

    return base_views.rules(version)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _described(description: "Description") -> ShownDescription:
    from ...explain.description import plot

    with TemporaryDirectory() as folder:
        plot(description, path := Path(folder, "regions.png"))
        picture = "data:image/png;base64," + b64encode(path.read_bytes()).decode()
    lines = [ShownLine(each.kind, each.text, each.proved, each.coverage, each.precision) for each in description.lines]
    return ShownDescription(description.text.partition("\n")[0], lines, picture)
