"""Filters: which pages a site announces, and which events a channel takes."""

import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from urllib.parse import unquote

from monitor.config.settings import CONSOLE, Channel, Config, Rule, Site
from monitor.model import Event, EventType

_ABOUT_A_PAGE = (EventType.PAGE_NEW, EventType.PAGE_CHANGED)


def why_filtered(owner: Site | Channel, title: str, text: str, url: str) -> str | None:
    """None if the page passes. One whose text could not be read is not held back for what the text might lack."""
    if not owner.include and not owner.exclude:
        return None
    given = {"title": title, "text": text, "url": unquote(url)}
    fields = {name: unicodedata.normalize("NFKC", value) for name, value in given.items()}
    if rule := _first_match(owner.exclude, fields):
        return f'it matches "{rule.source}" in exclude'
    if not owner.include or _first_match(owner.include, fields):
        return None
    if not text and any("text" in rule.fields for rule in owner.include):
        return None
    return "it matches nothing in include"


def _first_match(rules: Sequence[Rule], fields: dict[str, str]) -> Rule | None:
    return next((rule for rule in rules if any(rule.pattern.search(fields[name]) for name in rule.fields)), None)


def channels_for(event: Event, site: Site | None, config: Config, text: str = "") -> list[str]:
    """An event about no one site is offered to every channel."""
    offered = site.notify if site else tuple(config.channels) or (CONSOLE,)
    return [name for name in offered if name not in config.channels or _takes(config.channels[name], event, site, text)]


def _takes(channel: Channel, event: Event, site: Site | None, text: str) -> bool:
    if channel.events and not _chooses(channel.events, event.type):
        return False
    if site and channel.tags and not {tag.casefold() for tag in channel.tags} & {tag.casefold() for tag in site.tags}:
        return False
    return event.type not in _ABOUT_A_PAGE or why_filtered(channel, event.title or "", text, event.url or "") is None


def _chooses(patterns: Sequence[str], kind: EventType) -> bool:
    # Whoever asks to hear of failing sites must also get the events that remind of them or stand in for them.
    stands_for = {
        EventType.SITE_STILL_FAILING: EventType.SITE_FAILING,
        EventType.MONITOR_OUTAGE: EventType.SITE_FAILING,
        EventType.MONITOR_RECOVERED: EventType.SITE_RECOVERED,
    }
    return any(fnmatchcase(name, pattern) for pattern in patterns for name in (kind, stands_for.get(kind, kind)))
