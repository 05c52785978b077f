"""A dictionary of bounded size, for what `lru_cache` cannot hold: values that are put and not computed."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def keep_recent(kept: dict[K, V], key: K, value: V, most: int) -> None:
    """Put it in as the newest, and drop the oldest past `most`."""
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]
