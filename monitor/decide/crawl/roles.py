"""How soon a page that was just read is worth reading again."""

from dataclasses import dataclass, replace

from monitor.decide.crawl.kinds import GROUPING_ADDRESS, Kind
from monitor.decide.crawl.leads import is_telling
from monitor.decide.crawl.state import Role, Standing
from monitor.decide.crawl.traps import is_mechanical
from monitor.model import Listing
from monitor.state import StoredPage


@dataclass(frozen=True, slots=True)
class Outcome:
    """What reading a page showed."""

    kind: Kind
    listing: Listing
    twin: StoredPage | None  # an earlier page with nearly the same text
    led_on: bool  # it was the first to offer a good link to some page
    in_menu: bool  # it links to itself
    is_whole: bool  # all its links are stored


def after_reading(page: StoredPage, standing: Standing, outcome: Outcome, *, is_first: bool) -> Standing:
    has_own_rows = standing.paged and any(map(is_telling, outcome.listing.items))
    fruitful = outcome.led_on or (outcome.twin is None and (has_own_rows or outcome.kind is Kind.ARTICLE))
    standing = replace(standing, barren=not fruitful and (is_first or standing.barren), vouches=outcome.is_whole)
    # An index will never be news, and links that were not stored must not pass for new ones later.
    quiet = standing.quiet or outcome.kind is Kind.INDEX or not outcome.is_whole
    return replace(standing, role=_role(page, standing, outcome), quiet=quiet)


def _role(page: StoredPage, standing: Standing, outcome: Outcome) -> Role:
    if page.depth == 0:
        return Role.SITEMAP if standing.role is Role.SITEMAP else Role.HUB
    if standing.barren and outcome.twin and _is_reissue(page, standing, outcome.twin):
        return Role.LEAF
    if outcome.kind is Kind.ARTICLE:
        return _articles_role(page, standing, outcome)
    if standing.paged:  # an oldest-first list grows on its last page
        return Role.BYWAY if outcome.listing.next_url or standing.barren else Role.HUB
    generated = standing.patience or is_mechanical(page.listed_title) or GROUPING_ADDRESS.search(page.key)
    return Role.BYWAY if standing.barren and generated else Role.HUB


def _articles_role(page: StoredPage, standing: Standing, outcome: Outcome) -> Role:
    """A post is written once. A standing page, such as a department's, may gain a link at any time."""
    if page.published is not None or standing.listed:
        return Role.BYWAY if outcome.led_on or standing.role is Role.BYWAY else Role.LEAF
    leads = outcome.led_on or standing.role is Role.HUB or (outcome.in_menu and page.depth == 1)
    return Role.HUB if leads else Role.BYWAY


def _is_reissue(page: StoredPage, standing: Standing, twin: StoredPage) -> bool:
    """Whether it is only its twin's link again, with a fresh token."""
    same_link = page.listed_title == twin.listed_title and page.key.partition("?")[0] == twin.key.partition("?")[0]
    return same_link and (not standing.quiet or standing.role is Role.LEAF or not is_mechanical(page.listed_title))
