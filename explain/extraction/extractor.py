"""Rules from a classifier: one for a prediction, or a base that covers a table."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError, LimitExceeded, extra
from ...kb.revision import Base, ClassRule, Vocabulary, all_of
from ...kb.revision.points import Points, as_flags
from ...kb.tables import match_column
from .coding import Coding
from .exact import Duels, ProvedGrowth
from .forest import Region
from .inputs import Inputs, frame_of
from .sampled import SampledGrowth, Sampler
from .translation import translate

with extra("tables"):
    import polars as pl

MAX_CLASSES = 1000
LEAST_SHARE, MOST_SHARE = 0.005, 0.05
"""Of the time for a whole table that one rule may take: the less, the more rules seem to be needed."""

Row = int | Mapping[str, Any] | Sequence[Any]


@dataclass(frozen=True)
class Explanation:
    rule: ClassRule
    """A sampled rule has its measured τ as `rule.precision`."""
    exact: bool
    """The model gives the rule's class at every point that the rule covers."""
    minimal: bool
    """No condition can be dropped. False if time ran out before every one was tried."""
    rows: int
    """How many of the table's rows the rule covers."""


@dataclass(frozen=True)
class Extraction:
    base: Base
    explanations: list[Explanation]
    """One for each of the base's rules, the widest first."""
    unexplained: int
    """Rows that have only their data rule, because time ran out."""


class Extractor:
    """Reads the model and the table once, and then gives any number of rules.

    `table` is a file, a frame or a matrix. It sets the features' domains, and its column `class` is ignored: the labels
    are the model's own. `precision` is the τ that a sampled rule aims for. `sensitive` names features of the base.
    """

    def __init__(
        self, model: Any, table: Any, *, precision: float = 0.95, sensitive: Sequence[str] = (), seed: int = 0
    ) -> None:
        if not 0 < precision <= 1:
            raise AdviseeError(f"The precision cannot be {precision:g}.", "Give a share from 0 to 1, such as 0.95.")
        self.inputs, self.precision, self.seed = Inputs(model, table), precision, seed
        self.labels = self.inputs.predict(self.inputs.points)
        names = [feature.name for feature in self.inputs.features]
        marked = frozenset(match_column(names, name) or name for name in sensitive)
        self.vocabulary = Vocabulary(tuple(self.inputs.features), _classes(model, self.labels), marked)
        self.obstacle = self.inputs.preparation.obstacle
        """Why the rules are sampled, or None if they are exact."""
        columns = np.ascontiguousarray(self.inputs.points.T)
        self._points = Points(dict(zip(self.inputs.features, columns, strict=True)), len(self.labels))

    @cached_property
    def _forest(self) -> tuple[list[Coding], Duels]:
        codings, forest = translate(self.inputs)
        return codings, Duels(forest)

    def rule(self, row: Row, *, seconds: float = 10, widen: bool = False, verify: bool = False) -> Explanation:
        """A minimal rule for the prediction at a row: its position in the table, or its cells.

        `widen` also lets each condition take in more values. `verify` has a SAT solver prove an exact rule again.
        """
        points, labels = self.inputs.points, self.labels
        if not isinstance(row, int | np.integer):
            names = [feature.name for feature in self.inputs.features]
            cells = pl.DataFrame([dict(row.items())]) if hasattr(row, "items") else frame_of([list(row)], names)  # pyright: ignore[reportAttributeAccessIssue]
            point = self.inputs.read(cells)
            points, labels, row = np.vstack([points, point]), np.append(labels, self.inputs.predict(point)), len(labels)
        elif not 0 <= row < len(labels):
            raise AdviseeError(f"The table has no row {row}.", f"Count from 0 to {len(labels) - 1}.")
        if self.obstacle:
            sampler = Sampler(self.inputs, points, labels, self.precision, self.seed)
            return self._sampled(sampler, points[row], int(row), time.monotonic() + seconds, widen)
        return self._proved(points[row], labels[row], seconds, widen, verify)

    def cover(
        self,
        *,
        seconds: float = 60,
        verify: bool = False,
        progress: Callable[[float, float | None], None] = lambda done, total: None,
    ) -> Extraction:
        """A base with a data rule for each row, and explanation rules until every row has one or time runs out."""
        deadline, points = time.monotonic() + seconds, self.inputs.points
        sampler = Sampler(self.inputs, points, self.labels, self.precision, self.seed) if self.obstacle else None
        found, gains, waiting = [], [], np.ones(len(points), bool)
        # In random order, the rules that cover many rows tend to come first.
        for row in np.random.default_rng(self.seed).permutation(len(points)).tolist():
            if not waiting[row]:
                continue
            if (now := time.monotonic()) > deadline and found:
                break
            widen = len(gains) < 10 or sum(gains[-10:]) >= 40  # It costs as much as several rules, so it must pay.
            share = np.mean(gains[-10:]) * 4 / waiting.sum() if gains else MOST_SHARE
            allowed = min(deadline - now, seconds * float(np.clip(share, LEAST_SHARE, MOST_SHARE)))
            if sampler:
                found.append(self._sampled(sampler, points[row], row, now + allowed, widen))
            else:
                found.append(self._proved(points[row], self.labels[row], allowed, widen, verify))
            covered = as_flags(self._points.cover(found[-1].rule.body), len(points))
            gains.append(np.count_nonzero(waiting & covered))
            waiting &= ~covered
            progress(len(points) - int(waiting.sum()), len(points))
        found = self._without_spares(found)
        data = self.inputs.frame.with_columns(pl.Series("class", self.labels.astype(str)))
        base = Base(self.vocabulary).with_data(data).with_rules(each.rule for each in found)
        return Extraction(base, found, int(waiting.sum()))

    def _without_spares(self, found: list[Explanation]) -> list[Explanation]:
        """Leave out each rule whose rows the others cover."""
        found = sorted(found, key=lambda each: -each.rows)
        covers = [self._points.cover(each.rule.body) for each in found]
        wider = [0]
        for cover in covers:
            wider.append(wider[-1] | cover)
        kept, narrower = [], 0
        for place in reversed(range(len(found))):
            if covers[place] & ~(wider[place] | narrower):
                kept.append(found[place])
                narrower |= covers[place]
        return kept[::-1]

    def _proved(self, point: np.ndarray, label: Any, seconds: float, widen: bool, verify: bool) -> Explanation:
        codings, duels = self._forest
        codes = np.array([coding.codes(value) for coding, value in zip(codings, point, strict=True)])
        growth = ProvedGrowth(codings, codes, duels, time.monotonic() + seconds)
        region = growth.grow(widen=widen)
        if self.inputs.preparation.classifier.classes_[growth.own] != label:
            raise AdviseeError(
                "The model's prediction differs from the mean of its trees, so no rule can be proved.",
                "If it has n_jobs set, set it to 1: threads add the trees in any order, which can turn a tie.",
            )
        if verify:
            from .certificate import certified

            if not certified(duels.forest, region, growth.own):
                raise AdviseeError("The SAT solver refuted a rule.", "This is a fault in Advisee: please report it.")
        return self._explanation(codings, region, point, label, None, growth.minimal)

    def _sampled(self, sampler: Sampler, point: np.ndarray, row: int, deadline: float, widen: bool) -> Explanation:
        label = sampler.labels[row]
        growth = SampledGrowth(sampler, row, deadline, strict=False)
        precision = sampler.measure(growth.grow(widen=widen), label)
        if precision < self.precision:
            growth = SampledGrowth(sampler, row, deadline, strict=True)
            precision = sampler.measure(growth.grow(widen=widen), label)
        sampler.claimed.append((label, growth.region))
        return self._explanation(sampler.codings, growth.region, point, label, round(precision, 4), growth.minimal)

    def _explanation(
        self, codings: list[Coding], region: Region, point: np.ndarray, label: Any, tau: float | None, minimal: bool
    ) -> Explanation:
        body = all_of(list(map(Coding.formula, codings, region, point.tolist())))
        rule = ClassRule(body, frozenset([str(label)]), precision=tau)
        return Explanation(rule, tau is None, minimal, self._points.cover(body).bit_count())


def extract(model: Any, table: Any, *, seconds: float = 60, **options: Any) -> Extraction:
    """A base that covers the table. The options are those of `Extractor`."""
    return Extractor(model, table, **options).cover(seconds=seconds)


def extract_rule(model: Any, table: Any, row: Row, *, seconds: float = 10, **options: Any) -> Explanation:
    """A minimal rule for one prediction. For several, keep an `Extractor`."""
    return Extractor(model, table, **options).rule(row, seconds=seconds)


def _classes(model: Any, labels: np.ndarray) -> tuple[str, ...]:
    if labels.ndim != 1 or (labels.dtype.kind == "f" and not hasattr(model, "classes_") and (labels % 1 != 0).any()):
        raise AdviseeError(
            "The model does not give one class for each row.",
            "Rules need a classifier. For a model that gives numbers, use advisee describe.",
        )
    classes = np.unique(np.asarray(getattr(model, "classes_", labels)).astype(str))
    if len(classes) > MAX_CLASSES:
        raise LimitExceeded(f"The model has more than {MAX_CLASSES:,} classes.", "Group them into fewer.")
    return tuple(classes.tolist())
