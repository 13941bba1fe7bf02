"""What a scikit-learn pipeline does to its inputs before the last step sees them."""

from typing import Any

import numpy as np

from .boosters import Boosted
from .scikit import kind_of
from .trained import Preparation

Sources = list[int | None] | None
"""For each column, the input whose values it holds unchanged. None where that, or even the width, is not known."""

_RISING = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler", "Binarizer"}
_ENCODERS = {"OneHotEncoder", "OrdinalEncoder", "TargetEncoder"}


def stages(model: Any) -> list[Any]:
    """The transformers and then the estimator, out of any pipelines and searches around them."""
    if kind_of(model) and hasattr(model, "best_estimator_"):
        return stages(model.best_estimator_)
    if kind_of(model) == "Pipeline":
        return [stage for _, step in model.steps if step not in (None, "passthrough") for stage in stages(step)]
    return [model]


class Tracing:
    """Follows each input through the steps, and into a last step that knows categories itself."""

    def __init__(self, steps: list[Any], last: Any, boosted: Boosted | None, width: int | None) -> None:
        self.found = Preparation()
        self.native: dict[int, list[Any]] = {}
        """The inputs that must come as pandas categories, with their values."""
        sources = self._chain(steps, None if width is None else list(range(width)))
        own: dict[int, list[Any]] = {}
        if boosted:
            stored = boosted.categories()
            own = {column: stored.get(column, []) for column in boosted.coded_columns()}
            for column, values in stored.items():
                if sources and (source := sources[column]) is not None:
                    self.native[source] = values
        elif kind_of(last) and getattr(last, "_preprocessor", None):
            values = map(_listed, last._preprocessor.named_transformers_["encoder"].categories_)
            own = dict(zip(np.flatnonzero(last.is_categorical_).tolist(), values, strict=True))
        for column, values in own.items():
            if sources and (source := sources[column]) is not None:
                self.found.categories.setdefault(source, []).extend(values)
                self.found.takes_gaps.add(source)

    def _chain(self, steps: list[Any], sources: Sources) -> Sources:
        for step in steps:
            sources = self._follow(step, sources)
        return sources

    def _follow(self, step: Any, sources: Sources) -> Sources:
        kind = kind_of(step)
        if step in (None, "passthrough") or (kind == "FunctionTransformer" and step.func is None):
            return sources
        if step == "drop":
            return []
        if kind == "Pipeline":
            return self._chain([inner for _, inner in step.steps], sources)
        if kind in _RISING:
            return sources and [None for _ in sources]
        if kind == "ColumnTransformer" and hasattr(step, "_transformer_to_input_indices"):
            return None if step.transformer_weights and self._refuse(step) else self._side_by_side(step, sources)
        if kind and hasattr(step, "get_support"):
            return sources and [sources[index] for index in step.get_support(indices=True)]
        if kind == "SimpleImputer" and _is_no_number(step.missing_values):
            self.found.takes_gaps.update(source for source in sources or () if source is not None)
            kept = [value == value or step.keep_empty_features for value in step.statistics_]
            flags = [None] * len(step.indicator_.features_) if step.add_indicator else []
            return sources and [source for source, keep in zip(sources, kept, strict=True) if keep] + flags
        if kind in (*_ENCODERS, "KBinsDiscretizer") and sources is not None:
            found, values = (
                (self.found.categories, step.categories_)
                if kind in _ENCODERS
                else (self.found.bin_edges, step.bin_edges_)
            )
            for source, known in zip(sources, values, strict=True):
                if source is None:
                    self._refuse(step)
                else:
                    found.setdefault(source, []).extend(_listed(known) if kind in _ENCODERS else known.tolist())
            return None
        self._refuse(step)
        return None

    def _side_by_side(self, step: Any, sources: Sources) -> Sources:
        parts = []
        for name, inner, _ in step.transformers_:
            if chosen := step._transformer_to_input_indices.get(name):
                parts.append(self._follow(inner, sources and [sources[index] for index in chosen]))
        return None if None in parts else [source for part in parts for source in part]

    def _refuse(self, step: Any) -> bool:
        self.found.obstacle = self.found.obstacle or type(step).__name__
        return True


def _listed(values: np.ndarray) -> list[Any]:
    """A 32-bit 0.1 stays what it is, since the same number in 64 bits would be another category."""
    return list(values) if values.dtype == np.float32 else values.tolist()


def _is_no_number(marker: Any) -> bool:
    """A number that marks a missing value would be a hole in the order of the others."""
    return not isinstance(marker, int | float | np.number) or marker != marker
