"""Deciding whether some point of a region makes a forest prefer a rival class.

This is a satisfiability problem with one linear constraint, on the sum of the trees' leads. The search is a look-ahead
DPLL made for it. A box's state is the set of leaves that it can reach, as bits in order of falling lead, so its best
leaf in a tree is the lowest bit, and the sum of those bounds the whole box. Each step halves every input of many boxes
at once, discards the halves that the bound refutes, and branches where the bound falls most.
"""

import math
import time
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np

from .forest import Forest, Region

GROUPS = 32
"""Runs of values that an input is cut into at first. A cell that is still open is then searched on its own."""
WORDS_IN_A_STEP = 60_000
FEW_BOXES = 20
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
    """Runs of an input's values as a binary tree: the single runs first, and the root last."""

    starts: np.ndarray
    masks: np.ndarray
    nodes: np.ndarray


def _hierarchy(weights: list[float]) -> list[tuple[int, int, int, int]]:
    """For each node: its two children (itself, for a single run), its first run and the run after its last.

    Each edge between two runs has a weight. A node is cut at the edge that holds the middle of its weight.
    """
    nodes = [(run, run, run, run + 1) for run in range(len(weights) + 1)]
    before = [0.0, *accumulate(weights)]

    def build(start: int, stop: int) -> int:
        if stop - start == 1:
            return start
        middle = bisect_left(before, (before[start] + before[stop - 1]) / 2, start + 1, stop - 1)
        nodes.append((build(start, middle), build(middle, stop), start, stop))
        return len(nodes) - 1

    build(0, len(nodes))
    return nodes


class Layout:
    """Some leaves packed into words: a row of words for each tree, with its highest lead in the lowest bit."""

    def __init__(self, forest: Forest, leaves: np.ndarray, leads: np.ndarray) -> None:
        self.forest, self.leaves = forest, leaves
        tree = forest.tree[leaves]
        counts = np.bincount(tree)
        rank = np.arange(len(leaves)) - (counts.cumsum() - counts)[tree]
        # The top bit stays free, so that an empty word can be told from one that holds only its last leaf.
        self.bits = next((bits for bits in (8, 16, 32) if counts.max() < bits), 64)
        layer, bit = np.divmod(rank, self.bits - 1)
        # Layer n holds the nth word of each tree that needs one. The largest trees come first, to leave no gaps.
        place = np.argsort(np.argsort(-counts))
        widths = np.bincount(layer[bit == 0])
        starts = widths.cumsum() - widths
        self.words, self._layers = int(widths.sum()), list(zip(starts.tolist(), widths.tolist(), strict=True))
        self._slots = (starts[layer] + place[tree]) * self.bits + bit
        self._leads = np.full(self.words * self.bits + 1, _NO_LEAF, np.int32)
        self._leads[self._slots + 1] = leads[leaves]
        self._word_starts = (np.arange(self.words) * self.bits).astype(np.min_scalar_type(len(self._leads)))
        self._weights = (leads[leaves] - leads[leaves].min() + 1).astype(np.float32)
        """A cut is worth most where it parts the leaves that favour the rival."""
        self._halves: dict[tuple[int, bytes], Halves] = {}

    def pack(self, flags: np.ndarray) -> np.ndarray:
        """Rows with a flag for each leaf, as rows of words."""
        spread = np.zeros((len(flags), self.words * self.bits), bool)
        spread[:, self._slots] = flags
        return np.packbits(spread, axis=1, bitorder="little").view(f"<u{self.bits // 8}")

    @cached_property
    def everything(self) -> np.ndarray:
        """The state of the whole space: the leaves that any point reaches."""
        whole = [np.arange(coding.size) for coding in self.forest.codings]
        return self.pack(np.all(list(self.forest.reached(whole)), axis=0)[None, self.leaves])[0]

    def unpack(self, state: np.ndarray) -> np.ndarray:
        return self.leaves[np.unpackbits(state.view(np.uint8), bitorder="little").view(bool)[self._slots]]

    def bounds(self, states: np.ndarray) -> np.ndarray:
        lowest = states - 1
        lowest ^= states
        best = self._leads.take(np.bitwise_count(lowest) + self._word_starts, mode="clip")
        for start, width in self._layers[1:]:
            np.maximum(best[..., :width], best[..., start : start + width], out=best[..., :width])
        return np.einsum("...i->...", best[..., : self.forest.tree_count])

    def halves(self, index: int, codes: np.ndarray) -> Halves:
        key = index, codes.tobytes()
        if key not in self._halves:
            if len(self._halves) > 5000:
                self._halves.clear()
            starts, takes = self.forest.axes[index].groups(codes, self.leaves, GROUPS)
            masks = list(self.pack(takes))
            nodes = _hierarchy(((takes[1:] != takes[:-1]) @ self._weights).tolist())
            for left, right, _, _ in nodes[len(starts) :]:
                masks.append(masks[left] | masks[right])
            self._halves[key] = Halves(starts, np.array(masks), np.array(nodes))
        return self._halves[key]


class Duel:
    """One class against one rival."""

    def __init__(self, forest: Forest, own: int, rival: int, *, goal: int | None = None) -> None:
        """With a `goal`, only a point with that class counts as a counterexample."""
        self.forest, self.own, self._goal = forest, own, goal
        self.leads, self.limit = forest.margins(own, rival)
        self.order = np.lexsort((-self.leads, forest.tree))
        self._tree_starts = forest.tree.searchsorted(np.arange(forest.tree_count))
        self._heights = self.leads - self.leads.min()
        self._floor = int(self.leads.min()) * forest.tree_count - self.limit
        # If every tree fits one word, packing only the leaves in reach would save nothing.
        self._whole = self.layout if np.bincount(forest.tree).max() < 64 else None

    @cached_property
    def layout(self) -> Layout:
        """Of all the leaves."""
        return Layout(self.forest, self.order, self.leads)

    def excess(self, reached: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        """How far the sum of each tree's best leaf in reach passes the limit, for each row of flags.

        The flags are for all leaves, or for those listed in `among`.
        """
        heights, starts = self._heights, self._tree_starts
        if among is not None:
            heights, starts = heights[among], among.searchsorted(starts)
        return np.maximum.reduceat(heights * reached, starts, axis=-1).sum(axis=-1) + self._floor

    def counterexample(self, region: Region, reached: np.ndarray, allowance: Allowance) -> np.ndarray | None:
        """A point of the region that the forest gives another class, or None if this rival wins nowhere in it."""
        if self.excess(reached) <= 0:
            return None
        if np.count_nonzero(reached) == self.forest.tree_count:
            winner = self.forest.vote(reached.nonzero()[0])
            counts = winner != self.own if self._goal is None else winner == self._goal
            return np.array([codes[0] for codes in region]) if counts else None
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
        table = np.concatenate([each.nodes for each in self.open.values()])
        table += np.repeat(self.firsts, sizes)[:, None]
        self.children, self.is_split = table[:, :2].copy(), table[:, 0] != table[:, 1]
        self.masks = np.concatenate([each.masks for each in self.open.values()])
        # Under each node, the single run with the highest bound: where a counterexample is likeliest.
        ranked = layout.bounds(self.masks & self.state).astype(np.int64) * len(table) + np.arange(len(table))
        self.favourite = np.maximum.reduceat(np.append(ranked, 0), table[:, 2:].ravel())[::2] % len(table)

    def run(self) -> np.ndarray | None:
        stack: list[tuple[np.ndarray, ...]] = [(self.roots[None], self.state, self.layout.bounds(self.state))]
        width, widest = FEW_BOXES, max(2, WORDS_IN_A_STEP // (2 * len(self.roots) * self.layout.words))
        for step in count(1):
            if not stack:
                break
            boxes, width = stack.pop(), min(width + width // 2, widest)
            while stack and len(boxes[0]) < width:
                boxes = tuple(map(np.concatenate, zip(stack.pop(), boxes, strict=True)))
            if len(boxes[0]) > width:
                stack.append(tuple(part[:-width] for part in boxes))
            nodes, states, bounds = (part[-width:] for part in boxes)
            self.allowance.spend(len(nodes))
            is_split = self.is_split[nodes]
            unsettled = is_split.any(axis=1)
            tried = ~unsettled
            if step in (2, 3) or step % 6 == 5:  # The longer a search, the likelier that there is nothing to find.
                tried[-FEW_BOXES:] = True
            if tried.any() and (point := self._guess(nodes[tried], unsettled[tried])) is not None:
                return point
            if unsettled.any():
                children = self._branch(nodes, is_split, states, bounds, unsettled)
                stack += [children] if len(children[0]) else []
        return None

    def _states(self, nodes: np.ndarray) -> np.ndarray:
        return self.state & np.bitwise_and.reduce(self.masks.take(nodes.T, axis=0), axis=0)

    def _guess(self, nodes: np.ndarray, unsettled: np.ndarray) -> np.ndarray | None:
        """Settle each box that is a single cell, and try one point in the most hopeful cell of the others."""
        cells = self.favourite[nodes]
        states = self._states(cells)
        bounds = self.layout.bounds(states)
        hopeful = (bounds > self.duel.limit).nonzero()[0]
        for place, row in enumerate(hopeful[np.argsort(-bounds[hopeful])]):
            if unsettled[row] and place:
                continue
            region = list(self.region)
            for (index, halves), run in zip(self.open.items(), (cells[row] - self.firsts).tolist(), strict=True):
                stop = halves.starts[run + 1] if run + 1 < len(halves.starts) else None
                region[index] = region[index][halves.starts[run] : stop]
            reached = np.zeros(len(self.duel.leads), bool)
            reached[self.layout.unpack(states[row])] = True
            if unsettled[row] and np.count_nonzero(reached) > self.duel.forest.tree_count:
                for index in self.open:
                    region[index] = region[index][[len(region[index]) // 2]]
                    reached &= self.duel.forest.axes[index].reached(region[index])
            if (point := self.duel.counterexample(region, reached, self.allowance)) is not None:
                return point
        return None

    def _branch(
        self, nodes: np.ndarray, is_split: np.ndarray, states: np.ndarray, bounds: np.ndarray, alive: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """The open parts of these boxes, the most hopeful last."""
        limit, children = self.duel.limit, self.children.take(nodes, axis=0)
        box, axis = is_split.nonzero()
        ahead = self.masks.take(children[box, axis].T, axis=0)
        ahead &= states.take(box, axis=0)
        excess = np.maximum(self.layout.bounds(ahead) - limit, 0, dtype=float)
        # Where one half is refuted, the box shrinks to the other. Where both are, it is closed.
        nodes, score = nodes.copy(), np.full(nodes.shape, np.inf)
        side, pair = (excess == 0).nonzero()
        nodes[box[pair], axis[pair]] = children[box[pair], axis[pair], 1 - side]
        alive[box[(excess[0] == 0) & (excess[1] == 0)]] = False
        score[box, axis] = excess[0] ** 2 + excess[1] ** 2
        nodes, children, choices = nodes[alive], children[alive], score[alive].argsort(axis=1)
        rows = np.arange(len(nodes))
        # Few boxes cost as much as some more do, so those are split on several inputs at once.
        for turn, column in enumerate(choices.T):
            if turn and not 0 < 2 * len(nodes) <= FEW_BOXES:
                break
            axis, everyone = column[rows], np.arange(len(rows))
            halves = children[rows, axis]
            whole = (nodes[everyone, axis] != halves[:, 0]) & (nodes[everyone, axis] != halves[:, 1])
            copies = nodes[whole]
            copies[np.arange(len(copies)), axis[whole]] = halves[whole, 1]
            nodes[everyone[whole], axis[whole]] = halves[whole, 0]
            nodes, rows = np.concatenate([nodes, copies]), np.concatenate([rows, rows[whole]])
        states = self._states(nodes)
        bounds = self.layout.bounds(states)
        kept = (bounds > limit).nonzero()[0]
        kept = kept[bounds[kept].argsort()]
        return nodes[kept], states[kept], bounds[kept]
