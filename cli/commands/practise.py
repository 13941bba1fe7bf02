from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import FileProblem
from ..coaching import check_place
from ..output import Json, Seed, progress, show, show_json

RULES = {
    "learned": "learned (contextual bandit)",
    "paper": "learned (the paper's rule)",
    "fixed": "fixed (halve or double ε)",
    "random": "random",
    "guided": "random, in the right direction",
}


def practise(
    steps: Annotated[int, typer.Option(min=1, max=100_000, help="Requests to train on, for each seed.")] = 700,
    tests: Annotated[int, typer.Option(min=1, max=100_000, help="Requests to measure each rule on.")] = 200,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="How many times to train and measure.")] = 3,
    seed: Seed = 0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the first seed's weights (.npz).")
    ] = None,
    plots: Annotated[Path | None, typer.Option(help="A folder for plots of the run.")] = None,
    json: Json = False,
) -> None:
    """Train operator selection with a simulated user, and measure it on models that it has not met.

    \b
    advisee practise --steps 2000 -o weights.npz --plots plots
    """
    from ...explain import selection

    if output:
        check_place(output)
    if output and output.suffix.lower() != ".npz":
        raise FileProblem(f"Weights cannot go into {output}.", "End its name in .npz.")
    with progress("Practising") as report:
        practice = selection.practise(steps, tests, range(seed, seed + seeds), report)
    result = practice.as_json()
    if json:
        show_json(result)
    else:
        show(f"Success on {tests:,} requests about unseen models, after {steps:,} in training:")
        for key, name in RULES.items():
            each = ", ".join(f"{rate:.0%}" for rate in result["by_seed"][key])
            by_seed = f"   (by seed: {each})" if seeds > 1 else ""
            show(f"  {name:<31}{result['success'][key]:7.1%}{by_seed}")
        if (ratio := result["failures_against_baseline"]) is not None:
            show(f"The bandit fails {ratio:.2f} times as often as the better of fixed and random.")
    if output:
        selection.save_weights(practice.learners["bandit"], output)
    if plots:
        selection.plot_practice(practice, plots)
