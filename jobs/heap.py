"""Settings of the memory allocator and the cycle collector. Those for glibc do nothing with another C library."""

import atexit
import ctypes
import gc
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SPARE_BYTES = 4 * 2**20
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def collect_seldom() -> None:
    """Imports make many objects that last, and checks leave few cycles. A last collection at exit serves nobody."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def share_one_heap() -> None:
    """By default threads get heaps of their own, and each stays as large as it ever was. Python's threads take turns
    anyway. The one heap keeps a little to spare, or the system would supply each page's tree with fresh memory."""
    with suppress(AttributeError, OSError):
        set_option = ctypes.CDLL(None).mallopt
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, _SPARE_BYTES)
        set_option(_M_TRIM_THRESHOLD, _SPARE_BYTES)


def return_free_memory() -> None:
    with suppress(AttributeError, OSError):
        ctypes.CDLL(None).malloc_trim(0)
