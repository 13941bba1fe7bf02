"""A model without input names takes a table's columns by position. The table's labels show whether that is right."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

import numpy as np

from ...grammar.write.phrasing import listed
from ...kb.errors import AdviseeError

POOR_FIT = 0.9
"""A column is not the model's label if the model makes this share of the errors of a blind guess."""
ROWS = 300
ALL_PAIRS = 10
"""With more inputs than this, only neighbours change places."""
MOST_SWAPS = 45

Predict = Callable[[Sequence[np.ndarray]], np.ndarray]


def spread(height: int) -> np.ndarray:
    """Some rows from all over a table."""
    return np.linspace(0, height - 1, min(height, ROWS)).astype(int)


def assumed_order(names: Sequence[str]) -> str:
    """What to tell the user where nothing confirms the order."""
    return (
        f"The model does not name its inputs: all this holds only if it takes {listed(names, most=12)} in that order."
    )


def refuse_wrong_order(
    predict: Predict, names: Sequence[str], columns: Sequence[np.ndarray], labels: Sequence[str | None]
) -> float | None:
    """Refuse if another order fits the labels far better. Returns the share of a blind guess's error that is left.

    That is None where the labels cannot be compared with what the model gives.
    """
    known = [row for row, label in enumerate(labels) if label is not None]
    columns, wanted = [column[known] for column in columns], _comparable([labels[row] for row in known])
    if len(np.unique(wanted)) < 2:
        return None
    given = _comparable(predict(columns))
    if given.shape != wanted.shape or given.dtype.kind != wanted.dtype.kind:
        return None
    best, least = None, (errors := _errors(given, wanted)).mean() / 2
    for order in _orders(len(names)) if errors.any() else ():
        with suppress(AdviseeError):  # Words where the model wants numbers.
            other = _errors(_comparable(predict([columns[place] for place in order])), wanted)
            gain = errors - other
            if other.mean() < least and gain.mean() > 4 * gain.std() / np.sqrt(len(gain)):
                best, least = order, other.mean()
    if best:
        raise AdviseeError(
            "The model does not name its inputs, and the table's columns seem to be in another order: it fits the "
            f"labels far better as {listed([names[place] for place in best], most=12)}.",
            "Put the columns in the order that the model was trained on.",
        )
    values, counts = np.unique(wanted, return_counts=True)
    guess = np.median(wanted) if wanted.dtype.kind == "f" else values[counts.argmax()]
    return float(errors.mean() / _errors(np.full(len(wanted), guess), wanted).mean())


def _comparable(cells: Sequence[object] | np.ndarray) -> np.ndarray:
    try:
        return np.asarray(cells, float) if np.asarray(cells).dtype != bool else np.char.lower(np.asarray(cells, str))
    except (TypeError, ValueError):
        return np.char.lower(np.asarray(cells, str))


def _errors(given: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.abs(given - wanted) if given.dtype.kind == wanted.dtype.kind == "f" else (given != wanted).astype(float)


def _orders(count: int) -> Iterator[list[int]]:
    """The likely slips: reversed, one end moved to the other, or two columns exchanged."""
    plain = list(range(count))
    yield from (plain[::-1], plain[1:] + plain[:1], plain[-1:] + plain[:-1])
    for one, other in list(combinations(plain, 2) if count <= ALL_PAIRS else pairwise(plain))[:MOST_SWAPS]:
        order = plain.copy()
        order[one], order[other] = other, one
        yield order
