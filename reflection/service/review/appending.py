"""Adding to a finished run, which others may be adding to at the same moment."""

from collections.abc import Callable

from reflection.errors import BadInput, Conflict
from reflection.runs.events import Event
from reflection.runs.run import Run
from reflection.store import runs
from reflection.store.database import database

_TRIES = 20


def append(run_id: str, make: Callable[[Run], Event]) -> Run:
    """Losing a race means reading the run again, so that `make` judges what the winner wrote."""
    db = database()
    for _ in range(_TRIES):
        run = runs.load(db, runs.resolve_id(db, run_id))
        if run.stop_reason is None:
            raise BadInput(f"Run {run.id} is still running; wait for it, or stop it, before you review it.")
        position = len(run.events)
        run.apply(make(run))
        if runs.append_unchanged(db, runs.Change.of(run, position)):
            return run
    raise Conflict("Somebody else is changing this run just now; look at it again, then decide.")
