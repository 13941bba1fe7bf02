"""How to work out a cycle of a ground program: the order of its atoms, and which of them tell that it has settled.

evaluator.py follows this plan on truth values and bits, and kb/analysis/circuit.py on gates for a solver.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..support.graphs import components
from .ground_program import Body, Cycle


class Repeat(NamedTuple):
    """From all `feedback` atoms false, go through the steps until those stop changing. They can only become true."""

    feedback: list[int]
    steps: list["int | Repeat"]


def plan_of(cycle: Cycle, bodies: Mapping[int, list[Body]]) -> list[int | Repeat]:
    steps = [*_least_model(cycle.upper, bodies), *_least_model(cycle.lower, bodies)]
    read = {-literal for atom in cycle.upper for body in bodies[atom] for literal in body}
    feedback = [atom for atom in cycle.lower if atom in read]
    return [Repeat(feedback, steps)] if feedback else steps


def _least_model(atoms: list[int], bodies: Mapping[int, list[Body]]) -> Iterator[int | Repeat]:
    members = set(atoms)

    def premises(atom: int) -> list[int]:
        return [literal for body in bodies[atom] for literal in body if literal in members]

    for loop in components(atoms, premises):
        place = {atom: index for index, atom in enumerate(loop)}
        early = {each: None for atom in loop for each in premises(atom) if place.get(each, -1) >= place[atom]}
        yield from [Repeat(list(early), list(loop))] if early else loop
