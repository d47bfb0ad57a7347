"""Fingerprints, the crawl and the search index."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
SEARCH = {
    "sqlite": (
        """CREATE TABLE search_pages (
            page_id INTEGER PRIMARY KEY, site_id INTEGER NOT NULL, day INTEGER NOT NULL, weight REAL NOT NULL)""",
        "CREATE TABLE search_terms (page_id INTEGER PRIMARY KEY, packed BLOB NOT NULL)",
        """CREATE VIRTUAL TABLE search_index USING fts5(title, body, content='', tokenize="ascii tokenchars '+#'")""",
    ),
    "postgresql": (
        """CREATE TABLE search_pages (
            page_id bigint PRIMARY KEY, site_id bigint NOT NULL, day integer NOT NULL, weight real NOT NULL,
            vector tsvector NOT NULL, terms text NOT NULL)""",
        "CREATE INDEX search_by_term ON search_pages USING gin (vector)",
    ),
}


def upgrade() -> None:
    op.create_table(
        "fingerprints",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("added_at", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "standings",
        sa.Column(
            "page_id", ROW_ID, sa.ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
        ),
        sa.Column("site_id", ROW_ID, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("role", "family", "body_hash")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("quiet", "listed", "paged", "barren", "vouches")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("patience", "first_round")),
        sa.Column("read_at", sa.Double),
        sa.Column("simhash", sa.BigInteger),
    )
    op.create_index("standings_by_round", "standings", ["site_id", "first_round", "family"])
    for statement in SEARCH[op.get_bind().dialect.name]:
        op.execute(statement)
