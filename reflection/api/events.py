"""A run's events as server-sent events: those so far, then live ones, until it is done."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any

from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import Response

from reflection.api.errors import as_refusal
from reflection.errors import ReflectionError
from reflection.service.feed.stream import Stream

KEEP_ALIVE_SECONDS = 2

News = list[tuple[str, dict[str, Any]]]


async def stream(request: Request) -> Response:
    source = await asyncio.to_thread(
        Stream.after, request.path_params["id"], request.headers.get("last-event-id", "")
    )
    news, done = await asyncio.to_thread(source.news)
    if done and not news:
        return Response(status_code=204)  # which tells a browser not to connect again
    # It sends the keep-alive comments, and ends when the server shuts down.
    return EventSourceResponse(_events(source, news, done), ping=KEEP_ALIVE_SECONDS, sep="\n")


async def _events(source: Stream, news: News, done: bool) -> AsyncIterator[dict[str, str]]:
    while True:
        for name, event in news:
            yield {"id": name, "data": json.dumps(event)}
        if done:
            return
        await source.wait()
        try:
            news, done = await asyncio.to_thread(source.news)
        except ReflectionError as error:
            yield {"event": "error", "data": json.dumps(as_refusal(error).body)}
            return
