"""Work that runs beside the keys."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")
PAINT_FIRST = 0.03  # seconds that a thread waits, as it would share the interpreter with a paint


class Jobs:
    """A thread cannot be stopped, so a job waits for the one before it and only the latest counts."""

    def __init__(self, finished: Callable[[], None], failed: Callable[[Exception], None]) -> None:
        self._finished = finished
        self._failed = failed
        self._waiting: dict[str, Callable[[], Coroutine[Any, Any, None]]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def running(self, name: str = "") -> bool:
        return name in self._tasks if name else bool(self._tasks)

    def later(self, name: str, job: Callable[[], T], then: Callable[[T], None]) -> None:
        async def run() -> None:
            result = await asyncio.to_thread(job)
            if name not in self._waiting:
                then(result)

        self.start(name, run)

    def start(self, name: str, run: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._waiting[name] = run
        if name not in self._tasks:
            self._tasks[name] = asyncio.create_task(self._drain(name))

    def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def _drain(self, name: str) -> None:
        try:
            while run := self._waiting.pop(name, None):
                try:
                    await run()
                except Exception as error:
                    self._failed(error)
                self._finished()
        finally:
            del self._tasks[name]
