"""Events, their deliveries, and each channel's health."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "events",
        sa.Column("seq", ROW_ID, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("type", sa.Text, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("site_id", ROW_ID, sa.ForeignKey("sites.id")),
        sa.Column("page_id", ROW_ID),
        sa.Column("story", sa.Text),
        sa.Column("read_at", sa.Double),
        *(sa.Column(name, sa.Text) for name in ("site", "url", "title", "published", "summary", "error")),
        sa.Column("details", sa.JSON, nullable=False),
        sa.Column("diff", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("events_by_time", "events", ["time"])
    op.create_index("events_by_site", "events", ["site_id", "seq"])
    op.create_index("events_by_page", "events", ["page_id"])
    op.create_index("events_by_story", "events", ["story"])
    op.create_table(
        "deliveries",
        sa.Column("id", ROW_ID, primary_key=True),
        sa.Column("event_seq", ROW_ID, sa.ForeignKey("events.seq"), nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("batch", ROW_ID),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
    )
    op.create_index("deliveries_by_event", "deliveries", ["event_seq", "channel"], unique=True)
    op.create_index("deliveries_by_state", "deliveries", ["state", "channel", "id"])
    op.create_table(
        "channels",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("failing_since", sa.Double),
        sa.Column("failed_at", sa.Double),
        sa.Column("error", sa.Text),
        sa.Column("retry_at", sa.Double),
        sa.Column("closed_until", sa.Double),
        sa.Column("reported", sa.Boolean, nullable=False),
        sa.Column("sent_at", sa.Double),
        sa.Column("recent", sa.JSON, nullable=False),
    )
