"""advisee postulates"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..output import FAILED, Json, show, show_json

if TYPE_CHECKING:
    from ...grammar.bases.verdicts import Explain
    from ...kb.revision.verdicts import Report


def postulates(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The file before the revision.")],
    rule: Annotated[str, typer.Argument(metavar="RULE", help="The feedback, in English.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The file after it, from Advisee or any other tool.")],
    only: Annotated[str | None, typer.Option("--only", help="The postulates to report, with commas between.")] = None,
    json: Json = False,
) -> None:
    """Judge one revision by the postulates of belief change, with a witness for each failure. Exit 1 if any fails.

    Example: advisee postulates old.advice "If the colour is red then the class is sell." new.advice
    """
    from ...grammar.bases.verdicts import report_json, report_text

    report, explain = _on_base(before, rule, after)
    if only:
        report = report.only(only.split(","))
    if json:
        show_json(report_json(report, explain))
    else:
        show(report_text(report, explain))
    if not report.holds:
        raise typer.Exit(FAILED)


def _on_base(before: Path, rule: str, after: Path) -> "tuple[Report, Explain]":
    from ...grammar.bases import load_base, parse_feedback
    from ...grammar.bases.witnesses import witness_words
    from ...kb.revision import check_postulates

    old, new = load_base(before), load_base(after)
    return check_postulates(old, parse_feedback(rule, old), new), lambda witness: witness_words(witness, old, new)
