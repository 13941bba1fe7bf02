"""What a scikit-learn pipeline does to its inputs before the last step sees them."""

from typing import Any

import numpy as np

Sources = list[int | None] | None
"""For each column, the input whose values it holds unchanged. None where that, or even the width, is not known."""

TREES = {"DecisionTreeClassifier", "ExtraTreeClassifier", "RandomForestClassifier", "ExtraTreesClassifier"}

_RISING = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler", "Binarizer"}
_ENCODERS = {"OneHotEncoder", "OrdinalEncoder", "TargetEncoder"}


def kind_of(step: Any) -> str:
    """The name of a class of scikit-learn's own. A subclass may do anything, so it has none."""
    return type(step).__name__ if type(step).__module__.startswith("sklearn.") else ""


class Preparation:
    """The steps before the classifier. Proofs need each prepared column to depend on one input, in a known way."""

    def __init__(self, model: Any, width: int) -> None:
        self.steps: list[Any] = []
        while kind_of(model) == "Pipeline" or (kind_of(model) and hasattr(model, "best_estimator_")):
            if kind_of(model) == "Pipeline":
                *before, model = (step for _, step in model.steps)
                self.steps += [step for step in before if step not in (None, "passthrough")]
            else:
                model = model.best_estimator_
        self.classifier = model
        self.categories: dict[int, list[Any]] = {}
        """The values that an encoder knows for an input."""
        self.bin_edges: dict[int, list[float]] = {}
        self.imputed: set[int] = set()
        self.obstacle: str | None = None
        """Why rules cannot be proved."""
        self._chain(self.steps, list(range(width)))
        if kind_of(model) not in TREES or getattr(model, "n_outputs_", 1) != 1:
            self.obstacle = "the model is not a scikit-learn tree or forest"

    def transform(self, rows: Any) -> Any:
        for step in self.steps:
            rows = step.transform(rows)
        return rows.tocsr() if hasattr(rows, "tocsr") else np.asarray(rows, float)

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
            self.imputed.update(source for source in sources or () if source is not None)
            kept = [value == value or step.keep_empty_features for value in step.statistics_]
            flags = [None] * len(step.indicator_.features_) if step.add_indicator else []
            return sources and [source for source, keep in zip(sources, kept, strict=True) if keep] + flags
        if kind in (*_ENCODERS, "KBinsDiscretizer") and sources is not None:
            found, values = (
                (self.categories, step.categories_) if kind in _ENCODERS else (self.bin_edges, step.bin_edges_)
            )
            for source, known in zip(sources, values, strict=True):
                if source is None:
                    self._refuse(step)
                else:
                    found.setdefault(source, []).extend(known.tolist())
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
        self.obstacle = self.obstacle or f"the proof cannot see through this {type(step).__name__}"
        return True


def _is_no_number(marker: Any) -> bool:
    """A number that marks a missing value would be a hole in the order of the others."""
    return not isinstance(marker, int | float | np.number) or marker != marker
