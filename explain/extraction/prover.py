"""Deciding whether some point of a region makes a forest prefer a rival class.

This is a satisfiability problem with one linear constraint, on the sum of the trees' leads. The search is a look-ahead
DPLL made for it. A box's state is the set of leaves that it can reach, as bits in order of falling lead, so its best
leaf in a tree is the lowest bit, and the sum of those bounds the whole box. Each step halves every input of many boxes
at once, discards the halves that the bound refutes, and branches where the bound falls most.
"""

import math
import time
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from .forest import Forest, Region

GROUPS = 16
"""Runs of values that an input is cut into at first. A cell that is still open is then searched on its own."""
WORDS_IN_A_STEP = 100_000
_NO_LEAF = np.iinfo(np.int32).min


class GaveUp(Exception):
    """The search ran out of its allowance, so the region is neither proved nor refuted."""


@dataclass
class Allowance:
    deadline: float
    boxes: float = math.inf

    def spend(self, boxes: int) -> None:
        self.boxes -= boxes
        if self.boxes < 0 or time.monotonic() > self.deadline:
            raise GaveUp


class Halves(NamedTuple):
    """Runs of an input's values as a balanced binary tree: the single runs first, and the root last."""

    starts: np.ndarray
    masks: np.ndarray


@cache
def _hierarchy(runs: int) -> np.ndarray:
    """For each node: its two children (itself, for a single run), its first run and the run after its last."""
    nodes = [(run, run, run, run + 1) for run in range(runs)]

    def build(start: int, stop: int) -> int:
        if stop - start == 1:
            return start
        middle = (start + stop) // 2
        nodes.append((build(start, middle), build(middle, stop), start, stop))
        return len(nodes) - 1

    build(0, runs)
    return np.array(nodes)


class Layout:
    """Some leaves packed into words: a row of words for each tree, with its highest lead in the lowest bit."""

    def __init__(self, forest: Forest, leaves: np.ndarray, leads: np.ndarray) -> None:
        self.forest, self.leaves = forest, leaves
        tree = forest.tree[leaves]
        rank = np.arange(len(leaves)) - tree.searchsorted(np.arange(forest.tree_count))[tree]
        # The top bit stays free, so that an empty word can be told from one that holds only its last leaf.
        self.bits = next((bits for bits in (8, 16, 32) if rank.max() < bits - 1), 64)
        self.layers = int(rank.max()) // (self.bits - 1) + 1
        self.words = self.layers * forest.tree_count
        layer, bit = np.divmod(rank, self.bits - 1)
        self._slots = (layer * forest.tree_count + tree) * self.bits + bit
        self._leads = np.full(self.words * self.bits + 1, _NO_LEAF, np.int32)
        self._leads[self._slots + 1] = leads[leaves]
        self._word_starts = np.arange(self.words) * self.bits
        self._halves: dict[tuple[int, bytes], Halves] = {}

    def pack(self, flags: np.ndarray) -> np.ndarray:
        """Rows with a flag for each leaf, as rows of words."""
        spread = np.zeros((len(flags), self.words * self.bits), bool)
        spread[:, self._slots] = flags
        return np.packbits(spread, axis=1, bitorder="little").view(f"<u{self.bits // 8}")

    def unpack(self, state: np.ndarray) -> np.ndarray:
        return self.leaves[np.unpackbits(state.view(np.uint8), bitorder="little").view(bool)[self._slots]]

    def bounds(self, states: np.ndarray) -> np.ndarray:
        best = self._leads.take(np.bitwise_count(states ^ (states - 1)) + self._word_starts)
        if self.layers > 1:
            best = best.reshape(*states.shape[:-1], self.layers, self.forest.tree_count).max(axis=-2)
        return best.sum(axis=-1, dtype=np.int32)

    def halves(self, index: int, codes: np.ndarray) -> Halves:
        key = index, codes.tobytes()
        if key not in self._halves:
            if len(self._halves) > 5000:
                self._halves.clear()
            starts, takes = self.forest.axes[index].groups(codes, self.leaves, GROUPS)
            masks = list(self.pack(takes))
            for left, right, _, _ in _hierarchy(len(starts))[len(starts) :].tolist():
                masks.append(masks[left] | masks[right])
            self._halves[key] = Halves(starts, np.array(masks))
        return self._halves[key]


class Duel:
    """One class against one rival."""

    def __init__(self, forest: Forest, own: int, rival: int) -> None:
        self.forest, self.own = forest, own
        self.leads, self.limit = forest.margins(own, rival)
        self.order = np.lexsort((-self.leads, forest.tree))
        self._tree_starts = forest.tree.searchsorted(np.arange(forest.tree_count))
        self._heights = self.leads - self.leads.min()
        # If every tree fits one word, packing only the leaves in reach would save nothing.
        self._whole = Layout(forest, self.order, self.leads) if np.bincount(forest.tree).max() < 64 else None

    def excess(self, reached: np.ndarray) -> np.ndarray:
        """How far the sum of each tree's best leaf in reach passes the limit, for each row of flags."""
        best = np.maximum.reduceat(self._heights * reached, self._tree_starts, axis=-1)
        return best.sum(axis=-1) + (int(self.leads.min()) * self.forest.tree_count - self.limit)

    def counterexample(self, region: Region, reached: np.ndarray, allowance: Allowance) -> np.ndarray | None:
        """A point of the region that the forest gives another class, or None if this rival wins nowhere in it."""
        if self.excess(reached) <= 0:
            return None
        if np.count_nonzero(reached) == self.forest.tree_count:
            wins = self.forest.vote(reached.nonzero()[0]) == self.own
            return None if wins else np.array([codes[0] for codes in region])
        allowance.spend(1)
        layout = self._whole or Layout(self.forest, self.order[reached[self.order]], self.leads)
        return _Search(self, layout, region, reached, allowance).run()


class _Search:
    """Boxes are rows of `nodes`, which name a node of each open input's hierarchy, with their `states` and `bounds`."""

    def __init__(self, duel: Duel, layout: Layout, region: Region, reached: np.ndarray, allowance: Allowance) -> None:
        self.duel, self.layout, self.region, self.allowance = duel, layout, region, allowance
        self.state = layout.pack(reached[layout.leaves][None])
        halves = {index: layout.halves(index, codes) for index, codes in enumerate(region) if len(codes) > 1}
        self.open = {index: each for index, each in halves.items() if len(each.starts) > 1}
        sizes = np.array([len(each.masks) for each in self.open.values()])
        self.roots = np.cumsum(sizes) - 1
        self.firsts = self.roots + 1 - sizes
        table = np.concatenate([_hierarchy(len(each.starts)) for each in self.open.values()])
        table += np.repeat(self.firsts, sizes)[:, None]
        self.children, self.is_split = table[:, :2].copy(), table[:, 0] != table[:, 1]
        self.masks = np.concatenate([each.masks for each in self.open.values()])
        # Under each node, the single run with the highest bound: where a counterexample is likeliest.
        ranked = layout.bounds(self.masks & self.state).astype(np.int64) * len(table) + np.arange(len(table))
        self.favourite = np.maximum.reduceat(np.append(ranked, 0), table[:, 2:].ravel())[::2] % len(table)
        self.settled: set[bytes] = set()

    def run(self) -> np.ndarray | None:
        stack: list[tuple[np.ndarray, ...]] = [(self.roots[None], self.state, self.layout.bounds(self.state))]
        width, widest = 2, max(2, WORDS_IN_A_STEP // (2 * len(self.roots) * self.layout.words))
        while stack:
            boxes = stack.pop()
            while stack and len(boxes[0]) < width:
                boxes = tuple(map(np.concatenate, zip(stack.pop(), boxes, strict=True)))
            if len(boxes[0]) > width:
                stack.append(tuple(part[:-width] for part in boxes))
            nodes, states, bounds = (part[-width:] for part in boxes)
            self.allowance.spend(len(nodes))
            if (point := self._guess(nodes, states)) is not None:
                return point
            if (unsettled := self.is_split[nodes].any(axis=1)).any():
                children = self._branch(nodes[unsettled], states[unsettled], bounds[unsettled])
                stack += [children] if len(children[0]) else []
            width = min(2 * width, widest)
        return None

    def _guess(self, nodes: np.ndarray, states: np.ndarray) -> np.ndarray | None:
        """Try one cell of each box. A box that is a single cell is thereby settled."""
        cells = self.favourite[nodes]
        states = states & np.bitwise_and.reduce(self.masks[cells.T], axis=0)
        bounds = self.layout.bounds(states)
        hopeful = (bounds > self.duel.limit).nonzero()[0]
        for row in hopeful[np.argsort(-bounds[hopeful])]:
            if (key := cells[row].tobytes()) in self.settled:
                continue
            self.settled.add(key)
            region = list(self.region)
            for (index, halves), run in zip(self.open.items(), (cells[row] - self.firsts).tolist(), strict=True):
                stop = halves.starts[run + 1] if run + 1 < len(halves.starts) else None
                region[index] = region[index][halves.starts[run] : stop]
            reached = np.zeros(len(self.duel.leads), bool)
            reached[self.layout.unpack(states[row])] = True
            if (point := self.duel.counterexample(region, reached, self.allowance)) is not None:
                return point
        return None

    def _branch(self, nodes: np.ndarray, states: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, ...]:
        """The open halves of these boxes, the most hopeful last."""
        limit, children, is_split = self.duel.limit, self.children[nodes], self.is_split[nodes]
        box, axis = is_split.nonzero()
        left = np.ones(children.shape)  # The share of the box's excess that each half keeps.
        ahead = self.layout.bounds(states[box][:, None] & self.masks[children[box, axis]])
        left[box, axis] = np.maximum(ahead - limit, 0) / (bounds[box, None] - limit)
        chosen = np.where(is_split, (left * left).sum(axis=2), np.inf).argmin(axis=1)
        rows = np.arange(len(nodes))
        halves = children[rows, chosen].ravel()
        # Where one half is refuted, the box shrinks to the other.
        box, axis, side = (left == 0).nonzero()
        if len(box):
            nodes[box, axis] = children[box, axis, 1 - side]
            states = states & np.bitwise_and.reduce(self.masks[nodes.T], axis=0)
        alive = (left.max(axis=2).min(axis=1) > 0).repeat(2) & (left[rows, chosen] > 0).ravel()
        parent = rows.repeat(2)[alive]
        nodes, states = nodes[parent], states[parent] & self.masks[halves[alive]]
        nodes[np.arange(len(nodes)), chosen[parent]] = halves[alive]
        bounds = self.layout.bounds(states)
        kept = (bounds > limit).nonzero()[0]
        kept = kept[bounds[kept].argsort()]
        return nodes[kept], states[kept], bounds[kept]
