"""Works through an open round's frontier. Any number of processes may do so at once."""

from collections.abc import Iterator

from jobs.crawl.context import Crawl
from jobs.crawl.step import visit
from monitor.errors import FetchError, SiteError
from monitor.store import frontier, standings

_BATCH = 50
_FAILURES_OF_AN_OUTAGE = 15
_OUTAGE_CAUSES = frozenset({"connection", "dns", "timeout", "tls", "proxy", "maintenance", "blocked", "captcha"})
_WAIT_SECONDS = 0.1


def work_through(crawl: Crawl) -> bool:
    """Says whether the round is done. Pages that other processes hold are waited for."""
    while True:
        for _ in visit_pages(crawl):
            pass
        with crawl.database.read() as connection:
            if not frontier.next_pages(connection, crawl.site_id, 1):
                return True
        if crawl.check.runtime.stopping.wait(_WAIT_SECONDS):
            return False


def visit_pages(crawl: Crawl) -> Iterator[int]:
    """Yields each page that it has dealt with, until none is free. Raises SiteError if the whole site seems down."""
    failures = 0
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
            progressed = True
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
