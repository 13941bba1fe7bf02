"""What the commands that take a trained model share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..kb.errors import AdviseeError, FileProblem
from ..kb.files import read_text
from .coaching import check_place

if TYPE_CHECKING:
    from ..dialogue.bases import BaseDialogue
    from ..dialogue.loop import Partner

ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="A file of ONNX, skops, XGBoost or LightGBM, or an import path.")
]
AllowPickle = Annotated[
    bool, typer.Option("--allow-pickle", help="Load a pickled model, or code that a base names. This runs it.")
]
ModelOption = Annotated[str | None, typer.Option(help="Describe this trained model, instead of a file's rules.")]
DomainOption = Annotated[
    Path | None, typer.Option(help="A TOML file with the model's inputs, their ranges, and its outputs.")
]
TableOption = Annotated[Path | None, typer.Option(help="Rows of the model's inputs.")]
NotesOption = Annotated[
    Path | None, typer.Option(help="Keep your words and bans for the model in this file, and the history beside it.")
]
ClassNames = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="Names for the model's classes 0, 1 and so on, such as rejected,approved."),
]
ForceOutput = Annotated[bool, typer.Option("--force", help="Replace a file that holds feedback or other work.")]


def partner_for(
    file: Path | None,
    model: str | None,
    domain: Path | None,
    table: Path | None,
    *,
    allow_pickle: bool,
    class_names: str | None = None,
    notes: Path | None = None,
    dry_run: bool = False,
    learn: bool = False,
) -> "Partner":
    """The dialogue on a policy, a base or a model. With `learn`, what requests teach is kept for the user."""
    if model and file:
        raise AdviseeError("A dialogue is about either a file or a model.", "Name one of them.")
    if not model and (domain or table or class_names or notes):
        raise AdviseeError("--domain, --table, --class-names and --notes are for a model.", "Name it with --model.")
    if not model:
        from ..dialogue.assistant import Assistant, open_store

        store = open_store(file, detached=dry_run)
        return Assistant(store, writes_files=True, bases=lambda: _base_dialogue(store, allow_pickle))
    from ..dialogue.descriptions import ModelDialogue
    from ..dialogue.model_notes import ModelNotes
    from ..explain.description import Describer
    from ..explain.selection import user_memory

    describer = Describer(model, domain, table=table, allow_pickle=allow_pickle, class_names=names_in(class_names))
    kept = ModelNotes(notes, None, detached=dry_run) if notes else None
    return ModelDialogue(describer, memory=user_memory() if learn else None, files=True, notes=kept)


def _base_dialogue(store: Any, allow_pickle: bool) -> "BaseDialogue":
    from ..dialogue.bases import BaseDialogue

    return BaseDialogue(store, allow_pickle=allow_pickle)


def names_in(typed: str | None) -> list[str]:
    return [each.strip() for each in typed.split(",")] if typed else []


def row_position(frame: Any, number: int) -> int:
    """Where the row that a spreadsheet shows with this number stands in the frame."""
    from bisect import bisect_left

    from ..kb.tables import row_number

    position = bisect_left(range(frame.height), number, key=lambda index: row_number(frame, index))
    if position == frame.height or row_number(frame, position) != number:
        first, last = row_number(frame, 0), row_number(frame, frame.height - 1)
        raise AdviseeError(f"The table has no case in row {number}.", f"Its cases are in rows {first} to {last}.")
    return position


def refuse_to_overwrite(output: Path, table: Path | None, *, force: bool) -> None:
    """Before a long job: a new base may replace an earlier one, but not feedback, a policy or the user's table."""
    from ..grammar.bases import is_base, load_base

    check_place(output)
    for path in (output, output.with_suffix(".data.csv")):
        if table and table.exists() and path.exists() and path.samefile(table):
            raise FileProblem(f"Writing {output} would replace the table {table}.", "Choose another name.")
    if force or not output.exists() or not output.stat().st_size:
        return
    try:
        old = load_base(output) if is_base(read_text(output)) else None
    except AdviseeError:
        old = None
    if (
        old is None
        or old.withdrawn
        or old.proposals
        or old.link.claims
        or old.link.fixed
        or any(rule.kind != "explanation" or rule.backers for rule in old.rules)
    ):
        raise FileProblem(f"{output} holds feedback or other work.", "Choose another name, or pass --force.")
