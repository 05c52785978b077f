"""Running a few calls at once, each of which mostly waits for a child process."""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
_AT_ONCE = 4


def together(calls: Sequence[Callable[[], T]]) -> list[T]:
    """Their results, in order. concurrent.futures would cost `status` more to import than this saves."""
    results: dict[int, T] = {}
    errors: list[Exception] = []

    def run(first: int) -> None:
        try:
            for place in range(first, len(calls), _AT_ONCE):
                results[place] = calls[place]()
        except Exception as error:
            errors.append(error)

    threads = [threading.Thread(target=run, args=(first,)) for first in range(1, min(_AT_ONCE, len(calls)))]
    for thread in threads:
        thread.start()
    run(0)
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    return [results[place] for place in range(len(calls))]
