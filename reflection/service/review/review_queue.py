"""The runs that wait for a person."""

from collections.abc import Collection

from reflection.store import reviews
from reflection.store.database import database


def length(upload: str | None = None) -> int:
    return reviews.queue_length(database(), upload)


def first(upload: str | None = None, without: Collection[str] = ()) -> str | None:
    """The id of the least confident one."""
    return next(iter(reviews.queue(database(), 1, upload, without)), None)
