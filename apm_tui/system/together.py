"""Running a few calls at once, each of which mostly waits for a child process.

concurrent.futures would cost `status` more to import than this saves.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

T = TypeVar("T")
_AT_ONCE = 4


def ahead(call: Callable[[], T]) -> Callable[[], T]:
    """Begins the call now. What this returns waits for it, and gives its result or raises its error."""
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(call())
        except Exception as error:
            errors.append(error)

    def result() -> T:
        thread.join()
        if errors:
            raise errors[0]
        return results[0]

    thread = threading.Thread(target=run)
    thread.start()
    return result


def together(calls: Sequence[Callable[[], T]]) -> list[T]:
    """Their results, in order."""

    def lane(first: int) -> list[T]:
        return [call() for call in calls[first::_AT_ONCE]]

    others = [ahead(partial(lane, first)) for first in range(1, min(_AT_ONCE, len(calls)))]
    try:
        own = lane(0)
    finally:
        # After an error too, or a call would outlive the stores that it works in.
        for result in others:
            with suppress(Exception):
                result()
    lanes = [own, *(result() for result in others)]
    return [lanes[place % _AT_ONCE][place // _AT_ONCE] for place in range(len(calls))]
