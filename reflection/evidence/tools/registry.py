"""The built-in tools. Each has one entry, from which runs, forms, flags and the Knowledge page derive."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from reflection.core.verdict import Passage
from reflection.errors import BadInput
from reflection.evidence.tools import documents, settings, web
from reflection.evidence.tools.python import calculator
from reflection.evidence.tools.sql import database, queries
from reflection.evidence.tools.tool import Tool

Search = Callable[[str], Sequence[Passage]]
DataFiles = Sequence[tuple[str, bytes]]


class BuiltIn(NamedTuple):
    title: str
    about: str
    # What makes the tool from a run's files, or nothing while something is missing. Making it may block.
    maker: Callable[[Search | None, DataFiles], Callable[[], Tool] | None]
    missing: str = ""


def _sql(_: Search | None, files: DataFiles) -> Callable[[], Tool] | None:
    if files:
        return partial(queries.on_files, files)
    return partial(queries.on_database, url) if (url := settings.database_url()) else None


def _web(_: Search | None, files: DataFiles) -> Callable[[], Tool] | None:
    return partial(web.tool, engine) if (engine := settings.web_search()) else None


TOOLS = {
    "documents": BuiltIn(
        "Documents",
        "Searches the run's documents, and cites the file and passage.",
        lambda search, _: partial(documents.tool, search) if search else None,
        "The documents tool has nothing to search; add documents, or leave it out.",
    ),
    "sql": BuiltIn(
        "SQL",
        "Queries the run's data files or, when it has none, the database set here. "
        f"Read-only, at most {database.MAX_ROWS} rows and {database.SECONDS:g} seconds a query.",
        _sql,
        "The sql tool has no data; add a CSV or SQLite file, or set a database "
        f"on the Knowledge page or in {settings.DATABASE}.",
    ),
    "web": BuiltIn(
        "Web search",
        "Reads the titles and snippets of the first results.",
        _web,
        "Web search is off, as it sends text out; switch it on on the Knowledge page, "
        f"or set {settings.WEB} to ddgs or a SearXNG address.",
    ),
    "python": BuiltIn(
        "Python", "Does sums and runs code in a sandbox with no files or network.", lambda *_: calculator.tool
    ),
}


def usable(search: Search | None, data_files: DataFiles) -> list[str]:
    """The names of the tools that have what they need."""
    return [name for name, kind in TOOLS.items() if kind.maker(search, data_files)]


def toolbox(names: Sequence[str], search: Search | None, data_files: DataFiles) -> list[Tool]:
    """Blocks while it reads the data files or the database's tables."""
    return [_make(name, search, data_files) for name in dict.fromkeys(names)]


def _make(name: str, search: Search | None, data_files: DataFiles) -> Tool:
    if name not in TOOLS:
        raise BadInput(f"There is no tool called {name!r}; choose from {', '.join(TOOLS)}.")
    if not (make := TOOLS[name].maker(search, data_files)):
        raise BadInput(TOOLS[name].missing)
    return make()
