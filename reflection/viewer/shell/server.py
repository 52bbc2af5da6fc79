"""What the web server does around the pages: start-up, the gate and the routes."""

import asyncio
import inspect
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
import uvicorn
from starlette.middleware import Middleware
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from reflection import api
from reflection.errors import BadInput, StoreError
from reflection.models import endpoints
from reflection.viewer.shell import identity
from reflection.viewer.shell.gate import Gate, base_path


class CheckedStart:
    """For a program that imports the app first, and only then makes a server for it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" and (problem := _reason_not_to_start()):
            await receive()
            await send({"type": "lifespan.startup.failed", "message": problem})
        else:
            await self._app(scope, receive, send)


def middleware() -> list[Middleware]:
    return [Middleware(CheckedStart), Middleware(Gate, identity.policy)]


def routes() -> list[Route]:
    return api.routes(identity.policy)


def refuse_to_start_open() -> None:
    """Call it after `st.App`, which tells Streamlit where the app's config and secrets are."""
    if problem := _reason_not_to_start():
        print(problem, file=sys.stderr)
        sys.exit(2)


def _reason_not_to_start() -> str | None:
    try:
        identity.policy().check(_listening_address())
    except BadInput as error:
        return str(error)
    return None


def _listening_address() -> str | None:
    """The address of the Uvicorn that is among our callers. Streamlit runs one too.

    There is no public way: ASGI names the address only with a request, when the port is already open,
    and Streamlit's `server.address` says 127.0.0.1 even under `uvicorn --host 0.0.0.0`.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        caller = frame.f_locals.get("self")
        config = caller.config if isinstance(caller, uvicorn.Server) else caller
        if isinstance(config, uvicorn.Config):
            return config.uds or config.host
    return None


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    from reflection.lab import background_work, deleting
    from reflection.service.feed import webhook

    with suppress(StoreError):  # the pages say what is wrong
        await asyncio.to_thread(webhook.announce, _address())
        await asyncio.to_thread(deleting.finish_scrubbing)
    sweeping = background_work.start()
    yield
    sweeping.cancel()


def _address() -> str:
    """Where people open the app, for the links that the webhook sends."""
    first = (endpoints.setting("REFLECTION_ALLOWED_HOSTS") or "").split(",")[0].strip().rstrip("/")
    if not first or "*" in first:
        return f"http://127.0.0.1:{st.get_option('server.port')}{base_path()}"
    return f"{'' if '://' in first else 'https://'}{first}{base_path()}"
