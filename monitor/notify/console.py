"""The channel of a site that has no other: alerts are printed."""

from collections.abc import Callable, Sequence
from datetime import datetime

from monitor.config.settings import Channel
from monitor.model import Event
from monitor.notify.sender import Sender, UnreachableError
from monitor.notify.wording import Wording


class Console(Sender):
    merges_by_default = False

    def __init__(self, channel: Channel, echo: Callable[[str], None]) -> None:
        super().__init__(channel)
        self._echo = echo

    def send(self, events: Sequence[Event], now: datetime) -> None:
        for card in map(Wording(self.channel).card, events):
            title = f"[{card.site}] {card.title}" if card.site else card.title
            try:
                self._echo("\n  ".join(filter(None, (title, *card.lines, card.url))))
            except OSError as error:
                raise UnreachableError(f"cannot print: {error.strerror}") from None
