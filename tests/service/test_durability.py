"""Several processes on one database, crashes, and databases that can't be used."""

import asyncio
import gc
import json
import random
import sqlite3
import threading
import time
from collections import Counter
from dataclasses import replace

import pytest
import sqlalchemy as sa

from reflection import Recipe, reflect
from reflection.core.events import Called, Critiqued, Drafted, Resumed, Stopped
from reflection.errors import Conflict, StoreError, Unreachable
from reflection.lab.experiments import stored
from reflection.service.jobs import engine, sweep
from reflection.service.permissions import ADMIN
from reflection.service.runs import background, history
from reflection.service.runs.start import execute, new_run
from reflection.store import runs, tables
from reflection.store.database import Database, database
from reflection.store.leases import RUNS, Holder
from tests.support import leases
from tests.support.scripted import Held, wait_until


def by_content(endpoint):
    """Three drafts to every question, whatever the order of the calls."""
    endpoint.writer = lambda seen: f"Draft {random.Random(seen.text).random()}"
    endpoint.judge = lambda seen: 3


def repeated_calls(endpoint):
    return sum(count - 1 for count in Counter(seen.text for seen in endpoint.seen).values())


def test_processes_that_start_together_migrate_once_and_share_the_file(endpoint, python):
    by_content(endpoint)
    script = "import sys, reflection\nfor n in range(3): reflection.reflect(f'{sys.argv[1]} {n}?', critics=['aspects'])"
    started = [python("-c", script, name) for name in "ab"]
    assert [process.finish() for process in started] == [(0, "", "")] * 2
    assert [run.stop_reason for run in history.list_runs()] == ["max_iterations"] * 6
    assert repeated_calls(endpoint) == 0


def test_a_run_that_keeps_killing_its_process_ends_and_can_be_tried_again(endpoint, cli):
    for deaths, ending in ((2, "approved"), (3, "error")):
        run = new_run("Why?", Recipe())
        for attempt in range(deaths):
            run.apply(Resumed(attempt=attempt + 1))
        runs.create(database(), run, "cli", owner=None)
        endpoint.seen.clear()
        cli("resume", run.id)
        assert history.get_run(run.id).stop_reason == ending
    assert "not resumed again" in history.get_run(run.id).error and not endpoint.seen
    cli("resume", run.id)
    assert history.get_run(run.id).stop_reason == "approved"


def test_kills_at_random_moments_lose_no_finished_call(endpoint, spawn):
    by_content(endpoint)
    expected = reflect("Why?", critics=["aspects"], store=False).to_dict()
    run = new_run("Why?", Recipe(critics=["aspects"]))
    runs.create(database(), run, "cli", owner=None)
    dice = random.Random(3)
    for _ in range(2):
        kept = {json.dumps(event.call.messages) for event in history.get_run(run.id).all(Called)}
        endpoint.seen.clear()
        process, calls = spawn("resume", run.id), dice.randint(1, 4)
        wait_until(lambda: len(endpoint.seen) >= calls or not process.is_running)  # noqa: B023
        time.sleep(dice.random() / 100)
        process.kill()
        assert not kept & {json.dumps(seen.body["messages"]) for seen in endpoint.seen}
        leases.run_out()
    resumers = [spawn("resume", run.id, "--json") for _ in range(2)]
    assert [{**json.loads(p.finish()[1]), "id": expected["id"]} for p in resumers] == [expected] * 2


def test_an_owner_that_lost_its_lease_can_write_nothing(endpoint):
    run, db = new_run("Why?", Recipe()), database()
    first, second = Holder(db, RUNS, run.id), Holder(db, RUNS, run.id)
    runs.create(db, run, "cli", first.owner)
    assert not second.claim()
    first.update({}, last=True)
    assert second.claim()
    with pytest.raises(Conflict):
        runs.append(first, runs.Change.of(run, 1), "[]")


def test_a_damaged_database_is_named(home, cli):
    home.mkdir()
    (home / "reflection.db").write_bytes(b"not a database, " * 500)
    status, _, err = cli("runs")
    assert (status, "is damaged" in err) == (1, True)


def test_a_full_disk_is_named_and_earlier_runs_stay(endpoint):
    before, db = reflect("Why?"), database()
    db.engine.dispose()
    sa.event.listen(
        db.engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count = 1")
    )
    with pytest.raises(StoreError, match="is full"):
        reflect("word " * 30_000)
    assert history.get_run(before.id).to_dict() == before.to_dict()


def test_a_disk_that_fills_during_an_experiment_gives_one_sentence(endpoint, cli, caplog, tmp_path):
    (questions := tmp_path / "questions.txt").write_text("\n".join(f"Why {n}?" for n in range(24)))
    by_content(endpoint)
    db, room = database(), [0]
    sa.event.listen(db.engine, "checkout", lambda raw, *_: raw.execute(f"PRAGMA max_page_count = {room[0]}"))
    for pages in (12, 30):
        with db.read() as connection:
            room[0] = connection.exec_driver_sql("PRAGMA page_count").scalar() + pages
        status, _, err = cli("experiment", questions, "--concurrency", 8)
        gc.collect()  # asyncio reports a fault that nobody looked at only now
        assert (status, "is full" in err.splitlines()[-1], caplog.text) == (1, True, "")
    assert {one.state for one in stored.newest()} == {"error"}


def test_a_write_whose_answer_was_lost_is_made_again_and_stored_once(endpoint, monkeypatch):
    append, lost = runs.append, []

    def losing_the_first_answer(holder, change, live, again):
        stop_requested = append(holder, change, live, again=again)
        if change.events and not lost:
            lost.append(change)
            raise Unreachable("The connection broke.")
        return stop_requested

    monkeypatch.setattr(runs, "append", losing_the_first_answer)
    run = reflect("Why?")
    assert lost and run.stop_reason == "approved"
    assert history.get_run(run.id).events == run.events


@pytest.mark.parametrize("is_queued", [False, True])
@pytest.mark.parametrize("event", [Drafted, Critiqued, Stopped])
def test_a_cancel_during_a_write_stores_each_event_once_and_the_end(endpoint, monkeypatch, event, is_queued):
    by_content(endpoint)
    run, db, of, append = new_run("Why?", Recipe(max_iterations=2)), database(), runs.Change.of, runs.append
    reached, may_go = threading.Event(), threading.Event()

    def hold(change):
        if any(isinstance(one, event) for one in change.events):
            reached.set()
            assert may_go.wait(30)

    def queued_behind_another(*given):
        db.writers.submit(hold, change := of(*given))
        return change

    def slow(holder, change, live, again):
        hold(change)
        return append(holder, change, live, again=again)

    monkeypatch.setattr(
        *((runs.Change, "of", queued_behind_another) if is_queued else (runs, "append", slow))
    )

    async def cancelled_meanwhile():
        running = asyncio.create_task(execute(run, "library", {}))
        assert await asyncio.to_thread(reached.wait, 30)
        running.cancel()
        await asyncio.wait([running], timeout=0.05)
        may_go.set()
        await asyncio.wait([running])
        await asyncio.to_thread(wait_until, lambda: history.get_run(run.id).stop_reason)

    asyncio.run(cancelled_meanwhile())
    assert run.stop_reason == ("max_iterations" if event is Stopped else "cancelled")
    assert history.get_run(run.id).events == run.events


def test_the_queue_takes_any_address_that_the_store_takes_and_outlasts_an_outage(
    endpoint, postgres, postgres_url, monkeypatch
):
    name = postgres_url.rpartition("/")[2]
    postgres.execute(f"CREATE ROLE {name} LOGIN SUPERUSER PASSWORD 'a b+c''d@e/%'")
    address = postgres_url.replace(f"postgres:{postgres.password}", f"{name}:a b+c'd%40e%2F%25")
    monkeypatch.setenv("REFLECTION_DATABASE_URL", address + "?options=-c%20search_path%3Dours")
    replace(postgres, database=name).execute("CREATE SCHEMA ours")
    run, db = new_run("Why?", Recipe()), database()
    runs.create(db, run, "app", owner=None)
    with postgres.outage(postgres_url):
        engine.call(background.RUN.offer(db, run.id))
    sweeping = engine.spawn(sweep.sweep([background.RUN]))
    try:
        wait_until(lambda: history.get_run(run.id).stop_reason == "approved")
    finally:
        sweeping.cancel()


def test_a_newer_database_is_refused_untouched(tmp_path):
    path = tmp_path / "newer.db"
    with sqlite3.connect(path) as connection:
        connection.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('999')"
        )
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Reflection Studio"):
        Database(f"sqlite:///{path}")
    assert path.read_bytes() == before


def test_a_worker_needs_postgresql(cli):
    assert cli("worker")[0] == 2


def test_two_workers_share_runs_and_take_over_from_a_killed_one(
    endpoint, spawn, postgres_url, monkeypatch, tmp_path
):
    monkeypatch.setenv("REFLECTION_DATABASE_URL", postgres_url)
    from reflection.service.knowledge import collections

    collections.add_files("shop", [("policy.txt", b"Question about returns: 14 days.")])
    held = Held("Held", " draft.")
    endpoint.writer = lambda seen: held if "Earlier attempts" in seen.text else "First draft."
    recipe = Recipe(checks={"include": ["held"]}, revise="redraft", docs=["shop"])

    def launch(numbers):
        return [background.launch(new_run(f"Question {n}?", recipe, rights=ADMIN)) for n in numbers]

    def worker(name):
        return spawn("worker", REFLECTION_HOME=str(tmp_path / name))

    doomed = worker("one")
    ids = launch(range(4))
    wait_until(lambda: len(endpoint.written) == 8)
    worker("two")
    ids += launch(range(4, 8))
    wait_until(lambda: len(endpoint.written) == 16)
    doomed.kill()
    db = database()
    db.change(tables.runs.update().where(tables.runs.c.id.in_(ids[:4])).values(lease_until=db.now + 0.5))
    wait_until(lambda: len(endpoint.written) >= 20)
    held.release.set()
    wait_until(lambda: all(run.stop_reason for run in history.list_runs()))

    assert {history.get_run(run_id).output for run_id in ids} == {"Held draft."}
    assert sum("Earlier attempts" not in seen.text for seen in endpoint.written) == 8
    assert all("14 days" in seen.text for seen in endpoint.written)
    assert reflect("From a script?", checks=[lambda text: True]).stop_reason == "approved"
