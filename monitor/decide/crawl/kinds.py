"""Is a crawled page an article, or is it there to lead to others? And when is it worth reading again?"""

import re
from enum import Enum
from itertools import pairwise

from monitor.decide.crawl.state import Role, Standing
from monitor.decide.crawl.traps import is_mechanical
from monitor.decide.likeness import letters, titles_agree, weight
from monitor.model import Article, DateSource, Item, Listing
from monitor.state import StoredPage

_GROUPING_ADDRESS = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?|labels?)(?:/[^/]*)?/?$|/(?:archives?|search|calendar)/?(?:$|\?)"
    r"|/page/\d+/?$|/(?:index|list)[_-]?\d+\.\w+$|[?&](?:tag|paged|page_?(?:no|num|index)|sort|order(?:by)?)=",
    re.IGNORECASE,
)
# In the weight of letters: a sentence, a paragraph, and more than any list's introduction.
_SENTENCE, _PARAGRAPH, _ESSAY = 25, 160, 600
_MOSTLY_LINKS = 0.5


class Kind(Enum):
    ARTICLE = "it has a main text of its own"
    INDEX = "it is there to lead to other pages"
    BLANK = "it says next to nothing"


def kind_of(page: StoredPage, standing: Standing, article: Article, listing: Listing, *, says_empty: bool) -> Kind:
    """Only the main text counts. Menus and side lists stand around every page, and so say nothing of this one."""
    text = letters(article.text)
    places = sorted({place for item in listing.items if (place := _place_of(item, text))})
    prose = weight(text) * (1 - article.link_share)
    edges = [(0, 0), *places, (len(text), len(text))]
    longest = max(weight(text[before[1] : after[0]]) for before, after in pairwise(edges))
    # Teasers lie between a list's titles. An article's related links lie together, after one long stretch.
    has_body = longest >= _PARAGRAPH and 2 * longest > weight(text) and article.link_share < _MOSTLY_LINKS
    shows_list = len(places) >= 2 or (bool(places) and len(listing.items) == 1)
    is_dated = _has_own_date(article, listing)

    if standing.listed and page.date_source is DateSource.LIST and not is_mechanical(page.listed_title):
        return Kind.INDEX if shows_list and not has_body and not _is_headed_as_listed(page, article) else Kind.ARTICLE
    if (standing.paged or _GROUPING_ADDRESS.search(page.key)) and not (has_body and longest >= _ESSAY):
        return Kind.ARTICLE if has_body and is_dated and not shows_list and not standing.paged else Kind.INDEX
    if shows_list:
        return Kind.ARTICLE if has_body and (longest >= _ESSAY or is_dated or standing.listed) else Kind.INDEX
    if article.link_share >= _MOSTLY_LINKS and not (is_dated and (standing.listed or article.attachments)):
        return Kind.INDEX
    dated_rows = sum(item.date_source is DateSource.LIST for item in listing.items)
    if dated_rows >= 2 and prose < _ESSAY and not is_dated and not standing.listed:
        return Kind.INDEX
    if prose >= _PARAGRAPH:
        return Kind.ARTICLE
    if standing.patience or is_mechanical(page.listed_title) or (says_empty and not is_dated):
        return Kind.BLANK
    return Kind.ARTICLE if prose >= _SENTENCE or article.attachments or standing.listed or is_dated else Kind.BLANK


def role_of(page: StoredPage, standing: Standing, kind: Kind, *, has_next: bool, in_menu: bool, led_on: bool) -> Role:
    """`in_menu` says that the page links to itself, and `led_on` that it was the first to link to some page."""
    if standing.role is Role.SITEMAP:
        return Role.SITEMAP
    if page.depth == 0:
        return Role.HUB
    if kind is Kind.ARTICLE:
        is_post = page.published is not None or standing.listed
        if led_on:
            return Role.BYWAY if is_post else Role.HUB
        if is_post:
            return Role.LEAF
        return Role.HUB if in_menu and page.depth == 1 else Role.BYWAY
    if standing.paged:
        return Role.BYWAY if has_next or standing.barren else Role.HUB  # an oldest-first list grows on its last page
    generated = standing.patience or is_mechanical(page.listed_title) or _GROUPING_ADDRESS.search(page.key)
    return Role.BYWAY if standing.barren and generated else Role.HUB


def _place_of(item: Item, text: str) -> tuple[int, int] | None:
    title = letters(item.title)
    start = text.find(title[:40]) if weight(title) >= 4 else -1
    return (start, start + len(title)) if start >= 0 else None


def _has_own_date(article: Article, listing: Listing) -> bool:
    """A list page's loose date is usually that of one of its rows."""
    if article.published is None or article.date_source is DateSource.META:
        return article.published is not None
    return all(item.published != article.published for item in listing.items)


def _is_headed_as_listed(page: StoredPage, article: Article) -> bool:
    return titles_agree(page.listed_title, article.title)
