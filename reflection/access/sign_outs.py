"""Sign-ins that were ended. Deleting the cookie is not enough: an open tab goes on with the one it came with."""

import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from reflection.home import home

_KEPT_SECONDS = 32 * 24 * 3600  # longer than our cookie and Streamlit's are good for


def record(sign_in: object) -> None:
    file = _file(sign_in)
    with suppress(OSError):  # on a full disk, the cookie must still be deleted
        file.parent.mkdir(exist_ok=True)
        file.touch()
        for old in file.parent.iterdir():
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                old.unlink()


def has_ended(sign_in: object) -> bool:
    return _file(sign_in).exists()


def _file(sign_in: object) -> Path:
    return home() / "signed-out" / sha256(ascii(sign_in).encode()).hexdigest()
