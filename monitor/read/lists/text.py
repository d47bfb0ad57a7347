"""The visible text of a small part of the page, in the pieces that the markup gives it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
STYLING = frozenset({"b", "strong", "font", "em", "i", "u", "span", "mark", "sup", "sub", "nobr", "big", "wbr"})
INLINE = STYLING | {"a", "code", "abbr", "q", "cite", "s", "del", "ins", "kbd", "tt", "img", "bdi", "ruby", "-comment"}

_UNSEEN = frozenset({"script", "style", "noscript", "template", "svg", "select", "textarea", "rt", "iframe"})
_MOST_NODES = 600  # of one row; keeps the work linear where rows nest
_IDEOGRAPH = re.compile(r"[\u3400-\u9fff\uac00-\ud7af]")
_SYLLABLE = re.compile(r"[\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_WORD = re.compile(r"[^\W\d_\u0e00-\u0eff\u3040-\ud7af][^\s\u3000-\ud7af/|]*")


@dataclass(slots=True)
class Piece:
    raw: str
    text: str  # tidied
    key: int  # the text node's mem_id
    holder: LexborNode
    new_line: bool  # a block or a line break began since the piece before


def tidy(text: str) -> str:
    if text.isprintable() and " " not in text:  # as most Chinese text is, and every single word
        return text
    return " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())


@lru_cache(maxsize=256)
def _words_in(text: str) -> float:
    words = len(_WORD.findall(text))
    return words if text.isascii() else words + len(_IDEOGRAPH.findall(text)) / 2 + len(_SYLLABLE.findall(text)) / 3.5


def word_count(text: str) -> float:
    """Comparable between scripts, with or without spaces. Numbers do not count."""
    return _words_in(text[:200])


def plain_text_of(node: LexborNode) -> str | None:
    """The text of an element that holds nothing else."""
    child = node.first_child
    return child.text_content if child and not child.next else None


def pieces_of(nodes: Sequence[LexborNode]) -> list[Piece]:
    pieces: list[Piece] = []
    waiting: list[LexborNode | None] = [*nodes[::-1]]  # None marks the end of a block
    new_line = True
    for _ in range(_MOST_NODES):
        if not waiting:
            break
        node = waiting.pop()
        if node is None:
            new_line = True
        elif (raw := node.text_content) is not None:
            if not raw.isspace() and (text := tidy(raw)):
                pieces.append(Piece(raw, text, node.mem_id, node.parent or node, new_line))
                new_line = False
            elif pieces:
                pieces[-1].raw += " "
        elif (tag := node.tag) not in _UNSEEN:
            if tag not in INLINE:
                new_line = True
                waiting.append(None)
            child = node.last_child
            while child:
                waiting.append(child)
                child = child.prev
    return pieces


def with_definitions(row: LexborNode) -> list[LexborNode]:
    """The row, and if it is a <dt>, the <dd>s that belong to it."""
    nodes, after = [row], row.next if row.tag == "dt" else None
    while after and after.tag != "dt" and len(nodes) < 8:
        nodes.append(after)
        after = after.next
    return nodes


def text_of(pieces: Sequence[Piece]) -> str:
    if len(pieces) == 1:
        return pieces[0].text
    return tidy("".join(" " + piece.raw if piece.new_line else piece.raw for piece in pieces))


def fields_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Splits at blocks, links and named spans, but not at a span in the middle of a phrase."""
    if len(pieces) == 1:
        return [list(pieces)]
    only_spans = len(pieces) <= 4 and all(piece.holder.tag == "span" for piece in pieces)
    owners = [piece.holder.mem_id if only_spans else _owner(piece.holder) for piece in pieces]
    for n in range(1, len(pieces) - 1):
        around = pieces[n - 1].holder.mem_id
        if around == pieces[n + 1].holder.mem_id and not (pieces[n].new_line or pieces[n + 1].new_line):
            owners[n] = owners[n - 1]
    fields: list[list[Piece]] = []
    for n, piece in enumerate(pieces):
        broken_link_text = n > 0 and piece.holder.tag == "a" and piece.holder.mem_id == pieces[n - 1].holder.mem_id
        if n == 0 or (piece.new_line and not broken_link_text) or owners[n] != owners[n - 1]:
            fields.append([])
        fields[-1].append(piece)
    return fields


def _owner(node: LexborNode) -> int:
    while node.tag in INLINE and node.tag != "a" and not node.attrs.get("class") and node.parent:
        node = node.parent
    return node.mem_id
