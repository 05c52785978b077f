"""Keeping the memory of a program that runs all day, on many threads, near what it uses."""

import sys

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_OWN_MAPPING_BYTES = 2**18


def keep_heap_small() -> None:
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # musl has none, and needs none
            # glibc reserves 64 MiB for each thread's heap, until under `ulimit -v` no thread can start.
            mallopt(_M_ARENA_MAX, 1)
            # It also raises this limit by itself, after which each large block leaves a hole in the heap.
            mallopt(_M_MMAP_THRESHOLD, _OWN_MAPPING_BYTES)
