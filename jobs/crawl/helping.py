"""Lends a hand with a round that another process has opened."""

import logging
import time

from jobs.bystander import Bystander
from jobs.crawl.context import Crawl
from jobs.crawl.working import visit_pages
from jobs.runtime import Runtime
from monitor.config.settings import Site
from monitor.decide.crawl.state import settings_of
from monitor.errors import SiteError
from monitor.store import sites

log = logging.getLogger(__name__)


def help_crawl(runtime: Runtime, site: Site, seconds: float = 30) -> int:
    """Reads pages of the site's open round, if it has one, for about `seconds`. Says how many."""
    with runtime.database.read() as connection:
        state = sites.load(connection, site.name)
    if state is None:
        return 0
    crawl = Crawl(Bystander(runtime, site, state))
    if not crawl.round.is_open or crawl.round.settings != settings_of(site):
        return 0
    deadline, done = time.monotonic() + seconds, 0
    try:
        for _ in visit_pages(crawl):
            done += 1
            with runtime.database.read() as connection:
                latest = sites.load(connection, site.name)
            # A new version may mean another round, or other keys.
            if time.monotonic() > deadline or latest is None or latest.version != state.version:
                break
    except SiteError as error:
        log.info("%s: %s", site.name, error)  # the site's health is for its own check to judge
    runtime.count("pages_announced", crawl.check.announced)
    return done
