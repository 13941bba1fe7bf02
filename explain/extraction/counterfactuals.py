"""The fewest changes to a row that make a classifier give another class.

A search that only asks the model finds some changes. Where the model can be read, a proof then shows that no fewer
do, or finds fewer. A number may move within the table's range, and nothing may become missing.
"""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from pysat.card import ITotalizer
from pysat.solvers import Solver

from ...grammar.write.phrasing import by_name, counted, listed
from ...kb.revision.display import Displayed
from ..models.coding import codes_of
from ..models.inputs import Inputs
from ..models.translation import dense
from .additive import Additive
from .forest import Forest
from .prover import Allowance, Duel, GaveUp

BEAM = 6
MOST_POINTS = 20_000
"""That are put to the model at once."""


@dataclass(frozen=True, repr=False)
class Counterfactual(Displayed):
    changes: dict[str, Any] | None
    """The new value of each column that changes. The model has confirmed them. None if none were found."""
    before: dict[str, Any]
    """What the row has in those columns."""
    label: Any
    """The class that the model gives the row as it is."""
    to: Any
    at_least: float
    """How many columns must change, by proof: infinite if no changes will do."""
    fixed: tuple[str, ...] = ()
    forbidding: tuple[int, ...] = ()
    """The numbers of the feedback that rules the class out, whatever changes."""

    @property
    def fewest(self) -> bool:
        """Whether it is proved that no fewer columns would do."""
        return self.changes is not None and len(self.changes) <= self.at_least

    def __str__(self) -> str:
        keeping = f" without changing {listed([f'the {name}' for name in self.fixed])}" if self.fixed else ""
        if self.changes is None:
            if self.forbidding:
                rules = by_name("rule", list(map(str, self.forbidding)))
                return f"Nothing makes the class {self.to}{keeping}: the feedback in {rules} rules that out."
            if math.isinf(self.at_least):
                return f"No values within the table's ranges make the class {self.to}{keeping}. That is proved."
            return f"I found no changes that make the class {self.to}{keeping}, but I cannot rule them out."
        if not self.changes:
            return f"The class is {self.to} already."
        steps = [f"the {name} were {said(new)} (not {said(self.before[name])})" for name, new in self.changes.items()]
        text = f"The class would be {self.to}, not {self.label}, if {listed(steps)}. The model confirms that."
        if len(steps) == 1:
            return text
        if self.fewest:
            return f"{text} No fewer changes within the table's ranges would do{keeping}."
        return f"{text} Fewer might do: I can prove only that it takes {counted(int(self.at_least), 'change')}."

    def records(self) -> list[dict[str, object]]:
        return [
            {"column": name, "is": self.before[name], "would be": new} for name, new in (self.changes or {}).items()
        ]

    def as_json(self) -> dict[str, object]:
        return {
            "changes": self.changes,
            "before": self.before,
            "class": str(self.label),
            "to": str(self.to),
            "fewest": self.fewest,
            "at_least": None if math.isinf(self.at_least) else self.at_least,
            "impossible": math.isinf(self.at_least),
            "text": str(self),
        }


def said(cell: Any) -> str:
    if cell is None:
        return "missing"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


class ChangeSearch:
    def __init__(
        self,
        inputs: Inputs,
        readable: Forest | Additive | None,
        point: np.ndarray,
        target: Any,
        free: Sequence[int],
        deadline: float,
    ) -> None:
        self._inputs, self._readable, self._point, self._target = inputs, readable, point, target
        self._options = {index: own for index in free if len(own := inputs.some_values(index, 16))}
        self._deadline = deadline
        self.at_least: float = 1

    def run(self, examples: np.ndarray) -> np.ndarray | None:
        """The changed point. `examples` are rows that have the class."""
        best = self._every_few()
        if best is None:
            found = [*self._by_scores(), *self._from_examples(examples)]
            best = min(map(self._pruned, found), key=self._distance, default=None)
        if self._count(best) > self.at_least:
            if isinstance(self._readable, Forest):
                best = self._by_proof(self._readable, best)
            elif self._readable:
                self.at_least = max(self.at_least, self._linear_bound(self._readable))
        return None if best is None else self._nearest(best)

    def _works(self, points: np.ndarray) -> np.ndarray:
        return self._inputs.predict(points) == self._target

    def _count(self, point: np.ndarray | None) -> float:
        return math.inf if point is None else int((point != self._point).sum())

    def _distance(self, point: np.ndarray) -> tuple[float, float]:
        """How many inputs change, and then past what share of the table's rows."""
        far = 0.0
        for index in np.flatnonzero(point != self._point).tolist():
            column, (low, high) = self._inputs.points[:, index], sorted((point[index], self._point[index]))
            far += float(((low <= column) & (column <= high)).mean()) if self._inputs.features[index].numeric else 0.5
        return self._count(point), far

    def _variants(self, point: np.ndarray, chosen: Sequence[int]) -> np.ndarray:
        values = np.array(list(product(*(self._options[index] for index in chosen))))
        points = np.tile(point, (len(values), 1))
        points[:, chosen] = values
        return points

    def _every_few(self) -> np.ndarray | None:
        """Every change of one input, then of two and so on, while those are few. For named values that is a proof."""
        complete = not any(self._inputs.features[index].numeric for index in self._options)
        totals = np.ones(1)
        for options in self._options.values():  # totals[n] counts the ways to change n inputs.
            totals = np.convolve(totals, [1, len(options)])
        for size in range(1, len(totals)):
            if size > 1 and (totals[size] > MOST_POINTS or time.monotonic() > self._deadline):
                return None
            groups = [self._variants(self._point, list(chosen)) for chosen in combinations(self._options, size)]
            points = np.concatenate(groups)
            if len(good := points[self._works(points)]):
                return min(good[:: 1 + len(good) // 500], key=self._distance)
            if complete:
                self.at_least = max(self.at_least, size + 1)
        if complete:
            self.at_least = math.inf
        return None

    def _leads(self, points: np.ndarray) -> np.ndarray | None:
        """How far the class is ahead of the best other, if the model tells."""
        model = self._inputs.model
        if model.classes is None:
            return None
        if isinstance(self._readable, Additive):
            matrix, start, _ = self._readable.weights
            scores = dense(model.prepared(self._inputs.columns(points))) @ matrix.T + start
        else:
            scores = np.log(np.maximum(model.numbers(self._inputs.columns(points)), 1e-300))
        if scores.shape[1] != len(model.classes):
            return None
        own = model.classes == self._target
        return scores[:, own][:, 0] - scores[:, ~own].max(axis=1)

    def _by_scores(self) -> Iterator[np.ndarray]:
        """A beam search that adds one change at a time."""
        beam = [self._point]
        for _ in self._options:
            steps = [self._variants(each, [i]) for each in beam for i in self._options if each[i] == self._point[i]]
            if not steps or (leads := self._leads(points := np.concatenate(steps))) is None:
                return
            order = np.argsort(-leads, kind="stable")
            kinds = {}
            for point in points[order[: 40 * BEAM]]:
                kinds.setdefault((point != self._point).tobytes(), point)
            beam = list(kinds.values())[:BEAM]
            if len(good := np.array(beam)[self._works(np.array(beam))]) or time.monotonic() > self._deadline:
                yield from good
                return

    def _from_examples(self, examples: np.ndarray) -> np.ndarray:
        """The row with the values of the nearest rows that have the class, where it may change."""
        points = np.tile(self._point, (len(examples), 1))
        for index in self._options:
            known = ~self._inputs.is_gap(index, examples[:, index])
            points[known, index] = examples[known, index]
        if not len(points):
            return points
        points = points[self._works(points)]
        spans = np.array([np.ptp(self._options.get(index, [0])) or 1 for index in range(len(self._point))])
        with np.errstate(invalid="ignore"):
            apart = np.minimum(np.nan_to_num(np.abs(points - self._point) / spans), 1).sum(axis=1)
        return points[np.argsort(apart)[:BEAM]]

    def _pruned(self, point: np.ndarray) -> np.ndarray:
        """Without the changes that it can spare."""
        while len(changed := np.flatnonzero(point != self._point)) > 1:
            points = np.tile(point, (len(changed), 1))
            points[np.arange(len(changed)), changed] = self._point[changed]
            if not len(good := points[self._works(points)]):
                break
            leads = self._leads(good)
            point = good[0 if leads is None else leads.argmax()]
        return point

    def _linear_bound(self, model: Additive) -> float:
        """The class must catch up with each rival, and n changes gain at most the n greatest gains."""
        points = np.vstack([self._inputs.points, self._point])
        model = Additive(self._inputs, model.weights, points)
        codes, target = codes_of(model.codings, points[-1:])[0], self._place
        least = 1.0
        for rival in np.flatnonzero(np.arange(model.class_count) != target).tolist():
            parts, start = model.leads(rival)
            row = target - int(target > rival)
            now = np.array([part[row, code] for part, code in zip(parts, codes, strict=True)])
            gains = [parts[index][row, self._codes(model, index)].max() - now[index] for index in self._options]
            enough = start[row] + now.sum() + np.cumsum([0, *sorted(gains, reverse=True)]) >= 0
            least = max(least, int(enough.argmax()) if enough.any() else math.inf)
        return least

    @property
    def _place(self) -> int:
        return int(self._inputs.places(np.array([self._target]))[0])

    def _codes(self, model: Forest | Additive, index: int) -> np.ndarray:
        """Those that an input may take, its own included."""
        coding = model.codings[index]
        codes = coding.codes(self._options[index])
        if coding.feature.numeric:
            codes = np.arange(codes.min(), codes.max() + 1)
        return np.union1d(codes, coding.codes(self._point[[index]]))

    def _by_proof(self, forest: Forest, best: np.ndarray | None) -> np.ndarray | None:
        """Some inputs must change of every set that is enough to keep the class away. So try the smallest choice of
        inputs that meets all such sets found so far: either it works, or it leads to one more."""
        own, target = codes_of(forest.codings, self._point[None])[0], self._place
        duels = [Duel(forest, other, target, goal=target) for other in range(forest.class_count) if other != target]
        free = {index: codes for index in self._options if len(codes := self._codes(forest, index)) > 1}
        kept = np.array(list(forest.reached(list(own[:, None]))))
        opened = {index: forest.axes[index].reached(codes) for index, codes in free.items()}

        def reach(chosen: Sequence[int], allowance: Allowance) -> np.ndarray | None:
            region, flags = list(own[:, None]), kept.copy()
            for index in chosen:
                region[index], flags[index] = free[index], opened[index]
            reached = np.logical_and.reduce(flags)
            return min(duels, key=lambda duel: duel.excess(reached)).counterexample(region, reached, allowance)

        def is_futile(chosen: Sequence[int]) -> bool:
            """By the bound alone: many quick sets teach more than a few tight ones."""
            try:
                return reach(chosen, Allowance(self._deadline, boxes=0)) is None
            except GaveUp:
                return False

        try:
            if best is None:
                if (codes := reach(list(free), Allowance(self._deadline))) is None:
                    self.at_least = math.inf
                    return None
                best = self._pruned(self._decoded(forest, codes, own))
            with _HittingSets(list(free), self._deadline) as sets:
                while self.at_least < self._count(best):
                    if (chosen := sets.of_size(int(self.at_least))) is None:
                        self.at_least += 1
                    elif (codes := reach(chosen, Allowance(self._deadline))) is not None:
                        return self._decoded(forest, codes, own)
                    else:
                        for index in sets.least_met_first():
                            if index not in chosen and is_futile([*chosen, index]):
                                chosen.append(index)
                        sets.add([index for index in free if index not in chosen])
        except GaveUp:
            pass
        return best

    def _decoded(self, forest: Forest, codes: np.ndarray, own: np.ndarray) -> np.ndarray:
        point = self._point.copy()
        for index in np.flatnonzero(codes != own).tolist():
            point[index] = forest.codings[index].near(int(codes[index]), point[index])
        return point

    def _nearest(self, point: np.ndarray) -> np.ndarray:
        """Each changed number goes back towards its own value for as long as the class stays."""
        for index in np.flatnonzero(point != self._point).tolist():
            own = self._point[index]
            if not self._inputs.features[index].numeric or not np.isfinite(own):
                continue
            if isinstance(self._readable, Forest):
                coding = self._readable.codings[index]
                codes = np.setdiff1d(self._codes(self._readable, index), coding.codes(self._point[[index]]))
                values = np.array([coding.near(code, own) for code in codes.tolist()])
            else:
                values = self._inputs.some_values(index, 2000)
            points = np.tile(point, (len(values) + 1, 1))
            points[:-1, index] = values
            good = points[self._works(points)]
            point = good[np.abs(good[:, index] - own).argmin()] if len(good) else point
        return point


class _HittingSets:
    """Choices of inputs that meet each of some sets."""

    def __init__(self, inputs: list[int], deadline: float) -> None:
        self._inputs, self._deadline = inputs, deadline
        self._met = dict.fromkeys(inputs, 0)
        with ITotalizer(list(range(1, len(inputs) + 1)), ubound=len(inputs)) as counter:
            self._solver = Solver("glucose4", bootstrap_with=counter.cnf.clauses)
            self._more_than = list(counter.rhs)

    def __enter__(self) -> "_HittingSets":
        return self

    def __exit__(self, *error: object) -> None:
        self._solver.delete()

    def add(self, inputs: list[int]) -> None:
        self._solver.add_clause([self._inputs.index(index) + 1 for index in inputs])
        for index in inputs:
            self._met[index] += 1

    def least_met_first(self) -> list[int]:
        """The inputs that are in few sets are likely to matter little."""
        return sorted(self._met, key=self._met.__getitem__)

    def of_size(self, size: int) -> list[int] | None:
        while time.monotonic() < self._deadline:
            self._solver.conf_budget(5000)
            found = self._solver.solve_limited([-atom for atom in self._more_than[size : size + 1]])
            if found is not None:
                model = set(self._solver.get_model() or ()) if found else None
                return None if model is None else [each for atom, each in enumerate(self._inputs, 1) if atom in model]
        raise GaveUp
