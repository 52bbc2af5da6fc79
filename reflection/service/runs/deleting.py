"""Deleting runs for good."""

import time
from collections.abc import Sequence

from reflection.errors import NotFound, StoreError
from reflection.runs.run import Run
from reflection.service.feed import webhook
from reflection.service.review import links
from reflection.store import deletion, runs, scrubbing, uploads
from reflection.store.database import database
from reflection.store.leases import LEASE_SECONDS

_STOP_POLL_SECONDS = 0.1


def delete_run(run_id: str) -> None:
    """With the runs that its answer was sent back to. Its forks stay."""
    try:
        run = runs.load(database(), run_id)
    except NotFound:  # somebody else deleted it
        return
    except StoreError:  # a damaged run can be deleted too
        _delete([run_id], [])
        return
    was_decided = bool(links.latest(run).review)
    _delete([one.id for one in links.sent_on(run)], [run])
    links.after_deletion(run, was_decided)
    webhook.nudge(run)


def delete_upload(upload_id: str) -> None:
    db = database()
    run_ids = uploads.run_ids(db, upload_id)
    begun = [run for run in runs.load_many(db, run_ids) if not run.started.original]
    _delete(run_ids, begun, upload_id)


def _delete(run_ids: Sequence[str], told: Sequence[Run], upload_id: str | None = None) -> None:
    """Their owners, in whatever process, first get the time to stop them."""
    db, deadline = database(), time.monotonic() + LEASE_SECONDS
    while deletion.stop_runs(db, run_ids) and time.monotonic() < deadline:
        time.sleep(_STOP_POLL_SECONDS)
    deletion.delete_runs(db, run_ids, told)
    if upload_id:
        uploads.delete(db, upload_id)
    if any(run.recipe.lessons for run in told):
        deletion.erase_lessons(db, run_ids)
    scrubbing.scrub(db)


def finish_scrubbing() -> None:
    scrubbing.finish(database())
