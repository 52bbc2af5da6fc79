"""Where the web and sql tools reach. The environment beats what was saved."""

import os
from typing import TYPE_CHECKING

from reflection.errors import BadInput
from reflection.home import home, read_private, write_private
from reflection.text.addresses import is_web_address

if TYPE_CHECKING:
    from sqlalchemy import URL

WEB = "REFLECTION_WEB_SEARCH"
DATABASE = "REFLECTION_SQL_URL"
DDGS = "ddgs"
_FILES = {WEB: "web-search.txt", DATABASE: "sql-url.txt"}
_OFF = ("off", "0", "false", "no")


def web_search() -> str | None:
    """`ddgs`, or the address of a SearXNG server; None while web search is off."""
    return _read(WEB)


def database_url() -> str | None:
    return _read(DATABASE)


def set_web_search(engine: str | None) -> None:
    _write(WEB, checked_engine(engine) if engine else "")


def set_database_url(url: str | None) -> None:
    if url:
        parse_database_url(url)
    _write(DATABASE, url or "")


def set_by_environment(variable: str) -> bool:
    return bool(os.environ.get(variable, "").strip())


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
    url = parse_database_url(text)
    return url.set(query={}).render_as_string(hide_password=True)


def _read(variable: str) -> str | None:
    value = os.environ.get(variable, "").strip() or read_private(home() / _FILES[variable]).strip()
    return value if value and value.lower() not in _OFF else None


def _write(variable: str, value: str) -> None:
    write_private(home() / _FILES[variable], value.strip())
