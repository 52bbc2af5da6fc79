"""The caller's own function, in place of the writer's model."""

import time
from collections.abc import Awaitable, Callable
from copy import deepcopy

from reflection.core.events import Call, Message
from reflection.core.threads import call_theirs, name_of
from reflection.errors import ModelError
from reflection.models.request import Request
from reflection.text.encoding import storable
from reflection.text.phrases import shorten

OwnWriter = Callable[[list[Message]], str | Awaitable[str]]
_MAX_REPLY_CHARS = 200_000


def raised(name: str, error: Exception) -> str:
    return storable(shorten(f"{name} raised {type(error).__name__}: {error}", 1000))


class OwnExchange:
    """As `Exchange` is for a model. Its tokens and its price are not known."""

    def __init__(self, writer: OwnWriter, request: Request) -> None:
        self._writer, self._messages = writer, request.messages
        self._reply, self._began = "", time.monotonic()

    async def complete(self, patience: float, *, batch: bool) -> Call:
        try:
            reply = await call_theirs(lambda: self._writer(deepcopy(list(self._messages))))
        except Exception as error:
            raise ModelError(raised("generate", error)) from error
        if not isinstance(reply, str):
            raise ModelError(f"generate gave {type(reply).__name__}; it must give the answer as text.")
        if len(reply) > _MAX_REPLY_CHARS:
            raise ModelError(
                f"generate gave {len(reply):,} characters, and the limit is {_MAX_REPLY_CHARS:,}."
            )
        self._reply = storable(reply)
        return self.record()

    def record(self, error: str | None = None) -> Call:
        return Call(
            endpoint="your function",
            model=name_of(self._writer),
            messages=tuple(self._messages),
            reply=self._reply,
            seconds=time.monotonic() - self._began,
            error=error,
        )
