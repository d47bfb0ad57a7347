"""What happened on a site, day by day."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlalchemy import Connection, select

from monitor.state import Outcome
from monitor.store import events
from monitor.store.inbox import ABOUT_PAGES
from monitor.store.tables import outbox
from monitor.store.tables.watching import checks


@dataclass(slots=True)
class Day:
    date: date
    announced: int = 0
    failed: int = 0  # checks


def by_day(connection: Connection, site_ids: Collection[int], now: datetime, days: int) -> dict[int, list[Day]]:
    """For each site, the last `days` days in the zone of `now`, oldest first."""
    dates = [now.date() - timedelta(days=ago) for ago in reversed(range(days))]
    since = datetime.combine(dates[0], time(), now.tzinfo)
    calendar = {(site_id, day): Day(day) for site_id in site_ids for day in dates}
    news = select(*outbox.events.c["site_id", "time"]).where(
        *events.matching(site_ids=site_ids, types=ABOUT_PAGES, since=since)
    )
    for site_id, moment in connection.execute(news):
        if day := calendar.get((site_id, moment.astimezone(now.tzinfo).date())):
            day.announced += 1
    failures = select(*checks.c["site_id", "time"]).where(
        checks.c.site_id.in_(list(site_ids)), checks.c.outcome == Outcome.FAILED.value, checks.c.time >= since
    )
    for site_id, moment in connection.execute(failures):
        if day := calendar.get((site_id, moment.astimezone(now.tzinfo).date())):
            day.failed += 1
    return {site_id: [calendar[site_id, day] for day in dates] for site_id in site_ids}
