"""All that is stored about how one link was judged, for `why` and the dashboard."""

from dataclasses import dataclass

from sqlalchemy import Connection

from monitor.state import StoredPage
from monitor.store import deliveries, pages
from monitor.store.deliveries import Delivery

_LONGEST_TRAIL = 50


@dataclass(frozen=True, slots=True)
class History:
    page: StoredPage
    original: StoredPage | None  # of an alias
    trail: list[StoredPage]  # the pages that led a crawl to it, from the root
    deliveries: list[Delivery]


def history_of(connection: Connection, page: StoredPage) -> History:
    trail: list[StoredPage] = []
    step = page
    while step.referrer_id and len(trail) < _LONGEST_TRAIL and (referrer := pages.get(connection, step.referrer_id)):
        trail.insert(0, step := referrer)
    original = pages.get(connection, page.alias_of) if page.alias_of else None
    return History(page, original, trail, deliveries.of_page(connection, page.id))
