"""Keeps glibc's allocator from hoarding memory. With another C library, these do nothing."""

import ctypes
from contextlib import suppress

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """By default threads get heaps of their own, and each stays as large as it ever was. Python's threads take turns
    anyway."""
    with suppress(AttributeError, OSError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def return_free_memory() -> None:
    with suppress(AttributeError, OSError):
        ctypes.CDLL(None).malloc_trim(0)
