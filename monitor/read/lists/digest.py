"""A cheap fingerprint of what known lists hold, to skip a page on which only the noise has changed."""

import re
from hashlib import blake2b

from monitor.read.builders import expanded
from monitor.read.document import Document
from monitor.read.lists.links import ADDRESS_ATTRIBUTES, LINK_QUERY
from monitor.read.lists.selectors import matches
from monitor.read.lists.tables import DATA_ROW

_POSITION = re.compile(r":nth-of-type\(\d+\)")
_LEADS_SOMEWHERE = ("href", "onclick", *ADDRESS_ATTRIBUTES)


def html_list_digest(document: Document, selectors: tuple[str, ...]) -> str | None:
    spec = document.options.items
    if not selectors or (spec and spec.xpath):
        return None
    document = expanded(document)
    parts = [document.url, document.base_url]
    for selector in selectors:
        # A new row may shift the positions that a selector counts, so look at all that they told apart.
        anywhere = _POSITION.sub("", selector)
        rows = matches(document.tree, anywhere)
        if not rows or (len(rows) == 1 and len(selectors) == 1 and not spec):
            return None  # one row does not show where a second will stand
        links = matches(document.tree, f":is({anywhere}) {LINK_QUERY}")
        targets = [
            value
            for node in rows + links
            for name, value in node.attributes.items()
            if name in _LEADS_SOMEWHERE and value
        ]
        if spec and spec.css and not targets:
            return None  # the user's selector may name something inside the links
        parts += targets
        # Rows that have no address are known by their text.
        by_script = any("(" in target for target in targets)
        if by_script or selector.endswith(DATA_ROW) or not targets:
            parts += [row.text() for row in rows]
    return blake2b("\n".join(parts).encode(errors="replace"), digest_size=16).hexdigest()
