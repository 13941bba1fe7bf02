"""The server's time limit on each piece of work."""

from collections.abc import Callable
from typing import TypeVar

from ...kb.deadline import Deadline, OutOfTime, time_limit
from ...kb.errors import LimitExceeded

Result = TypeVar("Result")

_running: set[Deadline] = set()


class Interrupted(LimitExceeded):
    """Work that was stopped at its time limit."""


def within(seconds: float, work: Callable[..., Result], *arguments: object) -> Result:
    with time_limit(seconds) as deadline:
        _running.add(deadline)
        try:
            return work(*arguments)
        except OutOfTime:
            if deadline.is_cancelled:
                raise Interrupted("I stopped, because the server is stopping.") from None
            raise Interrupted(
                f"I stopped after {seconds:g} {'second' if seconds == 1 else 'seconds'}.",
                "Ask for less at a time, or start the server with a higher --seconds.",
            ) from None
        finally:
            _running.discard(deadline)


def stop_all() -> None:
    """End the time of all work that is under way."""
    for deadline in _running.copy():
        deadline.cancel()
