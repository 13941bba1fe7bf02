"""Doing requests that arrive together as one job, so that they share one write to the journal."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Generic, TypeVar

from starlette.concurrency import run_in_threadpool

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUICK = 0.002
"""Seconds for each item, below which handing a batch to a thread costs about as much as doing it."""


class Batches(Generic[Item, Result]):
    def __init__(self, work: Callable[[list[Item]], Sequence[Result | Exception]], idle: Callable[[], bool]) -> None:
        """Quick work is done in the event loop while the server is `idle`, so that it has no lock to wait for."""
        self._work, self._idle, self._thread = work, idle, ThreadPoolExecutor(1, "batches")
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._draining: asyncio.Task[None] | None = None
        self._quick = False

    def submit(self, item: Item) -> asyncio.Future[Result]:
        loop = asyncio.get_running_loop()
        self._waiting.append((item, future := loop.create_future()))
        self._draining = self._draining or loop.create_task(self._drain())
        return future

    async def alone(self, item: Item) -> Result:
        """For an item that may be slow: it waits for no batch, and none waits for it."""
        (result,) = await run_in_threadpool(self._work, [item])
        if isinstance(result, Exception):
            raise result
        return result

    async def _drain(self) -> None:
        while batch := self._waiting:
            self._waiting, items = [], [item for item, _ in batch]
            if self._quick and self._idle():
                results = self._timed(items)
            else:
                results = await asyncio.get_running_loop().run_in_executor(self._thread, self._timed, items)
            for (_, future), result in zip(batch, results, strict=True):
                if not future.cancelled():
                    future.set_exception(result) if isinstance(result, Exception) else future.set_result(result)
        self._draining = None

    def _timed(self, items: list[Item]) -> Sequence[Result | Exception]:
        start = perf_counter()
        try:
            return self._work(items)
        except Exception as error:  # Each request reports it.
            return [error] * len(items)
        finally:
            self._quick = perf_counter() - start < _QUICK * len(items)
