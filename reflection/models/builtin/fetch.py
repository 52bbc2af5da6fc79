"""The fetching process: turns a hub source into GGUF weights in the cache.

Arguments: the source, and the lock of the process that waits for it.
"""

import json
import math
import os
import re
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from rich.filesize import decimal

from reflection.errors import ModelError, StoreError
from reflection.home import write_private
from reflection.models.builtin import convert
from reflection.models.builtin.hub import HubFile, NotOnHub, download, list_files
from reflection.models.builtin.processes import is_locked
from reflection.models.builtin.source import (
    READY_MADE,
    HubSource,
    cache,
    check_gguf,
    disk_failure,
    failure,
    parse,
    template_beside,
)

PREFERRED = ("Q4_K_M", "Q4_0", "Q4_K_S", "Q5_K_M", "Q6_K", "Q8_0")
# Four bits a weight ruin a model whose 16-bit weights are smaller than this.
SMALL_MODEL_BYTES = 1_000_000_000
_PART = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")


def choose_gguf(files: list[HubFile], variant: str | None) -> list[HubFile]:
    """The wanted model's file, or all its parts. Empty when there is none."""
    models: dict[str, list[HubFile]] = {}
    for file in files:
        if file.path.endswith(".gguf") and not re.search("mmproj|imatrix[.]gguf", file.name.lower()):
            models.setdefault(_PART.sub("", file.path), []).append(file)
    by_size = sorted(models.values(), key=lambda parts: sum(part.size for part in parts))
    for wanted in [variant] if variant else PREFERRED:
        pattern = re.compile(rf"(^|[-_./]){re.escape(wanted)}($|[-./])", re.IGNORECASE)
        for parts in by_size:
            if any(pattern.search(part.path) for part in parts):
                return parts
    return by_size[0] if by_size and not variant else []


class Fetch:
    def __init__(self, source: HubSource) -> None:
        self.source = source
        self.work = source.beside("partial")
        self.result = self.work / "result"
        self.last_report = 0.0

    def run(self) -> None:
        shutil.rmtree(self.result, ignore_errors=True)
        self.result.mkdir(parents=True)
        try:
            if not self.take_ready_made():
                self.take_from(list_files(self.source.repository))
        except convert.Unsupported as reason:
            shutil.rmtree(self.work, ignore_errors=True)
            cause = f"{self.source.repository} can't be the built-in model, as {reason}"
            raise failure(cause, "choose a repository with GGUF files") from reason
        shutil.rmtree(self.source.folder, ignore_errors=True)  # left empty by somebody deleting the file
        self.result.replace(self.source.folder)
        shutil.rmtree(self.work, ignore_errors=True)

    def take_ready_made(self) -> bool:
        if self.source.variant or self.source.repository not in READY_MADE:
            return False
        repository, architecture = READY_MADE[self.source.repository]
        with suppress(NotOnHub):  # a mirror may lack it, or list it and refuse its files
            if parts := choose_gguf(list_files(repository), "Q4_0"):
                self.take_gguf(parts)
                template = convert.ARCHITECTURES[architecture].chat_template("")
                template_beside(self.result / parts[0].name).write_text(template, encoding="utf-8")
                return True
        return False

    def take_from(self, files: list[HubFile]) -> None:
        shards = [file for file in files if re.fullmatch(r"model(-\d+-of-\d+)?\.safetensors", file.path)]
        offered = ", ".join([file.path for file in files if file.path.endswith(".gguf")][:8])
        if parts := choose_gguf(files, self.source.variant):
            self.take_gguf(parts)
        elif shards:
            self.take_safetensors(shards, files)
        elif offered and self.source.variant:
            cause = f"{self.source.repository} has no GGUF file that matches {self.source.variant}"
            raise failure(cause, f"name one that it has ({offered})")
        else:
            raise convert.Unsupported("it holds neither GGUF nor safetensors weights")

    def take_gguf(self, parts: list[HubFile]) -> None:
        for part, path in zip(parts, self.download(parts), strict=True):
            check_gguf(path.replace(self.result / part.name))

    def take_safetensors(self, shards: list[HubFile], files: list[HubFile]) -> None:
        size = sum(shard.size for shard in shards)
        quantisation = (self.source.variant or ("Q8_0" if size < SMALL_MODEL_BYTES else "Q4_0")).upper()
        if quantisation not in convert.FILE_TYPES:
            raise failure(
                f"{self.source.repository} can't be converted to {self.source.variant}",
                f"ask for {' or '.join(convert.FILE_TYPES)}",
            )
        small = [file for file in files if file.path in convert.SETTINGS_FILES]
        for file in small:
            list(download(file, self.work))  # too small to report on
        settings = {file.path: file.place_in(self.work).read_bytes() for file in small}
        model = convert.read_model(self.source.name, settings)
        paths = self.download(shards, extra_bytes=int(size * (0.35 if quantisation == "Q4_0" else 0.6)))
        target = self.result / f"{self.source.name}-{quantisation}.gguf"
        for fraction in convert.write_gguf(model, paths, target, quantisation):
            self.report(f"Converting {self.source.label}…", fraction)

    def download(self, files: list[HubFile], extra_bytes: int = 0) -> list[Path]:
        total = sum(file.size for file in files)
        places = [file.place_in(self.work) for file in files]
        needed = total + extra_bytes - sum(place.stat().st_size for place in places if place.exists())
        if needed > (free := shutil.disk_usage(self.work).free):
            raise failure(
                f"{self.source.label} needs {needed / 1e9:.1f} GB of disk space and {cache()} has "
                f"{free / 1e9:.1f} GB",
                "free some space, set REFLECTION_CACHE to another folder",
            )
        finished = 0
        for file in files:
            for count in download(file, self.work):
                done = min(finished + count, total)
                text = f"Downloading {self.source.label}: {decimal(done)} of {decimal(total)}"
                self.report(text, done / max(total, 1))
            finished += file.size
        return places

    def report(self, text: str, fraction: float) -> None:
        if fraction == 1 or time.monotonic() - self.last_report > 0.25:
            self.last_report = time.monotonic()
            self.write_status(text=text, fraction=math.floor(fraction * 100) / 100)

    def write_status(self, **status: object) -> None:
        # Windows refuses while somebody reads the file. The work goes on without the message.
        for _ in range(3):
            with suppress(StoreError):
                write_private(self.source.beside("status.json"), json.dumps({**status, "at": time.time()}))
                return
            time.sleep(0.01)


def exit_with(presence: Path) -> None:
    with suppress(OSError):
        while is_locked(presence):
            time.sleep(0.25)
    os._exit(1)


def main(source: str, presence: Path) -> None:
    threading.Thread(target=exit_with, args=[presence], daemon=True).start()
    parsed = parse(source)
    assert isinstance(parsed, HubSource)
    fetch = Fetch(parsed)
    try:
        # An earlier fetch, whose caller was killed, may take a moment to notice.
        with FileLock(parsed.beside("work.lock")):
            if not parsed.weights():
                fetch.run()
    except ModelError as error:
        fetch.write_status(error=str(error))
    except OSError as error:
        fetch.write_status(error=str(disk_failure(error)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
