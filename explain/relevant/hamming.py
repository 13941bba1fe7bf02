"""The slides' Hamming-distance search.

The inputs found so far split the space into cells. Two points of one cell with different answers show that another
input matters, and halving the distance between them finds it. The slides start afresh in each half of the space; here
every earlier answer is sorted into the new cells, which often yields the next pair without a query.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from .oracle import BlackBoxFailed, Oracle, OutOfBudget
from .space import Ball

Ending = Literal["exhaustive", "bound", "confident", "tolerance", "more", "budget", "failed"]

REMEMBERED_BYTES = 200_000_000
LONGEST_SWEEP = 1_000_000
CHECKS_OF_THE_BOUND = 10
PROBES_IN_A_BATCH = 15


class Answered(NamedTuple):
    point: np.ndarray
    answer: Hashable


Pair = tuple[Answered, Answered]


class HammingSearch:
    def __init__(
        self, oracle: Oracle, bound: int | None, confidence: float, tolerance: float, seed: int | None
    ) -> None:
        self.oracle = oracle
        self.space = oracle.space
        self.bound = bound
        self.confidence = confidence
        self.tolerance = tolerance
        self.random = np.random.default_rng(seed)
        self.found = np.empty(0, np.intp)
        self.witnesses: dict[int, Pair] = {}
        self.cells: dict[bytes, Answered] = {}
        self._history: dict[bytes, Hashable] = {}
        self._capacity = REMEMBERED_BYTES // (2 * self.space.width + 100)
        self._size = self.space.size(LONGEST_SWEEP)

    def run(self, progress: Callable[[float, float | None], None]) -> Ending:
        try:
            if self.space.table.hints and not isinstance(self.space, Ball):
                hints = np.array(list(map(self.space.encode, self.space.table.hints)))
                self.answers(hints[: int(min(len(hints), self.oracle.budget))])
            while len(self.found) < len(self.space.varying):
                ending, blocks = self._plan()
                pair = self._regroup() or self._first_pair(blocks, progress)
                if pair is None:
                    return ending
                if len(self.found) == self.bound:
                    self._confirm(pair)
                    return "more"
                self._accept(self._narrow(pair))
        except OutOfBudget:
            return "budget"
        return "exhaustive"

    def _plan(self) -> tuple[Ending, Iterable[np.ndarray]]:
        """The points to try next, and what is known if they hold no pair."""
        known, everywhere = len(self.found), not isinstance(self.space, Ball)
        if known == self.bound:
            return "bound", self._revisit(CHECKS_OF_THE_BOUND) if everywhere and known else self._pairs(
                4 * CHECKS_OF_THE_BOUND
            )
        # The search ends wrongly only if one stage misses, so the stages share the risk 1 - κ.
        risk = (1 - self.confidence) / (self.bound or (known + 1) * (known + 2))
        pairs = _trials(self.tolerance, risk)
        cost, ending, blocks = 2 * pairs, "tolerance", self._pairs(pairs)
        if self.bound and everywhere:
            # If inputs are still hidden, they change the answer in some cell for at least one of their joint values.
            hidden = np.sort(np.delete(self.space.sizes, self.found))[known - self.bound :]
            joint_values, cells = math.prod(hidden.tolist()), math.prod(self.space.sizes[self.found].tolist())
            if cells * joint_values <= LONGEST_SWEEP:
                rounds = _trials(1 / max(joint_values, 2), risk)
                if cells * rounds <= LONGEST_SWEEP:
                    cost, ending, blocks = cells * rounds, "confident", self._sweep(rounds)
        if self._size <= min(2 * cost, self._capacity, LONGEST_SWEEP):
            return "exhaustive", chain(self._pairs(16), self._everything())
        return ending, blocks

    def _block_sizes(self, total: int) -> Iterator[int]:
        """Small blocks first, because the first few points usually settle a stage."""
        size = 8
        while total > 0:
            yield min(size, total)
            total -= size
            size = min(2 * size, self.oracle.block_size)

    def _pairs(self, count: int) -> Iterator[np.ndarray]:
        for size in self._block_sizes(count):
            points = self.space.sample(self.random, size)
            partners = self.space.partners(self.random, points, self.found)
            yield np.stack([partners, points], axis=1).reshape(2 * size, -1)

    def _revisit(self, count: int) -> Iterator[np.ndarray]:
        known = [entry.point for entry in self.cells.values()]
        chosen = np.resize(self.random.permutation(len(known)), count)
        yield self.space.partners(self.random, np.array([known[index] for index in chosen]), self.found)

    def _sweep(self, rounds: int) -> Iterator[np.ndarray]:
        """`rounds` random points in every cell, beside the one that they are compared with."""
        shape = self.space.sizes[self.found].tolist()
        seen = np.zeros(shape, bool)
        for entry in self.cells.values():
            seen[tuple(entry.point[self.found])] = True
        old, new = (self.random.permutation(np.flatnonzero(which)) for which in (seen, ~seen))
        order = np.concatenate([old, np.repeat(new, 2), np.tile(self.random.permutation(seen.size), rounds - 1)])
        start = 0
        for size in self._block_sizes(len(order)):
            points = self.space.sample(self.random, size)
            if shape:
                points[:, self.found] = np.transpose(np.unravel_index(order[start : start + size], shape))
            start += size
            yield points

    def _everything(self) -> Iterator[np.ndarray]:
        points = self.space.everything()
        for size in self._block_sizes(self._size):
            yield np.array(list(islice(points, size)))

    def answers(self, points: np.ndarray) -> list[Hashable]:
        """The oracle's answers, asking it only about points that are new."""
        keys = [point.tobytes() for point in points]
        new = {key: point for key, point in zip(keys, points, strict=True) if key not in self._history}
        fresh = dict(zip(new, self.oracle.ask(list(new.values())), strict=True))
        if len(self._history) < self._capacity:
            self._history.update(fresh)
        return [fresh[key] if key in fresh else self._history[key] for key in keys]

    def _first_pair(self, blocks: Iterable[np.ndarray], progress: Callable[[float, float | None], None]) -> Pair | None:
        for block in blocks:
            progress(self.oracle.queries, None)
            while len(block):
                step = (
                    int(max(1, min(len(block), self.oracle.budget - self.oracle.queries))) if self.oracle.batch else 1
                )
                for point, answer in zip(block, self.answers(block[:step]), strict=False):
                    if pair := self._place(point, answer):
                        return pair
                block = block[step:]
        return None

    def _place(self, point: np.ndarray, answer: Hashable) -> Pair | None:
        """File an answer under its cell. If the cell had another answer, give the two."""
        cell = point[self.found].tobytes()
        if (first := self.cells.get(cell)) is None:
            self.cells[cell] = Answered(point.copy(), answer)
        elif first.answer != answer:
            return first, Answered(point, answer)
        return None

    def _regroup(self) -> Pair | None:
        self.cells = {}
        witnesses = chain.from_iterable(self.witnesses.values())
        history = ((np.frombuffer(key, self.space.code_type), answer) for key, answer in self._history.items())
        return next(filter(None, (self._place(*entry) for entry in chain(witnesses, history))), None)

    def _narrow(self, pair: Pair) -> Pair:
        """Two points between these that differ in one input and still have different answers."""
        near, far = pair
        if isinstance(self.space, Ball):
            partner = self.space.partners(self.random, near.point[None], self.found)
            inner = Answered(partner[0], self.answers(partner)[0])
            near, far = inner, (far if inner.answer == near.answer else near)
        while len(apart := np.flatnonzero(near.point != far.point)) > 1:
            count = min(len(apart) - 1, PROBES_IN_A_BATCH if self.oracle.batch else 1)
            probes = np.tile(near.point, (count, 1))
            for step, probe in enumerate(probes, 1):
                moved = apart[: len(apart) * step // (count + 1)]
                probe[moved] = far.point[moved]
            for probe in map(Answered, probes, self.answers(probes)):
                if probe.answer != near.answer:
                    far = probe
                    break
                near = probe
        return near, far

    def _confirm(self, pair: Pair) -> None:
        """Ask again: a black box that answers at random would otherwise seem to depend on any input."""
        for (_, before), now in zip(pair, self.oracle.ask([entry.point for entry in pair]), strict=True):
            if now != before:
                raise _inconsistent(before, now)

    def _accept(self, pair: Pair) -> None:
        apart = np.flatnonzero(pair[0].point != pair[1].point)
        if not len(apart):
            raise _inconsistent(pair[0].answer, pair[1].answer)
        self._confirm(pair)
        self.witnesses[int(apart[0])] = pair
        self.found = np.array(sorted(self.witnesses))


def _trials(chance: float, risk: float) -> int:
    """How many trials make it at most `risk` likely that an event of this chance is missed."""
    return math.ceil(math.log(risk) / math.log1p(-chance))


def _inconsistent(first: Hashable, second: Hashable) -> BlackBoxFailed:
    return BlackBoxFailed(
        f"The black box answered {first!r:.60} and then {second!r:.60} to the same input.",
        "Fix its random seed and clear its state between calls, or ask about a property that does not vary.",
    )
