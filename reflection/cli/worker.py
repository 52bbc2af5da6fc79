"""`reflection worker`."""

import sys
import time
from contextlib import suppress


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
