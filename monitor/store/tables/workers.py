"""The workers that share this database."""

from sqlalchemy import BigInteger, Boolean, Column, Table, Text

from monitor.store.tables.base import Moment, metadata

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("checks", BigInteger, nullable=False),
    Column("announced", BigInteger, nullable=False),
    Column("duplicates", BigInteger, nullable=False),
    Column("errors", BigInteger, nullable=False),
    Column("seen_at", Moment, nullable=False),
    Column("stopped", Boolean, nullable=False),
)
