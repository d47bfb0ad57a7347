"""Every link ever seen, with its verdict and what was read from it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import fields
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, select

from monitor.model import Attachment, DateSource, PageState, Published, Verdict
from monitor.state import KnownLink, StoredPage
from monitor.store.database import upsert_into
from monitor.store.tables.watching import marks, pages

_FIELDS = [field.name for field in fields(StoredPage) if field.name != "id"]
_OF_SITE = pages.c.site_id == bindparam("site")
_LINKS = select(*pages.c["id", "url", "key", "listed_title", "published", "alias_of"]).where(_OF_SITE)
_LINKS_BY_KEY = _LINKS.where(pages.c.key.in_(bindparam("keys", expanding=True)))
_LATEST_LINKS = _LINKS.order_by(pages.c.id.desc()).limit(bindparam("most"))
_IN_STATE = (
    select(pages)
    .where(_OF_SITE, pages.c.state == bindparam("wanted"))
    .order_by(pages.c.depth, pages.c.id)
    .limit(bindparam("most"))
)
_BY_ID = select(pages).where(pages.c.id == bindparam("page"))
_UPDATE = pages.update().where(pages.c.id == bindparam("page"))
_NEXT_RETRY = select(func.min(pages.c.retry_at)).where(_OF_SITE)
_MARKED = (
    select(marks.c.page_id)
    .where(marks.c.site_id == bindparam("site"), marks.c.mark == bindparam("mark"))
    .order_by(marks.c.page_id.desc())
    .limit(bindparam("most"))
)
_BATCH = 500


def add(connection: Connection, fresh: Iterable[StoredPage]) -> None:
    """A key that the site already has is left as it is."""
    if rows := [_row(page) for page in fresh]:
        connection.execute(upsert_into(connection, pages).on_conflict_do_nothing(), rows)


def save(connection: Connection, page: StoredPage) -> None:
    row = _row(page)
    del row["key"], row["site_id"]
    connection.execute(_UPDATE, {"page": page.id, **row})


def move(connection: Connection, page_id: int, url: str, key: str) -> None:
    connection.execute(_UPDATE, {"page": page_id, "url": url, "key": key})


def get(connection: Connection, page_id: int) -> StoredPage | None:
    row = connection.execute(_BY_ID, {"page": page_id}).first()
    return _page(row) if row else None


def by_key(connection: Connection, site_id: int, key: str) -> StoredPage | None:
    return next(iter(where(connection, pages.c.site_id == site_id, pages.c.key == key)), None)


def where(connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[StoredPage]:
    """For the store's other modules. Oldest first."""
    return [
        _page(row) for row in connection.execute(select(pages).where(*conditions).order_by(pages.c.id).limit(limit))
    ]


def in_state(connection: Connection, site_id: int, state: PageState, limit: int) -> list[StoredPage]:
    """The shallowest first, then the oldest."""
    rows = connection.execute(_IN_STATE, {"site": site_id, "wanted": state.value, "most": limit})
    return [_page(row) for row in rows]


def due_for_retry(connection: Connection, site_id: int, now: datetime, limit: int) -> list[StoredPage]:
    return where(connection, pages.c.site_id == site_id, pages.c.retry_at <= now, limit=limit)


def next_retry(connection: Connection, site_id: int) -> datetime | None:
    moment: datetime | None = connection.execute(_NEXT_RETRY, {"site": site_id}).scalar()
    return moment


def announced_since(connection: Connection, site_id: int, since: datetime) -> list[StoredPage]:
    announced = (pages.c.verdict == Verdict.NEW.value, pages.c.state == PageState.SETTLED.value)
    return where(connection, pages.c.site_id == site_id, pages.c.first_seen >= since, *announced)


def known_links(connection: Connection, site_id: int, keys: Collection[str]) -> dict[str, KnownLink]:
    found: dict[str, KnownLink] = {}
    for batch in _batches(list(keys)):
        found |= {row.key: _link(row) for row in connection.execute(_LINKS_BY_KEY, {"site": site_id, "keys": batch})}
    return found


def latest_links(connection: Connection, site_id: int, limit: int) -> list[KnownLink]:
    return [_link(row) for row in connection.execute(_LATEST_LINKS, {"site": site_id, "most": limit})]


def rekey(connection: Connection, site_id: int, key_of: Callable[[str], str]) -> None:
    """Derives every key afresh from the raw URL. Of pages that now share one, the first keeps it."""
    stored = connection.execute(select(*pages.c["id", "url", "key"]).where(_OF_SITE).order_by("id"), {"site": site_id})
    taken: set[str] = set()
    moves = []
    for page_id, url, old_key in stored.all():
        key = key_of(url)
        if key in taken:
            key = _spare_key(page_id)
        taken.add(key)
        if key != old_key:
            moves.append({"page": page_id, "key": key})
    if moves:
        # In two steps, since a page may move to a key that another is about to leave.
        connection.execute(_UPDATE, [{"page": move["page"], "key": _spare_key(move["page"])} for move in moves])
        connection.execute(_UPDATE, moves)


def add_marks(connection: Connection, page: StoredPage, values: Collection[str]) -> None:
    if values:
        rows = [{"site_id": page.site_id, "mark": mark, "page_id": page.id} for mark in values]
        connection.execute(upsert_into(connection, marks).on_conflict_do_nothing(), rows)


def marked(connection: Connection, site_id: int, mark: str, limit: int) -> list[int]:
    """The latest pages that bear the mark."""
    return list(connection.execute(_MARKED, {"site": site_id, "mark": mark, "most": limit}).scalars())


def _spare_key(page_id: object) -> str:
    return f" {page_id}"  # no URL's key starts with a space


def _batches(keys: Sequence[str]) -> Iterator[Sequence[str]]:
    return (keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH))


def _row(page: StoredPage) -> dict[str, Any]:
    return {name: getattr(page, name) for name in _FIELDS} | {
        "state": page.state.value,
        "verdict": page.verdict and page.verdict.value,
        "date_source": page.date_source and page.date_source.value,
        "published": page.published and page.published.isoformat(),
        "attachments": [{"url": file.url, "title": file.title} for file in page.attachments],
        "meta": dict(page.meta),
    }


def _page(row: Row[*tuple[Any, ...]]) -> StoredPage:
    values: dict[str, Any] = row._asdict() | {
        "state": PageState(row.state),
        "verdict": row.verdict and Verdict(row.verdict),
        "date_source": row.date_source and DateSource(row.date_source),
        "published": _published(row.published),
        "attachments": tuple(Attachment(**file) for file in row.attachments),
    }
    return StoredPage(**values)


def _link(row: Row[*tuple[Any, ...]]) -> KnownLink:
    page_id, url, key, listed_title, published, alias_of = row
    return KnownLink(page_id, url, key, listed_title, _published(published), alias_of)


def _published(text: str | None) -> Published | None:
    if text is None:
        return None
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
