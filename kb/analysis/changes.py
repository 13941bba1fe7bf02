"""From a situation: the smallest changes that reach a goal, and the unknown facts that can still change an answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from ..logic.ranges import Range
from ..logic.rules import Conjunction, Literal, Rule, Term, measure
from ..policy import Policy
from .goals import Way, add_goals
from .universe import Universe
from .worlds import SECONDS, Search, Witness

MAX_WAYS = 3
_GOAL = Literal("?goal")


class FactChange(NamedTuple):
    fact: Literal
    stated: bool = True
    """False if the fact has to be taken back, with nothing in its place."""


def changes_for(
    policy: Policy,
    situation: Sequence[Literal],
    goal: Sequence[Conjunction],
    seconds: float = SECONDS,
    fixed: Sequence[Literal] = (),
    *,
    individuals: int = 0,
    any_facts: bool = False,
) -> list[list[FactChange]]:
    """The smallest sets of changes after which one of the conjunctions holds. None at all means that none can."""
    outputs = [literal for body in goal for literal in body]
    universe = Universe(
        [policy],
        [Rule("", body, _GOAL) for body in goal],
        situation,
        individuals=individuals,
        any_facts=any_facts,
        outputs=outputs,
        fixed=fixed,
    )
    search = Search(universe, seconds, [_GOAL])
    add_goals(search, {"0": [Way([(0, _GOAL)])]})
    present, found = search.present, []
    while len(found) < MAX_WAYS and (witness := search.smallest("0")) is not None:
        changed = [variable for variable in search.variables if witness.get(variable) != present.get(variable)]
        found.append(list(_widened(search, witness, changed)))
        # The next way has to leave at least one of these as it is.
        search.forbid(search.circuit.gate([[_differs(search, variable, present) for variable in changed]]))
    return found


def open_inputs(
    policy: Policy,
    situation: Sequence[Literal],
    answers: Sequence[Sequence[Conjunction]],
    seconds: float = SECONDS,
    fixed: Sequence[Literal] = (),
) -> list[Literal | Term]:
    """The unknown atoms and quantities on which, for some values of the other unknowns, one of the `answers` turns."""
    goals = [Literal(f"?goal {index}") for index in range(len(answers))]
    probes = [Rule("", body, goal) for goal, answer in zip(goals, answers, strict=True) for body in answer]
    outputs = [literal for answer in answers for body in answer for literal in body]
    universe = Universe([policy], probes, individuals=0, outputs=outputs, fixed=[*situation, *fixed])
    search = Search(universe, seconds, goals)
    world, space, exports, facts = search.worlds[0], search.space, [], []
    settling: dict[Literal, list[tuple[int, int]]] = {}
    for v, options in enumerate(space.variables.values()):
        for o, option in enumerate(options):
            for literal in space.settled(option.fact):
                settling.setdefault(literal, []).append((v, o))
    for v, (variable, options) in enumerate(space.variables.items()):
        # A second world, in which only this variable may have another value.
        choice = search.free_choice(len(options), variable in space.pinned)
        picks = search.picks | {(v, o): atom for o, atom in enumerate(choice)}
        inputs = {
            each: search.circuit.gate([picks[pick]] for pick in ways)
            for each, ways in settling.items()
            if any(pick[0] == v for pick in ways)
        }
        for atom in (each for each in space.differences if variable in each.quantities):
            left, right = map(search.variables.index, atom.quantities)
            for literal in (atom, -atom):
                inputs[literal] = search.circuit.gate(
                    (picks[left, i], picks[right, j])
                    for i, j, truth in space.compared(atom)
                    if truth == literal.positive
                )
        values = world.varied(inputs, goals)
        exports += [("holds", (v + 1, search.number(goal)), world.value("holds", goal, values)) for goal in goals]
        exports += [("clash", (v + 1,), world.copy.value(world.program.clash, values))]
        facts += [f"compare(step,{v},0,{v + 1},{search.number(goal)})." for goal in goals]
    search.show("holds", 0, goals)
    search.export(exports)
    search.ground("search_diff", facts)
    found = search.reachable(map(str, range(len(search.variables))))
    return [variable for v, variable in enumerate(search.variables) if str(v) in found]


def _differs(search: Search, variable: Literal | Term, present: Witness) -> int:
    v, options = search.variables.index(variable), search.space.variables[variable]
    if variable in present:
        return -search.picks[v, options.index(present[variable])]
    return _any(search, (search.picks[v, o] for o in range(len(options))))


def _widened(search: Search, witness: Witness, changed: list[Literal | Term]) -> Iterator[FactChange]:
    """The changes, each value found for a quantity as all that would do: "above 700", not "701"."""
    picks = {
        variable: {option: search.picks[v, o] for o, option in reversed(list(enumerate(options)))}
        for v, (variable, options) in enumerate(search.space.variables.items())
    }
    allowed = {
        variable: atoms[witness[variable]] if variable in witness else -_any(search, atoms.values())
        for variable, atoms in picks.items()
    }
    for variable in changed:
        chosen = witness.get(variable)
        if chosen is None:
            yield FactChange(search.present[variable].fact, False)
            continue
        cells: dict[Range, list[int]] = defaultdict(list)
        for option, atom in picks[variable].items():
            if option.cell and chosen.cell and option.cell.unit == chosen.cell.unit:
                cells[option.cell].append(atom)
        # Each has to do with all the values allowed so far, or two ranges could promise more than the rules do.
        others = [value for each, value in allowed.items() if each != variable]
        works = [cell for cell, atoms in cells.items() if search.is_certain("0", [*others, _any(search, atoms)])]
        if chosen.cell not in works:
            yield FactChange(chosen.fact)
            continue
        allowed[variable] = _any(search, (atom for cell in works for atom in cells[cell]))
        wide = reduce(Range.union, works)
        yield FactChange(measure(chosen.fact.arguments[0], wide) if wide.complement().cuts else chosen.fact)


def _any(search: Search, atoms: Iterable[int]) -> int:
    return search.circuit.gate([atom] for atom in atoms)
