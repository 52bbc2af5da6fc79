"""The few settings that every process on a database shares."""

import sqlalchemy as sa

from reflection.store.database import Database, upsert
from reflection.store.tables import settings

WEBHOOK, ADDRESS, LAST_DELIVERY, REASONS = "webhook", "address", "last delivery", "reasons"
SCRUBBED = "scrubbed"  # nothing was deleted since the file was last rebuilt


def get(db: Database, name: str) -> str | None:
    with db.read() as connection:
        return read(connection, name)


def put(db: Database, name: str, value: str | None) -> None:
    with db.write() as connection:
        write(connection, name, value)


def read(connection: sa.Connection, name: str) -> str | None:
    value: str | None = connection.scalar(sa.select(settings.c.value).filter_by(name=name))
    return value


def write(connection: sa.Connection, name: str, value: str | None) -> None:
    upsert(connection, settings, {"name": name}, {"value": value})
