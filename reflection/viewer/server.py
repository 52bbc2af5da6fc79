"""What the web server does around the pages: start-up and headers."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "img-src 'self' data: blob:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class SafeHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)


def middleware() -> list[Middleware]:
    return [Middleware(SafeHeaders)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    from reflection.service import background, engine

    sweeper = engine.spawn(background.sweep())
    threading.Thread(target=_warm_up, daemon=True).start()
    yield
    sweeper.cancel()


def _warm_up() -> None:
    """Load now what the first run would otherwise wait for."""
    import plotly.graph_objects as go

    go.Figure(go.Scatter()).to_json()
