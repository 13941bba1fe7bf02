"""`advisee diff OLD NEW --on TABLE`."""

from collections.abc import Iterator
from contextlib import nullcontext
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..kb.errors import AdviseeError
from ..kb.files import read_text
from .output import FAILED, progress, show, show_json
from .policy_options import bindings
from .table_options import opened_form

if TYPE_CHECKING:
    from ..kb.deciding.row_changes import RowChanges

_SHOWN_ROWS = 20
_SENT_ROWS = 10_000


def diff_rows(
    files: tuple[Path, Path],
    table: Path,
    output: Path | None,
    each: str | None,
    columns: list[str] | None,
    unknown: list[str] | None,
    bind: list[str] | None,
    json: bool,
) -> int:
    from ..grammar.bases.detect import is_base
    from ..grammar.files.loading import load_policy
    from ..kb.deciding.frames import Decider
    from ..kb.deciding.row_changes import RowChanges
    from ..kb.tables import open_table, table_writer

    if any(is_base(read_text(file)) for file in files):
        raise AdviseeError("--on is for policies.", "Leave it out to compare two bases on every case.")
    if output and output.exists() and table.exists() and output.samefile(table):
        raise AdviseeError(f"Writing {output} would lose the rows that do not change.", "Give -o another name.")
    source, deciders = open_table(table), []
    for file in files:
        policy = load_policy(file, bindings(bind))
        try:
            deciders.append(Decider(opened_form(policy, file, source, each, columns, unknown, shared=True)))
        except AdviseeError as error:
            error.cause = f"For {file}: {error.cause}"
            raise
    found = RowChanges(deciders[0], deciders[1], _SENT_ROWS if json else _SHOWN_ROWS)
    with table_writer(output) if output else nullcontext(None) as write, progress("Comparing") as advance:
        for batch in source.batches():
            changed = found.add(batch)
            if write:
                write(changed)
            advance(found.rows, source.rows)
    faults = [f"{file}: {note}" for file, decider in zip(files, deciders, strict=True) for note in decider.notes()]
    if json:
        show_json(_report(found) | {"faults": faults})
    else:
        show("\n".join([*_lines(found, output), *faults]))
    return FAILED if found.changed else 0


def _lines(found: "RowChanges", output: Path | None) -> Iterator[str]:
    from ..grammar.write.phrasing import counted

    if not found.changed:
        yield f"No row changes, of {counted(found.rows, 'row')}."
        return
    for number, label, changes in found.examples:
        said = (f"{name} {_move(pair, found.unit(name))}" for name, pair in changes.items())
        yield f"Row {number}{'' if label is None else f' ({label})'}: {'; '.join(said)}"
    if more := found.changed - len(found.examples):
        yield f"… and {more:,} more. " + (f"{output} has them all." if output else "-o FILE writes them all.")
    yield f"\n{found.changed:,} of {counted(found.rows, 'row')} {'changes' if found.changed == 1 else 'change'}."
    for name, column in ((name, column) for name, column in found.columns.items() if column.rows):
        parts = [f"{count:,} {_move(pair, '')}" for pair, count in column.moves.most_common(6)]
        if column.totals and column.rows > column.moves.total():
            (old, new), unit = column.totals, found.unit(name)
            step = f"{'up' if new > old else 'down'} {_words(abs(new - old), unit)}" if new != old else "no change"
            scope = " of the rows that have both values" if column.moves else ""
            parts.append(f"the total{scope} goes {_move((old, new), unit)}, {step}")
        yield f"  {name}, in {counted(column.rows, 'row')}: {'; '.join(parts)}."


def _move(pair: tuple[Any, Any], unit: str) -> str:
    return f"from {_words(pair[0], unit)} to {_words(pair[1], unit)}"


def _words(value: Any, unit: str) -> str:
    from ..grammar.lexicon.amount_words import write_amount
    from ..kb.logic.ranges import Range

    if isinstance(value, float | Fraction):
        return write_amount(Range.of("=", round(Fraction(str(value)), 6), unit))
    return "unknown" if value is None else str(value)


def _report(found: "RowChanges") -> dict[str, Any]:
    conclusions = {}
    for name, column in ((name, column) for name, column in found.columns.items() if column.rows):
        moves = [{"old": old, "new": new, "rows": count} for (old, new), count in column.moves.most_common()]
        conclusions[name] = {"rows": column.rows, "moves": moves}
        if column.totals:
            old, new = column.totals
            total = {"old": float(old), "new": float(new), "change": float(new - old), "unit": found.unit(name) or None}
            conclusions[name]["total"] = total
    rows = [
        {
            "row": number,
            "label": label and str(label),
            "changes": {name: {"old": old, "new": new} for name, (old, new) in changes.items()},
        }
        for number, label, changes in found.examples
    ]
    return {"rows": found.rows, "changed": found.changed, "conclusions": conclusions, "changes": rows}
