"""Evens out checks that come due together, as at a first start or after a long pause. They keep that spacing later."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from monitor.config.settings import Site
from monitor.decide.schedule import phase, when_active
from monitor.urls import host_of

_LEAST_RATE = 20  # checks a second, so that a small installation starts at once


def spread(times: Sequence[tuple[Site, datetime]]) -> list[tuple[Site, datetime]]:
    """Earliest first, at no more than the sites' own average rate. None is put off by more than its interval, or out
    of its active hours. A cron site keeps its time."""
    rate = sum(1 / site.every.total_seconds() for site, _ in times if not site.cron)
    gap = timedelta(seconds=1 / max(_LEAST_RATE, rate))
    result, free = [], None
    for site, due in _hosts_interleaved(times):
        if not site.cron:
            later = min(max(due, free or due), due + site.every)
            free = max(free or due, due) + gap
            if when_active(site, later) == later:
                due = later
        result.append((site, due))
    return sorted(result, key=lambda entry: entry[1])


def _hosts_interleaved(times: Sequence[tuple[Site, datetime]]) -> list[tuple[Site, datetime]]:
    """By time. Among equals, each host's sites lie as far apart as they can."""
    hosts = [host_of(site.url) for site, _ in times]
    totals, placed = Counter(hosts), Counter[str]()
    keys = []
    for host, (_, due) in zip(hosts, times, strict=True):
        keys.append((due, (placed[host] + phase(host)) / totals[host]))
        placed[host] += 1
    return [times[n] for n in sorted(range(len(times)), key=keys.__getitem__)]
