"""`reflection worker`."""

import sys
import time
from contextlib import suppress


def worker() -> None:
    """Work on the runs of every app that shares this PostgreSQL database."""
    from reflection.lab.experiments import runner
    from reflection.service.jobs import engine
    from reflection.service.runs import background

    name = background.require_queue()
    print(f"Working on {name}. Ctrl-C ends this worker, and the others take over its runs.", file=sys.stderr)
    engine.spawn(runner.sweep())
    sweeping = engine.spawn(background.sweep())
    with suppress(KeyboardInterrupt):
        while not sweeping.done():
            time.sleep(1)
        sweeping.result()
