"""The app's trials, as stored jobs."""

from dataclasses import replace

import pytest
import sqlalchemy as sa

from reflection import BadInput, Recipe
from reflection.errors import StoreError
from reflection.lab.tuning import stored_trials
from reflection.lab.tuning.judging.cached_judge import AT_ONCE, CachedJudge
from reflection.lab.tuning.labels.rows import Sample
from reflection.lab.tuning.stored_trials import TRIAL
from reflection.lab.tuning.trials import Trial
from reflection.service.jobs.stepwise import Job, Stepwise
from reflection.store import jobs
from reflection.store.database import database
from reflection.store.leases import JOBS, Holder
from tests.support.scripted import Held, wait_until


def launch(answers, **more):
    samples = [Sample("Why?", answer) for answer in answers]
    return stored_trials.launch(Trial(samples, [Recipe()], cached_judge=CachedJudge(**more)), "try", ["mine"])


def ended(job_id, kind=TRIAL):
    return wait_until(lambda: (job := kind.find(job_id)).state != "running" and job)


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_cancelling_keeps_what_is_finished_and_counts_what_was_paid(endpoint, store, request, monkeypatch):
    if store == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    odd = "왜 \x00 😀"
    endpoint.judge = lambda seen: 5 if "😀" in seen.draft else Held("{")
    job_id = launch([odd, *"abcdef"])
    wait_until(lambda: len(endpoint.seen) == 1 + AT_ONCE)
    TRIAL.cancel(job_id)
    job = ended(job_id)
    trial = stored_trials.read(job).trial
    assert (job.state, job.steps_done, trial.cached_judge.paid.calls) == ("cancelled", 1, 1 + AT_ONCE)
    assert [(sample.answer, row[0].standing) for sample, row in trial.results.items()] == [(odd, "passes")]
    assert [TRIAL.find(given) for given in ("", "nope", "\x00", "왜")] == [None] * 4


def test_a_wrong_key_ends_it_and_is_not_stored(endpoint, monkeypatch, home):
    endpoint.key = "right"
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-0123456789")
    job = ended(launch(map(str, range(30)), keys={endpoint.url: "sk-given-0123456789"}))
    assert (job.state, "key" in job.error) == ("error", True)
    assert job.steps_done <= AT_ONCE
    assert not any(b"-0123456789" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_recipe_that_cannot_run_is_refused_before_anything_is_stored(endpoint):
    with pytest.raises(BadInput, match="nowhere"):
        stored_trials.launch(Trial([Sample("Why?", "So.")], [Recipe(docs=["nowhere"])]), "try", [])
    with database().read() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM jobs")) == 0


def test_a_plan_that_cannot_be_read_ends_its_trial():
    job = ended(TRIAL.launch("try", "{}", 1))
    assert (job.state, "damaged" in job.error) == ("error", True)
    with pytest.raises(StoreError, match="damaged"):
        stored_trials.read(job)


def test_a_new_kind_is_one_declaration_and_only_its_newest_are_kept():
    async def shout(steps):
        for word in steps.plan.split():
            await steps.save({f"word {word}": word.upper()})

    kind = Stepwise("shout", shout, kept=2)
    jobs.create(database(), Job("unfinished", "shout", "Greeting", 1, origin="cli"), {"": ""})
    ids = [ended(kind.launch("Greeting", "hi there", 2), kind).id for _ in range(5)]
    assert [bool(kind.find(job_id)) for job_id in ["unfinished", *ids]] == [
        True,
        False,
        False,
        True,
        True,
        True,
    ]
    assert [kind.texts(job_id, "word ") for job_id in ids[::4]] == [{}, {"hi": "HI", "there": "THERE"}]


def test_a_cancel_is_obeyed_when_the_owner_is_dead_or_dies_before_it_looks():
    async def work(steps):
        await steps.save({"paid": ""})

    kind, db, job = Stepwise("work", work, kept=5), database(), Job("orphan", "work", "", 1)
    for one in (job, replace(job, id="dying")):
        jobs.create(db, one, {"": ""})
    assert Holder(db, JOBS, "dying").claim()
    kind.cancel("orphan")
    kind.cancel("dying")
    assert [kind.find(name).state for name in ("orphan", "dying")] == ["cancelled", "running"]
    with db.write() as connection:
        connection.execute(sa.text("UPDATE jobs SET lease_until = 0"))
    assert kind.kind.abandoned(db) == ["dying"]
    kind.kind.start("dying")
    assert (ended("dying", kind).state, kind.find("dying").steps_done) == ("cancelled", 0)
