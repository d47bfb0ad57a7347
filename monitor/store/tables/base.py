"""What all tables share."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, Dialect, Double, Integer, MetaData, TypeDecorator

metadata = MetaData()

# SQLite numbers rows by itself only when the column is a plain INTEGER.
RowId = BigInteger().with_variant(Integer, "sqlite")


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as Unix seconds so that every database compares it alike."""

    impl = Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)
