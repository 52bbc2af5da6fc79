"""The data folder, safe writes into it, and the secrets that are kept beside it."""

import getpass
import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from reflection.errors import BadInput, StoreError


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


def os_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "reviewer"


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


def read_private(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise StoreError(f"{path} can't be read ({error.strerror}); check its rights.") from error


def read_secrets(*more_folders: Path) -> dict[str, Any]:
    """Streamlit's secrets, read without Streamlit. A later folder's beat an earlier one's."""
    found: dict[str, Any] = {}
    for path in (
        folder / ".streamlit" / "secrets.toml" for folder in (Path.home(), Path.cwd(), *more_folders)
    ):
        try:
            found |= tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except OSError:
            continue
        except ValueError:
            raise BadInput(f"{path} is not valid TOML; correct it or remove it.") from None
    return found
