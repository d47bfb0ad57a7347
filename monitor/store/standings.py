"""Each crawled page's place in the crawl."""

from collections.abc import Collection, Sequence
from dataclasses import fields
from itertools import islice
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from monitor.decide.crawl.state import Role, Standing
from monitor.state import KnownLink, StoredPage
from monitor.store import pages
from monitor.store.database import upsert_into
from monitor.store.tables.archive import standings
from monitor.store.tables.watching import marks
from monitor.store.tables.watching import pages as page_table

_FIELDS = [field.name for field in fields(Standing)]
_COLUMNS = [standings.c[name] for name in _FIELDS]
_OF_PAGE = standings.c.page_id == bindparam("page")
_GET = select(*_COLUMNS).where(_OF_PAGE)
_UPDATE = standings.update().where(_OF_PAGE)
_BY_KEY = (
    select(*_COLUMNS, page_table.c.id, page_table.c.key, page_table.c.depth)
    .select_from(page_table.outerjoin(standings))
    .where(page_table.c.site_id == bindparam("site"), page_table.c.key.in_(bindparam("keys", expanding=True)))
)
_IN_ROUND = (standings.c.site_id == bindparam("site"), standings.c.first_round == bindparam("round"))
_LATEST_DOUBTFUL = (
    select(standings.c.barren)
    .where(*_IN_ROUND, standings.c.family == bindparam("family"), standings.c.patience > 0)
    .order_by(standings.c.page_id.desc())
    .limit(bindparam("most"))
)
_MARKED = (
    select(standings.c.page_id, standings.c.simhash)
    .join_from(marks, standings, marks.c.page_id == standings.c.page_id)
    .where(marks.c.site_id == bindparam("site"), marks.c.mark.in_(bindparam("marks", expanding=True)))
    .limit(50)
)

Place = tuple[int, int, Standing | None]  # a page's id and depth; it has no standing if only a list has shown it


def add(connection: Connection, found: Sequence[tuple[StoredPage, Standing]]) -> None:
    """Stores links of one site. One that another process has just stored is left as it is."""
    if found:
        pages.add(connection, (page for page, _ in found))
        site_id = found[0][0].site_id
        stored = pages.known_links(connection, site_id, [page.key for page, _ in found])
        rows = [{"page_id": stored[page.key].id, "site_id": site_id, **_row(standing)} for page, standing in found]
        connection.execute(upsert_into(connection, standings).on_conflict_do_nothing(), rows)


def get(connection: Connection, page_id: int) -> Standing | None:
    row = connection.execute(_GET, {"page": page_id}).first()
    return _standing(row) if row else None


def save(connection: Connection, page_id: int, standing: Standing) -> None:
    connection.execute(_UPDATE, {"page": page_id, **_row(standing)})


def places(connection: Connection, site_id: int, keys: Collection[str]) -> dict[str, Place]:
    """Of those keys that the site knows."""
    found: dict[str, Place] = {}
    remaining = iter(keys)
    while batch := list(islice(remaining, 500)):
        for row in connection.execute(_BY_KEY, {"site": site_id, "keys": batch}):
            found[row.key] = row.id, row.depth, _standing(row) if row.role else None
    return found


def found_on(connection: Connection, page: StoredPage, limit: int) -> list[KnownLink]:
    """The links that the crawl first met on the page, newest first."""
    children = select(page_table.c.key).where(page_table.c.site_id == page.site_id, page_table.c.referrer_id == page.id)
    keys = connection.execute(children.order_by(page_table.c.id.desc()).limit(limit)).scalars().all()
    return sorted(pages.known_links(connection, page.site_id, keys).values(), key=lambda link: -link.id)


def latest_were_barren(connection: Connection, site_id: int, round_number: int, standing: Standing) -> list[bool]:
    asked = {"site": site_id, "round": round_number, "family": standing.family, "most": standing.patience}
    return list(connection.execute(_LATEST_DOUBTFUL, asked).scalars())


def simhashes(connection: Connection, site_id: int, bands: Sequence[str]) -> dict[int, int]:
    """By page id, of pages that bear one of the marks."""
    rows = connection.execute(_MARKED, {"site": site_id, "marks": bands})
    return {page_id: value for page_id, value in rows if value is not None}


def first_read_in(connection: Connection, site_id: int, round_number: int) -> int:
    count = select(func.count()).where(*_IN_ROUND)
    return connection.execute(count, {"site": site_id, "round": round_number}).scalar_one()


def count_roles(connection: Connection, site_id: int) -> dict[Role, int]:
    counts = select(standings.c.role, func.count()).where(standings.c.site_id == site_id).group_by(standings.c.role)
    return {Role(role): count for role, count in connection.execute(counts)}


def _row(standing: Standing) -> dict[str, Any]:
    return {name: getattr(standing, name) for name in _FIELDS} | {"role": standing.role.value}


def _standing(row: Sequence[Any]) -> Standing:
    return Standing(Role(row[0]), *row[1 : len(_FIELDS)])
