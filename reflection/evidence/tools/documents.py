"""Search in the user's documents."""

from collections.abc import Callable, Sequence

from reflection.core.threads import in_thread
from reflection.core.verdict import Passage
from reflection.evidence.tools.tool import Tool, text_tool

MAX_PASSAGES = 4
SECONDS = 10


def tool(search: Callable[[str], Sequence[Passage]]) -> Tool:
    async def run(query: str) -> str:
        passages = (await in_thread(lambda: search(query)))[:MAX_PASSAGES]
        found = "\n\n".join(f"[{passage.citation}]\n{passage.text}" for passage in passages)
        return found or "No passage matches; try other words."

    return text_tool("documents", "Search the user's documents. Give a few key words.", "query", run, SECONDS)
