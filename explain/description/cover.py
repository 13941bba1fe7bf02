"""Finding a few conjunctions of terms that hold many target points and keep clear of obstacles.

For a proof, the obstacles are all the boxes that are not proved, and a conjunction may touch none. For a sampled
answer they are points, and it may hold a few. Each term is a row of bits, so a conjunction is an AND.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .terms import DomainTerm, Terms, decimals
from .thresholds import Threshold, holds, touches

BOLDNESS = np.array([0.1, 0.3, 0.8, 2.0])[:, None]
"""The beam keeps the best conjunctions by targets / obstacles ** b, for each of these b."""
WORD_COST = 0.93
"""A longer conjunction must hold this much more to be preferred."""
LEAST_GAIN = 0.04
"""A further line must add this share of what the lines before it hold."""
MAX_COLUMNS = 12
"""Lines speak of this many inputs at most: those that tell most about the question."""
LEAST_SUPPORT = 8
"""A sampled line that rests on fewer points is likely to be chance."""
QUANTILES = np.linspace(0, 1, 9)

TermConjunction = list[DomainTerm]


class Cover(NamedTuple):
    conjunctions: list[TermConjunction]
    share: float
    """Of the targets."""


class CoverSearch:
    def __init__(
        self,
        vocabulary: Terms,
        targets: np.ndarray,
        obstacles: tuple[np.ndarray, np.ndarray],
        tolerance: Callable[[np.ndarray], np.ndarray | float] | None = None,
    ) -> None:
        """`tolerance` takes the targets that a conjunction holds to the obstacles that it may hold."""
        self._vocabulary, self._targets, self._obstacles, self._tolerance = vocabulary, targets, obstacles, tolerance
        self._known: dict[DomainTerm, tuple[np.ndarray, np.ndarray]] = {}
        self._every = _bits(np.ones(targets.shape[1], bool)), _bits(np.ones(obstacles[0].shape[1], bool))

    def comparisons(self, columns: Sequence[int], digits: int) -> list[DomainTerm]:
        """Comparisons with round numbers that lie among the targets."""
        terms = []
        quantiles = QUANTILES if self._tolerance is None else np.linspace(0, 1, 25)
        ordered = np.sort(self._targets[columns], axis=1)
        for column, values in zip(columns, ordered, strict=True):
            places = self._places(column, digits)
            cuts = values[(quantiles * (len(values) - 1)).astype(int)].tolist()
            for relation, sign in ((">", 1), ("<=", -1)):
                numbers = sorted({rounded(cut, places, sign) for cut in cuts})
                terms += [self._vocabulary.comparison(column, relation, number) for number in numbers]
        return terms

    def cover(
        self, terms: list[DomainTerm], length: int, digits: int, fits: Callable[[list[TermConjunction]], bool]
    ) -> Cover:
        """Take the best conjunction for the targets that are left, for as long as the whole `fits`."""
        found: list[TermConjunction] = []
        total = self._targets.shape[1]
        if not terms or not total:
            return Cover([], 0.0)
        held, touched = map(np.stack, zip(*map(self._rows, terms), strict=True))
        left = self._every[0]
        while True:
            least = max(
                LEAST_SUPPORT if self._tolerance else 1.0,
                LEAST_GAIN * (total - _count(left)),
                0.02 * total if found else 0.0,
            )
            chosen = self._best(held, touched, left, length, least)
            if chosen is None:
                break
            conjunction = self._widened([terms[place] for place in chosen], digits)
            grown = self._without_spares([*found, conjunction], least)
            if not fits(grown):
                break
            found, left = grown, left & ~self._meet(conjunction)[0]
        return Cover(found, 1 - _count(left) / total)

    def _rows(self, term: DomainTerm) -> tuple[np.ndarray, np.ndarray]:
        if (rows := self._known.get(term)) is None:
            rows = _bits(holds(term.formula, self._targets)), _bits(touches(term.formula, *self._obstacles))
            self._known[term] = rows
        return rows

    def _meet(self, conjunction: TermConjunction) -> tuple[np.ndarray, np.ndarray]:
        held, touched = self._every
        for own_held, own_touched in map(self._rows, conjunction):
            held, touched = held & own_held, touched & own_touched
        return held, touched

    def _clear(self, good: np.ndarray, bad: np.ndarray) -> np.ndarray:
        return bad <= (self._tolerance(good) if self._tolerance else 0)

    def _best(
        self, held: np.ndarray, touched: np.ndarray, left: np.ndarray, length: int, least: float
    ) -> list[int] | None:
        """Beam search for the clear conjunction that holds most of the targets that are `left`."""
        best, bar = None, least - 0.5
        width = 2 if len(self._targets) <= 3 else 16  # With few inputs there are few ways to go wrong.
        beam = [(frozenset[int](), left, self._every[1])]
        for depth in range(length):
            good = _count(np.stack([targets for _, targets, _ in beam])[:, None] & held).ravel()
            bad = np.concatenate([_count_among(touched, obstacles) for _, _, obstacles in beam])
            before = np.repeat([_count(obstacles) for _, _, obstacles in beam], len(held))
            clear = self._clear(good, bad)
            # In a sampled answer, each exception that a line takes in counts against it.
            worth = np.where(good >= least, good - bad, 0) * WORD_COST**depth
            top = np.where(clear, worth, 0).argmax()
            if clear[top] and worth[top] > (bar if best else 0):
                best, bar = [*beam[top // len(held)][0], int(top % len(held))], worth[top]
            hopeful = np.flatnonzero(
                (bad > 0) & (bad < before) & (good * WORD_COST ** (depth + 1 if best else 0) > bar)
            )
            scores = np.log(good[hopeful]) - BOLDNESS * np.log(bad[hopeful])
            grown = {}
            for ranking in hopeful[np.argsort(-scores, axis=1, kind="stable")[:, : 2 * width]].tolist():
                room = len(grown) + width
                for parent, place in (divmod(candidate, len(held)) for candidate in ranking):
                    members, targets, obstacles = beam[parent]
                    if len(grown) < room and members | {place} not in grown:
                        grown[members | {place}] = targets & held[place], obstacles & touched[place]
            beam = [(members, *rows) for members, rows in grown.items()]
            if not beam:
                break
        return best

    def _widened(self, conjunction: TermConjunction, digits: int) -> TermConjunction:
        """Without the terms that it can spare, and with each number moved as far out as the obstacles allow."""
        for term in list(conjunction):
            others = [other for other in conjunction if other is not term]
            touched = self._meet(others)[1]
            if others and _count(touched) <= _count(self._meet(conjunction)[1]):
                conjunction = others
            elif term.numeric and isinstance(atom := term.formula, Threshold) and not self._tolerance and touched.any():
                near = np.unpackbits(touched.view(np.uint8), count=self._obstacles[0].shape[1]).view(bool)
                low, high = (corner[atom.column, near] for corner in self._obstacles)
                edge = high.max() if atom.upwards else np.nextafter(low.min(), -np.inf)
                number = rounded(float(edge), self._places(atom.column, digits), 1 if atom.upwards else -1)
                conjunction = [*others, self._vocabulary.comparison(atom.column, atom.relation, number)]
        return sorted(conjunction, key=_reading_order)

    def _without_spares(self, found: list[TermConjunction], least: float) -> list[TermConjunction]:
        """Drop any earlier conjunction that the others have made next to useless."""
        for conjunction in found[:-1]:
            others = [other for other in found if other is not conjunction]
            covered = np.bitwise_or.reduce([self._meet(other)[0] for other in others])
            if _count(self._meet(conjunction)[0] & ~covered) < least / 2:
                found = others
        return found

    def _places(self, column: int, digits: int) -> int:
        span = self._vocabulary.spans[column]
        return decimals(min(span, 4 * float(np.ptp(self._targets[column]))) or span, digits)


def telling(targets: np.ndarray, others: np.ndarray, most: int = MAX_COLUMNS) -> list[int]:
    """The inputs on which the targets differ most from the other points, by the Kolmogorov-Smirnov distance."""
    if len(targets) <= most or not others.size:
        return list(range(len(targets)))[:most]
    cuts = np.quantile(np.hstack([targets, others]), np.linspace(0.05, 0.95, 10), axis=1)[..., None]
    distance = np.abs((targets <= cuts).mean(-1) - (others <= cuts).mean(-1)).max(0)
    return sorted(np.argsort(-distance)[:most].tolist())


def rounded(value: float, places: int, sign: int) -> float:
    """The nearest round number that is not below the value, or for a negative sign not above it."""
    near = round(value, places)
    if (near - value) * sign < 0:
        near = round(near + sign * 10.0**-places, places)
    return near if (near - value) * sign >= 0 else value


def _reading_order(term: DomainTerm) -> tuple[int, bool]:
    first = next(term.formula.thresholds())
    return first.column, not first.upwards


def _bits(truths: np.ndarray) -> np.ndarray:
    packed = np.zeros(-(-len(truths) // 64) * 8, np.uint8)
    packed[: -(-len(truths) // 8)] = np.packbits(truths)
    return packed.view(np.uint64)


def _count(bits: np.ndarray) -> np.ndarray:
    return np.bitwise_count(bits).sum(-1, dtype=np.int64)


def _count_among(rows: np.ndarray, bits: np.ndarray) -> np.ndarray:
    if len(bits) > 256 and 4 * np.count_nonzero(bits) < len(bits):
        return _count(rows[:, bits > 0] & bits[bits > 0])
    return _count(rows & bits)
