"""The chat's prompt: line editing, history, and completion of known phrases."""

from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from ..dialogue.assistant import Assistant
from ..dialogue.store import OUTSIDE_EDIT
from .output import printable


class _Phrases(Completer):
    def __init__(self, assistant: Assistant) -> None:
        self.assistant = assistant

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        for phrase, typed in self.assistant.completions(document.text_before_cursor):
            yield Completion(printable(phrase), -typed)


def typed_lines(assistant: Assistant) -> Iterator[str]:
    """What the user types, until Ctrl-D. The history begins with what earlier chats said to the policy."""
    changes = reversed(assistant.store.journal.changes(200))
    earlier = [printable(change.words) for change in changes if change.words != OUTSIDE_EDIT]
    session = PromptSession(
        "> ", history=InMemoryHistory(earlier), completer=_Phrases(assistant), complete_while_typing=False
    )
    while True:
        try:
            yield from session.prompt().split("\n")  # A paste arrives whole.
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
