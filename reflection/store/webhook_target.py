"""Where the webhook goes, and its secret: from the environment, else from a file that an admin's page writes."""

import json
from pathlib import Path
from typing import NamedTuple

from reflection.errors import StoreError
from reflection.home import home, write_private
from reflection.models.endpoints import setting


class Target(NamedTuple):
    url: str
    secret: str
    from_environment: bool = False


def find() -> Target | None:
    if url := setting("REFLECTION_WEBHOOK_URL"):
        return Target(url, setting("REFLECTION_WEBHOOK_SECRET") or "", from_environment=True)
    return saved()


def saved() -> Target | None:
    try:
        kept = json.loads(_file().read_bytes())
        return Target(str(kept["url"]), str(kept["secret"]))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError):  # notices are still stored, and say why they fail
        return Target("", "")


def save(url: str, secret: str) -> None:
    write_private(_file(), json.dumps({"format": 1, "url": url, "secret": secret}))


def remove() -> None:
    try:
        _file().unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"{_file()} can't be removed ({error.strerror}); check its rights.") from error


def _file() -> Path:
    return home() / "webhook.json"
