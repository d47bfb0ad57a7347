"""Keeps the index in step with the pages. Each function runs in the caller's transaction."""

from collections.abc import Collection

from sqlalchemy import Connection

from monitor.model import Verdict, day_of
from monitor.state import StoredPage
from monitor.store import pages
from monitor.store.search.honesty import weight_of
from monitor.store.search.index import Entry, Index
from monitor.store.search.postgresql import TsvectorIndex
from monitor.store.search.sqlite import Fts5Index
from monitor.store.search.terms import terms_of, words_of
from monitor.store.tables.watching import pages as page_table

SEARCHED_CHARACTERS = 80_000  # of each text; what a tsvector is sure to hold
_TITLE_CHARACTERS = 500
_WANTED = (Verdict.NEW, Verdict.ARCHIVED)


def index_of(connection: Connection) -> Index:
    return TsvectorIndex() if connection.dialect.name == "postgresql" else Fts5Index()


def index_page(connection: Connection, page: StoredPage, link_share: float = 0.0) -> None:
    """Adds the page, or replaces what was indexed of it."""
    title = terms_of(words_of(page.name[:_TITLE_CHARACTERS]))
    body = terms_of(words_of(page.text[:SEARCHED_CHARACTERS]))
    day = day_of(page.published or page.first_seen)
    weight = weight_of(body, link_share) * weight_of(title, 0)
    index_of(connection).put(connection, Entry(page.id, page.site_id, day, weight, title, body))


def forget(connection: Connection, page_ids: Collection[int]) -> None:
    index_of(connection).remove(connection, page_ids)


def is_searchable(page: StoredPage) -> bool:
    """A page that could not be read is still found by its title, if it was announced or backfilled."""
    return page.verdict in _WANTED or (bool(page.text) and page.verdict is not Verdict.ALIAS)


def rebuild(connection: Connection) -> int:
    """Indexes all pages afresh, and says how many. Link shares are not stored, so link farms lose their penalty."""
    index_of(connection).clear(connection)
    count = last = 0
    while batch := pages.where(connection, page_table.c.id > last, limit=200):
        last = batch[-1].id
        for page in filter(is_searchable, batch):
            index_page(connection, page)
            count += 1
    return count
