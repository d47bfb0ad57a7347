"""What each worker has done, and when it was last heard from."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, primary_key=True),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("checks", "announced", "duplicates", "errors")),
        sa.Column("seen_at", sa.Double, nullable=False),
        sa.Column("stopped", sa.Boolean, nullable=False),
    )
