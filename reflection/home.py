"""The data folder, and safe writes into it."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_data_path

from reflection.errors import StoreError


def home() -> Path:
    """The data folder, made on first use."""
    chosen = os.environ.get("REFLECTION_HOME")
    folder = Path(chosen).expanduser().absolute() if chosen else user_data_path("reflection-studio", False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(
            f"The data folder {folder} can't be made ({error.strerror}); "
            "set REFLECTION_HOME to a folder that you can write to."
        ) from error
    return folder


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step with one that only its owner can read."""
    try:
        handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                file.write(text)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(
            f"{path} can't be written ({error.strerror}); check the disk and its rights."
        ) from error
