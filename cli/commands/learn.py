from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...grammar.write.phrasing import counted, listed
from ...kb.coaching.options import Strategy, Ties
from ...kb.errors import AdviseeError
from ...kb.files import read_text
from ..coaching import Replacing, check_output
from ..output import FAILED, Json, Seed, progress, show, show_json
from ..policy_options import Bind, bindings

if TYPE_CHECKING:
    from ...kb.coaching.session import Learned, Stretch

_BAR = 30


def learn(
    target: Annotated[Path, typer.Argument(help="The policy that the simulated coach holds.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Where to write the learned policy.")] = None,
    epsilon: Annotated[
        float, typer.Option("--max-error", help="ε: the share of situations that may still need advice.")
    ] = 0.01,
    delta: Annotated[float, typer.Option(help="δ: the chance that the result misses that aim.")] = 0.01,
    situations: Annotated[Path | None, typer.Option(help="A table to draw from, instead of at random.")] = None,
    start: Annotated[Path | None, typer.Option(help="The policy that the learner begins with.")] = None,
    learner: Annotated[
        Strategy, typer.Option(help="The learner; paper is that of Theorem 4.3.")
    ] = Strategy.REMEMBERING,
    active: Annotated[bool, typer.Option("--active", help="The same as --learner active.")] = False,
    ties: Annotated[Ties, typer.Option(help="How the coach picks among objections.")] = Ties.RANDOM,
    max_advice: Annotated[int | None, typer.Option(min=0, help="Give up after this many pieces.")] = None,
    fresh: Annotated[int, typer.Option(min=0, help="Situations on which to measure the result.")] = 2000,
    seed: Seed = 0,
    bind: Bind = None,
    force: Replacing = False,
    json: Json = False,
) -> None:
    """Let a simulated coach teach a policy, one piece of advice at a time.

    The learner never sees TARGET. It stops once, with confidence 1 - δ, it needs advice in at most a share ε of
    situations. Exit status 1: it gave up before that.

    Example: advisee learn phone.prudens -o learned.prudens --seed 1
    """
    from ...grammar.bases.detect import is_base
    from ...grammar.files.loading import load_policy
    from ...kb.coaching import session

    if output:
        check_output(output, [target, situations], (".advice", ".prudens", ".lp"), force=force)
    if is_base(read_text(target)):
        raise AdviseeError(f"{target} is a base, which has no priorities to coach.", "Name a policy.")
    held = load_policy(target, bindings(bind))
    first = start and load_policy(start, bindings(bind))
    contexts = None
    if situations:
        from ...kb.coaching.expected import row_situations
        from ...kb.tables import read_table

        contexts = row_situations(held, read_table(situations))
    with progress("Situations in a row with no advice") as advance:
        result = session.learn(
            held,
            epsilon=epsilon,
            delta=delta,
            seed=seed,
            learner=Strategy.ACTIVE if active else learner,
            ties=ties,
            situations=contexts,
            start=first,
            max_advice=max_advice,
            fresh=fresh,
            watch=lambda so_far, needed: advance(so_far.quiet, needed),
        )
    if output:
        from ...dialogue.coaching.sentences import learned_policy
        from ...grammar.files.saving import save_policy

        save_policy(learned_policy(result.policy, held), output)
    if json:
        show_json(_fields(result) | {"epsilon": epsilon, "delta": delta, "output": output and str(output)})
    else:
        show("\n".join([*_curve(result.stretches()), *_summary(result, epsilon, delta, fresh)]))
        show(f"Wrote {output}." if output else "Nothing was saved. To keep the policy, name a file with -o.")
    raise typer.Exit(0 if result.certified else FAILED)


def _fields(result: "Learned") -> dict[str, Any]:
    plain = ("advice", "rules", "certified", "conformance", "situations", "predictions", "quiet", "kinds")
    return {name: getattr(result, name) for name in plain} | {"curve": [point._asdict() for point in result.curve]}


def _curve(stretches: list["Stretch"]) -> list[str]:
    lines = [f"{'situations':>15}  {'advice':>6}  {'rules':>5}  decided with no advice"]
    for each in stretches:
        span = f"{each.first:,}-{each.last:,}" if each.first < each.last else f"{each.first:,}"
        bar = "#" * int(each.quiet * _BAR)
        lines.append(f"{span:>15}  {each.advice:>6,}  {each.rules:>5,}  {each.quiet:>6.1%} {bar}".rstrip())
    return [*lines, ""]


def _summary(result: "Learned", epsilon: float, delta: float, fresh: int) -> list[str]:
    kinds = listed([f"{count:,} {kind}" for kind, count in result.kinds.most_common()])
    advice = f"{counted(result.advice, 'piece')} of advice ({kinds}) in {counted(result.situations, 'situation')}"
    lines = [f"The learner has {counted(result.rules, 'rule')}, after {advice if result.advice else 'no advice'}."]
    if result.certified:
        lines.append(
            f"The coach had no advice in the last {counted(result.quiet, 'situation')}. So with "
            f"{100 * (1 - delta):.10g}% confidence, it would object in at most {100 * epsilon:.10g}% of situations."
        )
    else:
        lines.append("It gave up while the coach still had advice. Raise --max-advice, or try another --learner.")
    if result.conformance is not None:
        lines.append(f"Measured on {counted(fresh, 'fresh situation')}, it conforms in {result.conformance:.2%}.")
    return lines
