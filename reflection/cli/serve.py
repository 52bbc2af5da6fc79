"""The commands that keep running: `ui` and `worker`."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option


def ui(
    host: Annotated[
        str, Option(help="The address to listen on; beyond loopback it needs sign-in.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=1, max=65535, help="By default the first free one from 8501.")
    ] = None,
) -> None:
    """Open the app."""
    import runpy

    from reflection.access.policy import Policy
    from reflection.home import read_secrets

    package = Path(__file__).parent.parent
    installed = package / "_app" / "app.py"
    script = installed if installed.exists() else package.parent / "app.py"
    Policy.read(read_secrets(script.parent)).check(host)
    sys.argv = [
        "streamlit",
        "run",
        str(script),
        f"--server.address={host}",
        *([f"--server.port={port}"] if port else []),
    ]
    runpy.run_module("streamlit", run_name="__main__")


def worker() -> None:
    """Work on the runs of every app that shares this PostgreSQL database."""
    from reflection.lab import background_work
    from reflection.service.feed import webhook

    name = background_work.shared_database()
    print(f"Working on {name}. Ctrl-C ends this worker, and the others take over its runs.", file=sys.stderr)
    webhook.announce()
    sweeping = background_work.start()
    with suppress(KeyboardInterrupt):
        while not sweeping.done():
            time.sleep(1)
        sweeping.result()
