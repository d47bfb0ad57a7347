"""Picks the sender for a channel, and sends through it."""

from collections.abc import Callable, Sequence
from datetime import datetime

from monitor.config.settings import CONSOLE, Channel
from monitor.errors import ConfigError, DeliveryError
from monitor.model import Event
from monitor.notify.console import Console
from monitor.notify.secrecy import redact
from monitor.notify.sender import Sender
from monitor.notify.wording import one_line


def check_channel(channel: Channel) -> None:
    """Raises ConfigError if no sender understands the channel. Contacts nobody."""
    open_sender(channel).close()


def open_sender(channel: Channel, echo: Callable[[str], None] = print) -> Sender:
    if channel.name == CONSOLE:
        return Console(channel, echo)
    try:
        return _sender_for(channel)
    except ConfigError as error:
        raise ConfigError(f'channel "{channel.name}": {error}') from None


def send(sender: Sender, events: Sequence[Event], now: datetime) -> DeliveryError | None:
    """Sends one message. Gives the fault, if any, as one line with no secret in it."""
    try:
        sender.send(events, now)
    except DeliveryError as error:
        text = one_line(redact(str(error), sender.channel))
        return type(error)(text, permanent=error.permanent, retry_after=error.retry_after)
    except Exception as error:  # a library's surprise must neither stop the queue nor show the address
        return DeliveryError(one_line(redact(f"{type(error).__name__}: {error}", sender.channel)))
    return None


def _sender_for(channel: Channel) -> Sender:
    from monitor.notify.webhook import Webhook

    return Webhook(channel)
