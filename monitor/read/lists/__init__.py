"""Finds the main list of an HTML page."""

from monitor.model import Item, Listing
from monitor.read.document import Document


def read_html_list(document: Document, remembered: tuple[str, ...] = ()) -> Listing:
    spec = document.options.items
    groups: dict[str, dict[str, Item]] = {}
    next_url = None
    for link in document.tree.css(spec.css if spec and spec.css else "a[href]"):
        url, title = document.link(link.attributes.get("href") or ""), " ".join(link.text().split())
        if title.startswith(("Next", "下一页")):
            next_url = url
        elif url and (len(title) > 26 or (len(title) > 10 and not title.isascii())):
            path, node = [], link.parent
            while node is not None and node.is_element_node:
                path.append(node.tag or "")
                node = node.parent
            group = " > ".join([*reversed(path), "a"])
            groups.setdefault(group, {}).setdefault(url, Item(url, title, group=group))
    if not groups:
        return Listing()
    best = max(groups, key=lambda group: len(groups[group]))
    return Listing(tuple(groups[best].values()), next_url, selectors=(best,))
