"""Works out what is new in a list that has changed, paging back as far as it takes, and commits that."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from jobs.context import Check
from jobs.entry import ListReader, Sheet, request_id
from jobs.progress import Backlog, End, ListProgress, rules_of
from jobs.walker import Pager, main_list, rows_of
from monitor.decide import footing
from monitor.decide.cutoff import Cutoff
from monitor.decide.keys import url_key
from monitor.decide.listing import Finding, Footing, Order, Walk, judge, order_of, should_page_on, typical_gap
from monitor.decide.news import listed_page
from monitor.decide.rows import Row
from monitor.digest import digest
from monitor.errors import ExtractError, SiteError
from monitor.model import Event, EventType, Listing
from monitor.read.emptiness import says_it_is_empty
from monitor.store import pages

_BACKLOG_ROUNDS = 3
_SHORT_FEED = 5  # a feed or JSON list this short may well run empty


class Survey:
    def __init__(self, check: Check, reader: ListReader, progress: ListProgress) -> None:
        self._check, self._reader, self._progress = check, reader, progress
        self._usual = progress.lengths
        self._findings: list[Finding] = []
        self._listed: list[Row] = []
        self._gave_up: str | None = None
        self._fault: SiteError | None = None  # fails the check, once what could be read is stored

    def run(self, sheets: list[Sheet], moved_to: str | None) -> Collection[str] | None:
        """Returns the keys that the list shows, if all of it was read."""
        progress = self._progress
        self._refuse_bad_pages(sheets)
        sources = {request_id(sheet.request): self._survey(sheet).source for sheet in sheets}
        if progress.backlog and self._progress.backlog is progress.backlog:
            self._go_on(progress.backlog)
        if self._progress.end:
            self._follow_to_the_end(self._progress.end)
        selectors = [
            name for sheet in sheets for name in (sheet.listing or Listing(selectors=progress.selectors)).selectors
        ]
        self._progress = replace(
            self._progress,
            rules=rules_of(self._check.site),
            watched_since=progress.watched_since or self._check.now.timestamp(),
            selectors=tuple(dict.fromkeys(selectors)) or progress.selectors,
            sources=sources,
        )
        self._commit(moved_to)
        if self._fault:
            raise self._fault
        rules = self._check.key_rules
        return {url_key(row.item.url, rules) for row in self._listed} if all(s.listing for s in sheets) else None

    def _refuse_bad_pages(self, sheets: list[Sheet]) -> None:
        """Where no sheet has items, the page is a stand-in, has lost its list, or is truly empty."""
        if any(sheet.source.lengths for sheet in sheets if not sheet.error):
            return
        documents = [sheet.document for sheet in sheets if sheet.document]
        for document in documents:
            self._check.refuse_trouble(document)
        if error := next((sheet.error for sheet in sheets if sheet.error), None):
            raise error
        if any(map(says_it_is_empty, documents)):
            return
        if sum(self._usual.values()) > (0 if documents else _SHORT_FEED):
            raise self._vanished()
        if documents and self._check.site.items and self._check.state.learned.get("accepted") != "selector":
            # Still a baseline: should the list merely be empty, its first item is news.
            self._fault = ExtractError("`items` matches nothing. `monitor preview` shows the lists", cause="selector")

    def _vanished(self) -> ExtractError:
        name = self._check.site.name
        advice = f'See `monitor preview "{name}"`; if the page is meant to be so, run `monitor accept "{name}"`'
        return ExtractError(f"the list has vanished from the page. {advice}", cause="vanished")

    def _survey(self, sheet: Sheet) -> Sheet:
        check, listing = self._check, sheet.listing
        if sheet.error and not sheet.source.unread and sheet.error.cause != "not_found":
            self._fault = sheet.error
        if listing is None or not listing.items:
            return sheet
        rows = rows_of(check, listing.items)
        if sheet.document and self._looks_unsound(rows):
            try:
                check.refuse_trouble(sheet.document)
            except ExtractError as error:
                if error.cause != "cut_off" or not any(row.known for row in rows):
                    raise
                # The rows that arrived whole are still news.
                self._fault, rows = error, rows[:-1]
                listing, sheet = Listing(), replace(sheet, source=self._progress.before(sheet.request).unconditional())
            if footing.has_vanished(rows, self._usual):
                raise self._vanished()
        self._listed += rows
        check.detail = listing.doubt or check.detail
        groups: dict[str, list[Row]] = {}
        for row in rows:
            groups.setdefault(row.item.group, []).append(row)
        paged = next((item.group for item in main_list(listing.items)), None)
        rotating = self._rotating(sheet, groups)
        for name, group in groups.items():
            if name not in rotating:
                walk = self._walk(group, self._footing(sheet, group, list(groups)), positional=listing.ordered)
                self._findings += judge(self._page_back(walk, listing) if name == paged else walk)
        return sheet

    def _looks_unsound(self, rows: list[Row]) -> bool:
        return not any(row.known for row in rows) or len(rows) < sum(self._usual.values())

    def _footing(self, sheet: Sheet, rows: list[Row], present: list[str]) -> Footing:
        if self._check.state.baselined_at is None:
            return Footing.FIRST
        if not self._progress.rules or self._progress.before(sheet.request).unread:
            return Footing.STRANGE
        return footing.footing_of(rows, self._usual, present)

    def _rotating(self, sheet: Sheet, groups: dict[str, list[Row]]) -> Collection[str]:
        """Side lists that the site draws by lot, which a second fetch gives away."""
        check = self._check
        learned = set(check.state.learned.get("rotating", ()))
        suspects = [name for name, rows in groups.items() if name not in learned and footing.may_be_rotating(rows)]
        if len(groups) == 1 or check.site.items:
            return ()
        if suspects and check.state.baselined_at:
            again = rows_of(check, self._reader.listing(sheet.request).items)
            found = {n for n in suspects if footing.is_rotating(groups[n], again)}
            if found:
                check.learn(rotating=sorted(learned := learned | found))
        return learned if groups.keys() - learned else ()

    def _walk(self, rows: Sequence[Row], on: Footing, *, positional: bool = True) -> Walk:
        check, zone = self._check, self._check.site.timezone
        since = datetime.fromtimestamp(self._progress.watched_since or check.now.timestamp(), zone)
        return Walk(
            pages=(tuple(rows),),
            footing=on,
            cutoff=Cutoff.of(check.site, check.state.good_at or check.state.baselined_at or check.now),
            watched_since=since.date(),
            today=check.now.astimezone(zone).date(),
            positional=positional,
            usual_length=self._usual.get(rows[0].item.group, 0) if rows else 0,
            grows_at_top=self._progress.grows_at_top,
        )

    def _page_back(self, walk: Walk, listing: Listing) -> Walk:
        pager, rows = Pager(self._check, self._reader, listing), walk.pages[0]
        if walk.footing is Footing.FAMILIAR and not rows[0].known and rows[-1].known and len(rows) > 2:
            self._progress = replace(self._progress, grows_at_top=True)
        oldest_first = not self._progress.grows_at_top and order_of(rows, walk.today) is Order.OLDEST_FIRST
        if pager.has_more and walk.positional and oldest_first:
            if not self._progress.end:
                self._progress = replace(self._progress, end=End(listing.last_url, 0, reached=False))
            return replace(walk, positional=False, footing=min(walk.footing, self._end_footing()))
        walk = self._read_on(replace(walk, paged=pager.has_more), pager)
        if walk.stopped_short:
            with self._check.runtime.database.read() as connection:
                horizon = max((link.id for link in pages.latest_links(connection, self._check.state.id, 1)), default=0)
            last_good = (self._check.state.good_at or self._check.now).timestamp()
            earlier = self._progress.backlog
            backlog = Backlog(pager.url, pager.page, horizon, last_good)
            self._postpone(replace(earlier, url=pager.url, page=pager.page) if earlier else backlog, walk)
        return walk

    def _read_on(self, walk: Walk, pager: Pager) -> Walk:
        while should_page_on(walk):
            if not pager.turn():
                return replace(walk, stopped_short=pager.has_more)
            walk = replace(walk, pages=pager.rows())
        return walk

    def _postpone(self, backlog: Backlog, walk: Walk) -> None:
        """Only where the last row read is news can more news lie beyond it."""
        findings = list(judge(walk))
        if findings and findings[-1].verdict is None:
            self._progress = replace(self._progress, backlog=backlog)

    def _go_on(self, backlog: Backlog) -> None:
        """From the last page that was read. Its known rows are pinned or the burst's own, so they prove nothing."""
        check, fault = self._check, None
        cutoff = Cutoff.of(check.site, datetime.fromtimestamp(backlog.last_good, UTC))
        walk = replace(self._walk((), Footing.FAMILIAR), cutoff=cutoff, paged=True)
        try:
            pager = Pager.at(check, self._reader, backlog.page, backlog.url)
        except SiteError as error:
            fault = error
        else:
            passed, onward = {row.key for row in pager.rows()[0] if row.known}, True
            while onward and pager.turn(spare=1):
                older = (
                    tuple(r for r in page if not r.known or (r.key not in passed and r.known.id <= backlog.horizon))
                    for page in pager.rows()
                )
                walk = replace(walk, pages=tuple(older))
                onward = not walk.pages[-1] or should_page_on(walk)
            self._findings += judge(replace(walk, stopped_short=onward and pager.has_more))
            if not onward or not pager.has_more:
                self._progress = replace(self._progress, backlog=None)
                return
            backlog, fault = replace(backlog, url=pager.url, page=pager.page), pager.error
        rounds = backlog.rounds + (not check.runtime.stopping.is_set())
        self._progress = replace(self._progress, backlog=replace(backlog, rounds=rounds))
        if rounds > _BACKLOG_ROUNDS:
            self._progress = replace(self._progress, backlog=None)
            why = f"its page {backlog.page + 2} cannot be read ({fault})" if fault else "limits.list_pages was reached"
            self._gave_up = f"Pages may have been missed: on {rounds} checks in a row {why} before any known item."

    def _end_footing(self) -> Footing:
        return Footing.FIRST if self._check.state.baselined_at is None else Footing.STRANGE

    def _follow_to_the_end(self, end: End) -> None:
        """News in an oldest-first list is on its last page, which a first page that never changes cannot tell."""
        try:
            pager = Pager.at(self._check, self._reader, end.page, end.url)
        except SiteError as error:
            self._fault = error
            if error.cause == "not_found":
                self._progress = replace(self._progress, end=End(None, 0, reached=False))
            return
        while pager.turn(spare=1):
            pass
        rows = [row for page in pager.rows() for row in page]
        self._listed += rows
        self._findings += judge(
            self._walk(rows, Footing.FAMILIAR if end.reached else self._end_footing(), positional=False)
        )
        reached = bool(rows) and (end.reached or not pager.has_more)
        self._progress = replace(
            self._progress, end=End(pager.url, pager.page, reached) if rows else End(None, 0, False)
        )
        self._fault = pager.error or self._fault

    def _commit(self, moved_to: str | None) -> None:
        """The validators go in with the links, or a crash followed by a 304 would hide them."""
        check, state = self._check, self._check.state
        count = sum(sum(source.lengths.values()) for source in self._progress.sources.values())
        if not self._findings and not self._gave_up and (count, moved_to) == (state.item_count, state.moved_to):
            if state.baselined_at and state.progress.get("rules") == self._progress.rules:
                check.note_progress(self._progress.as_json())
                return
        changes = {"progress": self._progress.as_json(), "item_count": count, "moved_to": moved_to}
        if state.progress.get("rules") != self._progress.rules:
            gap = typical_gap(self._listed, check.now.astimezone(check.site.timezone).date())
            changes |= {"baselined_at": check.now, "learned": {**state.learned, "rhythm_days": gap}}
            check.detail = _now_watching(self._listed, count, check.detail)
        if any(finding.verdict is None for finding in self._findings):
            changes["work_at"] = check.now
        with check.transaction(**changes) as connection:
            self._store_findings(connection)
            if self._gave_up:
                event_id = digest(EventType.SITE_INCOMPLETE, state.id, state.version)
                about = {"site": check.site.name, "url": check.site.url, "error": self._gave_up}
                check.announce(connection, Event(event_id, EventType.SITE_INCOMPLETE, check.now, **about))

    def _store_findings(self, connection: Connection) -> None:
        check, rules = self._check, self._check.key_rules
        fresh = {}
        for finding in reversed(self._findings):  # oldest first, the order in which they are announced
            row = finding.row
            key = url_key(row.item.url, rules)  # a later page may have taught new rules
            if row.known and row.known.alias_of and not pages.known_links(connection, check.state.id, [key]):
                # Or a site with a new token in every link would add a page of rows at every check.
                pages.move(connection, row.known.id, row.item.url, key)
            elif key not in fresh or finding.verdict is None:
                fresh[key] = listed_page(finding, check.state.id, key, check.now)
        pages.add(connection, fresh.values())


def _now_watching(rows: Sequence[Row], count: int, doubt: str) -> str:
    if not rows:
        return "no list found, or an empty one; its first item will be announced. `monitor preview` shows more"
    top = rows[0]
    dated = f" ({top.day})" if top.day else ""
    watching = f'{count} item{"s" * (count != 1)}, from "{top.item.title or top.item.url}"{dated}'
    return f"{watching}. {doubt}" if doubt else watching
