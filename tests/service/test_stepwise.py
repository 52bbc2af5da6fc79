"""Jobs made of steps."""

from dataclasses import replace

import sqlalchemy as sa

from reflection.service.jobs.stepwise import Job, Stepwise
from reflection.store import jobs
from reflection.store.database import database
from reflection.store.leases import JOBS, Holder
from tests.support.scripted import wait_until


def ended(job_id, kind):
    return wait_until(lambda: (job := kind.find(job_id)).state != "running" and job)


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
    assert [kind.find(given) for given in ("", "nope", "\x00", "왜")] == [None] * 4
