"""What is known of hosts, and the body cache."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "hosts",
        sa.Column("origin", sa.Text, primary_key=True),
        sa.Column("robots_at", sa.Double),
        sa.Column("paused_until", sa.Double),
        sa.Column("robots", sa.LargeBinary),
    )
    op.create_table(
        "cached_pages",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("stored_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index("cached_pages_by_age", "cached_pages", ["stored_at"])
