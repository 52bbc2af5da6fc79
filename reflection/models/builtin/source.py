"""What a source names, and where its weights are kept."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from reflection.errors import ModelError

DEFAULT_SOURCE = "ibm-granite/granite-3.3-2b-instruct"

# Its makers' own GGUF file, and its architecture. That is taken where the hub has it, in place of converting.
READY_MADE = {DEFAULT_SOURCE: ("ibm-granite/granite-3.3-2b-instruct-GGUF", "granite")}

# So that a page can state the size without asking the hub.
DOWNLOAD_BYTES = {
    DEFAULT_SOURCE: 1_453_389_088,
    "HuggingFaceTB/SmolLM3-3B": 6_167_501_701,
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": 3_424_887_180,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 725_784_078,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 271_169_733,
}

_NAME = r"\w[\w.-]{0,95}"
_HUB_SOURCE = re.compile(rf"({_NAME})/({_NAME})(?::(\w[\w./+-]{{0,199}}))?", re.ASCII)


@dataclass(frozen=True)
class Description:
    label: str
    ready: bool
    download_bytes: int | None
    """None when there is nothing to download, or when only the hub knows how much."""


@dataclass(frozen=True)
class HubSource:
    owner: str
    name: str
    variant: str | None
    """A quantisation or a file's name."""

    @property
    def repository(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.variant})" if self.variant else self.name

    @property
    def folder(self) -> Path:
        """Appears in one step, once the weights in it are whole."""
        parts = filter(None, [self.owner, self.name, self.variant])
        return cache() / "--".join(parts).replace("/", "--").lower()

    def beside(self, suffix: str) -> Path:
        return self.folder.with_name(f"{self.folder.name}@{suffix}")

    def weights(self) -> Path | None:
        return min(self.folder.glob("*.gguf"), default=None)


def cache() -> Path:
    chosen = os.environ.get("REFLECTION_CACHE")
    root = Path(chosen).expanduser().absolute() if chosen else user_cache_path("reflection-studio", False)
    return root / "models"


def parse(source: str) -> HubSource | Path:
    source = source.strip()
    match = _HUB_SOURCE.fullmatch(source)
    if match and not match[2].lower().endswith(".gguf"):
        return HubSource(match[1], match[2], match[3])
    try:
        return Path(source).expanduser().absolute()
    except (RuntimeError, ValueError):  # ~name of no known user
        return Path(source).absolute()


def describe(source: str) -> Description:
    """Never raises and never uses the network: a source that can't be used is just not ready."""
    parsed = parse(source)
    label = parsed.label if isinstance(parsed, HubSource) else parsed.stem
    try:
        ready = parsed.weights() is not None if isinstance(parsed, HubSource) else parsed.is_file()
    except OSError:
        ready = False
    size = DOWNLOAD_BYTES.get(parsed.repository) if isinstance(parsed, HubSource) and not ready else None
    return Description(label, ready, size)


def template_beside(weights: Path) -> Path:
    """A chat template of ours, in place of the one in the weights."""
    return weights.with_suffix(".chat-template")


def check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except (OSError, ValueError) as error:
        raise failure(
            f"There is no readable model file at {str(path)[:300]}",
            "give the path of a .gguf file or a hub repository as owner/name",
        ) from error
    if magic != b"GGUF":
        raise failure(f"{path.name} is not a GGUF file", "choose a model in GGUF format")


def failure(cause: str, cure: str) -> ModelError:
    return ModelError(f"{cause}; {cure}, or use an endpoint instead.", setup=True)


def disk_failure(error: OSError) -> ModelError:
    return failure(
        f"The built-in model's files can't be written to {cache()} ({error.strerror or error})",
        "free some space or set REFLECTION_CACHE to another folder",
    )
