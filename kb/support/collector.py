"""Building large structures in linear time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 50_000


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
            gc.collect()
