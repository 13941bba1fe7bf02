"""advisee operators"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...kb.errors import AdviseeError
from ..output import FAILED, Json, progress, show_json
from ..terminal import show_matrix, show_postulates

if TYPE_CHECKING:
    from ...kb.revision.search import RevisionOperator


def operators(
    operator: Annotated[
        str | None, typer.Argument(metavar="[OPERATOR]", help="One operator: its name, or yours as file.py:function.")
    ] = None,
    cases: Annotated[int, typer.Option("--cases", help="The most data points to search with.")] = 3,
    classes: Annotated[int, typer.Option("--classes", help="The most classes.")] = 2,
    rules: Annotated[int, typer.Option("--max-rules", help="The most rules in a base.")] = 3,
    require: Annotated[
        str | None, typer.Option("--require", help="Exit 1 if any of these postulates fails. Commas between.")
    ] = None,
    json: Json = False,
) -> None:
    """Search for counterexamples to each postulate: for every revision operator beside the paper's Table 1, or for one.

    Example: advisee operators s1
    """
    from ...grammar.bases.verdict_words import report_json, report_text
    from ...grammar.bases.witnesses import counterexample_words
    from ...kb.revision.search import OPERATOR_POSTULATES, TABLE_1, Bound, check_operator
    from ...kb.revision.settings import REVISING
    from ...kb.revision.verdicts import postulate_named

    required = [postulate_named(name, OPERATOR_POSTULATES) for name in require.split(",")] if require else []
    reports = {}
    with progress("Searching") as advance:
        for name in [operator] if operator else REVISING:
            advance(len(reports), None if operator else len(REVISING))
            reports[name] = check_operator(_imported(name) if ":" in name else name, Bound(cases, classes, rules))
    if json:
        computed = {name: report_json(report, counterexample_words) for name, report in reports.items()}
        show_json({"operators": computed, "table_1": TABLE_1})
    elif operator:
        show_postulates(report_text(reports[operator], counterexample_words))
    else:
        show_matrix(reports)
    if any(not report[name].holds for report in reports.values() for name in required):
        raise typer.Exit(FAILED)


def _imported(name: str) -> "RevisionOperator":
    from ...explain.models import load_model, summary

    function = load_model(name)

    def guarded(base: Any, rule: Any) -> Any:
        try:
            return function(base, rule)
        except Exception as error:  # The user's own code can fail in any way.
            raise AdviseeError(
                f"{name} failed: {summary(error)}", "It should take a base and a rule, and return a base."
            ) from error

    return guarded
