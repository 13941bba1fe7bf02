"""The first of the two steps in section 3 of Machine Coaching: a policy induced from a labelled table."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ..errors import AdviseeError, LimitExceeded, extra
from ..logic.spelling import column_key
from ..logic.units import Number, exact
from ..tables import as_polars, find_column, texts, typed
from .defaults import Grower

MAX_CLASSES = 50
MAX_ROWS = 50_000
"""Rows that are learned from. A longer table is sampled."""
MAX_THRESHOLDS = 16
MAX_VALUES = 100
"""Of a text column, the commonest."""
MIN_ROWS = 8
_FOLDS = 4


class ColumnTest(NamedTuple):
    column: str
    relation: str
    """`=` or `!=` for text, `>` or `<=` for a number. An empty cell meets only `!=`, which reads as "unless"."""
    value: str | Number


class Induced(NamedTuple):
    conditions: tuple[ColumnTest, ...]
    label: str


class Score(NamedTuple):
    rules: int
    conditions: int
    accuracy: float | None
    """On the held-out rows, if there are any."""


@dataclass(frozen=True)
class Induction:
    rules: list[Induced]
    """A later rule wins. An exception follows its default and repeats its conditions."""
    column: str
    classes: list[str]
    score: Score
    frame: Any
    """The table as it was understood."""
    trained: np.ndarray
    held_out: np.ndarray
    """Positions of rows in `frame`."""
    right: list[bool]
    """Whether each trained row, and then each held-out row, gets its own class."""

    def tree(self) -> Score:
        """A decision tree on the same rows, with its pruning tuned as ours is. Each leaf is a rule."""
        with extra("models"):
            from sklearn.model_selection import GridSearchCV, KFold
            from sklearn.tree import DecisionTreeClassifier

        labels, inputs = self.frame[self.column].to_numpy(), self.frame.drop(self.column)
        parts = [
            part
            for column in inputs
            for part in ([column] if column.dtype.is_numeric() else [column == each for each in _common(column)])
        ]
        points = np.column_stack([part.cast(float).to_numpy() for part in parts]).clip(-1e38, 1e38)
        grid = {"ccp_alpha": [price / len(self.trained) for price in _prices(len(self.trained))] + [0.0]}
        search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=KFold(_FOLDS))
        tree: Any = search.fit(points[self.trained], labels[self.trained]).best_estimator_
        accuracy = float(tree.score(points[self.held_out], labels[self.held_out])) if len(self.held_out) else None
        depths = tree.tree_.compute_node_depths()[tree.tree_.children_left < 0] - 1
        return Score(len(depths), int(depths.sum()), accuracy)


def induce(
    table: Any, column: str = "class", *, hold_out: float = 0.25, seed: int = 0, avoid: Collection[ColumnTest] = ()
) -> Induction:
    """Learn `column` of a Polars or pandas frame from its other columns. Rows with no label are left out."""
    frame = as_polars(table)
    column = find_column(frame.columns, column)
    labels = _one_spelling(texts(frame, column))
    rows = np.random.default_rng(abs(seed)).permutation(labels.is_not_null().arg_true().to_numpy())
    if not 0 <= hold_out < 1:
        raise AdviseeError(f"The share to hold out is {hold_out:g}, but it must be from 0 to below 1.", "Try 0.25.")
    held_out, trained = np.split(rows, [round(len(rows) * hold_out)])
    trained = trained[:MAX_ROWS]
    if len(trained) < MIN_ROWS or frame.width < 2:
        raise AdviseeError(
            "The table is too small to learn from.", f"Give {MIN_ROWS} labelled rows and one input or more."
        )
    classes = labels.drop_nulls().unique(maintain_order=True).to_list()
    if len(classes) > MAX_CLASSES:
        cause = f'The column "{column}" has {len(classes):,} different values, and a decision may have {MAX_CLASSES}.'
        raise LimitExceeded(cause, "Name the column of the decision with --decision, or group its values.")

    order = np.concatenate([trained, held_out])
    inputs = typed(frame).drop(column)
    # Columns are put in a fixed order, since the first of two equally good tests is taken.
    inputs = inputs.select(_one_spelling(inputs[name]) for name in sorted(inputs.columns))
    found = [pair for each in inputs[order] for pair in _conditions(each, len(trained)) if pair[0] not in avoid]
    grower = Grower([_bits(passes) for _, passes in found], [_bits(labels[order] == each) for each in classes])
    training = (1 << len(trained)) - 1
    default = grower.grow(training, _best_price(grower, len(trained)))
    rules = [Induced(_tightest([found[t][0] for t in tests]), classes[label]) for tests, label in default.flattened()]
    right = [bit == "1" for bit in f"{grower.right(default, (1 << len(order)) - 1):0{len(order)}b}"[::-1]]
    accuracy = fmean(right[len(trained) :]) if len(held_out) else None
    score = Score(len(rules), sum(len(rule.conditions) for rule in rules), accuracy)
    return Induction(rules, column, classes, score, inputs.with_columns(labels), trained, held_out, right)


def _bits(passes: Any) -> int:
    return int.from_bytes(np.packbits(passes.fill_null(False).to_numpy(), bitorder="little").tobytes(), "little")


def _one_spelling(column: Any) -> Any:
    """A policy takes "Red" and "red" for one value, so give each value its commonest spelling."""
    if column.dtype.is_numeric():
        return column
    spellings = _by_count(column)["value"].to_list()
    commonest = {column_key(each): each for each in reversed(spellings)}
    if len(commonest) == len(spellings):
        return column
    return column.replace(spellings, [commonest[column_key(each)] for each in spellings])


def _by_count(column: Any) -> Any:
    return column.alias("value").drop_nulls().value_counts().sort(["count", "value"], descending=[True, False])


def _common(column: Any) -> list[str]:
    """The values that recur. One that does not, such as a name, says nothing of other rows."""
    counts = _by_count(column)
    return counts.filter(counts["count"] > 1)["value"].head(MAX_VALUES).to_list()


def _conditions(column: Any, trained: int) -> Iterator[tuple[ColumnTest, Any]]:
    seen = column.head(trained).drop_nulls()
    if column.dtype.is_numeric():
        values = seen.unique().sort()
        if len(values) > MAX_THRESHOLDS:
            values = seen.sort()[np.linspace(0, len(seen) - 1, MAX_THRESHOLDS + 2, dtype=int)[1:]].unique().sort()
        for value in values[:-1]:
            threshold = exact(Fraction(repr(value)))
            yield ColumnTest(column.name, ">", threshold), column > value
            yield ColumnTest(column.name, "<=", threshold), column <= value
        return
    values = _common(seen)
    yield from ((ColumnTest(column.name, "=", value), column == value) for value in values)
    if seen.n_unique() > 2:
        yield from ((ColumnTest(column.name, "!=", value), column.ne_missing(value)) for value in values)


def _prices(rows: int) -> list[float]:
    """From a row in fifty down to less than one row. A long table needs no rule for a handful."""
    return [
        price for price in (0.2 * 2**step for step in range(20, -1, -1)) if rows / 20_000 <= price <= max(1, rows / 50)
    ]


def _best_price(grower: Grower, count: int) -> float:
    """The price of a condition that does best in cross-validation; of equals, the highest."""
    edges = [(1 << count * fold // _FOLDS) - 1 for fold in range(_FOLDS + 1)]
    folds = [high ^ low for low, high in pairwise(edges)]
    return max(
        _prices(count),
        key=lambda price: fmean(grower.right(grower.grow(edges[-1] ^ f, price), f).bit_count() for f in folds),
    )


def _tightest(conditions: Sequence[ColumnTest]) -> tuple[ColumnTest, ...]:
    """Leave out each condition that a later one implies."""
    return tuple(
        condition
        for place, condition in enumerate(conditions)
        if not any(_implies(later, condition) for later in conditions[place + 1 :])
    )


def _implies(later: ColumnTest, earlier: ColumnTest) -> bool:
    """A later bound is the tighter one, since it was chosen among the rows that passed the earlier."""
    if later.column != earlier.column:
        return False
    return later.relation == "=" or (later.relation == earlier.relation and later.relation != "!=")
