"""Alerts that wait for the user, since no retry will ever send them."""

import shlex
from typing import TYPE_CHECKING

from monitor.config.settings import CONSOLE, Config

if TYPE_CHECKING:
    from monitor.store.channels import ChannelHealth


def waiting_note(queue: "ChannelHealth", config: Config) -> str | None:
    if queue.name not in (*config.channels, CONSOLE):
        command = f"monitor resend --channel {shlex.quote(queue.name)}"
        return (
            f"{queue.name} is not in the config, and is owed {_alerts(queue.owed + queue.set_aside)}. "
            f"Put it back, or run `{command}` with `--to CHANNEL` or `--discard`."
        )
    if queue.set_aside:
        refused = _alerts(queue.set_aside)
        return f"{queue.name} refused {refused} for good. `monitor resend` tries again, and its `--list` says why."
    return None


def _alerts(count: int) -> str:
    return f"{count} alert{'s' * (count != 1)}"
