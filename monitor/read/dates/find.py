"""Finds the dates in a text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from monitor.read.dates.clock import clock_at
from monitor.read.dates.forms import date_at
from monitor.read.dates.found import FoundDate
from monitor.read.dates.spelled import spelled_dates

_NUMBER = re.compile(r"\d+")
_LONGEST_NUMBER = 8  # 20260305


def find_dates(text: str) -> list[FoundDate]:
    """Every date in `text`, in order and without overlap. Join text nodes with a space, so that split dates read."""
    found = [*_dates_in_digits(text), *(_with_clock(date, text) for date in spelled_dates(text))]
    if len(found) < 2:
        return found
    kept: list[FoundDate] = []
    for date in sorted(found, key=lambda date: (date.start, -date.end)):
        if not kept or date.start >= kept[-1].end:
            kept.append(date)
    return kept


def _dates_in_digits(text: str) -> Iterator[FoundDate]:
    position = 0
    while number := _NUMBER.search(text, position):
        position = number.end()
        if len(number[0]) <= _LONGEST_NUMBER and (date := date_at(text, number.start())):
            date = _with_clock(date, text)
            position = date.end
            yield date


def _with_clock(date: FoundDate, text: str) -> FoundDate:
    clock, end = clock_at(text, date.end)
    return date if clock is None else replace(date, clock=clock, end=end, is_weak=False)
