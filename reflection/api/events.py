"""A run's events as server-sent events: those so far, then live ones, until it is done."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from reflection.api.errors import as_refusal
from reflection.errors import ReflectionError
from reflection.service.feed.stream import Stream

KEEP_ALIVE_SECONDS = 2
STREAM_HEADERS = {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-cache",
    "x-accel-buffering": "no",
}
_POLL_SECONDS = 0.2
News = list[tuple[str, dict[str, Any]]]


async def stream(request: Request) -> Response:
    source = await asyncio.to_thread(
        Stream.after, request.path_params["id"], request.headers.get("last-event-id", "")
    )
    news, done = await asyncio.to_thread(source.news)
    if done and not news:
        return Response(status_code=204)  # which tells a browser not to connect again
    return StreamingResponse(_lines(source, news, done), headers=STREAM_HEADERS)


async def _lines(source: Stream, news: News, done: bool) -> AsyncIterator[str]:
    spoke_at = 0.0
    while True:
        if news or time.monotonic() - spoke_at >= KEEP_ALIVE_SECONDS:
            yield (
                "".join(f"id: {name}\ndata: {json.dumps(event)}\n\n" for name, event in news)
                or ": waiting\n\n"
            )
            spoke_at = time.monotonic()
        if done:
            return
        await asyncio.sleep(_POLL_SECONDS)
        try:
            news, done = await asyncio.to_thread(source.news)
        except ReflectionError as error:
            yield f"event: error\ndata: {json.dumps(as_refusal(error).body)}\n\n"
            return
