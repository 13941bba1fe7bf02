"""From a situation: the smallest changes that reach a goal, and the unknown facts that can still change an answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from ..deadline import time_limit
from ..logic.expressions import valued
from ..logic.matching import match
from ..logic.ranges import Range
from ..logic.rules import Conjunction, Literal, Rule, Term, measure, variables
from ..policy import Policy
from .appraisal import differing
from .diff import decided_by
from .goals import Way, add_goals
from .universe import Universe
from .worlds import SECONDS, Search, Witness

MAX_WAYS = 3
_GOAL = Literal("?goal")


class FactChange(NamedTuple):
    fact: Literal
    stated: bool = True
    """False if the fact has to be taken back, with nothing in its place."""


class Ways(NamedTuple):
    changes: list[list[FactChange]]
    exact: bool
    """Whether it is proved that there is no way, if none was found."""


class OpenInputs(NamedTuple):
    inputs: list[Literal | Term]
    exact: bool
    """Whether it is proved that there are no others."""


def changes_for(
    policy: Policy,
    situation: Sequence[Literal],
    goal: Sequence[Conjunction],
    seconds: float = SECONDS,
    fixed: Sequence[Literal] = (),
    *,
    individuals: int = 0,
    any_facts: bool = False,
) -> Ways:
    """The smallest sets of changes after which one of the conjunctions holds."""
    with time_limit(seconds):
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
        search = Search(universe, [_GOAL])
        add_goals(search, {"0": [Way([(0, _GOAL)])]})
        present, found = search.present, []
        while (
            len(found) < MAX_WAYS and (witness := search.witness("0", partial(_reaches, search, situation))) is not None
        ):
            changed = [variable for variable in search.variables if witness.get(variable) != present.get(variable)]
            found.append(list(_widened(search, witness, changed)))
            # The next way has to leave at least one of these as it is.
            search.forbid(search.circuit.gate([[-search.chosen(each, present.get(each)) for each in changed]]))
        return Ways(found, search.scope().exact)


def _reaches(search: Search, situation: Sequence[Literal], witness: Witness) -> bool:
    varied = {key for each in search.variables for key in ([each, -each] if isinstance(each, Literal) else [each])}
    kept = [each for each in situation if varied.isdisjoint(each.quantities or [each])]
    return search.universe.replayed([*kept, *search.universe.examples, *search.facts_of(witness)])[0].holds(_GOAL)


def open_inputs(
    policy: Policy,
    situation: Sequence[Literal],
    answers: Sequence[Sequence[Conjunction]],
    seconds: float = SECONDS,
    fixed: Sequence[Literal] = (),
) -> OpenInputs:
    """The unknown atoms and quantities on which, for some values of the other unknowns, one of the `answers` turns.

    An answer that is just a `value_atom` is the value of that quantity.
    """
    with time_limit(seconds):
        values = [answer[0][0] for answer in answers if answer and answer[0] and valued(answer[0][0]) is not None]
        answers = [answer for answer in answers if not any(answer[:1] == [(each,)] for each in values)]
        goals = [Literal(f"?goal {index}") for index in range(len(answers))]
        probes = [Rule("", body, goal) for goal, answer in zip(goals, answers, strict=True) for body in answer]
        outputs = [*values, *(each for answer in answers for body in answer for each in body)]
        universe = Universe([policy], probes, individuals=0, outputs=outputs, fixed=[*situation, *fixed])
        for each in [each for each in values if variables(each.arguments)]:
            decided = decided_by(universe.versions[0].policy.rules)
            values += (ground for ground in decided if match(each, ground) is not None)
        asked = [each.arguments[0] for each in values if not variables(each.arguments)]
        search = Search(universe, [*goals, *values], asked=asked)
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
            stated = {q: search.amounts(q, choice) for q in search.stated if q == variable}
            varied, appraisal = world.varied(inputs, goals, stated)
            changed = (
                differing(search.calculator, world.appraisal.value(each), appraisal.value(each)) for each in asked
            )
            exports += [("unequal", (v,), _any(search, changed))]
            facts.append(f"appraise(step,{v},{v + 1}).")
            exports += [("holds", (v + 1, search.number(goal)), world.value("holds", goal, varied)) for goal in goals]
            exports += [("clash", (v + 1,), world.copy.value(world.program.clash, varied))]
            facts += [f"compare(step,{v},0,{v + 1},{search.number(goal)})." for goal in goals]
        search.show("holds", 0, goals)
        search.export(exports)
        search.ground("search_diff", facts)
        found = search.reachable(map(str, range(len(search.variables))))
        return OpenInputs([each for v, each in enumerate(search.variables) if str(v) in found], search.scope().exact)


def _widened(search: Search, witness: Witness, changed: list[Literal | Term]) -> Iterator[FactChange]:
    """The changes, each value found for a quantity as all that would do: "above 700", not "701"."""
    picks = {
        variable: {option: search.picks[v, o] for o, option in reversed(list(enumerate(options)))}
        for v, (variable, options) in enumerate(search.space.variables.items())
    }
    allowed = {variable: search.chosen(variable, witness.get(variable)) for variable in picks}
    for variable in changed:
        chosen = witness.get(variable)
        if chosen is None:
            yield FactChange(search.present[variable].fact, False)
            continue
        # Each has to do with all the values allowed so far, or two ranges could promise more than the rules do.
        others = [value for each, value in allowed.items() if each != variable]
        if not search.scope().exact:
            yield FactChange(chosen.fact)
            continue
        if chosen.is_free:
            wide = search.stretch("0", chosen.fact, others)
            allowed[variable] = search.among(variable, wide) if wide else allowed[variable]
            yield FactChange(
                measure(chosen.fact.arguments[0], wide) if wide and wide.complement().cuts else chosen.fact
            )
            continue
        cells: dict[Range, list[int]] = defaultdict(list)
        for option, atom in picks[variable].items():
            if option.cell and chosen.cell and option.cell.unit == chosen.cell.unit:
                cells[option.cell].append(atom)
        works = [cell for cell, atoms in cells.items() if search.is_certain("0", [*others, _any(search, atoms)])]
        if chosen.cell not in works:
            yield FactChange(chosen.fact)
            continue
        allowed[variable] = _any(search, (atom for cell in works for atom in cells[cell]))
        wide = reduce(Range.union, works)
        yield FactChange(measure(chosen.fact.arguments[0], wide) if wide.complement().cuts else chosen.fact)


def _any(search: Search, atoms: Iterable[int]) -> int:
    return search.circuit.gate([atom] for atom in atoms)
