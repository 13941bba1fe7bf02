from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import FileProblem
from ..output import Json, show, show_json
from ..policy_options import Bind, bindings


def convert(
    source: Annotated[Path, typer.Argument(help="An English (.advice) or Prudens policy.")],
    target: Annotated[Path, typer.Argument(help="The file to write: .advice, .prudens or .lp.")],
    bind: Bind = None,
    json: Json = False,
) -> None:
    """Rewrite a policy in English, in Prudens, or as an ASP program that plain clingo runs.

    Example: advisee convert robot.prudens robot.advice --bind "checkFar=above 10"
    """
    from ...grammar.files.loading import load_policy
    from ...grammar.files.saving import save_policy
    from ...grammar.write.phrasing import counted

    policy = load_policy(source, bindings(bind))
    # What is written has no comments, @Code or rule numbers of the file that it replaces.
    if target.exists() and (target.samefile(source) or Path(f"{target.resolve()}.journal").exists()):
        raise FileProblem(f"{target} already holds a policy that would be lost.", "Give the new file another name.")
    save_policy(policy, target)
    count = len({rule.name for rule in policy.rules} - {""})
    show_json({"file": str(target), "rules": count}) if json else show(f"Wrote {counted(count, 'rule')} to {target}.")
