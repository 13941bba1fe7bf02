"""The solvers under a search: clingo over situations.lp, and z3 beside it once there is arithmetic."""

from collections.abc import Iterable, Sequence
from typing import Any

import clingo

from ..deadline import check_time
from ..engine.ground_program import FALSE
from ..solver import control, encoding, wait_for
from .circuit import Circuit
from .smt import Smt, any_of, truth
from .spans import Calculator


class Solvers:
    def __init__(self, has_arithmetic: bool) -> None:
        self._exported: set[tuple[str, tuple[int, ...]]] = set()
        self._parts = 0
        self._solver = control("situations", options=["--opt-strategy=usc,oll,disjoint,succinct"])
        self._solver.enable_cleanup = False
        self._smt = Smt()
        if has_arithmetic:
            self._solver.register_observer(self._smt)
        self.circuit = Circuit(self._solver, lambda literal: self._answer([literal]) is not None)
        self.calculator = Calculator(self._solver, self.circuit, self._smt)

    def forbid(self, value: int) -> None:
        if value != FALSE:
            with self._solver.backend() as backend:
                backend.add_rule([], [self.circuit.literal(value, backend)])

    def free_choice(self, count: int, required: bool) -> list[int]:
        """New atoms of which at most one is true, or exactly one."""
        with self._solver.backend() as backend:
            atoms = [backend.add_atom() for _ in range(count)]
            backend.add_rule(atoms, choice=True)
            backend.add_weight_rule([], 2, [(atom, 1) for atom in atoms])
            if required:
                backend.add_rule([], [-atom for atom in atoms])
        return atoms

    def export(self, atoms: Iterable[tuple[str, tuple[int, ...], int]]) -> None:
        """Name values for the search programs: a predicate, its arguments and the value."""
        new = {
            (name, arguments): value
            for name, arguments, value in atoms
            if value != FALSE and (name, arguments) not in self._exported
        }
        self._exported.update(new)
        # The grounder's indexes miss atoms that are named through the backend, so it declares them itself.
        self._add("".join(f"{{{name}({','.join(map(str, arguments))})}}." for name, arguments in new))
        named = [
            self._solver.symbolic_atoms[clingo.Function(name, [*map(clingo.Number, arguments)])]
            for name, arguments in new
        ]
        pairs = [(atom.literal, value) for atom, value in zip(named, new.values(), strict=True) if atom]
        with self._solver.backend() as backend:
            for atom, value in pairs:
                literal = self.circuit.literal(value, backend)
                backend.add_rule([], [atom, -literal])
                backend.add_rule([], [-atom, literal])

    def show_unequal(self, key: int, differing: int) -> None:
        self.export([("unequal", (key,), differing)])

    def ground(self, program: str, facts: Iterable[str]) -> None:
        """Add one of the search programs. The atoms that it reads have to be exported first."""
        self._add(encoding(program) + "".join(facts))

    def reachable(self, keys: Iterable[str]) -> set[str]:
        """The K for which can(K) is true in some situation: the brave consequences."""
        literals = {key: literal for key in keys if (literal := self._can(key))}
        if not literals:
            return set()
        if self._smt.is_needed:
            rest = list(literals.values())
            while rest and self._smt.is_possible([any_of(map(truth, rest))]):
                check_time()
                rest = [each for each in rest if not self._smt.is_true(each)]
            return {key for key, literal in literals.items() if literal not in rest}
        self._solver.replace_project(list(literals.values()))
        true = self._answer([], list(literals.values()), "brave") or ()
        return {key for key, literal in literals.items() if literal in true}

    def is_certain(self, key: str, values: Sequence[int]) -> bool:
        """Whether the values can hold together, and can(key) is true wherever they do."""
        literal = self._can(key)
        return bool(literal) and not self.is_possible([-literal, *values]) and self.is_possible(values)

    def is_possible(self, values: Iterable[int]) -> bool:
        """Whether some situation makes all these values of the circuit true."""
        check_time()
        if self._smt.is_needed:
            return self._smt.is_possible(list(map(truth, self._literals(values))))
        return self._answer(self._literals(values)) is not None

    def _literals(self, values: Iterable[int]) -> list[int]:
        if not (values := list(values)):
            return []
        with self._solver.backend() as backend:
            return [self.circuit.literal(value, backend) for value in values]

    def _add(self, text: str) -> None:
        self._parts += 1
        self._solver.add(f"part{self._parts}", ["step"], text)
        self._solver.ground([(f"part{self._parts}", [clingo.Number(self._parts)])])

    def _can(self, key: str) -> int:
        atom = self._solver.symbolic_atoms[clingo.parse_term(f"can({key})")]
        return atom.literal if atom else 0

    def _answer(self, assumptions: Sequence[int], read: Sequence[int] = (), wanted: str = "any") -> set[int] | None:
        """Which of `read` are true in any answer, in an optimal one, or bravely; None if there is no answer.

        This is clingo alone, to which a comparison of numbers may go either way.
        """
        check_time()
        settings: Any = self._solver.configuration.solve
        settings.opt_mode = "opt" if wanted == "optimal" else "ignore"
        settings.models = 1 if wanted == "any" else 0
        settings.enum_mode, settings.project = ("brave", "project") if wanted == "brave" else ("auto", "no")
        with self._solver.solve(list(assumptions), async_=True) as handle:
            wait_for(handle)
            model = handle.last() if handle.get().satisfiable else None
            return model and set(filter(model.is_consequence if wanted == "brave" else model.is_true, read))
