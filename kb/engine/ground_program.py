"""The ground program that clingo makes of semantics.lp when the facts are left open."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import clingo

from ..deadline import check_time
from ..support.graphs import components
from .instance import Instance

Body = tuple[int, ...]
"""A conjunction of clingo's program literals: an atom's number, negated for `not`."""
TRUE = 2**62
FALSE = -TRUE
_ATOMS_PER_LOOK = 1024


class Cycle(NamedTuple):
    """Atoms that depend on each other, split by the parity of the negations between them.

    `lower` is the side of holds/1 and `upper` the side of possible/1. Computing each from the other in turn, from
    nothing holding, reaches the answer set that is minimal in holds/1. With no negation inside, `upper` is empty.
    """

    lower: list[int]
    upper: list[int]

    @property
    def atoms(self) -> list[int]:
        return [*self.lower, *self.upper]


class Slice(NamedTuple):
    """The part of a program that some atoms depend on, with constants, copies and twins folded away."""

    steps: list[int | Cycle]
    bodies: dict[int, list[Body]]
    values: dict[int, int]
    """What each atom comes to: TRUE, FALSE, or a program literal of an open atom or of a step."""


class _Recorder(clingo.Observer):
    def __init__(self) -> None:
        self.bodies: dict[int, list[Sequence[int]]] = defaultdict(list)

    def rule(self, choice: bool, head: Sequence[int], body: Sequence[int]) -> None:
        if not choice:
            if head[0] % _ATOMS_PER_LOOK == 0:
                check_time()  # This is the one way to stop the grounder.
            self.bodies[head[0]].append(body)


class Program:
    def __init__(self, instance: Instance, searching: bool = False) -> None:
        self.instance = instance
        count = len(instance.atoms)
        lines = [f"{{fact(1..{count}; -{count}..-1)}}.", *(f"exclusive({each})." for each in instance.exclusive)]
        if searching:
            lines.append("searching.")
        self._solver = instance.solver("".join(lines))
        recorder = _Recorder()
        self._solver.register_observer(recorder, replace=True)
        self._solver.ground()
        self._bodies = dict(recorder.bodies)
        self._atoms: dict[str, dict[int, int]] = {}
        clash = self._solver.symbolic_atoms[clingo.Function("clash")]
        self.clash = clash.literal if clash else FALSE

    def atoms(self, predicate: str) -> Mapping[int, int]:
        """The program's atom for each argument of a unary predicate of semantics.lp."""
        if predicate not in self._atoms:
            found = self._solver.symbolic_atoms.by_signature(predicate, 1)
            self._atoms[predicate] = {atom.symbol.arguments[0].number: atom.literal for atom in found}
        return self._atoms[predicate]

    def slice(self, wanted: Iterable[int], open_atoms: Collection[int]) -> Slice:
        """What is needed to compute `wanted` when no fact outside `open_atoms` is stated."""
        found = Slice([], {}, {atom: atom for atom in open_atoms})
        twins: dict[tuple[Body, ...], int] = {}
        holding = set(self.atoms("holds").values())
        for atoms in components(wanted, self._premises):
            atom = atoms[0]
            if atom in found.values:
                continue
            if len(atoms) > 1:
                found.values.update({each: each for each in atoms})
                found.bodies.update({each: folded(self._bodies[each], found.values) for each in atoms})
                found.steps.append(self._cycle(atoms, holding))
                continue
            bodies = folded([body for body in self._bodies.get(atom, ()) if atom not in body], found.values)
            if (value := plain_value(bodies) or twins.setdefault(tuple(bodies), atom)) == atom:
                found.bodies[atom] = bodies
                found.steps.append(atom)
            found.values[atom] = value
        return found

    def _premises(self, atom: int) -> list[int]:
        return [abs(literal) for body in self._bodies.get(atom, ()) for literal in body]

    def _cycle(self, atoms: list[int], holding: set[int]) -> Cycle:
        members = set(atoms)
        start = next((atom for atom in atoms if atom in holding), atoms[0])
        is_lower, todo = {start: True}, [start]
        for atom in todo:
            for literal in (literal for body in self._bodies[atom] for literal in body):
                if abs(literal) in members and abs(literal) not in is_lower:
                    is_lower[abs(literal)] = is_lower[atom] == (literal > 0)
                    todo.append(abs(literal))
        return Cycle([atom for atom in atoms if is_lower[atom]], [atom for atom in atoms if not is_lower[atom]])


def folded(bodies: Iterable[Sequence[int]], values: Mapping[int, int]) -> list[Body]:
    """The bodies with each atom replaced by its value, leaving out what is settled."""
    found = []
    for body in bodies:
        literals = [values[literal] if literal > 0 else -values[-literal] for literal in body]
        if FALSE not in literals:
            found.append(tuple([literal for literal in literals if literal != TRUE]))
    return found


def plain_value(bodies: Sequence[Body]) -> int | None:
    """The constant or the single literal that the bodies come to, if they do."""
    if not bodies or () in bodies:
        return TRUE if bodies else FALSE
    return bodies[0][0] if len(bodies) == 1 and len(bodies[0]) == 1 else None
