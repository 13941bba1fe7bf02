"""Questions about a forest for a general SAT solver: clasp, with its native weight constraint."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import clingo
import numpy as np

from ...kb.solver import control
from .forest import Categories, Forest, Region, Stretches
from .prover import GaveUp


class _Choice(NamedTuple):
    """An order encoding of one input."""

    codes: np.ndarray
    """The first of each run of values that the leaves do not tell apart."""
    reaches: list[int]
    """For each run, the atom that says that the value is in it or in a later one."""
    needs: list[int]
    """For each leaf, the atom that says that the value reaches it."""

    def code(self, model: clingo.Model) -> int:
        return int(self.codes[sum(map(model.is_true, self.reaches)) - 1])


def certified(forest: Forest, region: Region, own: int) -> bool:
    """A second proof of a rule: whether "some point of the region gets another class" is unsatisfiable."""
    leaves = np.flatnonzero(np.all(list(forest.reached(region)), axis=0))
    for rival in (rival for rival in range(forest.class_count) if rival != own):
        solver = control(options=["--models=0"])
        with solver.backend() as backend:
            choices = [_choose(backend, axis, codes, leaves) for axis, codes in zip(forest.axes, region, strict=True)]
            atoms = _leaf_atoms(backend, choices)
            _require_a_chance(backend, forest, leaves, atoms, rival, against=own)
        # The leads are rounded up, so each model is put to the floats before it counts.
        for model in _models(solver, math.inf):
            true = np.array(list(map(model.is_true, atoms.tolist())))
            if forest.vote(leaves[true]) != own:
                return False
            model.context.add_nogood(atoms[true].tolist())
    return True


def differing_pair(forest: Forest, index: int, own: int | None, rising: bool, deadline: float) -> np.ndarray | None:
    """The codes of two points that differ in one input and get different classes, or None if there are none.

    With `own`, the first has that class, and the second a higher value if `rising`, or else a lower one.
    """
    region = [np.arange(coding.size) for coding in forest.codings]
    if own is not None:
        region[index] = region[index][forest.codings[index].offset :]
    leaves = np.flatnonzero(np.all(list(forest.reached(region)), axis=0))
    for first, second in permutations(range(forest.class_count), 2):
        if first != own if own is not None else first > second:
            continue
        solver = control(options=["--models=0"])
        with solver.backend() as backend:
            one = [_choose(backend, axis, codes, leaves) for axis, codes in zip(forest.axes, region, strict=True)]
            other = [*one[:index], _choose(backend, forest.axes[index], region[index], leaves), *one[index + 1 :]]
            if own is not None:
                lower, higher = (one[index], other[index]) if rising else (other[index], one[index])
                for low, high in zip(lower.reaches, higher.reaches[1:], strict=False):
                    backend.add_rule([], [low, -high])
            atoms = [_leaf_atoms(backend, choices) for choices in (one, other)]
            for copy, winner in zip(atoms, (first, second), strict=True):
                for loser in (each for each in range(forest.class_count) if each != winner):
                    _require_a_chance(backend, forest, leaves, copy, winner, against=loser)
        for model in _models(solver, deadline):
            true = [np.array(list(map(model.is_true, copy.tolist()))) for copy in atoms]
            wrong = [
                copy[flags]
                for copy, flags, winner in zip(atoms, true, (first, second), strict=True)
                if forest.vote(leaves[flags]) != winner
            ]
            if not wrong:
                return np.array([[choice.code(model) for choice in choices] for choices in (one, other)])
            model.context.add_nogood(wrong[0].tolist())
    return None


def _models(solver: clingo.Control, deadline: float) -> Iterator[clingo.Model]:
    with solver.solve(yield_=True, async_=True) as handle:
        while time.monotonic() < deadline:
            handle.resume()
            while not handle.wait(0.1):  # Short waits let Ctrl-C through.
                if time.monotonic() > deadline:
                    raise GaveUp
            if (model := handle.model()) is None:
                return
            yield model
    raise GaveUp


def _choose(backend: clingo.Backend, axis: Categories | Stretches, codes: np.ndarray, leaves: np.ndarray) -> _Choice:
    starts, takes = axis.groups(codes, leaves, len(codes) + 1)
    reaches = [backend.add_atom() for _ in range(len(takes) + 1)]
    backend.add_rule([reaches[0]])
    backend.add_rule(reaches[1:-1], choice=True)
    for lower, higher in pairwise(reaches):
        backend.add_rule([], [higher, -lower])
    sets, set_of = np.unique(takes.T, axis=0, return_inverse=True)
    atoms = [backend.add_atom() for _ in sets]
    for atom, members in zip(atoms, sets, strict=True):
        for start, stop in np.flatnonzero(np.diff(members, prepend=False, append=False)).reshape(-1, 2).tolist():
            backend.add_rule([atom], [reaches[start], -reaches[stop]])
    return _Choice(codes[starts], reaches, [atoms[which] for which in set_of.ravel().tolist()])


def _leaf_atoms(backend: clingo.Backend, choices: Sequence[_Choice]) -> np.ndarray:
    atoms = []
    for path in zip(*(choice.needs for choice in choices), strict=True):
        atoms.append(backend.add_atom())
        backend.add_rule(atoms[-1:], path)
    return np.array(atoms)


def _require_a_chance(
    backend: clingo.Backend, forest: Forest, leaves: np.ndarray, atoms: np.ndarray, winner: int, *, against: int
) -> None:
    """The class `against` must not be sure to beat the `winner`."""
    leads, limit = forest.margins(against, winner)
    # "This tree leads by at least so much" propagates far better than a sum over single leaves.
    steps = []
    for tree in range(forest.tree_count):
        mine = forest.tree[leaves] == tree
        reaches = {lead: backend.add_atom() for lead in np.unique(leads[leaves[mine]]).tolist()}
        for atom, lead in zip(atoms[mine].tolist(), leads[leaves[mine]].tolist(), strict=True):
            backend.add_rule([reaches[lead]], [atom])
        for lower, higher in pairwise(reaches):
            backend.add_rule([reaches[lower]], [reaches[higher]])
            steps.append((reaches[higher], higher - lower))
        limit -= min(reaches)
    backend.add_weight_rule([wins := backend.add_atom()], limit + 1, steps)
    backend.add_rule([], [-wins])
