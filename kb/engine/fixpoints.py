"""The order in which to work out a cycle of a ground program, and which atoms tell that it has settled."""

from collections.abc import Iterator, Mapping

from ..support.graphs import components
from .ground_program import Body, Cycle


def alternating_feedback(cycle: Cycle, bodies: Mapping[int, list[Body]]) -> list[int]:
    """The atoms of the lower side that the upper side reads."""
    read = {-literal for atom in cycle.upper for body in bodies[atom] for literal in body}
    return [atom for atom in cycle.lower if atom in read]


def positive_loops(atoms: list[int], bodies: Mapping[int, list[Body]]) -> Iterator[tuple[list[int], list[int]]]:
    """The loops of one side in order, each with the atoms that a pass over it reads before it gives them."""
    members = set(atoms)

    def premises(atom: int) -> list[int]:
        return [literal for body in bodies[atom] for literal in body if literal in members]

    for loop in components(atoms, premises):
        place = {atom: index for index, atom in enumerate(loop)}
        yield loop, list({each: None for atom in loop for each in premises(atom) if place.get(each, -1) >= place[atom]})
