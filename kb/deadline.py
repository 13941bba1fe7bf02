"""One time limit for all the work under a call. Long loops look at it, and the solvers are cancelled by it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf


class OutOfTime(Exception):
    """Nothing was proved or refuted in the time allowed."""


@dataclass(eq=False)
class Deadline:
    end: float
    outer: "Deadline | None" = None

    def seconds_left(self) -> float:
        return min(self.end - time.monotonic(), self.outer.seconds_left() if self.outer else inf)

    def cancel(self) -> None:
        """From any thread."""
        self.end = -inf

    @property
    def is_cancelled(self) -> bool:
        return self.end == -inf


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def time_limit(seconds: float) -> Iterator[Deadline]:
    """A limit that is already running still holds."""
    token = _current.set(deadline := Deadline(time.monotonic() + seconds, _current.get()))
    try:
        yield deadline
    finally:
        _current.reset(token)


def seconds_left() -> float:
    deadline = _current.get()
    return deadline.seconds_left() if deadline else inf


def check_time() -> None:
    deadline = _current.get()
    if deadline and deadline.seconds_left() <= 0:
        raise OutOfTime
