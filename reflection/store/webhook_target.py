"""Where the webhook goes, and its secret: from the environment, else from a file that an admin's page writes."""

import json
from pathlib import Path
from typing import NamedTuple

from reflection.home import home, write_private
from reflection.models.endpoints import setting


class Target(NamedTuple):
    url: str
    secret: str
    from_environment: bool = False


def find() -> Target | None:
    if url := setting("REFLECTION_WEBHOOK_URL"):
        return Target(url, setting("REFLECTION_WEBHOOK_SECRET") or "", from_environment=True)
    return kept if (kept := saved()).url else None


def saved() -> Target:
    """While the webhook is off it has no address, but keeps its secret."""
    try:
        kept = json.loads(_file().read_bytes())
        return Target(str(kept["url"]), str(kept["secret"]))
    except (OSError, ValueError, LookupError, TypeError):
        return Target("", "")


def save(url: str, secret: str) -> None:
    write_private(_file(), json.dumps({"format": 1, "url": url, "secret": secret}))


def _file() -> Path:
    return home() / "webhook.json"
