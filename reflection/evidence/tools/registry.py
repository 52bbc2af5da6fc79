"""The built-in tools. Each has one entry, from which runs, forms, flags and the Knowledge page derive."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reflection.core.threads import in_thread
from reflection.errors import BadInput
from reflection.evidence.documents.index import Library
from reflection.evidence.tools import web
from reflection.evidence.tools.python import calculator
from reflection.evidence.tools.settings import DATABASE, WEB
from reflection.evidence.tools.sql import database, queries
from reflection.evidence.tools.tool import Tool, text_tool


class BuiltIn(NamedTuple):
    title: str
    about: str
    make: Callable[[Library], Tool]  # from a run's files; it may block
    is_ready: Callable[[Library], object] = lambda files: True
    missing: str = ""  # what the user is told while it is not ready


def _documents(files: Library) -> Tool:
    async def run(query: str) -> str:
        passages = await in_thread(lambda: files.search(query))
        found = "\n\n".join(f"[{passage.citation}]\n{passage.text}" for passage in passages)
        return found or "No passage matches; try other words."

    return text_tool("documents", "Search the user's documents. Give a few key words.", "query", run, 10)


def _sql(files: Library) -> Tool:
    return queries.on_files(files.data_files) if files.data_files else queries.on_database(DATABASE.get())


TOOLS = {
    "documents": BuiltIn(
        "Documents",
        "Searches the run's documents, and cites the file and passage.",
        _documents,
        lambda files: files.passages,
        "The documents tool has nothing to search; add documents, or leave it out.",
    ),
    "sql": BuiltIn(
        "SQL",
        "Queries the run's data files or, when it has none, the database set here. "
        f"Read-only, at most {database.MAX_ROWS} rows and {database.SECONDS:g} seconds a query.",
        _sql,
        lambda files: files.data_files or DATABASE.get(),
        "The sql tool has no data; add a CSV or SQLite file, or set a database "
        f"on the Knowledge page or in {DATABASE.variable}.",
    ),
    "web": BuiltIn(
        "Web search",
        "Reads the titles and snippets of the first results.",
        lambda _: web.tool(WEB.get()),
        lambda _: WEB.get(),
        "Web search is off, as it sends text out; switch it on on the Knowledge page, "
        f"or set {WEB.variable} to ddgs or a SearXNG address.",
    ),
    "python": BuiltIn(
        "Python", "Does sums and runs code in a sandbox with no files or network.", lambda _: calculator.TOOL
    ),
}


def usable(files: Library) -> list[str]:
    """The names of the tools that have what they need."""
    return [name for name, kind in TOOLS.items() if kind.is_ready(files)]


def toolbox(names: Sequence[str], files: Library) -> list[Tool]:
    """Blocks while it reads the data files or the database's tables."""
    for name in names:
        if name not in TOOLS:
            raise BadInput(f"There is no tool called {name!r}; choose from {', '.join(TOOLS)}.")
        if not TOOLS[name].is_ready(files):
            raise BadInput(TOOLS[name].missing)
    return [TOOLS[name].make(files) for name in dict.fromkeys(names)]
