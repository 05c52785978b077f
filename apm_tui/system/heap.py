"""Keeping the address space of a program with many threads near what it uses."""

import sys

_M_ARENA_MAX = -8


def share_heap_between_threads() -> None:
    """glibc reserves 64 MiB for each thread's heap, until under `ulimit -v` no thread can start."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # musl has none, and needs none
            mallopt(_M_ARENA_MAX, 1)
