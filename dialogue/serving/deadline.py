"""A time limit for work in any thread. It stops the work as Ctrl-C would, which every long job is ready for."""

import ctypes
import time
from collections.abc import Callable
from functools import cache
from threading import Lock, Thread, get_ident
from typing import TypeVar

from ...kb.errors import LimitExceeded

Result = TypeVar("Result")

_TICK = 0.05
_PATIENCE = 1.0
"""Seconds until a thread is interrupted again, since Python drops an exception that lands in a finaliser."""

_due: dict[int, float] = {}
_lock = Lock()


class Interrupted(LimitExceeded):
    """Work that was stopped at its time limit."""


class _Stop(KeyboardInterrupt):
    pass


def within(seconds: float, work: Callable[..., Result], *arguments: object) -> Result:
    """The result of the work. A single call into a solver cannot be broken off, so that ends first."""
    _start_watching()
    thread, end = get_ident(), time.monotonic() + seconds
    try:
        try:
            _due[thread] = end
            return work(*arguments)
        finally:
            _release(thread)
    except _Stop:
        _release(thread)
        if time.monotonic() < end:
            raise Interrupted("I stopped, because the server is stopping.") from None
        raise Interrupted(
            f"I stopped after {seconds:g} second{'s' * (seconds != 1)}.",
            "Ask for less at a time, or start the server with a higher --seconds.",
        ) from None


def stop_all() -> None:
    """End the time of all work that is under way."""
    with _lock:
        _due.update(dict.fromkeys(_due.copy(), 0))


def _release(thread: int) -> None:
    with _lock:
        _due.pop(thread, None)


@cache
def _start_watching() -> None:
    Thread(target=_watch, name="deadlines", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(_TICK)
        with _lock:
            now = time.monotonic()
            for thread in [thread for thread, due in _due.copy().items() if due < now]:
                _due[thread] = now + _PATIENCE
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Stop))
