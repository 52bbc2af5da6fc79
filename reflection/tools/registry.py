"""The built-in tools by name."""

from collections.abc import Callable, Sequence

from reflection.core.verdict import Passage
from reflection.errors import BadInput
from reflection.tools import documents, settings, web
from reflection.tools.python import calculator
from reflection.tools.sql import queries
from reflection.tools.tool import Tool

TOOL_NAMES = ("documents", "sql", "web", "python")

Search = Callable[[str], Sequence[Passage]]
DataFiles = Sequence[tuple[str, bytes]]


def usable(search: Search | None, data_files: DataFiles) -> list[str]:
    """The names of the tools that have what they need."""
    has = {
        "documents": search is not None,
        "sql": data_files or settings.database_url(),
        "web": settings.web_search(),
        "python": True,
    }
    return [name for name in TOOL_NAMES if has[name]]


def toolbox(names: Sequence[str], search: Search | None, data_files: DataFiles) -> list[Tool]:
    """Blocks while it reads the data files or the database's tables."""
    return [_make(name, search, data_files) for name in dict.fromkeys(names)]


def _make(name: str, search: Search | None, data_files: DataFiles) -> Tool:
    match name:
        case "documents":
            if search is None:
                raise BadInput("The documents tool has nothing to search; add documents, or leave it out.")
            return documents.tool(search)
        case "sql":
            if data_files:
                return queries.on_files(data_files)
            if url := settings.database_url():
                return queries.on_database(url)
            raise BadInput(
                "The sql tool has no data; add a CSV or SQLite file, or set a database "
                f"on the Knowledge page or in {settings.DATABASE}."
            )
        case "web":
            if engine := settings.web_search():
                return web.tool(engine)
            raise BadInput(
                "Web search is off, as it sends text out; switch it on on the Knowledge page, "
                f"or set {settings.WEB} to ddgs or a SearXNG address."
            )
        case "python":
            return calculator.tool()
    raise BadInput(f"There is no tool called {name!r}; choose from {', '.join(TOOL_NAMES)}.")
