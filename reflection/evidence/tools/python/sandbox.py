"""Monty, a Python interpreter with no files or network, in a process of its own."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Literal

from reflection.text.phrases import shorten

if TYPE_CHECKING:
    from pydantic_monty import AsyncMontySession, CollectString, ResourceLimits

CPU_SECONDS: float = 2
MAX_MEMORY_BYTES = 128 * 2**20
MAX_PRINTED_BYTES = 2**20


class Raised(Exception):
    """What the code in the sandbox raised."""

    def __init__(self, kind: str, message: str = "", line: str = "") -> None:
        endings = {
            "TimeoutError": f"still running after {CPU_SECONDS:g} seconds",
            "MemoryError": "it used too much memory, or printed too much",
            "SandboxError": "the sandbox stopped",
        }
        self.kind, self.message, self.line = kind, endings.get(kind, message), line
        self.fatal = kind in endings  # the sandbox can't be used again
        super().__init__(f"{kind}: {shorten(self.message, 300)}" if self.message else kind)


class Sandbox:
    def __init__(self, session: "AsyncMontySession", output: "CollectString") -> None:
        self._session, self._output = session, output

    @property
    def printed(self) -> str:
        return self._output.output

    async def run(self, code: str) -> Any:
        """The value of the last expression. Names are kept for the next call."""
        from pydantic_monty import MontyError, MontyRuntimeError, MontySyntaxError

        try:
            return await self._session.feed_run(code, print_callback=self._output)
        except (MontyRuntimeError, MontySyntaxError) as error:
            kind, _, message = error.display("type-msg").partition(": ")
            line = next((frame.source_line or "" for frame in reversed(error.traceback())), "")
            raise Raised(kind, message, line) from None
        except MontyError as error:
            raise Raised("TimeoutError" if getattr(error, "timed_out", False) else "SandboxError") from None


@asynccontextmanager
async def sandbox() -> AsyncIterator[Sandbox]:
    from pydantic_monty import AsyncMonty, CollectString

    limits: ResourceLimits = {"max_feed_duration_secs": CPU_SECONDS, "max_memory": MAX_MEMORY_BYTES}
    # Processor time where Monty has it, so that a busy machine does not make right code look like an endless loop.
    clock: Literal["cpu", "wall"] = "cpu" if sys.platform == "linux" else "wall"
    async with (
        AsyncMonty(max_processes=1, execution_clock=clock, request_timeout=60) as pool,
        pool.checkout(limits=limits, os_policy={"sleep": "zero"}) as session,
    ):
        yield Sandbox(session, CollectString(MAX_PRINTED_BYTES))
