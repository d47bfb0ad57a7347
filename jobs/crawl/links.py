"""Stores what a page links to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from jobs.crawl.context import Crawl
from jobs.crawl.learning import moved_rows
from jobs.crawl.reading import Reading
from monitor.decide.crawl import leads
from monitor.decide.crawl.leads import Lead, Referrer
from monitor.decide.crawl.scope import is_asset, is_file
from monitor.decide.crawl.state import Role, Standing
from monitor.decide.crawl.traps import LITTLE_PATIENCE
from monitor.decide.keys import is_route
from monitor.decide.rows import Row
from monitor.model import PageState, Verdict
from monitor.state import StoredPage
from monitor.store import frontier, pages, standings
from monitor.store.standings import Place

_NOT_YET_READ = (Role.UNREAD, Role.TRAP, Role.TOO_DEEP)
_PAST_THE_HORIZON = (Role.TRAP, Role.TOO_DEEP, Role.TOO_MANY, Role.BARRED)


@dataclass(slots=True)
class Harvest:
    """What one page adds to the frontier."""

    fresh: list[tuple[StoredPage, Standing]] = field(default_factory=list)
    improved: list[tuple[StoredPage, Standing]] = field(default_factory=list)  # known, but by a poorer link
    again: list[int] = field(default_factory=list)  # pages that were read, and are now worth another look
    is_whole: bool = True
    links_to_itself: bool = False

    @property
    def led_on(self) -> bool:
        """Whether the page was the first to offer a good link to some page."""
        return any(
            page.state is PageState.FRONTIER
            and standing.patience != LITTLE_PATIENCE
            and not standing.paged
            and not is_file(page.url)
            for page, standing in (*self.fresh, *self.improved)
        )

    def store(self, connection: Connection) -> None:
        standings.add(connection, self.fresh)
        for page, standing in self.improved:
            known, before = pages.get(connection, page.id), standings.get(connection, page.id)
            if known and before and before.role in _NOT_YET_READ and not before.first_round:
                pages.save(connection, replace(page, first_seen=known.first_seen))
                standings.save(connection, page.id, replace(standing, quiet=before.quiet))
        frontier.queue(connection, self.again)


def harvest(crawl: Crawl, referrer: Referrer, reading: Reading) -> Harvest:
    if reading.nofollow:
        return Harvest(is_whole=False)
    offered, rules = _offered(crawl, referrer, reading), crawl.check.key_rules
    known = _places(crawl, offered)
    moved = moved_rows(crawl, referrer, reading.listing, known.keys())
    if crawl.check.key_rules != rules:
        return harvest(
            crawl, replace(referrer, page=replace(referrer.page, key=crawl.keyer()(referrer.page.url))), reading
        )

    result = Harvest(links_to_itself=referrer.page.key in offered)
    following_id, _, following = next((known[k] for k, x in offered.items() if x.is_next and k in known), (0, 0, None))
    rows = [key for key, lead in offered.items() if lead.item]
    older = leads.slid_up(rows, known) if following and following.role in _PAST_THE_HORIZON else set()
    scope, now = crawl.scope, crawl.check.runtime.now()
    for key, lead in offered.items():
        if key in known and not _could_improve(known[key]):
            continue
        page, standing = leads.discovered(lead, key, referrer, now)
        if key in known:
            page = replace(page, id=known[key][0], depth=min(page.depth, known[key][1]))
        held = leads.obstacle(page, standing, scope, crawl.site.limits) or leads.attachment(page, referrer)
        if key in known:
            if not held and _is_better(standing, known[key]):
                result.improved.append((page, standing))
        elif crawl.room <= 0:
            result.is_whole = False
        else:
            crawl.room -= 1
            standing = replace(standing, quiet=standing.quiet or key in older)
            result.fresh.append(
                leads.held_back(page, standing, *held) if held else _unless_moved(page, standing, moved)
            )
    # New rows push others on to the next page, and a burst of them may have gone there at once.
    if following and following.role is Role.BYWAY and referrer.standing.vouches and result.led_on:
        result.again.append(following_id)
    return result


def _offered(crawl: Crawl, referrer: Referrer, reading: Reading) -> dict[str, Lead]:
    """By key, each once."""
    scope, key_of = crawl.scope, crawl.keyer()
    listing = reading.listing
    if referrer.copy_of or not any(map(leads.is_telling, listing.items)):
        listing = replace(listing, next_url=None)  # a pager that turns up nothing has run away
    offered: dict[str, Lead] = {}
    for lead in leads.leads_of(reading.links, listing, is_index=referrer.is_index):
        in_reach = scope.is_on_site(lead.url) or (lead.is_part and referrer.standing.role is Role.SITEMAP)
        needs_script = is_route(lead.url.partition("#")[2]) and not crawl.site.render and not lead.item
        if in_reach and not (needs_script or is_asset(lead.url)):
            offered.setdefault(key_of(lead.url), lead)
    return offered


def _places(crawl: Crawl, offered: dict[str, Lead]) -> dict[str, Place]:
    with crawl.database.read() as connection:
        return standings.places(connection, crawl.site_id, offered)


def _could_improve(place: Place) -> bool:
    standing = place[2]
    if standing is None or standing.role not in _NOT_YET_READ or standing.first_round:
        return False
    return standing.role is not Role.UNREAD or not standing.listed or bool(standing.patience)


def _is_better(standing: Standing, place: Place) -> bool:
    before = place[2]
    if before is None:
        return False
    trusted_now = bool(before.patience) and not standing.patience
    return (
        before.role is Role.TOO_DEEP or trusted_now or (standing.listed and not before.listed and not standing.patience)
    )


def _unless_moved(page: StoredPage, standing: Standing, moved: Mapping[str, Row]) -> tuple[StoredPage, Standing]:
    row = moved.get(page.key)
    if row is None or row.known is None:
        return page, standing
    alias = replace(page, state=PageState.SETTLED, verdict=Verdict.ALIAS, alias_of=row.known.original, reason=row.moved)
    return alias, replace(standing, role=Role.LEAF)
