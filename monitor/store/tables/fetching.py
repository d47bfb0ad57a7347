"""What saves requests: robots.txt, pauses that hosts asked for, and page bodies."""

from sqlalchemy import Column, Index, LargeBinary, Table, Text

from monitor.store.tables.base import Moment, metadata

hosts = Table(
    "hosts",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("robots_at", Moment),
    Column("paused_until", Moment),
    Column("robots", LargeBinary),  # empty where the host has no robots.txt
)

cached_pages = Table(
    "cached_pages",
    metadata,
    Column("key", Text, primary_key=True),  # a digest of the URL: PostgreSQL cannot index a long one
    Column("stored_at", Moment, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("cached_pages_by_age", "stored_at"),
)
