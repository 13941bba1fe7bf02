"""A model's decisions, overridden by the feedback that a base has accepted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...grammar.bases import reports as reports  # It lets a base and its revisions print in English.
from ...grammar.write.phrasing import counted
from ...kb.errors import AdviseeError
from ...kb.revision import Base
from ...kb.revision.display import Displayed
from ...kb.revision.features import unknown
from ...kb.revision.odd_rows import allowed_by
from ..models.ensemble import Ensemble, Weights
from ..models.failures import Unreadable
from ..models.inputs import Inputs, frame_of
from ..models.trained import Columns, TrainedModel, class_key, stand_for


class Decisions(NamedTuple):
    labels: np.ndarray
    decided_by: np.ndarray
    """For each row: "base", "model", or "both" where feedback ruled out the model's class and left it a choice."""
    model_labels: np.ndarray


@dataclass(frozen=True, repr=False, eq=False)
class CorrectionEffect(Displayed):
    """What the feedback does to some rows whose true labels are known. All three arrays hold the classes' names."""

    truth: np.ndarray
    before: np.ndarray
    after: np.ndarray

    @property
    def accuracy_before(self) -> float:
        return float((self.before == self.truth).mean())

    @property
    def accuracy_after(self) -> float:
        return float((self.after == self.truth).mean())

    @property
    def changed(self) -> int:
        return int((self.before != self.after).sum())

    def records(self) -> list[dict[str, object]]:
        records = []
        for name in np.unique(self.truth).tolist():
            own = self.truth == name
            before, after = (float((each[own] == name).mean()) for each in (self.before, self.after))
            records.append({"true class": name, "rows": int(own.sum()), "right before": before, "right after": after})
        return records

    def __str__(self) -> str:
        was, now = self.before == self.truth, self.after == self.truth
        lines = [
            f"The feedback changes {self.changed:,} of {counted(len(self.truth), 'decision')}: "
            f"it mends {(now & ~was).sum():,} and spoils {(was & ~now).sum():,}. "
            f"Accuracy goes from {self.accuracy_before:.1%} to {self.accuracy_after:.1%}."
        ]
        for name, rows, before, after in (each.values() for each in self.records()):
            lines.append(f"  {name}: of {rows:,} that truly are, from {before:.1%} to {after:.1%}.")
        return "\n".join(lines)

    def as_json(self) -> dict[str, object]:
        figures = {name: getattr(self, name) for name in ("changed", "accuracy_before", "accuracy_after")}
        return figures | {"rows": len(self.truth), "classes": self.records()}


class Correction:
    def __init__(self, base: Base, own: np.ndarray) -> None:
        """`own` holds the model's classes, in the order of its probabilities."""
        self._base, self._own = base, own
        self.classes = own
        """With any that only the base has, as values of the model's type."""
        self._names = list(base.vocabulary.classes)
        """What the base calls each of `classes`."""
        if stand_for(self._names, own):
            return
        if set(base.vocabulary.classes).isdisjoint(map(str, own)):
            raise AdviseeError("The base and the model have no class in common.", "Extract the base from this model.")
        if new := sorted(set(base.vocabulary.classes) - set(map(str, own))):
            try:
                self.classes = np.union1d(own, np.array(new).astype(own.dtype if own.dtype.kind in "iufO" else str))
            except ValueError as error:
                raise unknown(new[0], "a class of the model", map(str, own)) from error
        self._names = list(map(str, self.classes))

    def allowed(self, frame: Any) -> np.ndarray:
        """For each row and each of `classes`. Where the feedback leaves no class, the model is free."""
        names, vocabulary = self._names, self._base.vocabulary
        by_base = allowed_by(self._base.feedback, frame, vocabulary)
        silent = by_base.all(axis=1) | ~by_base.any(axis=1)
        allowed = np.zeros((len(by_base), len(names)), bool)
        allowed[:, list(map(names.index, vocabulary.classes))] = by_base
        return allowed | np.reshape(silent, (-1, 1))

    def decisions(self, allowed: np.ndarray, own: np.ndarray, chances: Callable[[], np.ndarray | None]) -> Decisions:
        """`own` holds the model's labels, and `chances` gives its probabilities if it has any."""
        chosen = self._places(own)
        settled = (allowed.sum(axis=1) == 1) & ~allowed.all(axis=1)
        kept = allowed[np.arange(len(own)), chosen]
        chosen[settled] = allowed[settled].argmax(axis=1)
        if (overruled := ~settled & ~kept).any():
            chosen[overruled] = self.shares(allowed, chances())[overruled].argmax(axis=1)
        return Decisions(self.classes[chosen], np.where(settled, "base", np.where(kept, "model", "both")), own)

    def shares(self, allowed: np.ndarray, chances: np.ndarray | None) -> np.ndarray:
        shares = np.zeros(allowed.shape)
        if chances is not None:
            shares[:, self._places(self._own)] = chances
        ruled = ~allowed.all(axis=1)
        left = np.where(allowed, shares, 0)[ruled]
        left = np.where(left.any(axis=1, keepdims=True), left, allowed[ruled])
        shares[ruled] = left / left.sum(axis=1, keepdims=True)
        return shares

    def true_places(self, truth: Any, count: int) -> np.ndarray:
        labels = np.ravel(truth)
        if len(labels) != count:
            raise AdviseeError(f"There are {len(labels):,} labels for {count:,} rows.", "Give one for each row.")
        spellings = (*enumerate(self._names), *enumerate(self.classes.tolist()))
        known = {class_key(each): place for place, each in spellings}
        for label in labels.tolist():
            if class_key(label) not in known:
                raise unknown(str(label), "a class of the model", map(str, self.classes))
        return np.array([known[class_key(each)] for each in labels.tolist()], int)

    def effect(self, decisions: Decisions, truth: Any) -> CorrectionEffect:
        truth = self.classes[self.true_places(truth, len(decisions.labels))]
        return CorrectionEffect(truth.astype(str), decisions.model_labels.astype(str), decisions.labels.astype(str))

    def _places(self, labels: np.ndarray) -> np.ndarray:
        order = self.classes.argsort()
        return order[self.classes.searchsorted(labels, sorter=order)]


class CorrectedModel(TrainedModel):
    """A model of any library under a base's feedback."""

    def __init__(self, inputs: Inputs, base: Base, classes: np.ndarray) -> None:
        super().__init__(inputs.model.raw)
        model = self._model = inputs.model
        self.inputs, self.input_names, self.preparation = model.inputs, model.input_names, model.preparation
        self._names, self._count = [feature.name for feature in inputs.features], len(classes)
        self.correction = Correction(base, classes)
        self.classes = self.correction.classes

    def decisions(self, columns: Columns) -> Decisions:
        own = self._model.predict(columns)
        return self.correction.decisions(self._allowed(columns), own, lambda: self._chances(columns))

    def _allowed(self, columns: Columns) -> np.ndarray:
        parts = [
            frame_of(column[:, None], [name]).to_series() for name, column in zip(self._names, columns, strict=True)
        ]
        return self.correction.allowed(parts[0].to_frame().hstack(parts[1:]))

    def _chances(self, columns: Columns) -> np.ndarray | None:
        numbers = None if self._model.classes is None else self._model.numbers(columns)
        return numbers if numbers is not None and numbers.shape[1] == self._count else None

    def _predict(self, columns: Columns) -> np.ndarray:
        return self.decisions(columns).labels

    def _numbers(self, columns: Columns) -> np.ndarray:
        return self.correction.shares(self._allowed(columns), self._chances(columns))

    def _scorer(self) -> Ensemble | Weights:
        raise Unreadable("a model under feedback")
