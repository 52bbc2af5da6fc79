"""Calling code that may block, or never end: a tool, or a function of the user's own."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def start_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread holds up neither other work nor the exit if it never ends."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            # A future can't carry these two into an event loop.
            unsafe = isinstance(error, StopIteration) or not isinstance(error, Exception)
            future.set_exception(RuntimeError(repr(error)) if unsafe else error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


async def in_thread(work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(start_thread(work))


async def call_theirs(function: Callable[[], object]) -> object:
    """A plain function runs on a thread, so that it may block. An async one is awaited here."""
    result = await in_thread(function)
    try:
        return await result if inspect.isawaitable(result) else result
    except SystemExit as error:  # it would end the event loop
        raise RuntimeError(repr(error)) from None


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")
