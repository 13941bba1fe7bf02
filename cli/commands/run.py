import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import FileProblem
from ...kb.files import read_text
from ..model_options import AllowPickle, DomainOption, ModelOption, NotesOption, TableOption, partner_for
from ..output import BAD_INPUT, FAILED, Json, complain, show_json


def run(
    script: Annotated[str, typer.Argument(help="The script, or - for standard input.")] = "-",
    policy: Annotated[Path | None, typer.Option(help="The policy or base to use. Advice is saved to it.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Leave the policy and its journal as they are.")] = False,
    model: ModelOption = None,
    domain: DomainOption = None,
    table: TableOption = None,
    notes: NotesOption = None,
    allow_pickle: AllowPickle = False,
    json: Json = False,
) -> None:
    """Play a scripted dialogue, and check its expectations.

    A script has a sentence on each line. After a question, "Expect yes." (or no, unknown, refused, or "some words")
    makes it a test, as does "Expect success to hold." after feedback on a base.
    Exit status 1: an expectation failed. 2: a sentence was refused and that was not expected.

    Example: advisee run tests.txt --policy phone.advice --dry-run
    """
    from ...dialogue.script import Exchange, play
    from ...grammar.write.phrasing import counted
    from ..transcript import show_reply, show_sentence

    name = "<stdin>" if script == "-" else script
    lines = _standard_input() if script == "-" else read_text(script).split("\n")
    assistant = partner_for(policy, model, domain, table, allow_pickle=allow_pickle, notes=notes, dry_run=dry_run)
    refused, met, failed = set(), 0, 0
    try:
        for event in play(lines, assistant, name):
            if isinstance(event, Exchange):
                refused |= {event.line} if event.reply.refused else set()
                if json:
                    show_json({"line": event.line, "sentence": event.sentence, **event.reply.as_json()})
                else:
                    show_sentence(event.sentence)
                    show_reply(event.reply)
            elif event.met:
                met += 1
                refused.discard(event.exchange.line if event.expected == "refused" else 0)
            else:
                failed += 1
                reply = event.exchange.reply
                got = "a refusal" if reply.refused else reply.answer or f'"{reply.text}"'
                complain(
                    f"{name}:{event.line}: expected {event.expected}, but got {got}.\n{event.explanation}".rstrip()
                )
    except UnicodeDecodeError as error:
        raise FileProblem("Standard input is not UTF-8 text.", "Save it with the encoding UTF-8.") from error
    finally:
        assistant.close()
    if (met or failed) and not json:
        complain(f"{counted(met, 'expectation')} met, {failed} failed.")
    for line in sorted(refused)[:10]:
        complain(f"{name}:{line}: this sentence was refused.")
    raise typer.Exit(FAILED if failed else BAD_INPUT if refused else 0)


def _standard_input() -> io.TextIOBase:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    return sys.stdin  # pyright: ignore[reportReturnType]
