"""Ground programs of semantics.lp, added to a search's solver as one program without cycles.

Equal parts are added once, so two policies that differ in one rule share everything that the rule does not reach, and
the solver never has to prove those parts equal. A cycle is unrolled until one more round provably changes nothing,
which leaves the grounded model as the only answer.
"""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from functools import cached_property
from heapq import heapify, heappop, heappush

import clingo

from ..deadline import check_time
from ..engine.fixpoints import Repeat, plan_of
from ..engine.ground_program import FALSE, TRUE, Body, Cycle, Slice, folded, plain_value

_FIRST_GATE = 2**40
_SMALL_CYCLE = 2

Values = MutableMapping[int, int]
"""For each atom of a ground program: TRUE, FALSE, one of the solver's literals, or a gate or its negation."""


class Circuit:
    def __init__(self, solver: clingo.Control, is_possible: Callable[[int], bool]) -> None:
        self._solver, self._is_possible = solver, is_possible
        self._gates: dict[frozenset[Body], int] = {}
        self._bodies: list[frozenset[Body]] = []
        self._atoms: dict[int, int] = {}

    def gate(self, bodies: Iterable[Iterable[int]]) -> int:
        """A disjunction of conjunctions."""
        sets = ({*body} - {TRUE} for body in bodies)
        key = frozenset(
            tuple(sorted(body)) for body in sets if FALSE not in body and not any(-each in body for each in body)
        )
        if (found := plain_value(list(key)) or self._gates.get(key)) is None:
            found = self._gates[key] = _FIRST_GATE + len(self._bodies)
            self._bodies.append(key)
        return found

    def literal(self, value: int, backend: clingo.Backend) -> int:
        """The solver's literal for a value. Gates reach the solver only once something needs them."""
        todo = [abs(value)]
        while todo:
            gate = todo[-1]
            bodies = (
                [()]
                if gate == TRUE
                else self._bodies[gate - _FIRST_GATE]
                if gate >= _FIRST_GATE and gate not in self._atoms
                else None
            )
            if bodies is None or gate in self._atoms:
                todo.pop()
            elif missing := [
                abs(each)
                for body in bodies
                for each in body
                if abs(each) >= _FIRST_GATE and abs(each) not in self._atoms
            ]:
                todo += missing
            else:
                atom = self._atoms[todo.pop()] = backend.add_atom()
                for body in bodies:
                    backend.add_rule([atom], [self._known(each) for each in body])
        return self._known(value)

    def run(self, step: int | Cycle | Repeat, program: Slice, values: Values) -> None:
        if isinstance(step, int):
            values[step] = self.gate(folded(program.bodies[step], values))
        elif isinstance(step, Repeat):
            self._unroll(step, program, values)
        else:
            for each in plan_of(step, program.bodies):
                self.run(each, program, values)

    def _known(self, value: int) -> int:
        atom = self._atoms.get(abs(value), abs(value))
        return atom if value > 0 else -atom

    def _unroll(self, repeat: Repeat, program: Slice, values: Values) -> None:
        """Each round can only add to the feedback, so its size bounds the rounds."""
        feedback = repeat.feedback
        values.update(dict.fromkeys(feedback, FALSE))
        for _ in range(len(feedback) + 1):
            check_time()
            before = [values[atom] for atom in feedback]
            for step in repeat.steps:
                self.run(step, program, values)
            grown = self.gate((values[atom], -old) for atom, old in zip(feedback, before, strict=True))
            if grown == FALSE:
                return
            if len(feedback) > _SMALL_CYCLE:
                with self._solver.backend() as backend:
                    literal = self.literal(grown, backend)
                if not self._is_possible(literal):
                    return


class Copy:
    """One ground program inside a circuit."""

    def __init__(self, circuit: Circuit, program: Slice, inputs: Mapping[int, int]) -> None:
        self.circuit, self.program = circuit, program
        self.values: Values = dict(inputs)
        for count, step in enumerate(program.steps):
            if count % 1000 == 0:
                check_time()
            circuit.run(step, program, self.values)

    def value(self, atom: int, values: Values | None = None) -> int:
        literal = self.program.values.get(atom, FALSE)
        if abs(literal) == TRUE:
            return literal
        found = (self.values if values is None else values)[abs(literal)]
        return found if literal > 0 else -found

    def varied(self, inputs: Mapping[int, int], wanted: Iterable[int] | None, start: Values | None = None) -> Values:
        """The values with some inputs replaced, worked out only as far as the `wanted` atoms, if any are named."""
        check_time()
        places, users = self._wiring
        before = self.values if start is None else start
        values = ChainMap(dict(inputs), before)
        needed = (places.get(abs(self.program.values.get(atom, FALSE)), -1) for atom in wanted or ())
        last = len(self.program.steps) if wanted is None else max(needed, default=-1)
        queued = {place for atom in inputs if inputs[atom] != before.get(atom) for place in users[atom]}
        heapify(todo := list(queued))
        while todo and todo[0] <= last:
            step = self.program.steps[heappop(todo)]
            self.circuit.run(step, self.program, values)
            for atom in _atoms_of(step):
                for place in users[atom] - queued if values[atom] != before[atom] else ():
                    queued.add(place)
                    heappush(todo, place)
        return values

    def is_on_cycle(self, atom: int) -> bool:
        place = self._wiring[0].get(abs(self.program.values.get(atom, FALSE)))
        return place is not None and isinstance(self.program.steps[place], Cycle)

    @cached_property
    def _wiring(self) -> tuple[dict[int, int], dict[int, set[int]]]:
        """The step that gives each atom, and the steps that read it."""
        places, users = {}, defaultdict(set)
        for place, step in enumerate(self.program.steps):
            for atom in _atoms_of(step):
                places[atom] = place
                for literal in (literal for body in self.program.bodies[atom] for literal in body):
                    users[abs(literal)].add(place)
        return places, users


def _atoms_of(step: int | Cycle) -> list[int]:
    return [step] if isinstance(step, int) else step.atoms
