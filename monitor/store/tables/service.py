"""The service itself: what it last did, and the alerts that an outage holds back."""

from sqlalchemy import JSON, Column, ForeignKey, Table, Text

from monitor.store.tables.base import RowId, metadata

service_notes = Table(
    "service_notes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

held_alerts = Table(
    "held_alerts",
    metadata,
    Column("site_id", RowId, ForeignKey("sites.id"), primary_key=True, autoincrement=False),
)
