"""The page reduced to its links and the elements that hold them."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from monitor.read.lists.links import LINK_QUERY, target_of

# Classes that say how one row looks today, not what it is.
_STATE = re.compile(
    r"(?:^|[-_])(?:odd|even|alt|first|last|active|current|cur|on|selected|new|hot|sticky|pinned|featured|open|show|"
    r"hover|red|clearfix|clear|cf|clr|fl|fr|animated|wow|visited|read|unread)$|^(?:is|has|js|tag|category)-",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")


class Box:
    """An element that is a link or holds one. `start` counts the links before it."""

    __slots__ = ("children", "forks", "node", "parent", "start", "tag", "target")

    def __init__(self, node: LexborNode, start: int, children: "list[Box]", target: str | None = None) -> None:
        self.node = node
        self.tag = node.tag or ""
        self.start = start
        self.children = children
        self.target = target
        self.parent: Box | None = None
        self.forks = False  # whether it holds more than one link

    @property
    def end(self) -> int:
        box = self
        while box.children:
            box = box.children[-1]
        return box.start + 1

    @property
    def classes(self) -> tuple[str, ...]:
        return kinds_in(self.node.attrs.get("class") or "")

    def ancestors(self) -> "list[Box]":
        """From the parent outwards."""
        found = []
        box = self.parent
        while box:
            found.append(box)
            box = box.parent
        return found


class Outline:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tree = tree
        self.links: list[Box] = []
        self.boxes: dict[int, Box] = {}  # by the node's mem_id
        top = tree.body or tree.root
        assert top is not None  # the parser always makes one
        self.root = self.boxes[top.mem_id] = Box(top, 0, [])
        for node in top.css(LINK_QUERY):
            if (target := target_of(node.attributes)) and node.mem_id not in self.boxes:
                self._add(node, target)

    def _add(self, node: LexborNode, target: str) -> None:
        boxes, start = self.boxes, len(self.links)
        box = boxes[node.mem_id] = Box(node, start, [], target)
        self.links.append(box)
        while above := box.node.parent:
            known = boxes.get(key := above.mem_id)
            if known:
                box.parent = known
                known.children.append(box)
                while known and not known.forks and known.start < start:
                    known.forks = True
                    known = known.parent
                return
            parent = box.parent = boxes[key] = Box(above, start, [box])
            box = parent

    def links_in(self, box: Box, most: int) -> list[Box]:
        return self.links[box.start : min(box.end, box.start + most)]


def lasting_classes(attribute: str) -> list[str]:
    return [name for name in attribute.split() if not _STATE.search(name)]


@lru_cache(maxsize=2048)
def kinds_in(attribute: str) -> tuple[str, ...]:
    """A class attribute without what differs between like elements: states and serial numbers."""
    return tuple(_DIGITS.sub("", name) for name in lasting_classes(attribute))
