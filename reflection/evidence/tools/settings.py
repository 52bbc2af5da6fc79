"""Where the web and sql tools reach. The environment beats what was saved."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from reflection.errors import BadInput
from reflection.home import home, read_private, write_private
from reflection.text.addresses import is_web_address

if TYPE_CHECKING:
    from sqlalchemy import URL

DDGS = "ddgs"


class ToolSetting(NamedTuple):
    variable: str
    file: str
    check: Callable[[str], object]

    def in_environment(self) -> str:
        return os.environ.get(self.variable, "").strip()

    def get(self) -> str:
        """Empty while it is off."""
        value = self.in_environment() or read_private(home() / self.file).strip()
        return "" if value.lower() in ("off", "0", "false", "no") else value

    def set(self, value: str) -> None:
        self.check(value)
        write_private(home() / self.file, value.strip())

    def clear(self) -> None:
        write_private(home() / self.file, "")


def checked_engine(engine: str) -> str:
    engine = engine.strip()
    if engine.lower() == DDGS:
        return DDGS
    if is_web_address(engine):
        return engine
    raise BadInput("Web search needs ddgs or a SearXNG address; give one like http://localhost:8080.")


def parse_database_url(text: str) -> "URL":
    """No error quotes the text, which may hold a password."""
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() == "sqlite" and url.database:
        return url
    if url and url.get_backend_name() in ("postgresql", "postgres"):
        if text.count("@") > 1:  # the rest of the password would be taken for the host, and shown
            raise BadInput("The database URL has more than one @; write those in a name or password as %40.")
        return url
    raise BadInput(
        "The database URL can't be read; give one like postgresql://user:password@host/name or sqlite:///sales.db."
    )


def without_password(text: str) -> str:
    return parse_database_url(text).set(query={}).render_as_string(hide_password=True)


WEB = ToolSetting("REFLECTION_WEB_SEARCH", "web-search.txt", checked_engine)
DATABASE = ToolSetting("REFLECTION_SQL_URL", "sql-url.txt", parse_database_url)
