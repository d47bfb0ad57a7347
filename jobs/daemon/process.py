"""The daemon as a process: signals, standing by for another daemon, and a prompt end."""

import logging
import queue
import signal
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path

from jobs import logs
from jobs.daemon import control
from jobs.daemon.systemd import ServiceManager
from monitor.config.load import load_config
from monitor.errors import StorageError

log = logging.getLogger(__name__)

_BEAT = 0.2  # seconds
_STOP_SECONDS = 8


class Signals:
    def __init__(self) -> None:
        self.stop = self.reload = False
        self._arrived: queue.SimpleQueue[int] = queue.SimpleQueue()  # the one kind of queue that a handler may use
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda number, frame: self._arrived.put(number))

    def wait(self, seconds: float) -> bool:
        """Says whether to go on."""
        with suppress(queue.Empty):
            if self._arrived.get(timeout=seconds) == signal.SIGHUP:
                self.reload = True
            else:
                self.stop = True
        return not self.stop


def run_daemon(config_path: Path | None, echo: Callable[[str], None]) -> None:
    signals, manager = Signals(), ServiceManager()
    # Loading these takes long enough for a signal to arrive.
    from jobs.daemon.daemon import Daemon
    from jobs.runtime import Runtime

    config = load_config(config_path)
    logs.hide_secrets(config)
    closing = ExitStack()
    try:
        runtime = closing.enter_context(Runtime(config))
        if not _take_over(lambda: _claim(runtime.database.claim(control.CLAIM), closing), signals, manager):
            return
        was_asked = closing.enter_context(control.listening(config))
        daemon = Daemon(runtime, manager, echo)
        closing.callback(daemon.stop)
        daemon.start()
        while signals.wait(_BEAT):
            if was_asked() or signals.reload:
                signals.reload = False
                daemon.reload()
            daemon.look_around()
        log.info("Stopping")
    finally:
        manager.stopping()
        _close_promptly(closing)


def _claim(claim: AbstractContextManager[bool], closing: ExitStack) -> bool:
    """A claim that is won is kept until `closing` closes."""
    with ExitStack() as attempt:
        if won := attempt.enter_context(claim):
            closing.push(attempt.pop_all())
        return won


def _take_over(claim: Callable[[], bool], signals: Signals, manager: ServiceManager) -> bool:
    """Waits until no other daemon uses the database. False means that we were told to stop first."""
    if claim():
        return True
    log.warning("Another daemon uses this database. Standing by to take over when it ends")
    manager.ready("Standing by for another daemon")
    while signals.wait(_BEAT):
        manager.feed_watchdog()
        with suppress(StorageError):
            if claim():
                log.info("Taking over")
                signals.reload = True  # the config may have changed while we waited
                return True
    return False


def _close_promptly(closing: ExitStack) -> None:
    """Leaving at any moment loses nothing, so a locked database or a slow channel is not waited for."""

    def close() -> None:
        try:
            closing.close()
        except StorageError as error:
            log.warning("%s", error)

    thread = threading.Thread(target=close, name="stop", daemon=True)
    thread.start()
    thread.join(_STOP_SECONDS)
