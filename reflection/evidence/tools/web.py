"""Web search, through ddgs or a SearXNG server. Only snippets are read: no result's page is opened."""

import json
from typing import Any
from urllib.parse import urlsplit

from reflection.core.threads import in_thread
from reflection.evidence.tools import settings
from reflection.evidence.tools.tool import Tool, ToolError, text_tool
from reflection.text.phrases import shorten

MAX_HITS = 5
MAX_QUERY_CHARS = 400
MAX_REPLY_BYTES = 2_000_000
SECONDS = 20

Hit = tuple[Any, Any, Any]  # title, address, snippet


def tool(engine: str) -> Tool:
    engine = settings.checked_engine(engine)

    async def run(query: str) -> str:
        if len(query) > MAX_QUERY_CHARS:
            raise ToolError(f"The query is over {MAX_QUERY_CHARS} characters; give a few key words.")
        hits = await (in_thread(lambda: _ddgs(query)) if engine == settings.DDGS else _searxng(engine, query))
        return "\n\n".join(map(_show, hits[:MAX_HITS])) or "Nothing was found; try other words."

    return text_tool("web", "Search the web. Give a few key words.", "query", run, SECONDS)


def _show(hit: Hit) -> str:
    title, address, snippet = (" ".join(str(part or "").split()) for part in hit)
    return f"[{shorten(address, 200)}] {shorten(title, 120)}\n{shorten(snippet, 400)}"


def _ddgs(query: str) -> list[Hit]:
    import ddgs
    from ddgs.exceptions import DDGSException

    try:
        found = ddgs.DDGS().text(query, max_results=MAX_HITS)
    except DDGSException as error:
        if str(error) == "No results found.":
            # ddgs takes a refusal or a CAPTCHA page for an empty list, so the two can't be told apart.
            raise ToolError(
                "The search engines gave no results, as they also do when they block a program; "
                "this says nothing about the query. Try other words, or later."
            ) from None
        raise ToolError(f"Web search failed ({shorten(str(error), 200)}); check the connection.") from None
    return [(hit.get("title"), hit.get("href"), hit.get("body")) for hit in found]


async def _searxng(address: str, query: str) -> list[Hit]:
    import httpx2

    parts = urlsplit(address)
    path = parts.path.rstrip("/").removesuffix("/search") + "/search"
    url = parts._replace(path=path, query="", fragment="").geturl()
    body = bytearray()
    try:
        # In a thread, as it loads certificates.
        client = await in_thread(
            lambda: httpx2.AsyncClient(timeout=None, follow_redirects=True, max_redirects=5)
        )
        async with client, client.stream("GET", url, params={"q": query, "format": "json"}) as reply:
            if reply.status_code == 429:
                raise ToolError("SearXNG is blocking these searches (status 429); check its limiter.")
            if reply.status_code != 200:
                raise ToolError(
                    f"SearXNG answered with status {reply.status_code}; check its address, "
                    "and that json is among the search formats in its settings."
                )
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise ToolError(f"SearXNG's reply is over {MAX_REPLY_BYTES:,} bytes; check its address.")
    except httpx2.HTTPError as error:
        raise ToolError(f"SearXNG can't be reached ({type(error).__name__}); check its address.") from None
    try:
        found = json.loads(body)
        hits = [(hit.get("title"), hit.get("url"), hit.get("content")) for hit in found["results"]]
        failed = ", ".join(": ".join(map(str, engine)) for engine in found.get("unresponsive_engines") or ())
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ToolError("The reply is not SearXNG's JSON; check its address.") from None
    if failed and not hits:
        raise ToolError(f"SearXNG's engines did not answer ({shorten(failed, 200)}); try again later.")
    return hits
