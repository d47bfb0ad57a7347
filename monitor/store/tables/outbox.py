"""Events, and what each channel is owed."""

from enum import StrEnum

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from monitor.store.tables.base import Moment, RowId, metadata


class DeliveryState(StrEnum):
    """The values are stored."""

    OWED = "owed"
    SENT = "sent"
    SET_ASIDE = "set_aside"  # refused for good; waits for `monitor resend`
    SKIPPED = "skipped"  # not to be sent; `error` says why


OPEN_STATES = (DeliveryState.OWED.value, DeliveryState.SET_ASIDE.value)

events = Table(
    "events",
    metadata,
    Column("seq", RowId, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("type", Text, nullable=False),
    Column("time", Moment, nullable=False),
    Column("site_id", RowId, ForeignKey("sites.id")),
    Column("page_id", RowId),
    Column("story", Text),
    Column("read_at", Moment),
    Column("site", Text),  # its name at the time, for an event with no `site_id`
    Column("url", Text),
    Column("title", Text),
    Column("published", Text),
    Column("summary", Text),
    Column("error", Text),
    Column("details", JSON, nullable=False),
    Column("diff", Text),
    Index("events_by_time", "time"),
    Index("events_by_site", "site_id", "seq"),
    Index("events_by_page", "page_id"),
    Index("events_by_story", "story"),
    sqlite_autoincrement=True,  # or pruning would let a number be used twice
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("event_seq", RowId, ForeignKey("events.seq"), nullable=False),
    Column("channel", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("time", Moment, nullable=False),  # when it came into that state
    Column("batch", RowId),  # shared by deliveries that were frozen into one message
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    Index("deliveries_by_event", "event_seq", "channel", unique=True),
    Index("deliveries_by_state", "state", "channel", "id"),
)

channels = Table(
    "channels",
    metadata,
    Column("name", Text, primary_key=True),
    Column("failures", Integer, nullable=False),
    Column("failing_since", Moment),
    Column("failed_at", Moment),
    Column("error", Text),
    Column("retry_at", Moment),
    Column("closed_until", Moment),
    Column("reported", Boolean, nullable=False),
    Column("sent_at", Moment),
    Column("recent", JSON, nullable=False),
)
