"""Fingerprints of fetched URLs. The search tables differ by database, so only their migration describes them."""

from sqlalchemy import Column, Double, LargeBinary, Table

from monitor.store.tables.base import metadata

fingerprints = Table(
    "fingerprints",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("added_at", Double, nullable=False),
    sqlite_with_rowid=False,
)
