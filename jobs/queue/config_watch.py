"""Notices that the config or its secrets were changed, since no command can reach a worker on another machine."""

import os
from pathlib import Path

from monitor.config.surroundings import SECRETS_FILE


class ConfigWatch:
    """Make it before the config is read, so that no change falls in between."""

    def __init__(self, path: Path) -> None:
        self._files = path, path.with_name(SECRETS_FILE)
        self._told = self._last = self._stamps()

    def has_changed(self) -> bool:
        """True once for each change, when two calls in a row find it the same: half a file may well be valid."""
        before, self._last = self._last, self._stamps()
        if self._last != before or self._last == self._told:
            return False
        self._told = self._last
        return True

    def _stamps(self) -> list[tuple[int, int, int] | None]:
        return [_stamp(file) for file in self._files]


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
