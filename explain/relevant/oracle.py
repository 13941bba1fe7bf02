"""The slides' oracle: it puts points to the black box, and reports a property of each output."""

import math
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Future, wait
from typing import Any

import numpy as np

from ...kb.errors import AdviseeError
from ..models import summary
from .space import Space


class BlackBoxFailed(AdviseeError):
    """The black box raised an error, hung or contradicted itself."""

    partial: Any = None
    """What the search had found by then, as a `Relevance`."""


class OutOfBudget(Exception):
    """The next queries would pass the budget."""


class Oracle:
    def __init__(
        self, black_box: Any, space: Space, of: Callable[[Any], Any] | None, batch: bool, timeout: float | None
    ) -> None:
        if not callable(black_box):
            raise AdviseeError(
                f"A {type(black_box).__name__} cannot be called.", "Give a function that takes one sequence of values."
            )
        self.black_box: Callable[[Any], Any] = black_box
        self.space = space
        self.of = of
        self.batch = batch or getattr(black_box, "takes_batches", False) is True
        self.timeout = timeout
        self.budget = math.inf
        self.queries = 0
        self.calls = 0

    def ask(
        self, points: Sequence[np.ndarray] | np.ndarray, decode: Callable[[np.ndarray], tuple[Any, ...]] | None = None
    ) -> list[Hashable]:
        if self.queries + len(points) > self.budget:
            raise OutOfBudget
        step, answers = self.block_size if self.batch else 1, []
        for start in range(0, len(points), step):
            answers += self._call(list(map(decode or self.space.decode, points[start : start + step])))
        return answers

    @property
    def block_size(self) -> int:
        """How many points to make or send at once: about a million values."""
        return max(16, min(4096, 2**20 // self.space.width))

    def ask_rows(self, rows: Sequence[tuple[Any, ...]]) -> list[Hashable]:
        """The answers for rows of values, which need not be points of the space."""
        step = self.block_size if self.batch else 1
        return [
            answer for start in range(0, len(rows), step) for answer in self._call(list(rows[start : start + step]))
        ]

    def _call(self, rows: list[tuple[Any, ...]]) -> list[Hashable]:
        self.queries += len(rows)
        self.calls += 1
        try:
            answers = self._answers(rows) if self.timeout is None else self._answers_in_time(rows, self.timeout)
        except BlackBoxFailed:
            raise
        except (Exception, SystemExit) as error:
            asked = f"a batch of {len(rows)}" if len(rows) > 1 else _shortened(rows[0])
            reason = str(error) if isinstance(error, AdviseeError) else summary(error)
            raise BlackBoxFailed(
                f"The black box failed on {asked}. {reason}", "Mend it, or leave out the values that it cannot take."
            ) from error
        if len(answers) != len(rows):
            raise BlackBoxFailed(
                f"The black box gave {len(answers)} answers to a batch of {len(rows)}.", "Give one answer for each row."
            )
        return answers

    def _answers(self, rows: list[tuple[Any, ...]]) -> list[Hashable]:
        outputs: Any = self.black_box(rows) if self.batch else [self.black_box(rows[0])]
        return [_comparable(self.of(output) if self.of else output) for output in outputs]

    def _answers_in_time(self, rows: list[tuple[Any, ...]], seconds: float) -> list[Hashable]:
        outcome: Future[list[Hashable]] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._answers(rows))
            except BaseException as error:
                outcome.set_exception(error)

        # Not an executor: Python waits for those threads at exit, and this one may never end.
        threading.Thread(target=work, daemon=True).start()
        if not wait([outcome], seconds).done:
            raise BlackBoxFailed(
                f"The black box gave no answer within {seconds:g} s.", "Mend it, or allow it a longer timeout."
            )
        return outcome.result()


def _comparable(output: Any) -> Hashable:
    """The output as a value that equals itself and can be a key, which arrays, lists and NaN cannot."""
    if isinstance(output, np.ndarray | np.generic):
        output = output.item() if output.size == 1 else output.tolist()
    if isinstance(output, float) and math.isnan(output):
        return "NaN"
    if isinstance(output, int | str | float):
        return output
    if isinstance(output, list | tuple):
        return tuple(map(_comparable, output))
    if isinstance(output, Mapping):
        return frozenset((key, _comparable(value)) for key, value in output.items())
    if isinstance(output, set):
        return frozenset(output)
    hash(output)
    return output


def _shortened(row: tuple[Any, ...]) -> str:
    return repr(list(row)) if len(row) <= 12 else f"{repr(list(row[:12]))[:-1]}, …]"
