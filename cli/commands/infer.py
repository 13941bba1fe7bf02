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
    from ...kb.logic.expressions import INTERNAL, operator_of
    from ...kb.logic.rules import MEASURE, measure
    from ...kb.logic.values import as_json

    loaded = load_policy(policy, bindings(bind))
    is_file = os.path.isfile(context) or context.endswith((".ctx", ".txt"))
    facts = parse_context(read_text(context), context) if is_file else parse_context(context)
    model = loaded.infer(facts)
    conclusions = [each for each in model.conclusions if each not in model.context.literals]
    worked_out = {each: working for each, working in model.workings.items() if not operator_of(each)}
    conclusions = [each for each in conclusions if each.predicate not in INTERNAL]
    conclusions += [measure(each, working.value) for each, working in worked_out.items() if working.value]
    phrases = [loaded.wording.phrase(each) for each in conclusions]
    values = {
        loaded.wording.names(each.arguments[0], None)[0]: as_json(value)
        for each in conclusions
        if each.predicate == MEASURE and (value := loaded.wording.value(each.range)) is not None
    }
    faults = list(dict.fromkeys(each.fault for each in model.workings.values() if each.fault))
    reasons = []
    if why:
        from ...dialogue.replies.decided import explain_conclusions

        reasons = explain_conclusions(loaded, facts)
    if json:
        fields = {"literals": sorted(map(str, model.literals)), "conclusions": phrases, "rules": model.rules}
        extras = {"values": values, "faults": faults}
        show_json(fields | {name: each for name, each in extras.items() if each} | ({"why": reasons} if why else {}))
    else:
        show("\n".join([*(reasons or phrases), *faults]) or "Nothing follows.")
