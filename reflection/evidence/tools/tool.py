"""What every tool is, and the limits that all of them share."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from reflection.core.schema import record
from reflection.errors import ReflectionError
from reflection.text.encoding import storable

MAX_RESULT_CHARS = 4_000
MAX_ARGUMENT_CHARS = 20_000


class ToolError(ReflectionError):
    """A failed call, in words that the model can act on."""


@dataclass(frozen=True)
class ToolResult:
    text: str
    ok: bool


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    run: Callable[[Mapping[str, Any]], Awaitable[str]] = field(repr=False)
    seconds: float = 30
    function: Callable[..., object] | None = None  # the user's own, if it was made from one

    async def call(self, arguments: Mapping[str, Any]) -> ToolResult:
        """Never raises, except when cancelled: a failure is a result."""
        limit = asyncio.timeout(self.seconds)
        try:
            async with limit:
                return ToolResult(_cut(await self.run(arguments)), ok=True)
        except ReflectionError as error:
            problem = str(error)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        if limit.expired():
            problem = f"The {self.name} tool was stopped after {self.seconds:g} seconds; ask for less."
        return ToolResult(_cut(problem), ok=False)


def text_tool(
    name: str, description: str, argument: str, run: Callable[[str], Awaitable[str]], seconds: float
) -> Tool:
    """A tool that takes one string, which even a small model gets right."""

    async def checked(arguments: Mapping[str, Any]) -> str:
        if list(arguments or ()) != [argument] or not isinstance(text := arguments[argument], str):
            raise ToolError(f"Wrong arguments; {name} takes {argument}, as text.")
        if not text.strip():
            raise ToolError(f"The {argument} is empty; write one.")
        if len(text) > MAX_ARGUMENT_CHARS:
            raise ToolError(f"The {argument} is over {MAX_ARGUMENT_CHARS:,} characters; shorten it.")
        return await run(text)

    return Tool(name, description, record(**{argument: {"type": "string"}}), checked, seconds)


def _cut(text: str) -> str:
    note = f"\n[Cut at {MAX_RESULT_CHARS:,} characters.]" if len(text) > MAX_RESULT_CHARS else ""
    return storable(text[:MAX_RESULT_CHARS]) + note
