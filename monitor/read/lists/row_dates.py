"""Each row's publish date: in the row, beside it, or in the heading of its group."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from selectolax.lexbor import LexborNode

from monitor.model import Published, day_of
from monitor.read.dates import FoundDate, find_dates, settle_dates
from monitor.read.lists.outline import kinds_in
from monitor.read.lists.rows import Row, column_of
from monitor.read.lists.text import HEADINGS, Piece, pieces_of, word_count
from monitor.read.lists.words import NOT_PUBLISHED, PUBLISHED, UPDATED
from monitor.read.lists.zones import heading_before
from monitor.read.options import ReadOptions

_SENTENCE = re.compile(r"[，。；…]|\.\.\.")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DATE_CLASS = re.compile(r"date|time|day", re.IGNORECASE)
_LONGEST_LINE = 120  # a longer text is a teaser, whose dates are not the item's


@dataclass(frozen=True, slots=True)
class Stamp:
    """A date that stands apart from the title and the teaser."""

    found: FoundDate
    column: tuple[object, ...]
    merit: float  # how likely it is the publish date, by its own look


def stamps_in(pieces: Sequence[Piece], title_keys: frozenset[int] = frozenset()) -> list[Stamp]:
    texts = ["|" if piece.key in title_keys or len(text := piece.text) > _LONGEST_LINE else text for piece in pieces]
    joined = " ".join(texts)
    starts = [0, *accumulate(len(text) + 1 for text in texts)]
    stamps: list[Stamp] = []
    previous_end = 0
    for found in find_dates(joined) if joined.strip("| ") else ():
        first, last = bisect_right(starts, found.start) - 1, bisect_right(starts, found.end - 1) - 1
        before, after = joined[starts[first] : found.start], joined[found.end : starts[last + 1] - 1]
        label = joined[max(previous_end, found.start - 24, starts[max(0, first - 1)]) : found.start]
        if not before.strip() and not label.rstrip().endswith((":", "：")) and word_count(label) > 2:
            label = ""
        previous_end = found.end
        holder = pieces[first].holder
        merit = _merit(holder, label, f"{before} {after}")
        if merit is not None:
            exact = None if _YEAR.search(joined, found.start, found.end) else _in_attributes(holder)
            cell = _cell_around(holder)
            place = (holder.tag, kinds_in(holder.attrs.get("class") or "")[:1], cell and column_of(cell))
            repeat = sum(stamp.column[:3] == place for stamp in stamps[-5:])
            stamps.append(Stamp(exact or found, (*place, repeat), merit))
    return stamps or _unprinted(pieces)


def _merit(holder: LexborNode, label: str, rest: str) -> float | None:
    """None for a date in a sentence, or one that is called something else."""
    extra = word_count(rest)
    outer = holder.parent or holder
    names = " ".join(node.attrs.get(name) or "" for node in (holder, outer) for name in ("class", "itemprop"))
    called = f"{label} {_column_heading(holder)}"
    published = PUBLISHED.search(called)
    if not published and (extra > 12 or (extra > 3 and _SENTENCE.search(rest))):
        return None
    if not published and NOT_PUBLISHED.search(f"{called} {names}"):
        return None
    merit = 3.0 if published else -2.0 if UPDATED.search(called) else 0.0
    merit += 1 if PUBLISHED.search(names) else -1 if UPDATED.search(names) else 0
    return merit + 0.5 * (holder.tag == "time" or bool(_DATE_CLASS.search(names))) - (extra > 3)


def _in_attributes(holder: LexborNode) -> FoundDate | None:
    """The full date behind a relative or yearless one."""
    for node in (holder, holder.parent or holder):
        for name in ("datetime", "title", "data-date", "data-time"):
            value = node.attrs.get(name) or ""
            if len(value) <= 50 and _YEAR.search(value) and (found := find_dates(value)):
                return found[0]
    return None


def _unprinted(pieces: Sequence[Piece]) -> list[Stamp]:
    """A <time> whose text we cannot read still has its attribute."""
    for piece in pieces:
        holder = piece.holder
        if "time" in (holder.tag or "") and (found := _in_attributes(holder)):
            merit = _merit(holder, piece.text, "")
            return [] if merit is None else [Stamp(found, ("time",), merit)]
    return []


def _cell_around(node: LexborNode) -> LexborNode | None:
    for _ in range(4):
        if node.tag in ("td", "th"):
            return node
        node = node.parent or node
    return None


def _column_heading(holder: LexborNode) -> str:
    cell = _cell_around(holder)
    row = cell.parent if cell else None
    table = row.parent.parent if row and row.parent else None
    if not (cell and row and table):
        return ""
    section = next((part for part in table.iter() if part.tag in ("thead", "tbody")), table)
    top = next((child for child in section.iter() if child.tag == "tr"), row)
    cells = (child for child in top.iter() if child.is_element_node)
    heading = next((child for n, child in enumerate(cells) if n == column_of(cell)), None)
    text = heading.text(strip=True) if heading and top.mem_id != row.mem_id else ""
    return text if len(text) <= 40 and not any(c.isdigit() for c in text) else ""


def stamps_of(rows: Sequence[Row]) -> list[list[Stamp]]:
    own = [stamps_in(row.pieces, row.title.keys) for row in rows]
    if sum(map(bool, own)) * 2 >= len(rows):
        return own
    beside = [stamps for _, run in groupby(rows, key=lambda row: row.box.parent) for stamps in _beside(list(run))]
    return [outside or inside for inside, outside in zip(own, beside, strict=True)]


def _beside(rows: list[Row]) -> list[list[Stamp]]:
    """For flat rows, dt/dd pairs and group headings. `rows` are siblings."""
    first = rows[0].box
    siblings = {box.node.mem_id for box in (first.parent or first).children if box.tag == first.tag}
    before = [stamps_in(pieces_of(_gap(row.node, siblings, forwards=False))) for row in rows]
    last_gap = _gap(rows[-1].node, siblings, forwards=True)
    if (not before[0] or len(rows) > 1) and (last := stamps_in(pieces_of(last_gap))):
        after = [stamps_in(pieces_of(_gap(row.node, siblings, forwards=True))) for row in rows[:-1]]
        if all(after) or (not before[0] and any(after)):
            return [*after, last]
    if not any(before):
        heading = heading_before(rows[0].node.parent or rows[0].node, levels=2)
        if heading is None or not _heads_a_group(heading):
            return before
        before[0] = [stamp for stamp in stamps_in(pieces_of([heading])) if word_count(heading.text()) <= 4]
    elif not before[0] or (len(rows) > 2 and not any(before[1:]) and not _after_heading(rows[0].node)):
        return before if sum(map(bool, before)) > 1 else [[] for _ in rows]
    return list(accumulate(before, lambda group, own: own[-1:] or group))


def _heads_a_group(node: LexborNode) -> bool:
    named = node.is_element_node and _DATE_CLASS.search(node.attrs.get("class") or "")
    return node.tag in HEADINGS or node.tag in ("dt", "time") or bool(named)


def _after_heading(node: LexborNode) -> bool:
    heading = heading_before(node, levels=1)
    return heading is not None and (heading.tag in HEADINGS or heading.tag in ("dt", node.tag))


def _gap(node: LexborNode, rows: set[int], *, forwards: bool) -> list[LexborNode]:
    gap: list[LexborNode] = []
    step = node.next if forwards else node.prev
    while step and step.mem_id not in rows and len(gap) < 12:
        gap.append(step)
        step = step.next if forwards else step.prev
    return gap if forwards else gap[::-1]


def publish_dates(stamps: Sequence[Sequence[Stamp]], options: ReadOptions, language: str) -> list[Published | None]:
    """One date a row. Where labels do not decide between columns, the earlier is the publish date."""
    share = {column: n / len(stamps) for column, n in Counter(s.column for row in stamps for s in row).items()}
    # A loose date that few rows have is part of a short teaser.
    kept = [[stamp for stamp in row if stamp.merit >= 0 or share[stamp.column] >= 0.4] for row in stamps]
    rivals = [stamp for row in kept if len(row) > 1 for stamp in row]
    days = {
        id(stamp): day_of(published).toordinal()
        for stamp, published in zip(rivals, settle_dates([s.found for s in rivals], options, language), strict=True)
        if published
    }

    def rank(stamp: Stamp) -> tuple[bool, float, int]:
        return id(stamp) in days, stamp.merit + 2 * (share[stamp.column] >= 0.5), -days.get(id(stamp), 0)

    return settle_dates([max(row, key=rank).found if row else None for row in kept], options, language)
