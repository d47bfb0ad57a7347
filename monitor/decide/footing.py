"""Whether a list that was just read is the one we have been watching."""

from collections.abc import Mapping, Sequence

from monitor.decide.listing import Footing
from monitor.decide.rows import Row

_TRICKLE = 5  # more rows than this, where there were none, were there all along


def footing_of(rows: Sequence[Row], usual: Mapping[str, int], present: Sequence[str]) -> Footing:
    """For one list of a watched site. `usual` has the last lengths by selector, and `present` the selectors now."""
    group = rows[0].item.group
    if group in usual or any(row.known for row in rows):
        return Footing.FAMILIAR
    replaced = [length for name, length in usual.items() if name not in present]
    if not replaced:
        return Footing.FAMILIAR if len(rows) <= (2 if usual else _TRICKLE) else Footing.STRANGE
    # A renamed list whose rows have all turned over is about as long as it was; its dates, if any, tell more.
    as_long = min(replaced) <= 2 * len(rows)
    return Footing.FAMILIAR if as_long and not any(row.day for row in rows) else Footing.STRANGE


def has_vanished(rows: Sequence[Row], usual: Mapping[str, int]) -> bool:
    """No remembered list is there, and what stands in its place is unknown, undated and much shorter."""
    if not usual or any(row.known or row.item.group in usual for row in rows):
        return False
    return 2 * len(rows) < sum(usual.values()) and (not rows or not any(row.day for row in rows))


def may_be_rotating(rows: Sequence[Row]) -> bool:
    """One of a page's several lists is mostly unseen, so a second fetch is worth its cost."""
    return len(rows) >= 3 and 2 * sum(row.known is None for row in rows) > len(rows)


def is_rotating(first: Sequence[Row], again: Sequence[Row]) -> bool:
    """A second fetch, in whichever of its lists, lacks most of the rows."""
    titles = {row.item.title for row in again}
    return bool(again) and 2 * sum(row.item.title in titles for row in first) < len(first)
