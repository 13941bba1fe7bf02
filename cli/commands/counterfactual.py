from pathlib import Path
from typing import Annotated

import typer

from ..model_options import AllowPickle, ClassNames, ModelArgument, names_in, row_position
from ..output import FAILED, Json, Seconds, show, show_json


def counterfactual(
    model: ModelArgument,
    table: Annotated[Path, typer.Argument(help="The rows. They also give the values that a column may take.")],
    row: Annotated[int, typer.Option(help="The row to change, numbered as a spreadsheet shows it.")],
    to: Annotated[str | None, typer.Option(help="The class that is wanted. Of two, the other one.")] = None,
    fixed: Annotated[list[str] | None, typer.Option(help="A column that may not change. Repeatable.")] = None,
    class_names: ClassNames = None,
    seconds: Seconds = 10,
    allow_pickle: AllowPickle = False,
    json: Json = False,
) -> None:
    """Find the fewest changes to a row that make a classifier decide otherwise.

    Exit status 1: none were found.

    Example: advisee counterfactual loans.skops applicants.csv --row 7 --to approved --fixed age
    """
    from ...explain.extraction.extractor import Extractor
    from ...explain.models import load_model

    extractor = Extractor(load_model(model, allow_pickle=allow_pickle), table, class_names=names_in(class_names))
    found = extractor.counterfactual(row_position(extractor.inputs.frame, row), to, fixed or (), seconds=seconds)
    if json:
        show_json(found.as_json() | {"caveats": extractor.caveats})
    else:
        show("\n".join([str(found), *extractor.caveats]))
    if found.changes is None:
        raise typer.Exit(FAILED)
