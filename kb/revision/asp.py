"""Running the programs of revision. Their facts hold only numbers and fixed words, never a user's text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import clingo

from ..solver import control, wait_for

Atoms = dict[str, list[tuple]]


def solve(programs: tuple[str, ...], facts: Iterable[str], options: Sequence[str] = ()) -> Atoms | None:
    """The shown atoms of the best answer set that was found, as sorted arguments by predicate."""
    text = "".join(f"{fact}.\n" for fact in facts)
    # The search for counterexamples puts the same small questions thousands of times.
    return (_remembered if len(text) < 1000 else _solve)(programs, text, tuple(options))


def derive(program: str, facts: Iterable[str]) -> Atoms:
    """The same for a stratified program, which has exactly one answer set."""
    atoms = solve((program,), facts)
    assert atoms is not None
    return atoms


def _solve(programs: tuple[str, ...], facts: str, options: tuple[str, ...]) -> Atoms | None:
    solver = control(*programs, options=options)
    solver.add(facts)
    solver.ground()
    with solver.solve(async_=True) as handle:
        wait_for(handle)
        if not (handle.get().satisfiable and (model := handle.last())):
            return None
        shown = model.symbols(shown=True)
    atoms: Atoms = defaultdict(list)
    for symbol in sorted(shown):
        atoms[symbol.name].append(tuple(map(_value, symbol.arguments)))
    return atoms


def _value(symbol: clingo.Symbol) -> object:
    text = str(symbol)
    return int(text) if text.isdigit() else text


_remembered = lru_cache(maxsize=8192)(_solve)
