from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...kb.errors import AdviseeError
from ...kb.files import read_text
from ..output import FAILED, Json, Seconds, show, show_json
from ..policy_options import Bind, Individuals, bindings
from ..terminal import show_postulates

if TYPE_CHECKING:
    from ...grammar.bases.verdict_words import Explain
    from ...kb.revision.verdicts import Report


def postulates(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The file before the revision.")],
    rule: Annotated[str, typer.Argument(metavar="RULE", help="The feedback or the advice, in English.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The file after it, from Advisee or any other tool.")],
    only: Annotated[str | None, typer.Option("--only", help="The postulates to report, with commas between.")] = None,
    setting: Annotated[
        str | None, typer.Option("--setting", help="For a base: fail only on what this setting promises.")
    ] = None,
    seconds: Seconds = 60,
    individuals: Individuals = 2,
    bind: Bind = None,
    json: Json = False,
) -> None:
    """Judge one revision of a base, or one piece of advice on a policy, by the postulates of belief change.

    Each failure has a witness. Exit status 1: one fails.

    Example: advisee postulates old.advice "If the colour is red then the class is sell." new.advice
    """
    from ...grammar.bases.detect import is_base
    from ...grammar.bases.verdict_words import report_json, report_text

    if is_base(read_text(before)):
        report, explain = _on_base(before, rule, after, setting)
    elif setting:
        raise AdviseeError("--setting is for a base.", "Leave it out for a policy.")
    else:
        from ...dialogue.replies.advice_postulates import judge_advice
        from ...grammar.files.loading import load_policy

        old, new = (load_policy(path, bindings(bind)) for path in (before, after))
        report, explain = judge_advice(old, rule, new, seconds, individuals), str
    if only:
        report = report.only(only.split(","))
    if json:
        show_json(report_json(report, explain))
    else:
        show_postulates(report_text(report, explain))
    if report.promised and report.keeps_promises and not (setting or report.holds or json):
        show(f"The exit status is 1 all the same. To count only the promises, pass --setting {report.setting}.")
    if not (report.keeps_promises if setting and report.promised else report.holds):
        raise typer.Exit(FAILED)


def _on_base(before: Path, rule: str, after: Path, setting: str | None) -> "tuple[Report, Explain]":
    from ...grammar.bases import load_base, parse_feedback
    from ...grammar.bases.witnesses import witness_words
    from ...kb.revision import Revision
    from ...kb.revision.settings import promising, setting_named

    old, new = load_base(before), load_base(after)
    report = Revision.observed(old, parse_feedback(rule, old), new).postulates
    if setting:
        report = promising(report, setting_named(setting), plain=old.is_plain)
    return report, lambda witness: witness_words(witness, old, new)
