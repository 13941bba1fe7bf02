import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...grammar.write.phrasing import counted
from ...kb.errors import MissingExtra
from ..coaching import Replacing, check_output
from ..output import Json, Seed, show, show_json

if TYPE_CHECKING:
    from ...kb.coaching.induction import Score

SHOWN = 8


def induce(
    table: Annotated[Path, typer.Argument(help="Labelled cases, one in each row.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The policy to write (.advice).")] = None,
    decision: Annotated[str, typer.Option(metavar="COLUMN", help="The column to learn.")] = "class",
    hold_out: Annotated[float, typer.Option(help="The share of rows that is kept back to measure accuracy.")] = 0.25,
    tree: Annotated[bool, typer.Option(help="Also measure a decision tree, which needs scikit-learn.")] = True,
    seed: Seed = 0,
    force: Replacing = False,
    json: Json = False,
) -> None:
    """Make a first policy of defaults and exceptions from a labelled table, ready to be coached.

    Example: advisee induce loans.csv -o loans.advice --decision outcome
    """
    from ...dialogue.coaching.sentences import induce_policy
    from ...grammar.files.saving import save_policy
    from ...kb.tables import read_table

    if output:
        check_output(output, [table], (".advice",), force=force)
    policy, found = induce_policy(read_table(table), decision, hold_out=hold_out, seed=seed)
    if output:
        save_policy(policy, output)
    beside, notes = None, []
    try:
        beside = found.tree() if tree else None
    except MissingExtra as error:
        notes.append(f"No decision tree was measured. {error}")
    rules = [policy.wording.quote(str(number)) for number in range(1, len(found.rules) + 1)]
    if json:
        rows = {"trained": len(found.trained), "held_out": len(found.held_out), "output": output and str(output)}
        show_json({**found.score._asdict(), **rows, "tree": beside and beside._asdict(), "policy": rules})
        return
    shown = rules[:SHOWN] if output else rules
    show(f"From {counted(len(found.trained), 'row')}, where a later rule wins:")
    show("\n".join(f"  {number}. {rule}" for number, rule in enumerate(shown, 1)))
    if len(shown) < len(rules):
        show(f"  and {len(rules) - len(shown):,} more.")
    measured = f"right on {counted(len(found.held_out), 'held-out row')}" if len(found.held_out) else ""
    show(f"\n{'':14}{'rules':>6}{'conditions':>12}  {measured}".rstrip())
    show("\n".join([_line("this policy", found.score), *([_line("decision tree", beside)] if beside else []), *notes]))
    if output:
        command = shlex.join(["advisee", "coach", str(output), str(table), "--decision", found.column])
        show(f"\nWrote {output}. To correct it, run: {command}")
    else:
        show("\nNothing was saved. To keep the policy, name a file with -o.")


def _line(name: str, score: "Score") -> str:
    accuracy = "" if score.accuracy is None else f"  {score.accuracy:.1%}"
    return f"{name:14}{score.rules:>6,}{score.conditions:>12,}{accuracy}"
