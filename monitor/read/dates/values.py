"""Dates that programs write: a field of a feed, of JSON or of a meta tag, and the path of a URL."""

import re
from datetime import UTC, date, datetime, time

from monitor.model import Published
from monitor.read.dates.find import find_dates
from monitor.read.dates.found import FoundDate, Reading
from monitor.read.dates.settle import settle_dates
from monitor.read.options import ReadOptions

_LONGEST_VALUE = 100
_EPOCH = re.compile(r"(?:/Date\()?([1-9]\d{8,9})(?:\d{3}|\d{6})?(?:\.\d+)?(?:(?:[+-]\d{4})?\)/)?", re.ASCII)
_COMPACT = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)T?([0-2]\d)([0-5]\d)([0-5]\d)?(Z|[+-]\d{4})?", re.ASCII)
# C and Java put the year last: Thu Mar 05 08:00:00 CST 2026.
_YEAR_AFTER_CLOCK = re.compile(r"(\w{3} +\d\d?) (\d\d:\d\d:\d\d(?: \S{1,9})?) (\d{4})$")
_IN_URL = re.compile(
    r"(?<![0-9A-Za-z])[a-z]?((?:19|20)\d\d)"
    r"(?:/(\d\d?)/(\d\d?)(?=[/.]|$)|[-_/]?(\d\d)[-_/]?(\d\d)(?![0-9A-Za-z])(?<!/\d\d(?=-)))"
)
_YEAR_LAST_IN_URL = re.compile(r"(?<![0-9A-Za-z])(\d\d)[-.](\d\d)[-.](20\d\d)(?![0-9A-Za-z])")
# What databases hold in place of no date.
_PLACEHOLDER = (1970, 1, 1)


def parse_date(value: object, options: ReadOptions) -> Published | None:
    """One value, in the site's zone: ISO 8601, RFC 822, epoch seconds or milliseconds, or any written form."""
    return settle_dates([date_in_value(value)], options)[0]


def date_in_value(value: object) -> FoundDate | None:
    """As `parse_date`, but left for `settle_dates`, so that a column of values is settled together."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    text = " ".join(str(value)[:_LONGEST_VALUE].split())
    if compact := _COMPACT.fullmatch(text):
        text = "{}-{}-{} {}:{}:".format(*compact.groups()) + (compact[6] or "00") + (compact[7] or "")
    elif epoch := _EPOCH.fullmatch(text):
        moment = datetime.fromtimestamp(int(epoch[1]), UTC)
        reading = Reading(moment.year, moment.month, moment.day)
        clock = time(moment.hour, moment.minute, moment.second, tzinfo=UTC)
        return FoundDate(0, len(text), (reading,), clock=clock) if reading.exists else None
    found = next(iter(find_dates(_YEAR_AFTER_CLOCK.sub(r"\1 \3 \2", text))), None)
    return None if found and found.readings and found.readings[0][:3] == _PLACEHOLDER else found


def date_in_url(url: str) -> date | None:
    """A whole, delimited day in the path: /2026/03/05/, /2026/0305/, /2026-03/05/, t20260305_1.html."""
    path = url.partition("?")[0].partition("//")[2].partition("/")[2]
    for match in _IN_URL.finditer(path):
        year, month, day = (int(number) for number in match.groups() if number)
        if Reading(year, month, day).exists:
            return date(year, month, day)
    if year_last := _YEAR_LAST_IN_URL.search(path):
        first, second, year = map(int, year_last.groups())
        days = {date(year, a, b) for a, b in ((first, second), (second, first)) if Reading(year, a, b).exists}
        return days.pop() if len(days) == 1 else None
    return None
