from pathlib import Path
from typing import Annotated

import typer

from ..model_options import AllowPickle, ClassNames, DomainOption, ModelOption, NotesOption, TableOption, partner_for
from ..output import show


def chat(
    file: Annotated[Path | None, typer.Argument(help="The policy or base. It is made if it does not exist.")] = None,
    model: ModelOption = None,
    domain: DomainOption = None,
    table: TableOption = None,
    notes: NotesOption = None,
    class_names: ClassNames = None,
    allow_pickle: AllowPickle = False,
) -> None:
    """Coach an assistant: state facts, give advice, ask.

    \b
    Example: advisee chat phone.advice
    advisee chat --model examples/describe/brake.onnx --domain examples/describe/brake.toml
    """
    from ..coaching import said_lines
    from ..transcript import show_reply

    assistant = partner_for(
        file, model, domain, table, allow_pickle=allow_pickle, class_names=class_names, notes=notes, learn=True
    )
    kept = "Nothing is saved; name a file to keep your advice." if file is None else f"Advice is saved in {file}."
    if model:
        kept = f"Ask about {model}. " + (
            f"Your words are saved in {notes}." if notes else "To keep your words and the history, add --notes FILE."
        )
    show(f'{kept} Say "help" for examples, "quit" to leave.')
    try:
        for line in said_lines(assistant, echo=True):
            try:
                show_reply(assistant.say(line), line)
            except KeyboardInterrupt:
                show("  Stopped.")
    finally:
        assistant.close()
