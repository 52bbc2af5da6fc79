"""Starting our own processes, and telling which are alive.

A process shows that it lives by holding a file lock, which the system frees however the process ends.
"""

import json
import os
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

_PACKAGE_PARENT = Path(__file__).resolve().parents[3]
_presence: dict[tuple[int, Path], BaseFileLock] = {}
_presence_guard = threading.Lock()


class ServerFiles:
    """What the server and its users share, inside one data folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.gate = folder / "gate.lock"  # locked by whoever looks at, starts or retires the server
        self.alive = folder / "server.lock"  # locked by the server for as long as it runs
        self.state = folder / "server.json"  # the address and key; removing it tells the server to go
        self.used = folder / "used"  # touched whenever the address is handed out
        self.log = folder / "server.log"
        self.users = folder / "users"  # one lock for each process that has used the server


def try_lock(path: Path) -> BaseFileLock | None:
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def is_locked(path: Path) -> bool:
    lock = try_lock(path)
    if lock:
        lock.release()
    return lock is None


def announce(users: Path) -> Path:
    """Hold a lock in `users` for the rest of this process's life."""
    key = (os.getpid(), users)
    with _presence_guard:
        lock = _presence.get(key)
        while lock is None or not Path(lock.lock_file).exists():
            users.mkdir(parents=True, exist_ok=True)
            lock = try_lock(users / f"{uuid.uuid4().hex}.lock")
        _presence[key] = lock
    return Path(lock.lock_file)


def anyone_present(users: Path) -> bool:
    for path in users.glob("*.lock"):
        with suppress(OSError):
            if is_locked(path):
                return True
            path.unlink()
    return False


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def spawn(module: str, *arguments: str | Path, log: Path) -> subprocess.Popen[bytes]:
    """Run a module of this package, out of reach of the terminal's Ctrl+C: others may be using it."""
    search_path = os.pathsep.join(filter(None, [str(_PACKAGE_PARENT), os.environ.get("PYTHONPATH")]))
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.{module}", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={**os.environ, "PYTHONPATH": search_path},
            start_new_session=True,
            creationflags=flags,
        )
    threading.Thread(target=process.wait, name=f"reap-{module}", daemon=True).start()
    return process
