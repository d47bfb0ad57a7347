"""What is remembered of a site and of a page, as frozen values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from monitor.model import Attachment, DateSource, PageState, Published, Verdict


@dataclass(frozen=True, slots=True)
class SiteState:
    id: int
    name: str
    url: str
    version: int = 0  # checked and raised by every commit of a check
    baselined_at: datetime | None = None
    checked_at: datetime | None = None
    good_at: datetime | None = None
    last_new_at: datetime | None = None
    work_at: datetime | None = None  # when stored pages next need attention; spares quiet checks a query
    item_count: int = 0
    moved_to: str | None = None
    failures: int = 0  # in a row
    failing_since: datetime | None = None
    cause: str | None = None
    error: str | None = None
    health: Mapping[str, Any] = field(default_factory=dict)  # what the user was told of it, and its rhythm
    learned: Mapping[str, Any] = field(default_factory=dict)  # what is noise here
    progress: Mapping[str, Any] = field(default_factory=dict)  # validators, hashes and cursors of its kind of watch


@dataclass(frozen=True, slots=True)
class KnownLink:
    """As much of a stored page as it takes to recognise it in a list."""

    id: int
    url: str
    key: str
    listed_title: str
    published: Published | None
    alias_of: int | None = None

    @property
    def original(self) -> int:
        return self.alias_of or self.id


@dataclass(frozen=True, slots=True)
class StoredPage:
    """A link ever seen."""

    site_id: int
    url: str
    key: str
    first_seen: datetime
    id: int = 0  # until stored
    state: PageState = PageState.SETTLED
    verdict: Verdict | None = None
    reason: str = ""  # in plain words, for `why`
    listed_title: str = ""  # the link's text
    title: str = ""  # the one to show; empty while all we have is a cut one
    published: Published | None = None
    date_source: DateSource | None = None
    alias_of: int | None = None
    referrer_id: int | None = None
    depth: int = 0
    fetched_at: datetime | None = None
    retry_at: datetime | None = None  # when to try again for the archive
    attempts: int = 0
    revision: int = 0
    etag: str | None = None
    last_modified: str | None = None
    heading: str = ""  # the page's own title
    summary: str = ""
    attachments: tuple[Attachment, ...] = ()
    meta: Mapping[str, str] = field(default_factory=dict)
    text: str = ""

    @property
    def name(self) -> str:
        return self.title or self.listed_title or self.url


class Outcome(StrEnum):
    """How a check ended. The values are stored."""

    BASELINE = "baseline"
    UNCHANGED = "unchanged"
    NEWS = "news"
    FAILED = "failed"
    BUSY = "busy"  # another process is checking the site


@dataclass(frozen=True, slots=True)
class CheckResult:
    site: str
    time: datetime
    outcome: Outcome
    announced: int = 0
    detail: str = ""  # the error, or what is now watched
