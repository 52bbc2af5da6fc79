"""Deleting for good: runs, uploads, experiments and label sets, with every copy of their texts."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from reflection.core.events import Reviewed
from reflection.errors import BadInput, NotFound, StoreError
from reflection.lab.experiments import stored as experiments
from reflection.lab.tuning.labels import label_sets, sources
from reflection.lab.tuning.labels.rows import Sample
from reflection.runs.run import Run
from reflection.service.feed import webhook
from reflection.service.review import links
from reflection.store import deletion, jobs, runs, uploads
from reflection.store import label_sets as stored_sets
from reflection.store.database import database
from reflection.store.leases import LEASE_SECONDS

_STOP_POLL_SECONDS = 0.1
_FROM_RUNS = (
    "reviews",
    "drafts",
    "planted",
)  # in these sets, a row that names no run is known by its question


def delete_run(run_id: str) -> None:
    """With the runs that its answer was sent back to. Its forks stay."""
    try:
        run = runs.load(database(), run_id)
    except NotFound:  # somebody else deleted it
        return
    except StoreError:  # a damaged run can be deleted too
        _delete_runs([run_id], [])
    else:
        if run.started.experiment and run.started.batch and experiments.newest(run.started.batch):
            raise BadInput("Its experiment holds this run's question and answer too; delete the experiment.")
        was_decided, chain = bool(links.latest(run).review), links.sent_on(run)
        _delete_runs([one.id for one in chain], chain)
        links.after_deletion(run, was_decided)
        webhook.nudge(run)
    deletion.scrub(database())


def delete_upload(upload_id: str) -> None:
    _delete_batch(upload_id)
    uploads.delete(database(), upload_id)
    deletion.scrub(database())


def delete_experiment(experiment_id: str) -> None:
    jobs.delete(database(), experiment_id)
    _delete_batch(experiment_id)
    _delete_set(experiment_id)
    deletion.scrub(database())


def delete_label_set(set_id: str) -> None:
    label_sets.require_own(set_id)
    _delete_set(set_id)
    deletion.scrub(database())


def remove_row(set_id: str, sample: Sample) -> None:
    label_sets.require_own(set_id)
    label_sets.remove(set_id, {sample})
    deletion.forget_answers(database(), _unused_keys([sample]), surely=False)


def finish_scrubbing() -> None:
    deletion.finish_scrubbing(database())


def _delete_batch(batch: str) -> None:
    run_ids = uploads.run_ids(db := database(), batch)
    _delete_runs(run_ids, list(runs.load_many(db, run_ids)))


def _delete_runs(run_ids: Sequence[str], loaded: Sequence[Run]) -> None:
    db, gone = database(), set(run_ids)
    _wait_while(lambda: deletion.stop_runs(db, gone))
    linked = {decision.sent_to for run in loaded for decision in run.all(Reviewed)}
    deletion.delete_runs(db, gone, [run for run in loaded if run.id not in linked])
    if any(run.recipe.lessons for run in loaded):
        deletion.erase_lessons(db, gone)

    samples = [sources.of_run(run, draft.text) for run in loaded for draft in run.drafts]
    samples += [sources.of_run(run, decision.text) for run in loaded for decision in run.all(Reviewed)]
    tasks, changed = {_task(sample) for sample in samples}, set()
    for labels in label_sets.as_stored():
        by_question = tasks if labels.source in _FROM_RUNS else ()
        if copies := [s for s in labels.samples if (s.run in gone if s.run else _task(s) in by_question)]:
            label_sets.remove(labels.id, set(copies))
            samples += copies
            changed.add(labels.id)
    _wait_while(lambda: deletion.stop_jobs(db, changed))
    deletion.delete_improvements(db, changed, gone)
    deletion.forget_answers(db, _unused_keys(samples), surely=bool(changed))


def _delete_set(set_id: str) -> None:
    db = database()
    samples = [
        sample for labels in label_sets.as_stored() if labels.id == set_id for sample in labels.samples
    ]
    _wait_while(lambda: deletion.stop_jobs(db, [set_id]))
    stored_sets.delete(db, set_id)
    deletion.forget_answers(db, _unused_keys(samples), surely=bool(samples))


def _task(sample: Sample) -> Sample:
    return replace(sample, answer="")


def _unused_keys(samples: Collection[Sample]) -> set[str]:
    """Of these answers and of their tasks, unless a label set still has them."""

    def keys(some: Collection[Sample]) -> set[str]:
        return {key for sample in some for key in (sample.key, _task(sample).key)}

    return keys(samples).difference(*(keys(labels.samples) for labels in label_sets.as_stored()))


def _wait_while(is_owned: Callable[[], bool]) -> None:
    """An owner, in whatever process, gets the time to stop, so that it stores nothing afterwards."""
    deadline = time.monotonic() + LEASE_SECONDS
    while is_owned() and time.monotonic() < deadline:
        time.sleep(_STOP_POLL_SECONDS)
