"""Works through an open round's frontier. Any number of processes may do so at once."""

import gc
from collections.abc import Iterator

from jobs.crawl.context import Crawl
from jobs.crawl.step import visit
from monitor.errors import FetchError, SiteError
from monitor.store import frontier, standings

_BATCH = 50
_FAILURES_OF_AN_OUTAGE = 15
_OUTAGE_CAUSES = frozenset({"connection", "dns", "timeout", "tls", "proxy", "maintenance", "blocked", "captcha"})
# A parsed page is one small object to the collector and a megabyte to the system, so it would wait far too long.
_COLLECT_EVERY = 100


def visit_pages(crawl: Crawl) -> Iterator[int]:
    """Yields each page that it has dealt with, until none is free. Raises SiteError if the whole site seems down."""
    failures = visited = 0
    progressed = True
    while progressed:
        progressed = False
        for page_id in _next_batch(crawl):
            if crawl.check.runtime.stopping.is_set():
                return
            try:
                if not visit(crawl, page_id):
                    continue
                failures = 0
            except SiteError as error:
                failures = failures + 1 if error.cause in _OUTAGE_CAUSES and error.transient else 0
                if failures >= _FAILURES_OF_AN_OUTAGE or (isinstance(error, FetchError) and error.retry_at):
                    raise
            crawl.check.runtime.count("pages_visited")
            progressed, visited = True, visited + 1
            if visited % _COLLECT_EVERY == 0:
                gc.collect()
            yield page_id


def _next_batch(crawl: Crawl) -> list[int]:
    limit = crawl.site.limits.crawl_pages
    with crawl.database.read() as connection:
        left = limit - standings.first_read_in(connection, crawl.site_id, crawl.round.number)
        if left > 0:
            return frontier.next_pages(connection, crawl.site_id, min(left, _BATCH))
    with crawl.database.write() as connection:
        reason = f"it was not fetched: the crawl had read {limit:,} pages (limits.crawl_pages)"
        frontier.hold_back_unread(connection, crawl.site_id, crawl.check.now, reason)
        return frontier.next_pages(connection, crawl.site_id, _BATCH)
