"""Errors in OpenAI's shape."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from reflection.errors import BadInput, Conflict, NotFound, ReflectionError, StoreError

_KINDS = (
    (NotFound, 404, "not_found"),
    (BadInput, 400, "invalid_request"),
    (Conflict, 409, "conflict"),
    (StoreError, 503, "store_unavailable"),
    (ReflectionError, 502, "model_error"),
)
_TYPES = {401: "authentication_error", 403: "permission_error"}


class Refused(ReflectionError):
    def __init__(
        self, status: int, message: str, code: str = "invalid_request", param: str | None = None, **more: str
    ) -> None:
        super().__init__(message)
        self.status = status
        kind = _TYPES.get(status, "server_error" if status >= 500 else "invalid_request_error")
        self.body: dict[str, Any] = {
            "error": {"message": message, "type": kind, "param": param, "code": code, **more}
        }

    def response(self) -> JSONResponse:
        # OpenAI's clients repeat a 409 or 5xx unless told not to, and each repeat would be a new, paid run.
        retry = self.status == 503 and "run_id" not in self.body["error"]
        response = JSONResponse(self.body, self.status, {"x-should-retry": str(retry).lower()})
        if self.status == 401:
            response.headers["www-authenticate"] = "Bearer"
        return response


@contextmanager
def about_run(run_id: str) -> Iterator[None]:
    """Once a run is stored it goes on without its request, so the client should fetch it and not ask again."""
    try:
        yield
    except StoreError as error:
        message = f"{error} Run {run_id} goes on once the database is back; get it from /v1/runs/{run_id}."
        raise Refused(503, message, "store_unavailable", run_id=run_id) from None


def as_refusal(error: Exception) -> Refused:
    if isinstance(error, Refused):
        return error
    if isinstance(error, ClientDisconnect):
        return Refused(400, "The body ended early; send it again.", "invalid_json")
    for kind, status, code in _KINDS:
        if isinstance(error, kind):
            return Refused(status, str(error), code)
    return Refused(
        500, "Reflection Studio met a fault of its own; its log has the details.", "internal_error"
    )


async def explain(request: Request, error: Exception) -> JSONResponse:
    if not isinstance(error, HTTPException):
        return as_refusal(error).response()
    if allowed := (error.headers or {}).get("Allow"):
        message = f"This route does not take {request.method}; use {allowed}."
        response = Refused(405, message, "method_not_allowed").response()
        response.headers["allow"] = allowed
        return response
    message = "There is no such route; use /v1/chat/completions, /v1/responses, /v1/models or /v1/runs."
    return Refused(404, message, "unknown_url").response()
