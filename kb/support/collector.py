"""Building large structures in linear time."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 50_000
_owns_process = False


def own_the_process() -> None:
    """For a command. A library must not put its caller's objects out of the collector's reach, but a command may."""
    global _owns_process
    _owns_process = True
    atexit.register(gc.freeze)  # Python would walk a large policy several times more, only to free it.


@contextmanager
def collection_paused() -> Iterator[None]:
    """Python's collector walks everything built so far, again and again, and rules hold no cycles for it to find."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def collected_once() -> Iterator[None]:
    """For what will be kept. Left to itself, the collector would walk it three times, and stall later work to do so."""
    with collection_paused():
        before = gc.get_count()[0]
        yield
        if gc.get_count()[0] - before > _MANY_OBJECTS:
            _collect()


def _collect() -> None:
    if not _owns_process:
        gc.collect()
        return
    gc.unfreeze()
    gc.collect()
    gc.freeze()
