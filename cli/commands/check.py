from pathlib import Path
from typing import Annotated

import typer

from ..output import FAILED, Json, Seconds, show, show_json
from ..policy_options import AnyFacts, Bind, Individuals, bindings


def check(
    policy: Annotated[Path, typer.Argument(help="An English (.advice) or Prudens policy.")],
    decision: Annotated[
        list[str] | None, typer.Option(metavar="CONCLUSION", help="Look for a situation that leaves this open.")
    ] = None,
    that: Annotated[
        list[str] | None, typer.Option(metavar="CLAIM", help='Prove a claim with "never" or "always".')
    ] = None,
    seconds: Seconds = 60,
    individuals: Individuals = 2,
    any_facts: AnyFacts = False,
    bind: Bind = None,
    json: Json = False,
) -> None:
    """Find rules that never apply, never win or change nothing, and other faults in tables, prohibitions and checks.

    Exit status 1: something was found, a claim is not proved, or time ran out.

    Example: advisee check clinic.advice --that "you never give aspirin when the patient is under 16"
    """
    from ...dialogue.replies.checks import full_check
    from ...grammar.files.claims import read_claim
    from ...grammar.files.loading import load_policy
    from ...grammar.lexicon.tokens import tidy

    loaded = load_policy(policy, bindings(bind))
    claims = [read_claim(tidy(each).removeprefix("Check that ").rstrip("."), loaded) for each in that or ()]
    report = full_check(loaded, decision or (), claims, seconds, individuals, any_facts)
    if json:
        findings = [
            {"kind": kind, "rule": rule, "situation": situation, "text": "\n".join(lines)}
            for kind, rule, situation, lines in report.findings
        ]
        show_json(
            {
                "findings": findings,
                "proved": report.proved,
                "unproved": report.unproved,
                "exact": bool(report.scope and report.scope.exact),
                "complete": report.complete,
                "scope": report.scope_words,
            }
        )
    else:
        show(report.text())
    raise typer.Exit(FAILED if not report.passes else 0)
