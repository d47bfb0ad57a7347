"""The service's notes, and the alerts that an outage holds back."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "service_notes",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.create_table(
        "held_alerts",
        sa.Column("site_id", ROW_ID, sa.ForeignKey("sites.id"), primary_key=True, autoincrement=False),
    )
