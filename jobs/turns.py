"""A process parses one page at a time.

Python's threads take turns anyway, and left alone they all do so in mid-page, each holding a tree of megabytes.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 2.0  # seconds; one monstrous page must not hold up the rest

_turn = threading.Lock()
_in_line: set[int] = set()


@contextmanager
def turn_to_read() -> Iterator[None]:
    """For computing only: never wait on the network or the database inside it."""
    _in_line.add(thread := threading.get_ident())
    taken = _turn.acquire(timeout=_PATIENCE)
    _in_line.discard(thread)
    try:
        yield
    finally:
        if taken:
            _turn.release()


def is_congested() -> bool:
    return len(_in_line) > 1
