"""The schema as the code sees it. A test holds it to the migrations in alembic/."""

from monitor.store.tables import archive, fetching, outbox, service, watching, workers
from monitor.store.tables.base import metadata

__all__ = ["archive", "fetching", "metadata", "outbox", "service", "watching", "workers"]
