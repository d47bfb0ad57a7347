"""Finds what is stored about a URL, however it is spelled."""

from collections import defaultdict

from sqlalchemy import Connection

from monitor.decide.keys import KeyRules, url_key
from monitor.state import SiteState, StoredPage
from monitor.store import pages, sites
from monitor.store.tables.watching import pages as table


def pages_at(connection: Connection, url: str) -> list[tuple[SiteState, StoredPage]]:
    """One page for each site that has seen the URL."""
    url = url.strip() if "://" in url else f"http://{url.strip()}"
    by_rules: dict[KeyRules, dict[int, SiteState]] = defaultdict(dict)
    for state in sites.load_all(connection):
        by_rules[KeyRules.stored(state.learned)][state.id] = state
    return [
        (states[page.site_id], page)
        for rules, states in by_rules.items()
        for page in pages.where(connection, table.c.key == url_key(url, rules))
        if page.site_id in states
    ]
