"""The few settings that every process on a database shares, and where this process sends the webhook."""

import json
from typing import NamedTuple

import sqlalchemy as sa

from reflection.home import home, write_private
from reflection.models.endpoints import setting
from reflection.store.database import Database, upsert
from reflection.store.tables import settings

WEBHOOK, ADDRESS, LAST_DELIVERY, REASONS = "webhook", "address", "last delivery", "reasons"
SCRUBBED = "scrubbed"  # nothing was deleted since the file was last rebuilt


def get(db: Database, name: str) -> str | None:
    with db.read() as connection:
        return read(connection, name)


def put(db: Database, name: str, value: str | None) -> None:
    with db.write() as connection:
        upsert(connection, settings, {"name": name}, {"value": value})


def read(connection: sa.Connection, name: str) -> str | None:
    return connection.execute(sa.select(settings.c.value).filter_by(name=name)).scalar()


class Target(NamedTuple):
    url: str
    secret: str
    from_environment: bool = False


def webhook_target() -> Target | None:
    """From the environment, else from the file that an admin's page writes."""
    if url := setting("REFLECTION_WEBHOOK_URL"):
        return Target(url, setting("REFLECTION_WEBHOOK_SECRET") or "", from_environment=True)
    return kept if (kept := saved_target()).url else None


def saved_target() -> Target:
    """While the webhook is off it has no address, but keeps its secret."""
    try:
        kept = json.loads((home() / "webhook.json").read_bytes())
        return Target(str(kept["url"]), str(kept["secret"]))
    except (OSError, ValueError, LookupError, TypeError):
        return Target("", "")


def save_target(url: str, secret: str) -> None:
    write_private(home() / "webhook.json", json.dumps({"format": 1, "url": url, "secret": secret}))
