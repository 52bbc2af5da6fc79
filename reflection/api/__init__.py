"""The HTTP routes under /v1."""

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from reflection.access.policy import Policy, same_secret
from reflection.api import chat, responses, runs
from reflection.api.errors import Refused, explain
from reflection.errors import ReflectionError

PREFIX = "/v1"


def routes(policy: Callable[[], Policy]) -> list[Route]:
    """These take every path under /v1, so that none falls through to the pages."""
    api = Starlette(
        routes=[
            Route(f"{PREFIX}/runs", runs.start_or_list, methods=["GET", "POST"]),
            Route(f"{PREFIX}/runs/{{id}}/events", runs.events, methods=["GET"]),
            Route(f"{PREFIX}/runs/{{id}}", runs.get_or_delete, methods=["GET", "DELETE"]),
            Route(f"{PREFIX}/runs/{{id}}/review", runs.decide, methods=["POST"]),
            Route(f"{PREFIX}/chat/completions", chat.complete, methods=["POST"]),
            Route(f"{PREFIX}/responses", responses.create, methods=["POST"]),
            Route(f"{PREFIX}/models", chat.models, methods=["GET"]),
            Route(f"{PREFIX}/models/{{name:path}}", chat.model, methods=["GET"]),
        ],
        middleware=[Middleware(_TokenRequired, policy)],
        exception_handlers=dict.fromkeys(
            (ReflectionError, HTTPException, ClientDisconnect, Exception), explain
        ),
    )
    api.router.redirect_slashes = False
    return [Route(PREFIX, api), Route(f"{PREFIX}/{{rest:path}}", api)]


class _TokenRequired:
    def __init__(self, app: ASGIApp, policy: Callable[[], Policy]) -> None:
        self._app, self._policy = app, policy()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        problem = self._problem(HTTPConnection(scope).headers.get("authorization", ""))
        app = Refused(401, problem, "invalid_api_key").response() if problem else self._app
        await app(scope, receive, send)

    def _problem(self, authorization: str) -> str | None:
        if not self._policy.token:
            closed = "With sign-in on, the routes need a token; set REFLECTION_API_TOKEN on the server."
            return closed if self._policy.sign_in else None
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() == "bearer" and same_secret(token.strip(), self._policy.token):
            return None
        return "The token is missing or wrong; send REFLECTION_API_TOKEN as “Authorization: Bearer TOKEN”."
