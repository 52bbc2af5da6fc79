"""Every request passes here before Streamlit sees it."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl, quote

import streamlit as st
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from reflection import api
from reflection.access import origin, password
from reflection.access.policy import Policy, User
from reflection.api.bodies import read_bytes
from reflection.api.errors import Refused

SIGN_IN, SIGN_OUT = "/sign-in", "/sign-out"
_HEALTH = "/_stcore/health"
_FOR_SIGNING_IN = ("/_stcore/stream", "/_stcore/host-config")  # st.login runs in a page
_DATA = ("/_stcore/", "/media/", "/app/static/", "/component/")
_MAX_FORM_BYTES, _MAX_NAME_CHARS = 20_000, 80
_HERE = Path(__file__).parent


def base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


class Gate:
    def __init__(self, app: ASGIApp, policy: Callable[[], Policy]) -> None:
        self._app, self._policy = app, policy()
        self._guesses = password.Guesses()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if scope["type"] == "lifespan" else await self._own_answer(scope, receive)
        if answer and scope["type"] == "websocket":
            return await WebSocketClose(1008)(scope, receive, send)
        return await (answer or self._app)(scope, receive, send)

    async def _own_answer(self, scope: Scope, receive: Receive) -> Response | None:
        """None lets the request through."""
        request, policy = HTTPConnection(scope), self._policy
        whole_path = scope["path"].removeprefix(scope.get("root_path", ""))
        path = whole_path.removeprefix(base_path())
        is_route = f"{whole_path}/".startswith(f"{api.PREFIX}/")
        if problem := origin.refusal(policy, request, linkable=not is_route and path != SIGN_OUT):
            return (
                Refused(403, problem, "forbidden").response() if is_route else PlainTextResponse(problem, 403)
            )
        if is_route or path == _HEALTH or not policy.sign_in:
            return None  # the routes ask for their own token
        is_data = path.startswith(_DATA)
        if policy.oidc:
            if not is_data or path in _FOR_SIGNING_IN or policy.by_claims(_claims(request)):
                return None
        elif path == SIGN_IN and scope.get("method") == "POST":
            return await self._sign_in(Request(scope, receive))
        elif path in (SIGN_IN, SIGN_OUT):
            return _to_start(forget=path == SIGN_OUT)
        elif password.remembered(policy, request.cookies):
            return None
        elif not is_data:
            return _form(
                f"{quote(scope['path'])}?{scope['query_string'].decode('latin-1')}".removesuffix("?")
            )
        return PlainTextResponse("You are not signed in; open Reflection Studio and sign in.", 401)

    async def _sign_in(self, request: Request) -> Response:
        try:
            fields = dict(parse_qsl((await read_bytes(request, _MAX_FORM_BYTES)).decode(errors="replace")))
        except (Refused, ClientDisconnect):
            return _form("", "The form is too long; shorten the name or the password.", status=413)
        target = fields.get("next", "")
        name = " ".join("".join(c if c.isprintable() else " " for c in fields.get("name", "")).split())
        client = request.client.host if request.client else ""
        if not 0 < len(name) <= _MAX_NAME_CHARS:
            return _form(target, f"Give your name, in at most {_MAX_NAME_CHARS} characters.", status=400)
        if not self._guesses.allowed(client):
            return _form(target, "There were too many wrong passwords; try again in a minute.", name, 429)
        if not (user := self._policy.by_password(name, fields.get("password", "").strip())):
            self._guesses.count_wrong(client)
            return _form(target, "That password is wrong for this name; try again.", name, 401)
        return self._welcome(request, user, target)

    def _welcome(self, request: Request, user: User, target: str) -> Response:
        own_page = target.startswith("/") and target[1:2] not in ("/", "\\")
        response = RedirectResponse(target if own_page else f"{base_path()}/", 303)
        response.set_cookie(
            password.COOKIE,
            password.cookie_for(self._policy, user),
            max_age=password.COOKIE_SECONDS,
            httponly=True,
            samesite="lax",
            secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
        )
        return response


def _to_start(*, forget: bool) -> Response:
    response = RedirectResponse(f"{base_path()}/", 303)
    if forget:
        response.delete_cookie(password.COOKIE)
    return response


def _form(target: str, problem: str = "", name: str = "", status: int = 200) -> Response:
    values = {"action": base_path() + SIGN_IN, "next": target, "problem": problem, "name": name}
    page = Template((_HERE / "sign_in.html").read_text(encoding="utf-8")).substitute(
        {key: escape(value) for key, value in values.items()},
        logo=(_HERE / "logo.svg").read_text(encoding="utf-8"),
    )
    return HTMLResponse(page, status, {"cache-control": "no-store"})


def _claims(request: HTTPConnection) -> dict[str, object]:
    """What `st.user` would hold. Streamlit has no public way to ask outside a page."""
    from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
    from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

    return dict(json.loads(_get_signed_cookie_with_chunks(request.cookies, USER_COOKIE_NAME) or "{}"))
