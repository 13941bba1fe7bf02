"""A second proof of a forest's rule, by a general SAT solver: clasp, with its native weight constraint."""

from collections.abc import Sequence
from itertools import pairwise

import clingo
import numpy as np

from ...kb.solver import control
from .forest import Categories, Forest, Region, Stretches


def certified(forest: Forest, region: Region, own: int) -> bool:
    """Whether "some point of the region gets another class" is unsatisfiable."""
    leaves = np.flatnonzero(np.all(list(forest.reached(region)), axis=0))
    rivals = (rival for rival in range(forest.shares.shape[1]) if rival != own)
    return not any(_rival_wins(forest, region, leaves, own, rival) for rival in rivals)


def _rival_wins(forest: Forest, region: Region, leaves: np.ndarray, own: int, rival: int) -> bool:
    leads, limit = forest.margins(own, rival)
    solver = control(options=["--models=0"])
    with solver.backend() as backend:
        paths: list[list[int]] = [[] for _ in leaves]
        for axis, codes in zip(forest.axes, region, strict=True):
            _choose_value(backend, axis, codes, leaves, paths)
        atoms = np.array([backend.add_atom() for _ in leaves])
        for atom, path in zip(atoms.tolist(), paths, strict=True):
            backend.add_rule([atom], path)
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
    # The leads are rounded up, so each model is put to the floats before it counts.
    with solver.solve(yield_=True, async_=True) as handle:
        while True:
            handle.resume()
            while not handle.wait(0.1):  # Short waits let Ctrl-C through.
                pass
            if (model := handle.model()) is None:
                return False
            true = np.array(list(map(model.is_true, atoms.tolist())))
            if forest.vote(leaves[true]) != own:
                return True
            model.context.add_nogood(atoms[true].tolist())


def _choose_value(
    backend: clingo.Backend,
    axis: Categories | Stretches,
    codes: np.ndarray,
    leaves: np.ndarray,
    paths: Sequence[list[int]],
) -> None:
    """An order encoding of one input, and the literal that each leaf needs of it."""
    _, takes = axis.groups(codes, leaves, len(codes) + 1)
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
    for path, which in zip(paths, set_of.ravel().tolist(), strict=True):
        path.append(atoms[which])
