"""Listing and downloading a hub repository's files.

huggingface_hub supplies the address, token and connection. Its own downloader is not used: it starts
again from nothing after an interruption, and its listing has no time limit.
"""

import hashlib
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
from huggingface_hub import constants, get_session, hf_hub_url
from huggingface_hub.errors import OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]  # exported lazily

from reflection.errors import ModelError
from reflection.models.builtin.source import failure
from reflection.models.failures import asked_wait

ATTEMPTS = 3
MAX_LISTING_SECONDS = 20


class NotOnHub(ModelError):
    pass


@dataclass(frozen=True)
class HubFile:
    repository: str
    path: str
    size: int
    version: str
    sha256: str | None

    @property
    def name(self) -> str:
        """Safe to use on disk, whatever the hub calls it."""
        return re.sub(r"[^\w.-]", "_", self.path.rpartition("/")[2])

    def place_in(self, folder: Path) -> Path:
        """A changed file gets a new place, so it never resumes from an older one's bytes."""
        return folder / f"{hashlib.sha256(self.version.encode()).hexdigest()[:8]}-{self.name}"


def list_files(repository: str) -> list[HubFile]:
    url: str | None = f"{constants.ENDPOINT}/api/models/{repository}/tree/main?recursive=true"
    timeout = min(constants.HF_HUB_ETAG_TIMEOUT, MAX_LISTING_SECONDS)
    files = []
    try:
        while url:
            response = get_session().get(url, headers=build_hf_headers(), timeout=timeout)
            _check(response, repository)
            for entry in response.json():
                if entry["type"] == "file":
                    sha256 = (entry.get("lfs") or {}).get("oid")
                    files.append(HubFile(repository, entry["path"], entry["size"], entry["oid"], sha256))
            url = response.links.get("next", {}).get("url")
    except OfflineModeIsEnabled as error:
        raise failure(f"{repository} is not downloaded yet and HF_HUB_OFFLINE is set", "unset it") from error
    except httpx2.HTTPStatusError as error:
        raise failure(
            f"The model hub answered {error.response.status_code} for {repository}", "try again later"
        ) from error
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, KeyError, TypeError) as error:
        raise failure(
            f"The model hub ({urlsplit(constants.ENDPOINT).hostname}) can't be reached for {repository}",
            "check your connection and try again, choose a GGUF file on this computer",
        ) from error
    return files


def download(file: HubFile, folder: Path) -> Iterator[int]:
    """Fetch what is missing of `file`, giving the bytes so far. Attempts that make headway don't count."""
    target = file.place_in(folder)
    target.touch()
    furthest, failures = target.stat().st_size, 0
    while failures < ATTEMPTS:
        try:
            if target.stat().st_size < file.size:
                yield from _append(file, target)
        except httpx2.HTTPError:
            time.sleep(0.5 * failures)
        size = target.stat().st_size
        if size >= file.size:
            if size == file.size and _matches_checksum(file, target):
                return
            target.write_bytes(b"")
        failures = 0 if furthest < size < file.size else failures + 1
        furthest = max(furthest, size)
    raise failure(
        f"The download of {file.repository} keeps breaking off or arriving damaged",
        "check your connection and try again to resume it",
    )


def _append(file: HubFile, target: Path) -> Iterator[int]:
    have = target.stat().st_size
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
    timeout = httpx2.Timeout(max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30), connect=10)
    url = hf_hub_url(file.repository, file.path)
    with get_session().stream("GET", url, headers=headers, timeout=timeout) as response:
        _check(response, file.repository)
        with target.open("ab" if response.status_code == 206 else "wb") as output:
            for chunk in response.iter_bytes():
                output.write(chunk)
                yield output.tell()
                if output.tell() > file.size:
                    return


def _matches_checksum(file: HubFile, target: Path) -> bool:
    with target.open("rb") as content:
        return not file.sha256 or hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _check(response: httpx2.Response, repository: str) -> None:
    if response.status_code in (401, 403, 404):
        cause = f"The model hub has no repository {repository} that you may read"
        raise NotOnHub(
            str(failure(cause, "check the name, set HF_TOKEN if it is private or gated")), setup=True
        )
    if response.status_code == 429:
        wait = asked_wait(response.headers)
        raise failure(
            "The model hub is limiting the rate of downloads from this address",
            f"try again in {f'{wait:,.0f} s' if wait else 'a few minutes'}, set HF_TOKEN for a higher limit",
        )
    response.raise_for_status()
