"""Finding the files on disk that a reference names."""

import os
from pathlib import Path

from reflection.errors import BadInput, NotFound
from reflection.evidence.documents import extract
from reflection.text.phrases import shorten

EXAMPLE = "example:"
MAX_FILES = 2000
_EXAMPLES = (Path(__file__).parents[2] / "examples").resolve()


def locate(ref: str, *, paths: bool) -> Path | None:
    """None if the reference is not to something on disk."""
    if ref.startswith(EXAMPLE):
        path = _existing(str(_EXAMPLES / ref.removeprefix(EXAMPLE)))
        if path is None or _EXAMPLES not in path.resolve().parents:
            raise NotFound(f"There is no example file “{tidy(ref)}”; pick the example again.")
        return path
    return _existing(ref) if paths and ref.strip() else None


def files_under(root: Path, problems: list[str]) -> list[tuple[str, Path]]:
    """Each with its name: its path within the folder."""
    if not root.is_dir():
        return [(tidy(root.name), root)]

    def report(error: OSError) -> None:
        problems.append(_unreadable(tidy(str(error.filename)), error))

    found: list[tuple[str, Path]] = []
    for folder, folders, names in os.walk(root, onerror=report):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        # "~$" starts the lock file beside an open Word document.
        paths = [Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$"))]
        found += [(tidy(path.relative_to(root).as_posix()), path) for path in paths]
        if len(found) > MAX_FILES:
            raise BadInput(f"{tidy(str(root))} has over {MAX_FILES:,} files; name a smaller folder.")
    if not found:
        problems.append(f"The folder {tidy(str(root))} has no files; put documents in it.")
    return found


def read(name: str, path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():  # reading a pipe would wait for ever
            raise BadInput(f"{name} is not an ordinary file; save its content to one.")
        extract.check(name, size)
        return path.read_bytes()
    except OSError as error:
        raise BadInput(_unreadable(name, error)) from None


def tidy(name: str) -> str:
    """A name that any database can hold and any screen can show, with its ending kept."""
    shown = "".join(char if char.isprintable() else " " if char.isspace() else "\ufffd" for char in name)
    return shorten(shown, 200, keep_end=True)


def _existing(ref: str) -> Path | None:
    try:
        path = Path(ref) if Path(ref).exists() else Path(ref).expanduser()
        return path if path.exists() else None
    except (OSError, RuntimeError, ValueError):
        return None


def _unreadable(name: str, error: OSError) -> str:
    return f"{name} can't be opened ({error.strerror}); check that it is there and that you may read it."
