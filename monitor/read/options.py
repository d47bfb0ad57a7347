"""What reading needs to know beside the bytes."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Self

from monitor.config.settings import ItemsSpec, Limits, Site


@dataclass(frozen=True, slots=True)
class ReadOptions:
    now: datetime  # anchors relative and yearless dates
    zone: tzinfo = UTC  # of dates that name none
    encoding: str | None = None
    items: ItemsSpec | None = None
    id_tags: tuple[str, ...] = ()
    limits: Limits = field(default_factory=Limits)

    @classmethod
    def of(cls, site: Site, now: datetime) -> Self:
        return cls(now, site.timezone, site.encoding, site.items, site.id_tags, site.limits)
