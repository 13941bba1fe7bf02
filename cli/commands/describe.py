import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...kb.errors import AdviseeError
from ..model_options import AllowPickle, ClassNames, DomainOption, ModelArgument, NotesOption, names_in
from ..output import BAD_INPUT, Json, Seconds, Seed, complain, progress, show, show_json

Sentences = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[QUESTION]...",
        help='A question, then any requests such as "more abstract". With none, a dialogue starts.',
    ),
]


def describe(
    model: ModelArgument,
    sentences: Sentences = None,
    domain: DomainOption = None,
    table: Annotated[Path | None, typer.Option(help='Rows of inputs, for the ranges, words and "usually".')] = None,
    seconds: Seconds = 5.0,
    epsilon: Annotated[float, typer.Option(help="Stop cutting a side at this share of its range.")] = 1 / 256,
    boxes: Annotated[Path | None, typer.Option(help="Write the last answer's boxes and verdicts to a table.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the last answer's regions (.png, .svg or .pdf).")] = None,
    save: Annotated[Path | None, typer.Option(help="Add the last answer's proved lines to a base.")] = None,
    rule: Annotated[
        Literal["bandit", "paper", "fixed", "random"], typer.Option(help="How to choose operators.")
    ] = "bandit",
    weights: Annotated[Path | None, typer.Option(help="Weights from practise, instead of the shipped ones.")] = None,
    learn: Annotated[bool, typer.Option(help="Keep what your requests teach, in your data folder.")] = True,
    notes: NotesOption = None,
    class_names: ClassNames = None,
    allow_pickle: AllowPickle = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Describe a trained model in words, proved or sampled.

    \b
    advisee describe examples/describe/brake.onnx --domain examples/describe/brake.toml \\
        "When is the braking at least 0.5?" "less abstract"
    """
    from ...dialogue.descriptions import ModelDialogue, saved
    from ...explain import description as descriptions
    from ...explain.selection import user_memory
    from ..coaching import said_lines

    if plot:
        descriptions.check_picture_name(plot)
    if boxes and table and boxes.resolve() == table.resolve():
        raise AdviseeError(f"The boxes would overwrite the table {table}.", "Give --boxes another name.")
    describer = descriptions.Describer(
        model,
        domain,
        table=table,
        seconds=seconds,
        seed=seed,
        allow_pickle=allow_pickle,
        class_names=names_in(class_names),
    )
    dialogue = ModelDialogue(
        describer,
        settings=descriptions.Settings(epsilon),
        rule=rule,
        weights=weights,
        memory=user_memory() if learn else None,
        files=True,
        notes=notes,
    )
    talking, refused = not sentences and sys.stdin.isatty(), False
    if talking:
        show('Ask about the model, or say "help". Ctrl-D leaves.')
    for sentence in sentences or said_lines(dialogue, echo=False):
        with progress("Refining") as describer.progress:
            reply = dialogue.say(sentence)
        if reply.refused and sentences:
            raise AdviseeError(reply.text)
        refused |= reply.refused
        if json:
            show_json((dialogue.description.as_json() if dialogue.description else {}) | reply.as_json())
        else:
            is_only_reply = len(sentences or ()) == 1
            (complain if reply.refused else show)(reply.text if is_only_reply else f"{reply.text}\n")
    dialogue.close()
    if boxes or plot or save:
        if dialogue.description is None:
            raise AdviseeError("There is no answer to write.", "Ask a question.")
        if boxes:
            from ...kb.tables import write_table

            write_table(boxes, dialogue.description.boxes())
        if plot:
            descriptions.plot(dialogue.description, plot)
        if save:
            (complain if json else show)(saved(descriptions.save_rules(dialogue.description, save), save))
    if refused and not talking:
        raise typer.Exit(BAD_INPUT)
