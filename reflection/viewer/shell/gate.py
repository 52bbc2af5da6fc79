"""Every request passes here before Streamlit sees it."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from reflection import api
from reflection.access import oidc, origin, password
from reflection.access.policy import Policy, User
from reflection.api.bodies import read_bytes
from reflection.api.errors import Refused

SIGN_IN, SIGN_OUT, SIGNED_IN = "/sign-in", "/sign-out", "/signed-in"
_OIDC_IN, _OIDC_OUT = "/auth/login", "/auth/logout"  # where st.login and st.logout lead
_NEXT_COOKIE, _NEXT_SECONDS = "reflection_next", 900
_HEALTH = "/_stcore/health"
_FOR_SIGNING_IN = ("/_stcore/stream", "/_stcore/host-config")  # st.login runs in a page
_DATA = ("/_stcore/", "/media/", "/app/static/", "/component/")
_MAX_FORM_BYTES, _MAX_NAME_CHARS = 20_000, 80
_SAFE_HEADERS = {
    "Content-Security-Policy": "img-src 'self' data: blob:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_HERE = Path(__file__).parent


def base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


class Gate:
    def __init__(self, app: ASGIApp, policy: Callable[[], Policy]) -> None:
        self._app, self._policy = app, policy()
        self._guesses = password.Guesses()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        answer = await self._own_answer(request, receive)
        if scope["type"] == "websocket":
            answer_socket = WebSocketClose(1008) if answer else self._app
            return await answer_socket(scope, self._while_signed_in(request, receive), send)
        return await (answer or self._app)(scope, receive, self._with_headers(request, send))

    def _with_headers(self, request: HTTPConnection, send: Send) -> Send:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_SAFE_HEADERS)
                if self._policy.oidc and _whole_path(request.scope) == base_path() + _OIDC_IN:
                    headers.append("set-cookie", _cookie_of_the_page(request))
            await send(message)

        return send_with_headers

    def _user(self, request: HTTPConnection) -> User | None:
        if self._policy.oidc:
            return oidc.remembered(self._policy, _claims(request))
        return password.remembered(self._policy, request.cookies)

    def _while_signed_in(self, request: HTTPConnection, receive: Receive) -> Receive:
        """Callbacks and fragments run without the page's own check, so a tab's socket ends with its sign-in."""

        async def checked() -> Message:
            message = await receive()
            return message if self._user(request) else {"type": "websocket.disconnect", "code": 1008}

        return checked if self._policy.sign_in and self._user(request) else receive

    async def _own_answer(self, request: HTTPConnection, receive: Receive) -> Response | None:
        """None lets the request through."""
        scope, policy = request.scope, self._policy
        whole_path = _whole_path(scope)
        path = whole_path.removeprefix(base_path())
        is_route = f"{whole_path}/".startswith(f"{api.PREFIX}/")
        linkable = not is_route and path not in (SIGN_OUT, _OIDC_OUT)
        if problem := origin.refusal(policy, request, linkable=linkable):
            refused = Refused(403, problem, "forbidden")
            return refused.response() if is_route else PlainTextResponse(problem, 403)
        if is_route or path == _HEALTH or not policy.sign_in:
            return None  # the routes ask for their own token
        if path == SIGNED_IN:
            return Response(status_code=204 if self._user(request) else 401)
        if path.startswith(_DATA):
            if self._user(request) or (policy.oidc and path in _FOR_SIGNING_IN):
                return None
            return PlainTextResponse("You are not signed in; open Reflection Studio and sign in.", 401)
        if policy.oidc:
            return self._oidc_page(request, path)
        return await self._password_page(request, path, receive)

    def _oidc_page(self, request: HTTPConnection, path: str) -> Response | None:
        if path == _OIDC_OUT:
            oidc.sign_out(_claims(request))
        elif path == "/" and _NEXT_COOKIE in request.cookies and self._user(request):
            response = _to_page(unquote(request.cookies[_NEXT_COOKIE]))
            response.delete_cookie(_NEXT_COOKIE)
            return response
        return None

    async def _password_page(self, request: HTTPConnection, path: str, receive: Receive) -> Response | None:
        scope = request.scope
        if path == SIGN_IN and scope.get("method") == "POST":
            return await self._sign_in(Request(scope, receive))
        if path in (SIGN_IN, SIGN_OUT):
            response = _to_page("")
            if path == SIGN_OUT:
                password.sign_out(self._policy, request.cookies)
                response.delete_cookie(password.COOKIE)
            return response
        if self._user(request):
            return None
        return _form(f"{quote(scope['path'])}?{scope['query_string'].decode('latin-1')}".removesuffix("?"))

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
        password.sign_out(self._policy, request.cookies)  # Sign out could no longer reach the cookie before
        response = _to_page(target)
        response.set_cookie(
            password.COOKIE,
            password.cookie_for(self._policy, user),
            max_age=password.COOKIE_SECONDS,
            httponly=True,
            samesite="lax",
            secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
        )
        return response


def _whole_path(scope: Scope) -> str:
    return str(scope["path"]).removeprefix(scope.get("root_path", ""))


def _to_page(target: str) -> Response:
    own_page = target.startswith("/") and target[1:2] not in ("/", "\\")
    return RedirectResponse(target if own_page else f"{base_path()}/", 303)


def _cookie_of_the_page(request: HTTPConnection) -> str:
    """Streamlit ends every sign-in on the first page, so a cookie keeps the page that it began on."""
    page = urlsplit(request.headers.get("referer", ""))
    target = quote(f"{page.path}?{page.query}".removesuffix("?"), safe="")
    return f"{_NEXT_COOKIE}={target}; Max-Age={_NEXT_SECONDS}; Path=/; HttpOnly; SameSite=lax"


def _form(target: str, problem: str = "", name: str = "", status: int = 200) -> Response:
    values = {"action": base_path() + SIGN_IN, "next": target, "problem": problem, "name": name}
    page = Template((_HERE / "sign_in.html").read_text(encoding="utf-8")).substitute(
        {key: escape(value) for key, value in values.items()},
        logo=(_HERE / "logo.svg").read_text(encoding="utf-8"),
    )
    return HTMLResponse(page, status, {"cache-control": "no-store"})


def _claims(request: HTTPConnection) -> dict[str, object]:
    """What `st.user` would hold. Streamlit has no public way to ask outside a page, or to read its cookie."""
    from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
    from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

    return dict(json.loads(_get_signed_cookie_with_chunks(request.cookies, USER_COOKIE_NAME) or "{}"))
