from contextlib import suppress
from json import loads
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...kb.errors import AdviseeError, LimitExceeded
from ..model_options import (
    AllowPickle,
    ClassNames,
    DomainOption,
    ForceOutput,
    names_in,
    refuse_to_overwrite,
    row_position,
)
from ..output import Json, Seed, progress, show, show_json
from ..policy_options import Bind, bindings

if TYPE_CHECKING:
    from ...explain.relevant.relevance import Relevance

_BOX = "A model file, an import path such as planner:route, a policy, or with --command a program."
_SHOWN_LINES = 12


def relevant(
    box: Annotated[str, typer.Argument(help=_BOX)],
    table: Annotated[Path | None, typer.Argument(help="A table whose columns are the inputs.")] = None,
    bits: Annotated[int | None, typer.Option(min=1, max=10**6, help="The inputs are this many 0s and 1s.")] = None,
    domain: DomainOption = None,
    command: Annotated[bool, typer.Option("--command", help="BOX is a program that answers in JSON Lines.")] = False,
    conclusion: Annotated[str | None, typer.Option(help="BOX is a policy; ask about this conclusion.")] = None,
    part: Annotated[str | None, typer.Option(help="Look only at this position or key of the output.")] = None,
    equals: Annotated[str | None, typer.Option(help="Ask only whether the output is this.")] = None,
    above: Annotated[float | None, typer.Option(help="Ask only whether the output is above this.")] = None,
    near: Annotated[str | None, typer.Option(help="Stay near a row of the table, or a JSON array or object.")] = None,
    radius: Annotated[int, typer.Option(help="How many inputs may change, with --near.")] = 2,
    max_relevant: Annotated[int | None, typer.Option(help="At most this many inputs matter.")] = None,
    confidence: Annotated[float, typer.Option(help="The chance of finding them all.")] = 0.95,
    budget: Annotated[int | None, typer.Option(help="The most queries for the search. Implies no formula.")] = None,
    influence: Annotated[int, typer.Option(min=0, help="Measure each one's influence with this many samples.")] = 0,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds for one call; 0 for no limit.")] = 60,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the formula as a base.")] = None,
    force: ForceOutput = False,
    seed: Seed = 0,
    bind: Bind = None,
    class_names: ClassNames = None,
    allow_pickle: AllowPickle = False,
    json: Json = False,
) -> None:
    """Find the inputs that a black box depends on, and its formula over them.

    Example: advisee relevant planner.py:route --bits 2500 --max-relevant 4
    """
    from ...explain.relevant.oracle import BlackBoxFailed
    from ...explain.relevant.relevance import relevant_inputs

    if sum(source is not None for source in (table, bits, domain, conclusion)) != 1:
        raise AdviseeError(
            "Say what the inputs are, in one way.", "Give a table, --bits or --domain; for a policy, give --conclusion."
        )
    if bind and conclusion is None:
        raise AdviseeError("--bind is for a Prudens policy.", "Give --conclusion too, or leave it out.")
    if output:
        refuse_to_overwrite(output, table, force=force)
    limit, scores = timeout or None, part is not None or above is not None
    if conclusion is not None:
        from ...explain.relevant.policy_box import PolicyBox
        from ...grammar.files.loading import load_policy

        black_box = PolicyBox(load_policy(box, bindings(bind)), conclusion)
        domains, centre, limit, caveats = black_box.domains, _json(near), None, []
    else:
        from ...explain.models import load_model
        from ...explain.models.wrappers import with_names
        from ...explain.relevant.boxes import CommandBox, ModelBox

        model: Any = None if command else with_names(load_model(box, allow_pickle=allow_pickle), names_in(class_names))
        domains, centre, caveats = _inputs(model, table, bits, domain, near)
        if command:
            black_box, limit = CommandBox(box, [] if bits else list(domains), limit), None
        else:
            plain = callable(model) and not hasattr(model, "predict")
            black_box: Any = model if plain else ModelBox(model, list(domains) if domain else None, scores=scores)
    options = {"of": _property(part, equals, above), "near": centre, "radius": radius, "budget": budget}
    try:
        with progress("Queries") as advance:
            found = relevant_inputs(
                black_box, domains, max_relevant, confidence, seed, timeout=limit, progress=advance, **options
            )
    except BlackBoxFailed as error:
        _report(error.partial, caveats, json, formula=False, samples=0, output=None)
        raise
    _report(found, caveats, json, formula=budget is None and found.ending != "more", samples=influence, output=output)


def _inputs(
    model: Any, table: Path | None, bits: int | None, domain: Path | None, near: str | None
) -> tuple[Any, Any, list[str]]:
    """The domains, the point to stay near, and what the answer rests on."""
    from ...explain.relevant.domains import read_domains

    if bits:
        return [(0, 1)] * bits, _json(near), []
    if domain and (model is None or (callable(model) and not hasattr(model, "predict"))):
        return read_domains(domain), _json(near), []
    from ...explain.models.order import assumed_order
    from ...explain.relevant.model_domains import table_domains, with_own_thresholds

    if domain:
        return with_own_thresholds(read_domains(domain), model), _json(near), []
    domains, inputs = table_domains(table, model)
    caveats = [assumed_order(inputs.spelled)] if model is not None and inputs.unconfirmed else []
    if near is None or not near.isdecimal():
        return domains, _json(near), caveats
    return domains, domains.rows[row_position(inputs.frame, int(near))], caveats


def _json(near: str | None) -> Any:
    if near is None:
        return None
    with suppress(ValueError):
        if isinstance(point := loads(near), list | dict):
            return point
    raise AdviseeError(
        f"--near {near[:60]} is not a point.", 'Give a row number with a table, or JSON such as [0, "red"].'
    )


def _property(part: str | None, equals: str | None, above: float | None) -> Any:
    if equals is not None and above is not None:
        raise AdviseeError("--equals and --above ask different questions.", "Give one of them.")

    def of(output: Any) -> Any:
        if part is not None:
            output = output[part if isinstance(output, dict) else int(part)]
        if equals is not None:
            return str(output).casefold().removesuffix(".0") == equals.casefold().removesuffix(".0")
        return output if above is None else output > above

    return of


def _report(
    found: "Relevance", caveats: list[str], json: bool, *, formula: bool, samples: int, output: Path | None
) -> None:
    """Print the inputs even if the black box fails in the later steps."""
    witnesses = {name: found.witness(index) for index, name in zip(found.inputs, found.names, strict=True)}
    fields = {key: getattr(found, key) for key in ("inputs", "names", "complete", "ending", "queries")}
    fields |= {"text": str(found), "caveats": caveats}
    say = (lambda text: None) if json else show
    say(f"{found}\nThe search took {found.queries:,} quer{'y' if found.queries == 1 else 'ies'}.")
    for caveat in caveats:
        say(caveat)
    try:
        if samples:
            fields["influence"] = [each._asdict() for each in found.influence(samples)]
            say("How often a change of one input alone changes the answer:")
            for each in fields["influence"]:
                say(f"  {each['name']}: {each['score']:.1%} (from {each['low']:.1%} to {each['high']:.1%})")
        if formula or output:
            fields |= _formula(found, output, say)
    finally:
        if json:
            fields["witnesses"] = {name: _witness_fields(*each) for name, each in witnesses.items() if each}
            show_json(fields)


def _witness_fields(one: Any, other: Any, answers: Any) -> dict[str, list[Any]]:
    return {"one": list(map(_plain, one)), "other": list(map(_plain, other)), "answers": list(map(_plain, answers))}


def _formula(found: "Relevance", output: Path | None, say: Any) -> dict[str, Any]:
    try:
        rules = found.rules
    except LimitExceeded as error:
        if output:
            raise
        say(str(error))
        return {}
    lines = str(rules).split("\n")
    if len(lines) > _SHOWN_LINES + 1:
        lines[_SHOWN_LINES:] = [
            f"… and {len(lines) - _SHOWN_LINES:,} more lines{'' if output else ': save them with -o'}."
        ]
    say("\n".join(lines))
    if rules.agreement < 1:
        say(f"These rules are right on only {rules.agreement:.1%} of fresh inputs: an input or a threshold is missing.")
    if output:
        rules.save(output)
        say(f"Wrote {output}.")
    return {"rules": str(rules).split("\n"), "agreement": rules.agreement}


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if value != value:  # NaN
        return None
    return value if isinstance(value, str | int | float | None) else str(value)
