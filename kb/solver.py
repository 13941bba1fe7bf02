"""The way to clingo: a solver with some of the programs in encodings/ loaded."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import clingo

from .deadline import check_time

ENCODINGS = Path(__file__).parent.parent / "encodings"


@cache
def encoding(name: str) -> str:
    return (ENCODINGS / f"{name}.lp").read_text(encoding="utf-8")


def control(*names: str, options: Sequence[str] = ()) -> clingo.Control:
    check_time()
    solver = clingo.Control(["--warn=none", *options])
    for name in names:
        solver.add(encoding(name))
    return solver


def wait_for(handle: clingo.SolveHandle) -> None:
    """In slices, so that Ctrl-C and the time limit are noticed. To leave the handle cancels its search."""
    while not handle.wait(0.05):
        check_time()
