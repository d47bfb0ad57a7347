"""Tells the service manager how the daemon is, by the protocol of sd_notify(3). Without one, it does nothing."""

import os
import socket
import time
from contextlib import suppress


class ServiceManager:
    def __init__(self) -> None:
        # Taken out of the environment, so that a browser that we start cannot speak for us.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        microseconds, pid = os.environ.pop("WATCHDOG_USEC", ""), os.environ.pop("WATCHDOG_PID", str(os.getpid()))
        self._address = "\0" + address[1:] if address.startswith("@") else address
        watched = microseconds.isdecimal() and int(microseconds) > 0 and pid == str(os.getpid())
        self._feed_every = int(microseconds) / 1e6 / 4 if watched else None
        self._fed = float("-inf")

    def ready(self, status: str) -> None:
        self._send(f"READY=1\nSTATUS={status}")

    def reloading(self) -> None:
        self._send(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def feed_watchdog(self) -> None:
        if self._feed_every and time.monotonic() - self._fed >= self._feed_every:
            self._fed = time.monotonic()
            self._send("WATCHDOG=1")

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
                manager.settimeout(0.2)
                manager.sendto(message.encode(), self._address)
