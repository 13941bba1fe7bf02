from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...kb.errors import AdviseeError
from ..model_options import AllowPickle, ClassNames, DomainOption, ModelOption, NotesOption, TableOption, partner_for
from ..output import BAD_INPUT, FAILED, Json, Seconds, complain, show_json

if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...dialogue.loop import Partner

_SHOWN_REFUSALS = 10


def run(
    scripts: Annotated[
        list[str] | None, typer.Argument(metavar="[SCRIPT]...", help="The scripts, or - for standard input.")
    ] = None,
    policy: Annotated[Path | None, typer.Option(help="The policy or base to use. Advice is saved to it.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Leave the policy and its journal as they are.")] = False,
    test: Annotated[
        bool, typer.Option("--test", help="Play each script on a copy of its own policy, and show only what fails.")
    ] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="As --test, and name the rules and rows that no expectation depends on.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="With --coverage: a new script with a situation for each.")
    ] = None,
    fail_under: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="With --coverage: exit 1 if it is lower.")
    ] = 0,
    seconds: Seconds = 60,
    model: ModelOption = None,
    domain: DomainOption = None,
    table: TableOption = None,
    notes: NotesOption = None,
    class_names: ClassNames = None,
    allow_pickle: AllowPickle = False,
    json: Json = False,
) -> None:
    """Play scripted dialogues, and check their expectations.

    A script has a sentence on each line. After a question, "Expect yes." (or no, unknown, refused, or "some words")
    makes it a test, as does "Expect success to hold." after feedback on a base.
    Exit status 1: an expectation failed. 2: a sentence was refused and that was not expected.

    \b
    advisee run story.txt --policy phone.advice --dry-run
    advisee run examples/loans.txt examples/shipping.txt --coverage
    """
    from ..terminal import show_styled
    from ..transcript import script_lines, script_name

    scripts = scripts or ["-"]
    if (output or fail_under) and not coverage:
        raise AdviseeError("-o and --fail-under are for coverage.", "Add --coverage.")
    if test or coverage:
        from ..script_runs import CoverageWish, run_tests

        if model or domain or table or notes or class_names or allow_pickle:
            raise AdviseeError("--test and --coverage load no model.", "Leave them out, and add --dry-run.")
        raise typer.Exit(
            run_tests(scripts, policy, CoverageWish(seconds, output, fail_under) if coverage else None, json)
        )
    statuses = []
    # Every file is read first, so that a wrong name is found before any advice is saved.
    for name, lines in [(script_name(each), script_lines(each)) for each in scripts]:
        if len(scripts) > 1 and not json:
            show_styled(f"# {name}", "italic")
        partner = partner_for(
            policy,
            model,
            domain,
            table,
            allow_pickle=allow_pickle,
            class_names=class_names,
            notes=notes,
            dry_run=dry_run,
        )
        with closing(partner):
            statuses.append(_play(lines, partner, name, json, labels={"script": name} if len(scripts) > 1 else {}))
    if FAILED in statuses and not (policy or model):
        _suggest_own_policy(scripts)
    raise typer.Exit(FAILED if FAILED in statuses else max(statuses))


def _suggest_own_policy(scripts: list[str]) -> None:
    from ...dialogue.testing.discovery import policy_of

    for script in scripts:
        if script != "-" and (own := policy_of(Path(script))):
            complain(f"{script} was played on an empty policy. To test {own} with it, add --test.")


def _play(lines: "Iterable[str]", partner: "Partner", name: str, json: bool, labels: dict[str, str]) -> int:
    from ...dialogue.script import Exchange, ScriptScore, play
    from ...grammar.write.phrasing import counted
    from ..transcript import show_reply, show_sentence

    score = ScriptScore()
    for event in play(lines, partner, name):
        score.add(event)
        if not isinstance(event, Exchange):
            if not event.met:
                complain(f"{name}:{event.line}: {score.unmet[-1].text}")
        elif json:
            show_json({**labels, "line": event.line, "sentence": event.sentence, **event.reply.as_json()})
        else:
            show_sentence(event.sentence)
            show_reply(event.reply, event.sentence)
    if (score.met or score.unmet) and not json:
        complain(f"{counted(score.met, 'expectation')} met, {len(score.unmet)} failed.")
    for refusal in score.refusals[:_SHOWN_REFUSALS]:
        complain(f"{name}:{refusal.line}: this sentence was refused.")
    if score.unmet:
        return FAILED
    return BAD_INPUT if score.refusals else 0
