"""A site's condition in one word."""

from enum import StrEnum

from monitor.config.settings import Site
from monitor.state import SiteState


class Condition(StrEnum):
    """In the order in which they need attention."""

    FAILING = "failing"
    UNCHECKED = "unchecked"
    OK = "ok"
    PAUSED = "paused"

    @property
    def rank(self) -> int:
        return list(Condition).index(self)


def condition_of(site: Site, state: SiteState | None) -> Condition:
    if site.paused:
        return Condition.PAUSED
    if state is None or state.checked_at is None:
        return Condition.UNCHECKED
    return Condition.FAILING if state.failures else Condition.OK
