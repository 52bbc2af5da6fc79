"""A rare word goes into every field. After the deletion it is in no table, and in no byte of the data folder."""

import subprocess
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
import sqlalchemy as sa

from reflection import BadInput, Recipe, get_run, judge, reflect
from reflection.lab import deleting, uploads
from reflection.lab.experiments import stored as experiments
from reflection.lab.tuning.improving import job
from reflection.lab.tuning.improving.plan import make_plan
from reflection.lab.tuning.labels import label_sets, sources
from reflection.lab.tuning.labels.rows import Labelled, Sample
from reflection.lab.tuning.playground import attempts, pins
from reflection.service.feed import webhook
from reflection.service.jobs import engine
from reflection.service.knowledge import collections
from reflection.service.permissions import ADMIN
from reflection.service.review.deciding import review
from reflection.service.runs.advance import resume
from reflection.service.runs.follow_up import send_back
from reflection.store import deletion, knowledge
from reflection.store.database import database
from reflection.tables import Table
from tests.support.scripted import Held, verdict, wait_until

WORD = "zyzzyva"


@pytest.fixture(params=["sqlite", "postgres"])
def places(request, monkeypatch, home, endpoint, receiver):
    """Gives the tables and files that hold the word. The critic repeats it whenever it is shown it."""
    if request.param == "postgres":
        monkeypatch.setenv("REFLECTION_DATABASE_URL", request.getfixturevalue("postgres_url"))
    receiver.status = 503
    webhook.set_target(receiver.url)
    endpoint.writer = lambda seen: f"A draft on {WORD}." if WORD in seen.text else "A draft."
    endpoint.judge = lambda seen: verdict(2, WORD, f"It says {WORD}.") if WORD in seen.text else 5

    def found():
        with database().read() as connection:
            names = sa.inspect(connection).get_table_names()
            rows = {name: connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names}
        tables = {name for name in names if WORD in str([tuple(row) for row in rows[name]]).lower()}
        files = (path for path in home.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
        return tables | {path.name for path in files if WORD.encode() in read_apart(path).lower()}

    return found


def read_apart(path):
    """Closing a database's file in this process would drop SQLite's locks on it."""
    return subprocess.check_output(["cat", path])


def attempted(set_id, recipe=None):
    labels = label_sets.load(set_id)
    attempts.start(labels, recipe or Recipe(), ADMIN, ("write", labels.samples[0]))
    wait_until(lambda: not attempts.attempts(labels)[-1].running)
    return labels


def improved(labels):
    job_id = job.launch(make_plan(Recipe(), labels.rows, ADMIN, set_id=labels.id))
    wait_until(lambda: job.IMPROVE.find(job_id).state != "running")


def test_a_run(places, cli):
    Path(f"{WORD}.md").write_text(f"The {WORD} policy.")
    recipe = Recipe(name="desk", lessons=True, max_iterations=1)
    run = reflect(
        [
            {"role": "user", "content": WORD},
            {"role": "assistant", "content": WORD},
            {"role": "user", "content": f"{WORD}?"},
        ],
        recipe=recipe,
        draft=f"It is 30 {WORD}.",
        context=[WORD],
        metadata={WORD: WORD},
        docs=[f"{WORD}.md"],
    )
    linked = send_back(run.id, f"Less {WORD}.", reviewer=WORD).sent_to
    if not database().is_sqlite:  # where it would wait for a worker
        engine.call(resume(linked, {}))
    wait_until(lambda: get_run(linked).stop_reason)
    review(linked, "overridden", text=f"No {WORD}.", note=WORD, reviewer=WORD)
    pins.pin(run)
    mine = [Labelled(Sample("Mine?", "Mine."), True)]
    own = label_sets.create("Own", "file", [*mine, *sources.with_planted_faults(sources.stored_drafts(9))])
    for set_id in (label_sets.PINNED, label_sets.REVIEWS, own):
        improved(attempted(set_id))
    assert places() >= {"runs", "events", "lessons", "deliveries", "label_rows", "job_texts", "remembered"}

    assert (cli("delete", run.id)[0], get_run(run.id).id) == (2, run.id)
    assert cli("delete", run.id[:8], "--yes")[0] == 0
    assert places() == set()
    assert knowledge.load(database(), run.started.files[0].digest) is None
    labels = label_sets.load(own)
    assert (labels.rows, len(attempts.attempts(labels)[0].outcomes)) == (mine, 1)


def test_a_lesson_that_later_runs_were_given(places, endpoint):
    recipe = Recipe(name="desk", lessons=True, max_iterations=1)
    first = reflect(f'Why "{WORD}"?', recipe=recipe)
    endpoint.writer, endpoint.judge = lambda seen: "Fine.", lambda seen: 5
    later = reflect("Why?", recipe=recipe)
    assert WORD in endpoint.written[-1].text
    deleting.delete_run(first.id)
    assert (places(), get_run(later.id).output) == (set(), "Fine.")


def test_an_upload_and_one_of_its_rows(places):
    def uploaded(name, column, *cells):
        rows = [{"q": f"{cell}?", column: cell, "long": cell * 100} for cell in cells]
        upload = uploads.start(Table(list(rows[0]), rows), name, Recipe(max_iterations=1), question="q")
        run_id = uploads.export(upload.id).rows[0]["run_id"]
        engine.call(resume(run_id, {}))
        review(run_id, "rejected", note=WORD)
        attempted(label_sets.REVIEWS)
        assert "upload_rows" in places()
        return upload.id, run_id

    deleting.delete_upload(uploaded(f"{WORD}.csv", WORD, WORD, WORD)[0])
    assert places() == set()
    upload, run_id = uploaded("a.csv", "ticket", WORD, "Kept")
    deleting.delete_run(run_id)
    assert (places(), [row["q"] for row in uploads.export(upload).rows]) == (set(), ["", "Kept?"])


def test_a_label_set_that_is_being_judged(places, endpoint):
    rows = [Labelled(Sample(f"{WORD} {n}?", f"{WORD}.", context=WORD), bool(n % 2), WORD) for n in range(4)]
    set_id = label_sets.create(WORD, "file", rows)
    improved(labels := attempted(set_id))
    deleting.remove_row(set_id, rows[0].sample)
    calls, endpoint.judge = len(endpoint.seen), lambda seen: Held(WORD)
    attempts.start(labels, Recipe(), ADMIN, fresh=True)
    wait_until(lambda: len(endpoint.seen) > calls)
    assert places() >= {"label_sets", "label_rows", "job_texts", "remembered"}
    deleting.delete_label_set(set_id)
    assert places() == set()


def test_a_document_stays_only_while_a_collection_or_a_run_uses_it(places):
    collections.add_files("Shop", [(f"{WORD}.md", f"Returns of a {WORD} take 14 days.".encode())])
    [entry], recipe = collections.list_files("Shop"), Recipe(critics=["grounding"], docs=["Shop"])
    run = reflect("Returns?", recipe=recipe, draft="Returns take 30 days.", max_iterations=1)
    attempted(
        label_sets.create("Own", "file", [Labelled(Sample("Returns?", "Returns take 9 days."), False)]),
        recipe,
    )
    assert places() >= {"collection_files", "events", "job_texts", "remembered"}
    collections.delete_collection("Shop")
    assert knowledge.load(database(), entry.digest)
    deleting.delete_run(run.id)
    assert (places(), knowledge.load(database(), entry.digest)) == (set(), None)


def test_an_experiment(places, cli):
    Path("rows.csv").write_text(f"question,expected\n{WORD}?,{WORD}\n")
    cli("experiment", "rows.csv")
    [experiment] = experiments.newest()
    with pytest.raises(BadInput, match="delete the experiment"):
        deleting.delete_run(next(cell.run_id for cell in experiment.cells()[1] if cell.run_id))
    deleting.delete_experiment(experiment.id)
    assert places() == set()


def test_the_log_is_emptied_while_the_app_has_the_file_open(endpoint, app, home):
    run = judge(f"{WORD}?", f"{WORD}.")
    url = f"{app.start().url}/v1/runs/{run.id}"
    assert WORD.encode() in urlopen(url).read()
    urlopen(Request(url, method="DELETE"))
    assert not any(WORD.encode() in read_apart(path) for path in [app.log, *home.glob("reflection.db*")])


def test_a_large_file_is_rebuilt_when_the_app_starts(endpoint, home, monkeypatch):
    monkeypatch.setattr(deletion, "REBUILT_AT_ONCE_BYTES", 0)
    run = judge("Why?", f"{WORD} " * 20_000)
    deleting.delete_run(run.id)
    before = (home / "reflection.db").stat().st_size
    assert all(WORD.encode() not in read_apart(path) for path in home.glob("*-wal"))
    deleting.finish_scrubbing()
    assert (home / "reflection.db").stat().st_size < before
