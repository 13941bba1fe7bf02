"""From a situation: the smallest changes that reach a goal, and the unknown facts that can still change an answer."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ..policy import Policy
from ..ranges import Range
from ..rules import Conjunction, Literal, Rule, Term, measure
from .goals import Way, add_goals
from .search import SECONDS, Search, Witness
from .universe import Universe

MAX_WAYS = 3
_GOAL = Literal("?goal")


class Change(NamedTuple):
    fact: Literal
    stated: bool = True
    """False if the fact has to be taken back, with nothing in its place."""


def changes_for(
    policy: Policy,
    situation: Sequence[Literal],
    goal: Sequence[Conjunction],
    seconds: float = SECONDS,
    fixed: Sequence[Literal] = (),
) -> list[list[Change]]:
    """The smallest sets of changes after which one of the conjunctions holds. None at all means that none can."""
    outputs = [literal for body in goal for literal in body]
    universe = Universe(
        [policy], [Rule("", body, _GOAL) for body in goal], situation, individuals=0, outputs=outputs, fixed=fixed
    )
    search = Search(universe, seconds, [_GOAL])
    add_goals(search, {"0": [Way([(0, _GOAL)])]})
    present = {
        variable: option
        for variable, options in search.space.variables.items()
        for option in options
        if option.fact in universe.present
    }
    found: list[list[Change]] = []
    while len(found) < MAX_WAYS and (witness := search.smallest("0")) is not None:
        changed = [variable for variable in search.variables if witness.get(variable) != present.get(variable)]
        found.append(
            [
                Change(_widened(search, witness, each)) if each in witness else Change(present[each].fact, False)
                for each in changed
            ]
        )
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
        picks = search.picks | {(v, o): atom for o, atom in enumerate(search.free_choice(len(options)))}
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
    return search.circuit.gate([search.picks[v, o]] for o in range(len(options)))


def _widened(search: Search, witness: Witness, variable: Literal | Term) -> Literal:
    """The value found for a quantity, as all the values that would do: "above 700", not "701"."""
    chosen, options = witness[variable], search.space.variables[variable]
    if chosen.cell is None:
        return chosen.fact
    v = search.variables.index(variable)
    others = [
        atom if witness.get(search.variables[w]) == search.space.variables[search.variables[w]][o] else -atom
        for (w, o), atom in search.picks.items()
        if w != v
    ]
    works: dict[Range, bool] = {}
    for o, option in enumerate(options):
        if option.cell and option.cell.unit == chosen.cell.unit:
            works[option.cell] = works.get(option.cell, True) and search.is_reached("0", [*others, search.picks[v, o]])
    if not works[chosen.cell]:
        return chosen.fact
    return measure(chosen.fact.arguments[0], reduce(Range.union, (cell for cell, found in works.items() if found)))
