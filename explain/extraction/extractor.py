"""Asking a classifier for rules, for the changes that would turn a decision, and whether it meets an expectation."""

import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...grammar.write.phrasing import counted, listed
from ...kb.bit_sets import as_flags
from ...kb.errors import AdviseeError, LimitExceeded, extra
from ...kb.revision import Base, ClassRule, Vocabulary, all_of
from ...kb.revision.features import unknown
from ...kb.revision.model_link import ModelClaim
from ...kb.revision.point_frames import read_points
from ...kb.revision.points import Points
from ...kb.tables import texts
from ..models.coding import Coding
from ..models.failures import Unreadable
from ..models.inputs import Inputs, frame_of
from ..models.model_files import load_model
from ..models.order import assumed_order
from ..models.trained import NamedClasses
from ..models.wrappers import with_names
from .additive import Additive, AdditiveGrowth
from .certificate import certified
from .choosing import most_telling, without_spares
from .correction import CorrectedModel, CorrectionEffect
from .counterfactuals import ChangeSearch, Counterfactual
from .exact import Duels, proved_region
from .expectations import ClaimCheck, PairSearch
from .extracted import Coverage, Explanation, Extraction
from .feedback_bounds import forbidding, granting
from .forest import Forest, Region
from .sampled import Sampler
from .transparent import see_through

with extra("tables"):
    import polars as pl

MAX_CLASSES = 1000
LEAST_SHARE, MOST_SHARE = 0.005, 0.05
"""Of the time for a whole table that one rule may take: the less, the more rules seem to be needed."""
FEWEST_TO_HOLD_OUT = 25
"""A table with fewer rows has none held out. Otherwise a fifth are."""

Row = int | Mapping[str, Any] | Sequence[Any] | Any
"""A position in the table, the cells by name or in order, or a frame with one row."""


class Extractor:
    """Reads the model and the table once, and then answers any number of questions.

    `model` may be a name for `load_model`.
    `table` is a file, a frame or a matrix. It sets the features' domains, and its column `class` gives no labels: those
    are the model's own. `precision` is the τ that a sampled rule aims for, and `sampled` asks for such rules even where
    exact ones are possible. `sensitive` names features of the base. `class_names` stand for the model's classes 0,
    1 and so on.
    """

    def __init__(
        self,
        model: Any,
        table: Any,
        *,
        precision: float = 0.95,
        sampled: bool = False,
        sensitive: Sequence[str] = (),
        class_names: Sequence[str] = (),
        seed: int = 0,
    ) -> None:
        if not 0 < precision <= 1:
            raise AdviseeError(f"The precision cannot be {precision:g}.", "Give a share from 0 to 1, such as 0.95.")
        model = load_model(model) if isinstance(model, str | os.PathLike) else model
        model = with_names(model, class_names)
        self.inputs, self.precision, self.seed, self._sampled = Inputs(model, table), precision, seed, sampled
        self._table = table
        self._uncorrected: tuple[Extractor, Base] | None = None
        self.labels = self.inputs.predict(self.inputs.points)
        self._classes = _classes(self.inputs.model.classes, self.labels)
        marked = frozenset(self.inputs.features[self.inputs.index(name)].name for name in _names(sensitive))
        # The order of the names is how a base remembers which of the model's classes each one stands for.
        names = list(self._classes) if isinstance(model, NamedClasses) else sorted(self._classes)
        self.vocabulary = Vocabulary(tuple(self.inputs.features), tuple(names), marked)
        self._points = self._as_points(self.inputs.points)
        # In random order, the rules that cover many rows tend to come first.
        self._order = np.random.default_rng(seed).permutation(len(self.labels))
        self._held_out = np.zeros(len(self.labels), bool)
        if len(self.labels) >= FEWEST_TO_HOLD_OUT:
            self._held_out[self._order[-(len(self.labels) // 5) :]] = True

    @cached_property
    def _reading(self) -> Forest | Additive | str:
        try:
            return see_through(self.inputs)
        except Unreadable as error:
            return f"no proof sees through {error}"

    @property
    def readable(self) -> Forest | Additive | None:
        """The model as proofs see it, if they can."""
        return None if isinstance(self._reading, str) else self._reading

    @property
    def obstacle(self) -> str | None:
        """Why the rules are sampled, or None if they are exact."""
        if self._sampled:
            return "you asked for that"
        return self._reading if isinstance(self._reading, str) else None

    @property
    def caveats(self) -> list[str]:
        """What every answer about this model and table rests on."""
        return [assumed_order(self.inputs.spelled)] if self.inputs.unconfirmed else []

    @cached_property
    def _duels(self) -> Duels:
        assert isinstance(self.readable, Forest)
        return Duels(self.readable)

    def rule(
        self, row: Row, *, seconds: float = 10, widen: bool = False, thorough: bool = False, verify: bool = False
    ) -> Explanation:
        """A rule for the prediction at a row.

        Where trees cut many numbers finely, showing that no condition can be dropped takes long, and is done only if
        `thorough`. `widen` also lets each condition take in more values. `verify` has a SAT solver prove a rule again.
        """
        points, labels, deadline = self.inputs.points, self.labels, time.monotonic() + seconds
        point, place = self._point(row)
        if place is None:
            label = self.inputs.predict(point[None])[0]
            if not isinstance(self.readable, Forest) or self._sampled:  # The row's own values need codes.
                points, labels = np.vstack([points, point]), np.append(labels, label)
        else:
            label = labels[place]
        if self.obstacle:
            held_out = np.resize(self._held_out, len(points))
            held_out[place := len(points) - 1 if place is None else place] = False
            sampler = Sampler(self.inputs, points, labels, held_out, self.precision, self.seed)
            return self._sample(sampler, point, place, deadline, widen)[0]
        return self._prove(point, label, points, deadline, widen, thorough or widen, verify)

    def cover(
        self,
        *,
        seconds: float = 60,
        max_rules: int | None = None,
        verify: bool = False,
        progress: Callable[[float, float | None], None] = lambda done, total: None,
    ) -> Extraction:
        """A base with a data rule for each row, and explanation rules until every row has one or time runs out.

        A fifth of the rows come last, and first show how the other rules do on new rows. With `max_rules`, only so
        many are kept, chosen on the other rows with the same weight for each class.
        """
        if max_rules is not None and max_rules < 1:
            raise AdviseeError(f"There cannot be at most {max_rules} rules.", "Allow 1 or more.")
        points, held_out, sampler = self.inputs.points, self._held_out, None
        if self.obstacle:
            sampler = Sampler(self.inputs, points, self.labels, held_out, self.precision, self.seed)
        deadline, waiting = time.monotonic() + seconds, np.ones(len(points), bool)
        found: list[Explanation] = []
        untested: dict[ClassRule, ClassRule] = {}
        gains: list[int] = []

        def explain(rows: np.ndarray) -> None:
            for row in rows.tolist():
                if not waiting[row]:
                    continue
                if (now := time.monotonic()) > deadline and found:
                    break
                widen = len(gains) < 10 or sum(gains[-10:]) >= 40  # It costs as much as several rules, so it must pay.
                share = np.mean(gains[-10:]) * 4 / waiting.sum() if gains else MOST_SHARE
                limit = min(deadline, now + seconds * float(np.clip(share, LEAST_SHARE, MOST_SHARE)))
                if sampler:
                    explanation, untested_rule = self._sample(sampler, points[row], row, limit, widen)
                    untested[explanation.rule] = untested_rule
                else:
                    explanation = self._prove(points[row], self.labels[row], points, limit, widen, True, verify)
                found.append(explanation)
                covered = as_flags(self._points.cover(explanation.rule.body), len(points))
                gains.append(int(np.count_nonzero(waiting & covered)))
                waiting[covered] = False
                progress(len(points) - int(waiting.sum()), len(points))

        def measured(chosen: list[Explanation]) -> Coverage:
            rules = [untested.get(each.rule, each.rule) for each in chosen]
            return Coverage.of(rules, self._as_points(points[held_out]), self.labels[held_out])

        explain(self._order[~held_out[self._order]])
        first = list(found)
        if max_rules is None or len(without_spares(found, self._points)) < max_rules:
            explain(self._order[held_out[self._order]])
        kept, notes = without_spares(found, self._points), []
        if waiting.any() and time.monotonic() > deadline:
            notes.append("Time ran out, so some rows have only their data rules. Allow more seconds.")
        if max_rules is not None and (len(kept) > max_rules or waiting.any()):
            kept = first = most_telling(first, self._as_points(points[~held_out]), self.labels[~held_out], max_rules)
        data = self.inputs.frame.with_columns(pl.Series("class", self.labels.astype(str)))
        base = Base(self.vocabulary).with_data(data).with_rules(each.rule for each in kept)
        explained = Coverage.of([each.rule for each in kept], self._points, self.labels)
        unexplained = len(points) - sum(each.covered for each in explained.values())
        return Extraction(base, kept, unexplained, measured(first), (*self._notes(kept), *notes, *self.caveats))

    def _notes(self, found: list[Explanation]) -> list[str]:
        notes = []
        if self.obstacle:
            lowest = min(each.rule.precision or 0 for each in found)
            notes.append(f"The rules are sampled, because {self.obstacle}. The lowest precision τ is {lowest:.1%}.")
        elif isinstance(self.readable, Additive):
            notes.append("An exact rule of a linear model bounds every number that counts. Sampled rules are shorter.")
        if loose := sum(not each.minimal for each in found):
            notes.append(f"Time ran out on {counted(loose, 'rule')}, which may have conditions to spare.")
        return notes

    def coverage(self, base: Base) -> Coverage:
        """How a base's explanation rules do on this table. Make the extractor with rows that the base has not met."""
        points, strange = read_points(self.inputs.frame, base.vocabulary.features, strict=False)
        return Coverage.of([rule for rule in base.rules if rule.kind == "explanation"], points, self.labels, ~strange)

    def effect(self, base: Base) -> CorrectionEffect | None:
        """The accuracy before and after a base's feedback, if the table has true labels in a column `class`."""
        if self.inputs.label_column is None:
            return None
        model, truth = self._under(base), texts(self.inputs.frame, self.inputs.label_column)
        points = self.inputs.points[truth.is_not_null().to_numpy()]
        if not len(points):
            return None
        labels = [self.inputs.model.spelled(each) for each in truth.drop_nulls()]
        return model.correction.effect(model.decisions(self.inputs.columns(points)), labels)

    def corrected(self, base: Base) -> "Extractor":
        """The same questions, of the model as a base's feedback corrects it. No rule or claim about that is proved."""
        found = Extractor(self._under(base), self._table, precision=self.precision, seed=self.seed)
        found._uncorrected = self, base
        return found

    def _under(self, base: Base) -> CorrectedModel:
        return CorrectedModel(self.inputs, base, np.array(list(self._classes.values())))

    def counterfactual(
        self, row: Row, to: Any = None, fixed: Sequence[str] = (), *, seconds: float = 10
    ) -> Counterfactual:
        """The fewest columns to change so that the model gives the class `to`, and their nearest values.

        Of two classes, `to` is the other one unless it is given. The `fixed` columns stay as they are.
        """
        inputs, point = self.inputs, self._point(row)[0]
        label = inputs.predict(point[None]).tolist()[0]
        others = [each for each in self._classes.values() if each != label]
        target = others[0] if to is None and len(others) == 1 else self._class(to)
        kept = sorted({inputs.index(name) for name in _names(fixed)})
        names = tuple(inputs.spelled[index] for index in kept)
        if label == target:
            return Counterfactual({}, {}, label, target, 0, names)
        free = [index for index in range(len(point)) if index not in kept]
        deadline, examples = time.monotonic() + seconds, inputs.points[self._order[self.labels[self._order] == target]]
        search = ChangeSearch(inputs, self.readable, point, target, free, deadline)
        if self._uncorrected and set(self._uncorrected[1].vocabulary.features) == set(inputs.features):
            (model, base), cells = self._uncorrected, dict(zip(inputs.features, point.tolist(), strict=True))
            still = [inputs.features[index].name for index in kept]
            if rules := forbidding(base, cells, still, str(target)):
                return Counterfactual(
                    None, {}, label, target, math.inf, names, tuple(rule.number or 0 for rule in rules)
                )
            # Either feedback gives the class, or the model itself must.
            own = (
                model.counterfactual(row, target, names, seconds=seconds / 2)
                if target in model._classes.values()
                else None
            )
            fewest, leads = granting(base, cells, still, str(target))
            search.at_least = max(1, min(fewest, own.at_least if own else math.inf))
            seeds = [list(each.values()) for each in leads]
            seeds += [self._point(inputs.row(point) | own.changes)[0]] if own and own.changes else []
            examples = np.vstack([*seeds, examples])
        best = search.run(examples[:2000])
        if best is None or inputs.predict(best[None])[0] != target:
            return Counterfactual(None, {}, label, target, search.at_least, names)
        changed = [inputs.spelled[index] for index in np.flatnonzero(best != point).tolist()]
        after, before = ({name: inputs.row(each)[name] for name in changed} for each in (best, point))
        return Counterfactual(after, before, label, target, search.at_least, names)

    def what_if(self, row: Row, changes: Mapping[str, Any]) -> Any:
        """The class that the model gives the row when some of its columns have other values."""
        inputs = self.inputs
        cells = inputs.row(self._point(row)[0]) | {
            inputs.spelled[inputs.index(name)]: changes[name] for name in changes
        }
        return inputs.predict(self._point(cells)[0][None]).tolist()[0]

    def should_not_matter(self, column: str, *, seconds: float = 10) -> ClaimCheck:
        """Whether two cases that differ in this column alone always get the same class."""
        index = self.inputs.index(column)
        name, search = self.inputs.spelled[index], PairSearch(self.inputs, self.readable, index)
        return search.run(f"the {name} does not matter", seconds, denial=f"the {name} alone can change the class")

    def should_never_hurt(self, column: str, to: Any, *, higher: bool = True, seconds: float = 10) -> ClaimCheck:
        """Whether a case that gets the class `to` keeps it when this number alone is higher, or lower."""
        index, target = self.inputs.index(column), self._class(to)
        name = self.inputs.spelled[index]
        if not self.inputs.features[index].numeric:
            raise AdviseeError(f"The {name} is not a number, so no value is higher.", "Check that it does not matter.")
        change = f"a {'higher' if higher else 'lower'} {name}"
        search = PairSearch(self.inputs, self.readable, index, target, rising=higher)
        return search.run(
            f"{change} never costs the class {target}", seconds, denial=f"{change} can cost the class {target}"
        )

    def check(self, claim: ModelClaim, *, seconds: float = 10) -> ClaimCheck:
        """One of the claims that a base holds."""
        if not claim.direction:
            return self.should_not_matter(claim.feature, seconds=seconds)
        return self.should_never_hurt(claim.feature, claim.wanted, higher=claim.direction > 0, seconds=seconds)

    def _class(self, wanted: Any) -> Any:
        if wanted is None:
            raise AdviseeError("Say which class is wanted.", f"The classes are {listed(list(self._classes), most=12)}.")
        spelled = {name.casefold().removesuffix(".0"): label for name, label in self._classes.items()}
        for label in self._classes.values():
            if label == wanted:
                return label
        if (key := str(wanted).casefold().removesuffix(".0")) not in spelled:
            error = unknown(str(wanted), "a class of the model", self._classes)
            if all(map(str.isdecimal, self._classes)):
                error.remedy += " To name them, pass --class-names (in Python: class_names)."
            raise error
        return spelled[key]

    def _point(self, row: Row) -> tuple[np.ndarray, int | None]:
        """The row in the base's terms, and its position if it is given by that."""
        if isinstance(row, int | np.integer):
            if not 0 <= row < len(self.labels):
                raise AdviseeError(f"The table has no row {row}.", f"Count from 0 to {len(self.labels) - 1}.")
            return self.inputs.points[row], int(row)
        if hasattr(row, "columns") or getattr(row, "ndim", 1) == 2:
            cells = frame_of(row, self.inputs.spelled)
        elif isinstance(row, Mapping) or hasattr(row, "items"):
            named: Any = row
            cells = frame_of([[cell for _, cell in named.items()]], [str(name) for name, _ in named.items()])
        else:
            cells = frame_of([list(row)], self.inputs.spelled)
        if cells.height != 1:
            raise AdviseeError(f"That is {counted(cells.height, 'row')}.", "Give one row at a time.")
        return self.inputs.read(cells)[0], None

    def _as_points(self, points: np.ndarray) -> Points:
        return Points(dict(zip(self.inputs.features, np.ascontiguousarray(points.T), strict=True)), len(points))

    def _prove(
        self,
        point: np.ndarray,
        label: Any,
        points: np.ndarray,
        deadline: float,
        widen: bool,
        thorough: bool,
        verify: bool,
    ) -> Explanation:
        """`points` are the table's rows and, for a linear model, the point if it is not one of them."""
        model, own = self.readable, int(self.inputs.places(np.array([label]))[0])
        assert model is not None
        if isinstance(model, Additive) and points is not self.inputs.points:
            model = Additive(self.inputs, model.weights, points)
        codes = np.array([coding.code(value) for coding, value in zip(model.codings, point.tolist(), strict=True)])
        if isinstance(model, Additive):
            region, minimal = AdditiveGrowth(model, codes, own).grow(), True
        else:
            region, minimal = proved_region(self._duels, codes, own, deadline, widen=widen, thorough=thorough)
            if verify and not certified(model, region, own):
                raise AdviseeError("The SAT solver refuted a rule.", "This is a fault in Advisee: please report it.")
        rule = _rule(model.codings, region, point, label, None)
        return Explanation(rule, True, minimal, self._points.cover(rule.body).bit_count(), self.vocabulary)

    def _sample(
        self, sampler: Sampler, point: np.ndarray, row: int, deadline: float, widen: bool
    ) -> tuple[Explanation, ClassRule]:
        """Also gives the rule as it was before it was narrowed to keep out held-out rows of other classes."""
        found, label = sampler.region(row, deadline, widen=widen), sampler.labels[row]
        tau = math.floor(found.precision * 10_000) / 10_000
        rule, untested = (_rule(sampler.codings, each, point, label, tau) for each in (found.region, found.untested))
        rows = self._points.cover(rule.body).bit_count()
        return Explanation(rule, False, found.minimal, rows, self.vocabulary, found.held_out), untested


def extract(model: Any, table: Any, *, seconds: float = 60, max_rules: int | None = None, **options: Any) -> Extraction:
    """A base that covers the table. The options are those of `Extractor`."""
    return Extractor(model, table, **options).cover(seconds=seconds, max_rules=max_rules)


def extract_rule(model: Any, table: Any, row: Row, *, seconds: float = 10, **options: Any) -> Explanation:
    """A minimal rule for one prediction. For several, keep an `Extractor`."""
    return Extractor(model, table, **options).rule(row, seconds=seconds, thorough=True)


def _rule(codings: Sequence[Coding], region: Region, point: np.ndarray, label: Any, tau: float | None) -> ClassRule:
    body = all_of(list(map(Coding.formula, codings, region, point.tolist())))
    return ClassRule(body, frozenset([str(label)]), precision=tau)


def _names(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _classes(known: np.ndarray | None, labels: np.ndarray) -> dict[str, Any]:
    """Each of the model's labels, by its name in a base."""
    if labels.ndim != 1 or (labels.dtype.kind == "f" and known is None and (labels % 1 != 0).any()):
        raise AdviseeError(
            "The model does not give one class for each row.",
            "Rules need a classifier. For a model that gives numbers, use advisee describe.",
        )
    values = labels if known is None else known
    classes = dict(zip(values.astype(str).tolist(), values.tolist(), strict=True))
    if len(classes) > MAX_CLASSES:
        raise LimitExceeded(f"The model has more than {MAX_CLASSES:,} classes.", "Group them into fewer.")
    return classes
