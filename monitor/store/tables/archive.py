"""Fingerprints and the crawl. The search tables differ by database, so they are not in the metadata."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from monitor.store.tables.base import Moment, RowId, metadata

fingerprints = Table(
    "fingerprints",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("added_at", Double, nullable=False),
    sqlite_with_rowid=False,
)

standings = Table(
    "standings",
    metadata,
    Column("page_id", RowId, ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("site_id", RowId, nullable=False),
    Column("role", Text, nullable=False),
    Column("quiet", Boolean, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("paged", Boolean, nullable=False),
    Column("family", Text, nullable=False),
    Column("patience", Integer, nullable=False),
    Column("first_round", Integer, nullable=False),
    Column("barren", Boolean, nullable=False),
    Column("vouches", Boolean, nullable=False),
    Column("read_at", Moment),
    Column("body_hash", Text, nullable=False),
    Column("simhash", BigInteger),
    Index("standings_by_round", "site_id", "first_round", "family"),
)
