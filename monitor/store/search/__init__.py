"""Full-text search of stored pages: FTS5 on SQLite, tsvector on PostgreSQL."""

from monitor.store.search.finding import Hit, search
from monitor.store.search.indexing import forget, index_page, is_searchable, rebuild
from monitor.store.search.snippets import Spans

__all__ = ["Hit", "Spans", "forget", "index_page", "is_searchable", "rebuild", "search"]
