"""Sites, pages, identity marks and checks."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "sites",
        sa.Column("id", ROW_ID, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Double) for name in ("baselined_at", "checked_at", "good_at", "last_new_at", "work_at")),
        sa.Column("item_count", sa.Integer, nullable=False),
        sa.Column("moved_to", sa.Text),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("failing_since", sa.Double),
        sa.Column("cause", sa.Text),
        sa.Column("error", sa.Text),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("health", "learned", "progress")),
    )
    op.create_table(
        "pages",
        sa.Column("id", ROW_ID, primary_key=True),
        sa.Column("site_id", ROW_ID, sa.ForeignKey("sites.id"), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("url", "key", "state", "reason")),
        *(sa.Column(name, sa.Text) for name in ("verdict", "published", "date_source", "etag", "last_modified")),
        sa.Column("first_seen", sa.Double, nullable=False),
        *(sa.Column(name, sa.Double) for name in ("fetched_at", "retry_at")),
        *(sa.Column(name, ROW_ID) for name in ("alias_of", "referrer_id")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("depth", "attempts", "revision")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("listed_title", "title", "heading", "summary")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("attachments", "meta")),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index("pages_by_key", "pages", ["key", "site_id"], unique=True)
    op.create_index("pages_by_site", "pages", ["site_id", "id"])
    op.create_index("pages_by_state", "pages", ["site_id", "state", "depth"])
    op.create_table(
        "marks",
        sa.Column("site_id", ROW_ID, sa.ForeignKey("sites.id"), primary_key=True),
        sa.Column("mark", sa.Text, primary_key=True),
        sa.Column("page_id", ROW_ID, sa.ForeignKey("pages.id"), primary_key=True),
    )
    op.create_table(
        "checks",
        sa.Column("id", ROW_ID, primary_key=True),
        sa.Column("site_id", ROW_ID, sa.ForeignKey("sites.id"), nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("announced", sa.Integer, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
    )
    op.create_index("checks_by_site", "checks", ["site_id", "id"])
