from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import FileProblem
from ..output import FAILED, Json, show, show_json


def coach(
    policy: Annotated[Path, typer.Argument(help="The English policy. It is made if it does not exist.")],
    table: Annotated[Path, typer.Argument(help="The cases, one in each row.")],
    decision: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of expected decisions. By default class, if any.")
    ] = None,
    script: Annotated[
        Path | None, typer.Option(help="Where accepted cases are kept. By default beside the policy, as .cases.txt.")
    ] = None,
    each: Annotated[str | None, typer.Option(metavar="NOUN", help='What each row is, such as "applicant".')] = None,
    json: Json = False,
) -> None:
    """Walk through a table of cases, and accept each decision or object to it in English.

    Failing cases come first. Accepted cases become a script for advisee run, and advice that breaks one says so.
    Exit status 1: an accepted case is left broken.

    Example: advisee coach loans.advice loans.csv --decision outcome
    """
    from ...dialogue.coaching.walk import Walk
    from ...dialogue.reply import Reply
    from ...kb.tables import match_column, open_table
    from ..coaching import said_lines
    from ..transcript import show_reply

    script = script or policy.with_suffix(".cases.txt")
    if script.resolve() in (policy.resolve(), table.resolve()):
        raise FileProblem(f"The script {script} would be written into one of the inputs.", "Choose another --script.")
    frame = open_table(table).read(skip_empty_rows=True)
    walk = Walk(policy, frame, decision or match_column(frame.columns, "class"), script, each)

    def report(said: str | None, reply: Reply) -> None:
        if json:
            row = None if walk.row is None else walk.cases.number(walk.row)
            show_json({"sentence": said, **reply.as_json(), "row": row, **walk.tally._asdict()})
        else:
            show_reply(reply)

    try:
        if not json:
            show(f'Advice is saved in {policy}, and accepted cases in {script}. Say "OK", "help" or "quit".')
        report(None, Reply(walk.present()))
        for line in said_lines(walk, echo=not json):
            report(line, walk.say(line))
    finally:
        walk.close()
    raise typer.Exit(FAILED if walk.broken else 0)
