"""The chat's prompt: line editing, history, and completion of known phrases."""

from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from ..dialogue.loop import Partner
from .output import printable


class _Phrases(Completer):
    def __init__(self, assistant: Partner) -> None:
        self.assistant = assistant

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        for phrase, typed in self.assistant.completions(document.text_before_cursor):
            yield Completion(printable(phrase), -typed)


def typed_lines(assistant: Partner) -> Iterator[str]:
    """What the user types, until Ctrl-D. The history begins with what earlier chats said."""
    earlier = list(map(printable, assistant.earlier()))
    session = PromptSession(
        "> ", history=InMemoryHistory(earlier), completer=_Phrases(assistant), complete_while_typing=False
    )
    while True:
        try:
            lines = session.prompt().split("\n")  # A paste arrives whole.
            yield from lines
            if len(lines) > 1 and not lines[-1].rstrip().endswith(":"):
                yield ""  # It ends a pasted block, as an empty line ends a typed one.
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
