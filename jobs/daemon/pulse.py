"""Signs of life: whether work moves, and whether the clock does so evenly."""

import time
from collections.abc import Callable, Iterable
from datetime import datetime

from monitor.config.settings import Site

_JUMP_SECONDS = 5


class Progress:
    """Work is stuck when some is outstanding, and yet nothing has happened for longer than any check may take."""

    def __init__(self, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._monotonic = monotonic
        self._mark: object = None
        self._moved = monotonic()
        self._allowance = 0.0

    def allow_for(self, sites: Iterable[Site]) -> None:
        longest = (
            site.limits.settle_time + (site.limits.list_pages + 2) * (site.timeout + site.delay) for site in sites
        )
        self._allowance = 60 + max((span.total_seconds() for span in longest), default=0)

    def is_moving(self, outstanding: int, mark: object) -> bool:
        """`mark` is anything that changes as work gets done."""
        if not outstanding or mark != self._mark:
            self._mark, self._moved = mark, self._monotonic()
        return self._monotonic() - self._moved <= self._allowance


class ClockWatch:
    """Notices the clock being set, and the machine waking from sleep."""

    def __init__(self, now: Callable[[], datetime]) -> None:
        self._now = now
        self._offset = self._measure()

    def jump(self) -> float:
        """The seconds that the clock has jumped since the last call, or 0."""
        before, self._offset = self._offset, self._measure()
        return self._offset - before if abs(self._offset - before) >= _JUMP_SECONDS else 0

    def _measure(self) -> float:
        return self._now().timestamp() - time.monotonic()
