"""Reading a request's body, within its limit."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from reflection.api.errors import Refused

MAX_BODY_BYTES = 2_000_000
Body = TypeVar("Body", bound=BaseModel)


async def read_bytes(request: Request, limit: int) -> bytes:
    too_large = Refused(413, f"The body is over {limit:,} bytes; send less.", "request_too_large")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise too_large
    return bytes(body)


async def read_json(request: Request, shape: type[Body]) -> Body:
    # A form on another site can send any text, but not with this content type.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        message = "The body must be JSON; send it with “Content-Type: application/json”."
        raise Refused(415, message, "unsupported_media_type")
    return read_fields(await read_bytes(request, MAX_BODY_BYTES), shape)


def read_fields(given: bytes | dict[str, Any], shape: type[Body], also_taken: str = "") -> Body:
    """From JSON or a mapping. A refusal names the first field that is wrong."""
    try:
        return shape.model_validate_json(given) if isinstance(given, bytes) else shape.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
    if first["type"] == "json_invalid":
        raise Refused(
            400, f"The body is not valid JSON ({first['ctx']['error']}); correct it.", "invalid_json"
        )
    param = ".".join(map(str, first["loc"]))[:100]
    if first["type"] == "missing":
        message = f"The body has no “{param}”; add it."
    elif first["type"] == "extra_forbidden":
        message = f"This route takes no “{param}”; send only {', '.join(shape.model_fields)}{also_taken}."
    else:
        problem = first["msg"].removeprefix("Input ").removeprefix("Value error, ")
        message = f"{f'“{param}”' if param else 'The body'} is wrong: {problem[0].lower()}{problem[1:]}."
    raise Refused(400, message, param=param or None)
