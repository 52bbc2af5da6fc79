"""From a source to a running server. Slow work happens in other processes; this side only polls."""

import asyncio
import signal
import subprocess
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from reflection.errors import ModelError
from reflection.home import home
from reflection.models.builtin.processes import ServerFiles, announce, is_locked, read_json, spawn, try_lock
from reflection.models.builtin.source import HubSource, check_gguf, describe, disk_failure, failure, parse

OnProgress = Callable[[str, float | None], None]

POLL_SECONDS = 0.05
START_SECONDS = 600
EXIT_NO_LIBRARY = 20
EXIT_ALREADY_RUNNING = 21
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)


@dataclass(frozen=True)
class Connection:
    base_url: str
    api_key: str = field(repr=False)


async def connect(source: str, report: OnProgress) -> Connection:
    """The address of a server for `source`, fetched and started if need be. Call it before each request."""
    parsed = parse(source)
    files = ServerFiles(home() / "builtin")
    try:
        files.folder.mkdir(mode=0o700, exist_ok=True)
        presence = announce(files.users)
        weights = (
            await _fetched(source, parsed, presence, report) if isinstance(parsed, HubSource) else parsed
        )
        check_gguf(weights)
        starting = f"Starting {describe(source).label}…"
        async with _holding(files.gate, while_waiting=lambda: report(starting, None)):
            return await _served(weights.resolve(), files, starting, report)
    except OSError as error:
        raise failure(
            f"The built-in model can't be started from {files.folder} ({error.strerror})",
            "check that folder's disk and rights",
        ) from error


@asynccontextmanager
async def _holding(path: Path, while_waiting: Callable[[], None]) -> AsyncIterator[None]:
    while not (lock := try_lock(path)):
        await asyncio.sleep(POLL_SECONDS)
        while_waiting()
    try:
        yield
    finally:
        lock.release()


async def _fetched(source: str, hub: HubSource, presence: Path, report: OnProgress) -> Path:
    """One caller runs the fetch; the rest show its progress, share its failure, or take over if it leaves."""
    if weights := hub.weights():
        return weights
    status_file, log = hub.beside("status.json"), hub.beside("fetch.log")
    earlier = read_json(status_file)

    def relay() -> None:
        status = read_json(status_file)
        if status and status != earlier:
            if "error" in status:
                raise ModelError(status["error"], setup=True)
            report(status["text"], status["fraction"])

    report(f"Looking up {hub.label}…", None)
    try:
        hub.folder.parent.mkdir(parents=True, exist_ok=True)
        async with _holding(hub.beside("turn.lock"), while_waiting=relay):
            if not hub.weights():
                relay()
                process = spawn("fetch", source, presence, log=log)
                try:
                    while process.returncode is None:
                        await asyncio.sleep(POLL_SECONDS)
                        relay()
                finally:
                    process.kill()
    except OSError as error:
        raise disk_failure(error) from error
    if weights := hub.weights():
        return weights
    raise failure(
        f"Preparing {hub.label} stopped unexpectedly (details in {log})",
        "check free disk space and memory and try again",
    )


async def _served(weights: Path, files: ServerFiles, starting: str, report: OnProgress) -> Connection:
    """Called with the gate held, so nobody else starts or retires a server meanwhile."""
    process: subprocess.Popen[bytes] | None = None
    deadline = 0.0
    try:
        while True:
            alive = is_locked(files.alive)
            state = read_json(files.state)
            if alive and state.get("weights") == str(weights):
                files.used.touch()
                return Connection(state["base_url"], state["api_key"])
            if state:
                with suppress(PermissionError):  # Windows, while it is being read; the next round retries
                    files.state.unlink(missing_ok=True)
            elif process and process.returncode == EXIT_ALREADY_RUNNING:
                process = None
            elif process and (process.returncode is not None or time.monotonic() > deadline):
                raise _start_failure(process.returncode, weights, files.log)
            elif process:
                report(starting, None)
            elif alive:
                report("Waiting for the previous built-in model to finish…", None)
            else:
                process = spawn("server", weights, files.folder, log=files.log)
                deadline = time.monotonic() + START_SECONDS
            await asyncio.sleep(POLL_SECONDS)
    except BaseException:
        if process:
            process.kill()
        raise


def _start_failure(exit_code: int | None, weights: Path, log: Path) -> ModelError:
    if exit_code == EXIT_NO_LIBRARY:
        return failure(
            f"The built-in model needs the xllamacpp package, which can't be loaded (details in {log})",
            "install it with `pip install xllamacpp`",
        )
    if exit_code in _ILLEGAL_INSTRUCTION:
        return failure(
            "This processor lacks instructions that the prebuilt xllamacpp package needs",
            "build xllamacpp from source",
        )
    return failure(
        f"llama.cpp could not load {weights} (details in {log})",
        "if the file is damaged delete it and fetch it again, if memory is short choose a smaller model",
    )
