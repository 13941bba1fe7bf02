from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import AdviseeError
from ...kb.files import read_text
from ..output import FAILED, Json, Seconds, show, show_json
from ..policy_options import AnyFacts, Bind, Individuals, bindings
from ..row_diff import diff_rows
from ..table_options import ColumnOption, Each, Unknown
from ..terminal import show_styled


def diff(
    old: Annotated[Path, typer.Argument(help="An English (.advice) or Prudens policy, or a base.")],
    new: Annotated[Path, typer.Argument(help="The policy or base to compare it with.")],
    on: Annotated[Path | None, typer.Option(metavar="TABLE", help="Compare the policies on this table's rows.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="With --on: the rows that change.")] = None,
    beside: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Look beside this file for the tables that OLD and NEW name.")
    ] = None,
    each: Each = None,
    column: ColumnOption = None,
    unknown: Unknown = None,
    seconds: Seconds = 60,
    individuals: Individuals = 2,
    any_facts: AnyFacts = False,
    bind: Bind = None,
    json: Json = False,
) -> None:
    """Prove that two policies decide alike, or show a smallest situation for each conclusion that differs.

    Exit status 1: they differ, or it is not proved that they do not.

    Example: advisee diff before.advice after.advice
    """
    from ...dialogue.replies.findings import Reporter, scope_words
    from ...grammar.bases.detect import is_base
    from ...grammar.files.loading import load_policy
    from ...grammar.write.phrasing import counted
    from ...kb.analysis.diff import diff

    if on and beside:
        raise AdviseeError("--beside does not go with --on.", "Put each policy beside its own tables.")
    if on:
        raise typer.Exit(diff_rows((old, new), on, output, each, column, unknown, bind, json))
    if output or each or column or unknown:
        raise AdviseeError("-o, --each, --column and --unknown are for a table.", "Name it with --on TABLE.")
    if is_base(read_text(old)):
        raise typer.Exit(_bases(old, new, beside, json))
    policies = [load_policy(path, bindings(bind), beside) for path in (old, new)]
    found, reporter = (
        diff(*policies, seconds=seconds, individuals=individuals, any_facts=any_facts),
        Reporter(*policies),
    )
    scope = (
        scope_words(found.scope, bool(found.differences))
        if found.complete
        else "Time ran out before the search was over. Allow more with --seconds."
    )
    if json:
        differences = [
            {
                "conclusion": reporter.say(each.atom),
                "situation": reporter.facts(each.situation),
                "question": reporter.question(each.atom),
                "answers": [reporter.answer(policy, each.situation, each.atom) for policy in policies],
            }
            | dict(zip(("old", "new"), reporter.arguments(each), strict=True))
            for each in found.differences
        ]
        show_json({"result": found.result, "complete": found.complete, "scope": scope, "differences": differences})
    else:
        for difference in found.differences:
            show_styled("\n".join(reporter.difference(difference)) + "\n", "bold", rest="")
        verdicts = {
            "proved": "The two policies decide alike. ",
            "no proof": "I found no difference. ",
            "refuted": f"They differ on {counted(len(found.differences), 'conclusion')}. ",
        }
        show_styled(verdicts.get(found.result, "") + scope, "green" if found.result == "proved" else "red")
    raise typer.Exit(0 if found.result == "proved" else FAILED)


def _bases(old: Path, new: Path, beside: Path | None, json: bool) -> int:
    from ...grammar.bases.base_reader import parse_base, refuse_policy
    from ...grammar.bases.decided_rows import change_json
    from ...grammar.bases.reports import change_words
    from ...kb.revision.comparing import class_changes

    before, after = (parse_base(read_text(path), beside or path) for path in (old, new))
    refuse_policy(after, new)
    changes = list(class_changes(before, after))
    if json:
        differences = [change_json(each, before) for each in changes]
        show_json({"result": "refuted" if changes else "proved", "complete": True, "differences": differences})
    else:
        show("\n".join(change_words(each, before) for each in changes) or "The two bases decide every case alike.")
    return FAILED if changes else 0
