"""The server's process: runs llama.cpp until nothing uses it. Arguments: weights, the shared folder."""

import http.client
import json
import os
import re
import secrets
import sys
import time
import traceback
from contextlib import closing
from pathlib import Path
from typing import Any

from reflection.home import write_private
from reflection.models.builtin.launcher import EXIT_ALREADY_RUNNING, EXIT_NO_LIBRARY
from reflection.models.builtin.processes import ServerFiles, anyone_present, try_lock
from reflection.models.builtin.source import template_beside

MAX_CONTEXT = 32_768
IDLE_SECONDS = 30 * 60
# Time for somebody who has just been given the address to send the request.
HANDOVER_SECONDS = 3


def configure(params: Any, weights: Path, key: str) -> None:
    from xllamacpp import common_speculative_type

    params.model.path = str(weights)
    if (template := template_beside(weights)).exists():
        params.chat_template = template.read_text(encoding="utf-8")
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [key]
    params.ui = False
    params.endpoint_slots = False
    params.endpoint_metrics = True
    params.verbosity = 2  # warnings and errors: no prompts in the log

    params.n_ctx = min(trained_context(weights), MAX_CONTEXT)
    # One slot: calls queue, each has the whole context, and each reuses the prefix that the last one read.
    params.n_parallel = 1
    # A closed stream is noticed between batches.
    params.n_batch = params.n_ubatch = 64
    params.cache_ram_mib = 1024

    # A revision repeats much of its draft, so the words that followed last time are a good guess. A wrong
    # guess costs as much as reading it, so only a long match is trusted, and for a few words.
    params.speculative.types = [common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    params.speculative.ngram_simple.size_n, params.speculative.ngram_simple.size_m = 6, 7

    params.n_predict = 2048
    # A repeat of over half the window overlaps itself, and so is a loop. Penalising shorter ones puts
    # misspellings into text that is copied from the prompt.
    params.sampling.dry_multiplier = 0.8
    params.sampling.dry_allowed_length = 49
    params.sampling.dry_penalty_last_n = 96


def trained_context(weights: Path) -> int:
    """Read from the header's bytes, as the gguf package takes seconds to parse a vocabulary."""
    with weights.open("rb") as file:
        found = re.search(rb"\.context_length\x04\0\0\0(.{4})", file.read(1 << 24), re.DOTALL)
    return int.from_bytes(found[1], "little") if found else MAX_CONTEXT


def is_busy(address: str, key: str) -> bool:
    try:
        with closing(http.client.HTTPConnection(address.removeprefix("http://"), timeout=1)) as connection:
            connection.request("GET", "/metrics", headers={"Authorization": f"Bearer {key}"})
            metrics = connection.getresponse().read().decode()
    except TimeoutError:  # it answers between batches
        return True
    counts = re.findall(r"^llamacpp:requests_(?:processing|deferred) (\S+)", metrics, re.MULTILINE)
    return any(float(count) for count in counts)


def unused_for(files: ServerFiles) -> float:
    try:
        return abs(time.time() - files.used.stat().st_mtime)
    except OSError:
        return float("inf")


def wait_until_unused(files: ServerFiles, address: str, key: str) -> None:
    def unused() -> bool:
        if not anyone_present(files.users):
            return True
        patience = IDLE_SECONDS if files.state.exists() else HANDOVER_SECONDS
        return unused_for(files) > patience and not is_busy(address, key)

    while True:
        time.sleep(0.25)
        if not unused():
            continue
        if not files.state.exists():
            return
        # Ask again behind the gate, so that nobody is handed an address that is about to close.
        if gate := try_lock(files.gate):
            if unused():
                files.state.unlink(missing_ok=True)
            gate.release()


def serve(weights: Path, files: ServerFiles) -> int:
    alive = try_lock(files.alive)
    if not alive:
        return EXIT_ALREADY_RUNNING
    # By default llama.cpp's threads spin while they wait for each other, and one other busy program then
    # slows writing more than tenfold. OpenMP reads these as it is loaded.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    try:
        import xllamacpp
    except (ImportError, OSError):
        traceback.print_exc()
        return EXIT_NO_LIBRARY
    key = secrets.token_urlsafe(32)
    params = xllamacpp.CommonParams()
    configure(params, weights, key)
    server = xllamacpp.Server(params)
    address = server.listening_address
    files.used.touch()
    state = {"weights": str(weights), "base_url": f"{address}/v1", "api_key": key, "pid": os.getpid()}
    write_private(files.state, json.dumps(state))
    try:
        wait_until_unused(files, address, key)
    except Exception:
        traceback.print_exc()
    # llama.cpp's own shutdown would wait for requests that nobody is listening to any more.
    os._exit(0)


if __name__ == "__main__":
    sys.exit(serve(Path(sys.argv[1]), ServerFiles(Path(sys.argv[2]))))
