"""Learns a site's URL keys from the lists that a crawl meets."""

from collections.abc import Collection, Mapping

from jobs.crawl.context import Crawl
from monitor.decide.crawl.leads import Referrer
from monitor.decide.key_learning import learn_identity, learn_noise
from monitor.decide.rows import Row, recognise
from monitor.model import Listing
from monitor.store import pages, standings

_LATEST = 300


def moved_rows(crawl: Crawl, referrer: Referrer, listing: Listing, known: Collection[str]) -> Mapping[str, Row]:
    """By key, the rows that are known pages under new addresses. It may change the site's key rules.

    A list is compared with its own past alone: two departments may each have their "Staff" and "Contact".
    """
    check, key_of = crawl.check, crawl.keyer()
    if not (referrer.is_index and listing.ordered):
        return {}
    items = [item for item in listing.items if item.has_link and crawl.scope.is_on_site(item.url)]
    check.use_key_rules(learn_identity(items, check.key_rules))
    by_key = {key_of(item.url): item for item in items}
    unseen = [item for key, item in by_key.items() if key not in known]
    if not (unseen and referrer.standing.vouches):
        return {}
    with crawl.database.read() as connection:
        earlier = standings.found_on(connection, referrer.page, max(_LATEST, 3 * len(items)))
        stored = pages.known_links(connection, crawl.site_id, by_key)
    check.use_key_rules(learn_noise(unseen, items, earlier, check.key_rules))
    return recognise([Row(item, key, stored.get(key)) for key, item in by_key.items()], earlier)
