from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import AdviseeError
from ..model_options import (
    AllowPickle,
    ClassNames,
    ForceOutput,
    ModelArgument,
    names_in,
    refuse_to_overwrite,
    row_position,
)
from ..output import Json, Seconds, Seed, progress, show, show_json


def extract(
    model: ModelArgument,
    table: Annotated[Path, typer.Argument(help="The rows to explain. A column named class is ignored.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The base to write.")] = None,
    row: Annotated[int | None, typer.Option(help="Explain this row alone, numbered as a spreadsheet shows it.")] = None,
    seconds: Seconds = 60,
    max_rules: Annotated[int | None, typer.Option(min=1, help="Keep at most this many rules.")] = None,
    sampled: Annotated[bool, typer.Option("--sampled", help="Give shorter, sampled rules, not exact ones.")] = False,
    precision: Annotated[float, typer.Option(help="The τ that a sampled rule aims for.")] = 0.95,
    sensitive: Annotated[list[str] | None, typer.Option(help="Mark a column as sensitive in the base.")] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Have a SAT solver prove each exact rule again.")] = False,
    class_names: ClassNames = None,
    force: ForceOutput = False,
    seed: Seed = 0,
    allow_pickle: AllowPickle = False,
    json: Json = False,
) -> None:
    """Turn a classifier into rules: a base that covers a table, or a minimal rule for one row.

    Rules of trees, forests, boosted trees and linear models are exact. Others are sampled, and state their precision.

    Example: advisee extract loans.skops applicants.csv -o loans.advice
    """
    from ...explain.extraction.extractor import Extractor
    from ...explain.models import load_model
    from ...explain.models.model_files import named_from
    from ...grammar.bases import save_base

    if (output is None) == (row is None):
        raise AdviseeError("Say what to extract.", "Give either -o BASE for the whole table, or --row N for one row.")
    if output:
        refuse_to_overwrite(output, table, force=force)
    extractor = Extractor(
        load_model(model, allow_pickle=allow_pickle),
        table,
        precision=precision,
        sampled=sampled,
        sensitive=sensitive or (),
        class_names=names_in(class_names),
        seed=seed,
    )
    if row is not None:
        found = extractor.rule(row_position(extractor.inputs.frame, row), seconds=seconds, widen=True, verify=verify)
        why = [f"It is sampled because {extractor.obstacle}."] if extractor.obstacle else []
        if json:
            show_json(found.as_json() | {"caveats": extractor.caveats})
        else:
            show("\n".join([str(found), *why, *extractor.caveats]))
    elif output:
        with progress("Covering rows") as advance:
            result = extractor.cover(seconds=seconds, max_rules=max_rules, verify=verify, progress=advance)
        data = save_base(result.base.with_model(named_from(model, output.parent)), output).table_path
        if json:
            files = {"base": str(output), "data": str(data), "rows": len(extractor.labels)}
            measures = {"unexplained": result.unexplained, "held_out": result.held_out.records()}
            rules = {"exact": not extractor.obstacle, "rules": result.records(), "caveats": extractor.caveats}
            show_json(files | measures | rules)
        else:
            beside = output.with_name(data.name if data else "")
            show(f"{result}\nWrote {output}, and the rows with the model's labels to {beside}.")
            if all(map(str.isdecimal, extractor.vocabulary.classes)):
                show("The classes are numbers. To write rules about them in words, extract again with --class-names.")
