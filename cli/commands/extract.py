from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...grammar.write.phrasing import counted
from ...kb.errors import AdviseeError
from ..model_options import AllowPickle, ForceOutput, ModelArgument, row_position
from ..output import Json, Seconds, Seed, progress, show, show_json

if TYPE_CHECKING:
    from ...explain.extraction.extractor import Explanation, Extractor

SHOWN = 3


def extract(
    model: ModelArgument,
    table: Annotated[Path, typer.Argument(help="The rows to explain. A column named class is ignored.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The base to write.")] = None,
    row: Annotated[int | None, typer.Option(help="Explain this row alone, numbered as a spreadsheet shows it.")] = None,
    seconds: Seconds = 60,
    precision: Annotated[float, typer.Option(help="The τ that a sampled rule aims for.")] = 0.95,
    sensitive: Annotated[list[str] | None, typer.Option(help="Mark a column as sensitive in the base.")] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Have a SAT solver prove each exact rule again.")] = False,
    force: ForceOutput = False,
    seed: Seed = 0,
    allow_pickle: AllowPickle = False,
    json: Json = False,
) -> None:
    """Turn a classifier into rules: a base that covers a table, or a minimal rule for one row.

    Rules of scikit-learn trees and forests are exact. Those of other models are sampled, and state their precision.

    Example: advisee extract loans.skops applicants.csv -o loans.advice
    """
    from ...explain.extraction.extractor import Extractor
    from ...explain.models import load_model
    from ..model_options import refuse_to_overwrite

    if (output is None) == (row is None):
        raise AdviseeError("Say what to extract.", "Give either -o BASE for the whole table, or --row N for one row.")
    if output:
        refuse_to_overwrite(output, table, force=force)
    loaded = load_model(model, allow_pickle=allow_pickle)
    extractor = Extractor(loaded, table, precision=precision, sensitive=sensitive or (), seed=seed)
    if output:
        _whole_table(extractor, output, seconds, verify, json)
    elif row is not None:
        found = extractor.rule(row_position(extractor.inputs.frame, row), seconds=seconds, widen=True, verify=verify)
        show_json(_fields(extractor, found)) if json else show(_one_rule(extractor, found))


def _fields(extractor: "Extractor", found: "Explanation") -> dict[str, object]:
    from ...grammar.bases import Words

    return {
        "rule": Words(extractor.vocabulary).rule(found.rule),
        "class": min(found.rule.head),
        "exact": found.exact,
        "minimal": found.minimal,
        "precision": found.rule.precision,
        "rows": found.rows,
    }


def _one_rule(extractor: "Extractor", found: "Explanation") -> str:
    notes = [
        "The rule is exact: the model never decides otherwise."
        if found.exact
        else f"The rule is sampled, because {extractor.obstacle}. Its precision τ is {found.rule.precision:.1%}.",
        f"It covers {found.rows:,} of the table's {len(extractor.labels):,} rows.",
    ]
    if not found.minimal:
        notes.append("Time ran out, so it may have a condition to spare: raise --seconds.")
    return f"{_fields(extractor, found)['rule']}\n{' '.join(notes)}"


def _whole_table(extractor: "Extractor", output: Path, seconds: float, verify: bool, json: bool) -> None:
    from ...grammar.bases import save_base

    with progress("Covering rows") as advance:
        result = extractor.cover(seconds=seconds, verify=verify, progress=advance)
    data, found, rows = save_base(result.base, output).table_path, result.explanations, len(extractor.labels)
    if json:
        facts = {"base": str(output), "data": str(data), "rows": rows, "unexplained": result.unexplained}
        show_json({**facts, "exact": not extractor.obstacle, "rules": [_fields(extractor, each) for each in found]})
        return
    kind = "sampled rule" if extractor.obstacle else "exact rule"
    share = f"{rows - result.unexplained:,} of the {rows:,} rows" if result.unexplained else "every row"
    show(f"{counted(len(found), kind)} cover{'s' * (len(found) == 1)} {share}. The widest:")
    for each in found[:SHOWN]:
        show(f"  {_fields(extractor, each)['rule']} ({counted(each.rows, 'row')})")
    if extractor.obstacle:
        lowest = min(each.rule.precision or 0 for each in found)
        show(f"The rules are sampled, because {extractor.obstacle}. The lowest precision τ is {lowest:.1%}.")
    if result.unexplained:
        show("Time ran out, so the other rows have only their data rules: raise --seconds.")
    if loose := sum(not each.minimal for each in found):
        show(f"Time ran out on {counted(loose, 'rule')}, which may have conditions to spare.")
    show(f"Wrote {output}, and the rows with the model's labels to {output.with_name(data.name if data else '')}.")
