"""`reflection worker`."""

import sys
import time
from contextlib import suppress

from reflection.errors import BadInput


def worker() -> None:
    """Work on the runs of every app that shares this PostgreSQL database."""
    from reflection.lab.experiments import runner
    from reflection.service.jobs import engine
    from reflection.service.runs import background
    from reflection.store.database import database

    db = database()
    if db.is_sqlite:
        raise BadInput("A worker needs PostgreSQL; set REFLECTION_DATABASE_URL, or just use the app.")
    background.require_queue()
    print(
        f"Working on {db.name}. Ctrl-C ends this worker, and the others take over its runs.", file=sys.stderr
    )
    engine.spawn(runner.sweep())
    sweeping = engine.spawn(background.sweep())
    with suppress(KeyboardInterrupt):
        while not sweeping.done():
            time.sleep(1)
        sweeping.result()
