"""The daemon's housekeeping. Each chore runs on a thread of its own, since any may wait on the database."""

import logging
import threading
from collections.abc import Callable

from jobs.logs import RARELY
from jobs.runtime import Runtime
from monitor.errors import MonitorError, StorageError

log = logging.getLogger(__name__)


class Chore:
    def __init__(self, name: str, work: Callable[[], object], runtime: Runtime) -> None:
        self._name, self._work, self._runtime = name, work, runtime
        self._wanted = threading.Event()
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    def ask(self, *_: object) -> None:
        """Never waits. Asking while the work runs has it run once more."""
        self._wanted.set()

    def join(self, seconds: float) -> None:
        """For after `runtime.stopping` is set."""
        self._wanted.set()
        self._thread.join(seconds)

    def _serve(self) -> None:
        while self._wanted.wait() and not self._runtime.stopping.is_set():
            self._wanted.clear()
            try:
                self._work()
            except MonitorError as error:
                if isinstance(error, StorageError):
                    self._runtime.count("storage_errors")
                log.error("The %s is put off: %s", self._name, error, extra=RARELY)
            except Exception:
                log.exception("The %s broke down", self._name, extra=RARELY)
