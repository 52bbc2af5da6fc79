"""Monty, a Python interpreter with no files or network, in a process of its own; and what it lacks."""

import builtins
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from reflection.text.phrases import shorten

if TYPE_CHECKING:
    from pydantic_monty import AsyncMontySession, CollectString, ResourceLimits

CPU_SECONDS: float = 2
MAX_MEMORY_BYTES = 128 * 2**20
MAX_PRINTED_BYTES = 2**20

# Code can forge an error's text, so no module outside this list is imported to look a name up.
_MODULES = (
    *("builtins", "collections", "datetime", "decimal", "fractions", "re", "math", "cmath", "statistics"),
    *("itertools", "functools", "operator", "string", "json", "random", "time", "typing", "dataclasses"),
    *("os", "sys", "pathlib", "asyncio", "unicodedata", "base64", "binascii", "copy", "heapq", "bisect"),
    *("collections.abc", "os.path", "types", "io", "enum", "textwrap", "hashlib", "struct"),
)
_SPECIMENS: Any = (None, len, lambda: 0, {}.keys(), {}.values(), {}.items(), iter([]), (n for n in ""))
_UNNAMED_TYPES = {type(value).__name__: type(value) for value in _SPECIMENS}
_ADMITTED = re.compile(r"\bmonty\b|in this environment|not (yet|currently) |not implemented", re.IGNORECASE)
_MODULE_MEMBER = re.compile(r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'")
_IMPORTED = re.compile(r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'")
_TYPE_MEMBER = re.compile(r"'(?:[\w.]+\.)?(\w+)' (?:object )?has no attribute '(\w+)'")
_CALLED_BY_SANDBOX = "init|post_init|repr|str|eq|hash|contains|getitem|iter|call"
# The sandbox would pass over such a special method, so that no result could be trusted.
IGNORED_METHOD = re.compile(rf"\bdef (__(?!(?:{_CALLED_BY_SANDBOX})__\()\w+__)\(")
_STOPS_EARLY = re.compile(r"\b(any|all|next)\(.* for ")
_INFINITE = re.compile(r"\bfor \w+ in (itertools\.)?(count|cycle)\([^\n]*[^:\n]$", re.MULTILINE)
_EXITS = ("exit", "quit", "_exit")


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


class Sandbox(NamedTuple):
    session: "AsyncMontySession"
    printed: "CollectString"

    async def run(self, code: str) -> Any:
        """The value of the last expression. Names are kept for the next call."""
        from pydantic_monty import MontyError, MontyRuntimeError, MontySyntaxError

        try:
            return await self.session.feed_run(code, print_callback=self.printed)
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


def is_gap(raised: Raised, code: str) -> bool:
    """Whether the error comes of something that real Python has and the sandbox lacks."""
    message = raised.message
    if raised.kind in ("SandboxError", "SyntaxError", "ModuleNotFoundError") or _ADMITTED.search(message):
        return not (raised.kind == "NotImplementedError" and _is_own(raised, code))
    if raised.kind in ("NotImplementedError", "PermissionError"):
        return not _is_own(raised, code)
    if _comes_of_eagerness(raised, code) or "'function' object has no attribute" in message:
        return True
    if raised.kind == "NameError" and (found := re.match(r"name '(\w+)'", message)):
        return found[1] not in _EXITS and hasattr(builtins, found[1])
    if found := _MODULE_MEMBER.match(message) or _IMPORTED.match(message):
        module, name = found["module"], found["name"]
        return name not in _EXITS and (module not in _MODULES or hasattr(import_module(module), name))
    if raised.kind == "AttributeError" and (found := _TYPE_MEMBER.search(message)):
        kind, name = found.groups()
        return name.startswith("__") or (f"class {kind}" not in code and _type_has(kind, name))
    return False


def _comes_of_eagerness(raised: Raised, code: str) -> bool:
    """The sandbox makes a whole list where Python makes a generator, which might have stopped early."""
    if raised.fatal:
        return bool(_INFINITE.search(code))
    if raised.kind in ("IndexError", "KeyError", "ZeroDivisionError", "ValueError"):
        return bool(_STOPS_EARLY.search(raised.line))
    return raised.message == "'list' object is not an iterator"


def _is_own(raised: Raised, code: str) -> bool:
    return f"raise {raised.kind}" in code and "monty" not in raised.message.lower()


def _type_has(kind: str, name: str) -> bool:
    found = (getattr(import_module(module), kind, None) for module in _MODULES)
    real = _UNNAMED_TYPES.get(kind) or next((each for each in found if isinstance(each, type)), None)
    return real is not None and hasattr(real, name)
