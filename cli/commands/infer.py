import os
from pathlib import Path
from typing import Annotated

import typer

from ...kb.files import read_text
from ..output import Json, show, show_json
from ..policy_options import Bind, bindings


def infer(
    policy: Annotated[Path, typer.Argument(help="An English (.advice) or Prudens policy.")],
    context: Annotated[
        str, typer.Argument(help="The facts, as literals or in English, or a file that holds them.")
    ] = "",
    why: Annotated[bool, typer.Option("--why", help="Give the argument for each conclusion.")] = False,
    bind: Bind = None,
    json: Json = False,
) -> None:
    """Decide one situation.

    Example: advisee infer phone.advice "My boss is calling. It is 3 pm."

    Example: advisee infer phone.prudens "call; -busy"
    """
    from ...grammar.files.loading import load_policy, parse_context

    loaded = load_policy(policy, bindings(bind))
    is_file = os.path.isfile(context) or context.endswith((".ctx", ".txt"))
    facts = parse_context(read_text(context), context) if is_file else parse_context(context)
    model = loaded.solve(facts)
    conclusions = [each for each in model.conclusions if each not in model.context.literals]
    phrases = [loaded.wording.phrase(each) for each in conclusions]
    reasons = []
    if why:
        from ...dialogue.replies.explanations import explain_conclusions

        reasons = explain_conclusions(loaded, facts)
    if json:
        fields = {"literals": sorted(map(str, model.literals)), "conclusions": phrases, "rules": model.rules}
        show_json(fields | ({"why": reasons} if why else {}))
    else:
        show("\n".join(reasons or phrases) or "Nothing follows.")
