"""Sites, the links seen on them, and their recent checks."""

from sqlalchemy import JSON, Column, ForeignKey, Index, Integer, Table, Text

from monitor.store.tables.base import Moment, RowId, metadata

sites = Table(
    "sites",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("url", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("baselined_at", Moment),
    Column("checked_at", Moment),
    Column("good_at", Moment),
    Column("last_new_at", Moment),
    Column("work_at", Moment),
    Column("item_count", Integer, nullable=False),
    Column("moved_to", Text),
    Column("failures", Integer, nullable=False),
    Column("failing_since", Moment),
    Column("cause", Text),
    Column("error", Text),
    Column("health", JSON, nullable=False),
    Column("learned", JSON, nullable=False),
    Column("progress", JSON, nullable=False),
)

pages = Table(
    "pages",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("site_id", RowId, ForeignKey("sites.id"), nullable=False),
    Column("url", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("verdict", Text),
    Column("reason", Text, nullable=False),
    Column("first_seen", Moment, nullable=False),
    Column("listed_title", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("published", Text),
    Column("date_source", Text),
    Column("alias_of", RowId),
    Column("referrer_id", RowId),
    Column("depth", Integer, nullable=False),
    Column("fetched_at", Moment),
    Column("retry_at", Moment),
    Column("attempts", Integer, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("heading", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("attachments", JSON, nullable=False),
    Column("meta", JSON, nullable=False),
    # Last, so that SQLite reads the other columns without walking a long text.
    Column("text", Text, nullable=False),
    Index("pages_by_key", "key", "site_id", unique=True),
    Index("pages_by_site", "site_id", "id"),
    Index("pages_by_state", "site_id", "state", "depth"),
)

marks = Table(
    "marks",
    metadata,
    Column("site_id", RowId, ForeignKey("sites.id"), primary_key=True),
    Column("mark", Text, primary_key=True),
    Column("page_id", RowId, ForeignKey("pages.id"), primary_key=True),
)

checks = Table(
    "checks",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("site_id", RowId, ForeignKey("sites.id"), nullable=False),
    Column("time", Moment, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("announced", Integer, nullable=False),
    Column("detail", Text, nullable=False),
    Index("checks_by_site", "site_id", "id"),
)
