"""advisee revise"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import AdviseeError, FileProblem
from ...kb.files import read_text
from ..model_options import ForceOutput
from ..output import Json, show, show_json
from ..terminal import show_postulates

OPERATORS = (
    "s1 (credulous), s2 (balanced), s3 (sceptical), partial-meet, kernel, screened, credibility-limited, selective, "
    "semi-revision, data-consistent, bounded-inconsistency, or consolidation with no rule. "
    "Default: the base's own, or s1."
)


def revise(
    base: Annotated[Path, typer.Argument(metavar="BASE", help="The base to change.")],
    rules: Annotated[
        list[str] | None, typer.Argument(metavar="RULE...", help="Feedback in English. Several are taken at once.")
    ] = None,
    setting: Annotated[str | None, typer.Option("--setting", "--operator", help=OPERATORS)] = None,
    by: Annotated[list[str] | None, typer.Option("--by", help="A user who backs the feedback. Repeatable.")] = None,
    tau: Annotated[float | None, typer.Option("--tau", help="Let a rule this coherent stand against the data.")] = None,
    protect: Annotated[list[int] | None, typer.Option("--protect", help="A rule to protect this once.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here, and leave BASE alone.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, but write nothing.")] = False,
    postulates: Annotated[
        bool, typer.Option("--postulates", help="Also judge the revision. The exit status stays 0.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back your last change instead.")] = False,
    force: ForceOutput = False,
    json: Json = False,
) -> None:
    """Apply feedback to a base, and report what was kept, narrowed, dropped or refused.

    Example: advisee revise stock.advice "If the colour is red then the class is sell." --setting s1
    """
    from ...dialogue.bases.editing import base_store, revise_stored
    from ...dialogue.store import OthersChange
    from ...grammar.bases import load_base, parse_rules, save_base
    from ...grammar.bases.reports import revision_json, revision_text
    from ...grammar.bases.verdict_words import report_json, report_text
    from ...grammar.bases.witnesses import witness_words
    from ...kb.revision import Base, Revision
    from ...kb.revision.settings import setting_named

    if not base.is_file():
        raise FileProblem(f"There is no file {base}.", "Check the name.")
    if undo:
        if rules or output or dry_run:
            raise AdviseeError("--undo takes no rule, --output or --dry-run.", "Give it the base alone.")
        try:
            change = base_store(base).undo(" and ".join(by or ()) or None, force)
        except OthersChange as error:
            raise AdviseeError(error.cause, "Give that name with --by, or pass --force.") from None
        return show_json({"undone": change.words}) if json else show(f'I have taken back: "{change.words}"')
    if not rules and not (setting and setting_named(setting) == "consolidation"):
        raise AdviseeError(
            "There is no feedback.", 'Give a rule, such as "If the colour is red then the class is sell."'
        )

    def apply(before: Base) -> Revision:
        feedback = [each for rule in rules or () for each in parse_rules(rule, before)]
        return before.revise(feedback, setting, by=by, tau=tau, protected=protect)

    if output and output.exists() and output.samefile(base):
        output = None
    if dry_run or output:
        revision = apply(load_base(base))
        if output and not dry_run:
            table = revision.base.table_path
            if table and output.exists() and output.samefile(table):
                raise FileProblem(f"{output} is the base's table.", "Choose another name.")
            if not force:
                _refuse_other_work(output)
            save_base(revision.base, output)
    else:
        words = " ".join(rules or ["Consolidate."])
        revision = revise_stored(base_store(base), words, " and ".join(by or ()) or None, apply)

    def explain(witness: object) -> str:
        return witness_words(witness, revision.before, revision.base)  # pyright: ignore[reportArgumentType]

    if json:
        judged = {"postulates": report_json(revision.postulates, explain)} if postulates else {}
        return show_json(revision_json(revision) | judged)
    show(revision_text(revision))
    if postulates:
        show_postulates("\n" + report_text(revision.postulates, explain))
    if dry_run:
        return show("This was a dry run: nothing was written.")
    return show(f"Wrote {output}.") if output else None


def _refuse_other_work(output: Path) -> None:
    """The result may replace an earlier result, but not another kind of file or a base with a history."""
    from ...grammar.bases import is_base

    if not output.is_file() or not output.stat().st_size:
        return
    with suppress(AdviseeError):
        if is_base(read_text(output)) and not Path(f"{output.resolve()}.journal").exists():
            return
    raise FileProblem(f"{output} holds feedback or other work.", "Choose another name, or pass --force.")
