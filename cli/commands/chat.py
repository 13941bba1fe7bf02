from pathlib import Path
from typing import Annotated

import typer

from ..output import show


def chat(
    file: Annotated[Path | None, typer.Argument(help="The policy or base. It is made if it does not exist.")] = None,
) -> None:
    """Coach an assistant: state facts, give advice, ask.

    Example: advisee chat phone.advice
    """
    from ...dialogue.assistant import Assistant
    from ..coaching import said_lines
    from ..transcript import show_reply

    assistant = Assistant(file, writes_files=True)
    kept = "Nothing is saved; name a file to keep your advice." if file is None else f"Advice is saved in {file}."
    show(f'{kept} Say "help" for examples, "quit" to leave.')
    try:
        for line in said_lines(assistant, echo=True):
            try:
                show_reply(assistant.say(line))
            except KeyboardInterrupt:
                show("  Stopped.")
    finally:
        assistant.close()
