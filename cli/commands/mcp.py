from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import extra
from ...kb.files import read_text


def mcp(
    file: Annotated[Path, typer.Argument(help="The policy.")],
    allow_changes: Annotated[
        bool, typer.Option("--allow-changes", help="Let the agent change the file, and so its own limits.")
    ] = False,
    seconds: Annotated[float, typer.Option(min=0.1, max=86400, help="The time that one request may take.")] = 30.0,
) -> None:
    """Serve a policy to a language-model agent, by the Model Context Protocol on standard input and output.

    The agent's host starts this command. Without --allow-changes it writes nothing.

    Example: advisee mcp refunds.advice
    """
    from ...dialogue.assistant import open_store
    from ...dialogue.serving.counsel import Counsel

    with extra("mcp"):
        from ..agent_tools import agent_server

    if not allow_changes:
        read_text(file)  # A mistyped name must not pass for an empty policy.
    store = open_store(file)
    with closing(store.journal):
        agent_server(Counsel(store), seconds, allow_changes).run("stdio")
