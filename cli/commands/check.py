from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...kb.errors import AdviseeError
from ...kb.files import read_text
from ..base_check import check_base
from ..output import BAD_INPUT, FAILED, Json, Seconds, complain, show, show_json
from ..policy_options import AnyFacts, Bind, Individuals, bindings
from ..terminal import show_verdict

if TYPE_CHECKING:
    from ...dialogue.replies.checks import CheckReport


def check(
    policies: Annotated[list[Path], typer.Argument(metavar="POLICY...", help="English (.advice) or Prudens policies.")],
    conclusion: Annotated[
        list[str] | None, typer.Option(help="Look for a situation that leaves this conclusion open.")
    ] = None,
    that: Annotated[
        list[str] | None, typer.Option(metavar="CLAIM", help='Prove a claim with "never" or "always".')
    ] = None,
    skip_bases: Annotated[bool, typer.Option("--skip-bases", help="Pass over files that are bases.")] = False,
    seconds: Seconds = 60,
    individuals: Individuals = 2,
    any_facts: AnyFacts = False,
    bind: Bind = None,
    json: Json = False,
) -> None:
    """Find rules that never apply, never win or change nothing, and other faults in tables, prohibitions and checks.

    In a base, find rules that conflict and claims that fail.
    Exit status 1: something was found, a claim is not proved, or time ran out.

    Example: advisee check clinic.advice --that "you never give aspirin when the patient is under 16"
    """
    from ...dialogue.replies.checks import full_check
    from ...grammar.bases.detect import is_base
    from ...grammar.files.claims import read_claim
    from ...grammar.files.loading import load_policy
    from ...grammar.lexicon.tokens import tidy

    bound, status = bindings(bind), 0
    for path in policies:
        try:
            holds_base = is_base(read_text(path))
            if holds_base and skip_bases:
                continue
            if len(policies) > 1 and not json:
                show(f"{path}:")
            if holds_base and not (conclusion or that):
                status = max(status, check_base(path, json))
                continue
            loaded = load_policy(path, bound)
            claims = [read_claim(tidy(each).removeprefix("Check that ").rstrip("."), loaded) for each in that or ()]
            report = full_check(loaded, conclusion or (), claims, seconds, individuals, any_facts)
        except AdviseeError as error:  # The other files are still checked.
            complain(str(error))
            status = BAD_INPUT
            continue
        if json:
            show_json({"file": str(path), **_fields(report)})
        else:
            show_verdict(report.text(), report.passes)
        if not report.passes:
            status = max(status, FAILED)
    raise typer.Exit(status)


def _fields(report: "CheckReport") -> dict[str, object]:
    findings = [
        {"kind": kind, "rule": rule, "situation": situation, "text": "\n".join(lines)}
        for kind, rule, situation, lines in report.findings
    ]
    return {
        "findings": findings,
        "proved": report.proved,
        "unproved": report.unproved,
        "exact": bool(report.scope and report.scope.exact),
        "complete": report.complete,
        "scope": report.scope_words,
    }
