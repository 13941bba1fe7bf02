from pathlib import Path
from typing import Annotated, Any

import typer

from ...kb.errors import AdviseeError
from ...kb.files import read_text
from ..output import Json, complain, progress, show, show_json
from ..policy_options import Bind, bindings
from ..table_options import ColumnOption, Each, Unknown, opened_form


def decide(
    file: Annotated[Path, typer.Argument(help="A policy (.advice or Prudens) or a base.")],
    table: Annotated[Path, typer.Argument(help="CSV, TSV, Parquet, JSON Lines or xlsx: one situation in each row.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The table to write.")] = None,
    rules: Annotated[bool, typer.Option("--rules", help="Add the deciding rules, and what each row lacked.")] = False,
    explain: Annotated[
        int | None, typer.Option(metavar="ROW", help="Explain the row that has this number in the file.")
    ] = None,
    each: Each = None,
    column: ColumnOption = None,
    unknown: Unknown = None,
    encoding: Annotated[
        str | None, typer.Option(help="Of a CSV or TSV table that is not UTF-8, such as cp1252.")
    ] = None,
    bind: Bind = None,
    json: Json = False,
) -> None:
    """Decide every row of a table.

    A policy adds a column for each conclusion: yes, no, a value or empty. A base adds the column "class".

    Example: advisee decide expenses.advice claims.csv -o decided.csv --rules
    """
    from ...dialogue.replies.decided_table import row_in, tally_notes
    from ...grammar.bases.detect import is_base
    from ...grammar.write.phrasing import counted
    from ...kb.tables import open_table, refuse_too_long, table_writer

    if output is None and explain is None:
        raise AdviseeError("There is nowhere to put the decisions.", "Give -o FILE, or --explain ROW.")
    source, decider, tally = open_table(table, encoding), None, None
    if is_base(read_text(file)):
        from ...grammar.bases import load_base
        from ...grammar.bases.decided_rows import BaseDecider, why_row

        if each or bind or column or unknown:
            raise AdviseeError("--each, --column, --unknown and --bind are for policies.", "Leave them out for a base.")
        base = load_base(file)
        decided = decider = BaseDecider(base, rules=rules)
        report = {} if explain is None else {"why": why_row(base, source, explain)}
    else:
        from ...grammar.files.loading import load_policy
        from ...kb.deciding.frames import Decider

        policy = load_policy(file, bindings(bind))
        form = opened_form(policy, file, source, each, column, unknown)
        report: dict[str, Any] = {"missing": form.missing, "overruling": form.overruling, "each": form.each}
        _describe(form)
        if explain is not None:
            from ...dialogue.replies.decided import explain_row

            report["why"] = explain_row(policy, form, row_in(form, source, explain))
        decided = tally = Decider(form, rules, counting=True)

    lines = report.get("why", [])
    if output is not None:
        refuse_too_long(output, source)
        if tally and output.suffix.lower() == ".parquet":
            tally.settle_types(source.batches())
        count, added = 0, []
        with table_writer(output) as write, progress("Deciding") as advance:
            for batch in source.batches():
                write(result := decided(batch))
                count, added = count + len(batch), result.columns[len(batch.columns) :]
                advance(count, source.rows)
        report |= {"rows": count, "columns": added}
        lines = [
            *lines,
            f"Decided {counted(count, 'row')} and wrote {output}, with {counted(len(added), 'new column')}.",
        ]
        if decider:
            report |= {"undecided": decider.undecided, "undeclared": decider.odd}
            lines += decider.notes()
        if tally:
            report |= {"units": tally.units, "assuming": tally.assuming, "assumed": list(tally.assumed)}
            report |= {"faulty": tally.faulty, "faults": tally.notes()}
            lines += tally_notes(tally, rules)
    show_json(report) if json else show("\n".join(lines))


def _describe(form: Any) -> None:
    from ...grammar.write.phrasing import listed

    if form.each:
        complain(f"I take each row to be one {form.each}. To change that, use --each.")
    if form.overruling:
        complain(f"Where {listed(form.overruling, most=12)} is filled in, it is a fact and beats the rules.")
