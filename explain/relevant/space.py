"""The inputs of a black box, and the part of their space that is searched.

A point is an array with one code for each input: the position of its value in that input's domain.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise, product
from typing import Any, Literal

import numpy as np

from ...kb.errors import AdviseeError, LimitExceeded

MAX_VALUES = 10_000


@dataclass(frozen=True)
class Numbers:
    """A number from `low` to `high`. Each threshold ends a band, and one value stands for the whole band."""

    low: float
    high: float
    thresholds: Sequence[float]
    origin: Literal["given", "own", "guessed"] = "given"
    """Of the thresholds. With the black box's own, its answer is the same all over a band."""
    missing: bool = False
    """The number may also be NaN, which comes after the bands."""

    def __post_init__(self) -> None:
        edges = [self.low, *self.thresholds, self.high]
        rising = all(a < b for a, b in pairwise(edges[1:])) and self.low <= edges[1]
        if not (rising and all(map(math.isfinite, edges))):
            raise AdviseeError(
                f"The thresholds {list(self.thresholds)} do not cut the range from {self.low} to {self.high}.",
                "Give finite numbers in rising order, from the low end to below the high end.",
            )

    def __iter__(self) -> Iterator[float]:
        """The middle of each band: a whole number if `low` and `high` are and the band has one."""
        return (self.within(band, 0.5) for band in range(len(self.thresholds) + 1 + int(self.missing)))

    def within(self, band: int, share: float) -> float:
        """The value that lies `share` of the way down from the top of a band."""
        if band > len(self.thresholds):
            return math.nan
        bottom, top = [self.low, *self.thresholds, self.high][band : band + 2]
        first, last = math.floor(bottom), math.floor(top)
        if band:  # A threshold belongs to the band below it.
            first += 1
        if isinstance(self.low, int) and isinstance(self.high, int) and first <= last:
            return last - int(share * (last - first + 1))
        value = float(top - share * (top - bottom))
        return value if value > bottom else float(top)


InputDomain = Iterable[Any]
Domains = Sequence[InputDomain] | Mapping[str, InputDomain]
InputRow = Sequence[Any] | Mapping[str, Any]


class TableDomains(dict[str, InputDomain]):
    """Domains that come from a table, with what else it tells."""

    rows: Sequence[tuple[Any, ...]] = ()
    """The table's own, which say how often each value occurs."""
    hints: Sequence[tuple[Any, ...]] = ()
    """Rows that a search should try first, because they are known to show that some input matters."""
    undecided: Sequence[str] = ()
    """Inputs that the model's trees split on, for which there was no time to find such rows or to rule them out."""


class Space:
    """Every combination of values, each as likely as any other."""

    def __init__(self, domains: Domains) -> None:
        self.domains = list(domains.values() if isinstance(domains, Mapping) else domains)
        self.names = [str(name) for name in domains] if isinstance(domains, Mapping) else _numbered(len(self.domains))
        self.table = domains if isinstance(domains, TableDomains) else TableDomains()
        if not self.domains:
            raise AdviseeError("The black box has no inputs.", "Give a domain for each input, as in [(0, 1)] * 8.")
        # Thousands of inputs usually share one domain, which is then checked once.
        distinct = {id(domain): (name, domain) for name, domain in zip(self.names, self.domains, strict=True)}
        listed = {key: _values(*named) for key, named in distinct.items()}
        self.values = [listed[id(domain)] for domain in self.domains]
        self.sizes = np.array([len(values) for values in self.values])
        self.width = len(self.values)
        self.varying = np.flatnonzero(self.sizes > 1)
        self.code_type = np.uint8 if self.sizes.max() < 256 else np.uint16
        self._codes_are_values = self.code_type == np.uint8 and all(
            type(value) is int and value == code for values in listed.values() for code, value in enumerate(values)
        )

    @cached_property
    def _lookup(self) -> tuple[np.ndarray, np.ndarray]:
        flat = np.fromiter((value for values in self.values for value in values), dtype=object)
        return flat, np.cumsum(self.sizes) - self.sizes

    def decode(self, point: np.ndarray) -> tuple[Any, ...]:
        if self._codes_are_values:
            return tuple(point.tobytes())
        flat, starts = self._lookup
        return tuple(flat[starts + point].tolist())

    def scatter(self, random: np.random.Generator, point: np.ndarray) -> tuple[Any, ...]:
        """The point's values, with each number anywhere in its band."""
        row = list(self.decode(point))
        for index in self._loose(point):
            row[index] = self.domains[index].within(int(point[index]), random.random())  # pyright: ignore
        return tuple(row)

    def _loose(self, point: np.ndarray) -> list[int]:
        return self.numeric

    @cached_property
    def numeric(self) -> list[int]:
        return [index for index, domain in enumerate(self.domains) if isinstance(domain, Numbers)]

    def encode(self, row: Sequence[Any]) -> np.ndarray:
        """The point for a row whose values all lie in the domains."""
        codes = []
        for domain, values, value in zip(self.domains, self.values, row, strict=True):
            if isinstance(domain, Numbers):
                codes.append(bisect_left(domain.thresholds, value) if value == value else len(values) - 1)
            else:
                codes.append(list(map(repr, values)).index(repr(value)))
        return np.array(codes, self.code_type)

    @cached_property
    def origins(self) -> set[str]:
        """Where the thresholds of its numbers come from."""
        return {domain.origin for domain in self.domains if isinstance(domain, Numbers)}

    def holds(self, points: np.ndarray) -> np.ndarray:
        return np.ones(len(points), bool)

    def index(self, which: int | str) -> int:
        """The position of an input that is given by name or by position."""
        if isinstance(which, str) and which in self.names:
            return self.names.index(which)
        if not isinstance(which, str) and 0 <= which < self.width:
            return int(which)
        raise AdviseeError(f"There is no input {which!r}.", f"The inputs begin with {', '.join(self.names[:8])}.")

    def size(self, limit: int) -> int:
        """The number of points, or some number above `limit`."""
        return math.prod(self.sizes[self.varying[: limit.bit_length() + 1]].tolist())

    def everything(self) -> Iterator[np.ndarray]:
        for codes in product(*map(range, self.sizes)):
            yield np.array(codes, self.code_type)

    def sample(self, random: np.random.Generator, count: int) -> np.ndarray:
        top = self.sizes[0] if self.sizes.min() == self.sizes.max() else self.sizes
        return random.integers(0, top, (count, self.width), self.code_type)

    def partners(self, random: np.random.Generator, points: np.ndarray, kept: np.ndarray) -> np.ndarray:
        """For each point, one that agrees with it on the inputs `kept`. Only another input can tell the two apart."""
        others = self.sample(random, len(points))
        others[:, kept] = points[:, kept]
        return others

    def changed(self, random: np.random.Generator, codes: np.ndarray, inputs: np.ndarray | int) -> np.ndarray:
        """A random other value for each of these codes."""
        sizes = self.sizes[inputs]
        return (codes + random.integers(1, np.maximum(sizes, 2), codes.shape)) % sizes


class Ball(Space):
    """The points within Hamming distance `radius` of a given one. Each distance is as likely as any other."""

    def __init__(self, domains: Domains, centre: InputRow, radius: int) -> None:
        super().__init__(domains)
        if isinstance(centre, Mapping):
            centre = [centre[name] for name in self.names if name in centre]
        if len(centre) != self.width:
            raise AdviseeError(
                f"The point to search near gives {len(centre)} of the {self.width} inputs.", "Give each input a value."
            )
        if radius < 1:
            raise AdviseeError(f"The radius is {radius}.", "Give the number of inputs that may change: 1 or more.")
        self.radius = min(radius, len(self.varying))
        self.centre = np.array([self._take_in(i, value) for i, value in enumerate(centre)], self.code_type)

    def _take_in(self, index: int, value: Any) -> int:
        """The code of one of the centre's values. A number takes over from the middle of its band."""
        domain, values = self.domains[index], self.values[index]
        if isinstance(domain, Numbers) and isinstance(value, int | float | np.number) and value == value:
            code = bisect_left(domain.thresholds, value)
            self.values[index] = (*values[:code], value, *values[code + 1 :])
            self._codes_are_values = False
            return code
        if value != value and (gaps := [code for code, other in enumerate(values) if other != other]):
            return gaps[0]
        if value not in values:
            raise AdviseeError(
                f"The point to search near has {value!r} for {self.names[index]}.",
                f"Use a value from its domain, such as {values[0]!r}.",
            )
        return values.index(value)

    def _loose(self, point: np.ndarray) -> list[int]:
        return [index for index in self.numeric if point[index] != self.centre[index]]

    def holds(self, points: np.ndarray) -> np.ndarray:
        return (points != self.centre).sum(axis=1) <= self.radius

    def size(self, limit: int) -> int:
        at_distance = np.zeros(self.radius + 1)
        at_distance[0] = 1
        for size in self.sizes[self.varying]:
            at_distance[1:] += at_distance[:-1] * (size - 1)
            if at_distance.sum() > limit:
                break
        return int(at_distance.sum())

    def everything(self) -> Iterator[np.ndarray]:
        for distance in range(self.radius + 1):
            for chosen in map(list, combinations(self.varying, distance)):
                for steps in product(*(range(1, size) for size in self.sizes[chosen])):
                    point = self.centre.copy()
                    point[chosen] = (point[chosen] + np.array(steps, int)) % self.sizes[chosen]
                    yield point

    def sample(self, random: np.random.Generator, count: int) -> np.ndarray:
        points = np.tile(self.centre, (count, 1))
        for point in points if self.radius else ():
            chosen = random.choice(self.varying, random.integers(1, self.radius + 1), replace=False)
            point[chosen] = self.changed(random, point[chosen], chosen)
        return points

    def partners(self, random: np.random.Generator, points: np.ndarray, kept: np.ndarray) -> np.ndarray:
        """The other inputs go back to the centre, so everything between a point and its partner is in the ball."""
        others = np.tile(self.centre, (len(points), 1))
        others[:, kept] = points[:, kept]
        return others


def space_of(domains: Domains, near: InputRow | None, radius: int) -> Space:
    return Space(domains) if near is None else Ball(domains, near, radius)


def _numbered(count: int) -> list[str]:
    return [f"x{index}" for index in range(count)]


def _values(name: str, domain: InputDomain) -> tuple[Any, ...]:
    remedy = "List its values, as in (0, 1) or ('red', 'green'), or use Numbers(low, high, thresholds)."
    if isinstance(domain, str) or not isinstance(domain, Iterable):
        raise AdviseeError(f"The domain of {name} is {domain!r}.", remedy)
    values = [value for value, _ in zip(domain, range(MAX_VALUES + 1), strict=False)]
    if len(values) > MAX_VALUES:
        raise LimitExceeded(f"The domain of {name} has more than {MAX_VALUES:,} values.", remedy)
    if not values:
        raise AdviseeError(f"The domain of {name} is empty.", remedy)
    if isinstance(domain, set | frozenset):
        values.sort(key=repr)  # The same seed must give the same search in every process.
    return tuple({repr(value): value for value in values}.values())
