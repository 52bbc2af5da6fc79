"""What was stored in any released format opens whole. Add a sample for each new format; never edit one."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
import yaml
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from reflection import Recipe
from reflection.lab import background_work
from reflection.lab.experiments import stored
from reflection.lab.experiments.blind_labels import BlindLabels
from reflection.lab.experiments.results import results
from reflection.lab.tuning.improving import job
from reflection.lab.tuning.judging import on_record
from reflection.lab.tuning.labels import label_sets
from reflection.models import endpoints
from reflection.runs.archive import from_archive, to_archive
from reflection.service import recipes
from reflection.service.feed import webhook
from reflection.service.knowledge import collections
from reflection.service.runs import history
from reflection.store.database import database
from reflection.store.tables import metadata
from tests.support.app import ROOT
from tests.support.scripted import wait_until

FORMATS = ROOT / "tests" / "formats"


def holds(new, old):
    """Everything in `old` is in `new`, which may have more fields."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def migrate(connection, revision):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(ROOT / "reflection/store/migrations"))
    command.upgrade(config, revision)


def restore(dump, home):
    """Gives each table's count of rows."""
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "reflection.db")) as connection:
        if dump:
            connection.executescript(dump.read_text(encoding="utf-8"))
        tables = [
            name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        return {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables}


@pytest.mark.parametrize("dump", sorted(FORMATS.glob("database-*.sql")), ids=lambda path: path.stem)
def test_a_database_is_migrated_and_opens_whole(dump, home):
    before = restore(dump, home)
    expected = json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))
    assert all(holds(history.get_run(run["id"]).to_dict(), run) for run in expected)
    assert (len(expected), recipes.find_recipe("kept").max_iterations) == (before["runs"], 5)
    moved = ("experiment", "job", "label_")  # experiments are jobs now, and their labels a label set
    assert holds(restore(None, home), {name: n for name, n in before.items() if not name.startswith(moved)})
    assert len(stored.newest()) >= before.get("experiments", 0)
    with database().read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_documents_and_experiments_open(home):
    restore(FORMATS / "database-008.sql", home)
    assert "14 days" in collections.open_collection("shop").search("days")[0].text
    [experiment] = stored.newest()
    assert (experiment.state, [arm.fixed for arm in results(experiment).recipes]) == ("done", [0])
    [label] = label_sets.load(experiment.id).rows
    assert (label.sample.answer, label.good, label.votes[0].by) == ("A precise answer.", True, "reviewer")
    assert BlindLabels(experiment).as_grades(results(experiment)).recipes[0].grades == [100]


def test_blind_pairs_ties_and_second_thoughts_become_a_label_set(home):
    restore(FORMATS / "database-009.sql", home)
    with closing(sqlite3.connect(home / "reflection.db")) as connection:
        connection.executescript("""
            UPDATE experiment_cells SET digest = 'other', answer = '" Other. "' WHERE arm = 2;
            INSERT INTO experiment_labels (experiment_id, number, digest, other, choice, reviewer, created_at)
            SELECT experiment_id, 1, digest, 'other', column1, column2, 1 FROM experiment_labels,
                (VALUES ('a', 'Ann'), ('tie', 'Bo'), ('b', 'Ann'), ('skip', 'Cy'));
        """)
    blind = BlindLabels(stored.newest()[0])
    assert blind.preferences() == [(2, 0, 1, 0, 0), (2, 1, 1, 0, 0)]
    assert [bool(blind.next_item(who, pairs=True)) for who in ("Cy", "Di")] == [False, True]


def test_a_run_and_an_experiment_that_were_in_flight_go_on(home, endpoint):
    restore(FORMATS / "database-008.sql", home)
    in_flight = "state = 'running', origin = 'app', owner = 'dead', lease_until = 1"
    with closing(sqlite3.connect(home / "reflection.db")) as connection:
        connection.executescript(f"""
            DELETE FROM events WHERE run_id = '5b1122875c1f' AND position > 2;
            UPDATE runs SET {in_flight}, stop_reason = NULL, event_count = 3 WHERE id = '5b1122875c1f';
            UPDATE experiments SET {in_flight}, rows_done = 0;
            UPDATE experiment_rows SET state = 'waiting';
        """)
    sweeping = background_work.start()
    try:
        run = wait_until(lambda: (run := history.get_run("5b1122875c1f")).stop_reason and run)
        experiment = wait_until(lambda: (one := stored.newest()[0]).state != "running" and one)
    finally:
        sweeping.cancel()
    assert (run.error, run.output) == (None, "A precise answer.")
    assert (experiment.state, experiment.steps_done, results(experiment).first_error) == ("done", 1, None)


def test_the_workbench_opens(home):
    restore(FORMATS / "database-011.sql", home)
    [entry] = label_sets.listed()[:1]
    labels = label_sets.load(entry.id)
    assert (len(labels.rows), len(labels.held_out), labels.rows[1].reason[:8]) == (26, 10, "promised")
    assert [rule.fails_on for rule in recipes.named_recipe("shop@live").critics[-1].rules] == ["yes", "yes"]
    with database().read() as connection:
        job_id = connection.exec_driver_sql("SELECT id FROM jobs WHERE kind = 'improve'").scalar()
    plan, result = job.read(job.IMPROVE.find(job_id))
    assert (result.comparison.after.agreed, len(on_record.outcomes(plan.judge, labels.samples))) == (10, 26)


def test_metadata_and_waiting_notices_open(home):
    restore(FORMATS / "database-011.sql", home)
    [run] = history.whole_runs(only=history.Filter(metadata=(("ticket", "T-7"),)))
    assert (run.context, len(run.messages)) == (["It is 30 days."], 2)
    assert [json.loads(one.body)["type"] for one in webhook.undelivered(9) if one.run_id == run.id] == [
        "run.final_answer"
    ]


def test_the_end_of_a_long_answer_and_an_uploaded_id_are_found_in_a_released_database(home):
    restore(FORMATS / "database-008.sql", home)
    with closing(sqlite3.connect(home / "reflection.db")) as connection:
        long = "word " * 500
        connection.executescript(f"""
            UPDATE runs SET search = '{long[:2000]}' WHERE id = '5b1122875c1f';
            UPDATE events SET data = json_set(data, '$.text', '{long} Zebra')
                WHERE run_id = '5b1122875c1f' AND key LIKE '%drafted%';
            INSERT INTO uploads VALUES ('u', 1, 'old.csv', 'kept', '["id"]', 1);
            INSERT INTO upload_rows VALUES ('u', 1, '{{"id": "T-99"}}', '5b1122875c1f', NULL);
        """)
    assert [run.id for run in history.list_runs(only=history.Filter("zebra t-99"))] == ["5b1122875c1f"]


def test_a_new_database_is_the_same_as_a_migrated_one(tmp_path):
    def shape(engine):
        found = sa.inspect(engine)
        return {
            table: (
                sorted(
                    str([c[k] for k in ("name", "type", "nullable", "default")])
                    for c in found.get_columns(table)
                ),
                sorted(
                    (index["name"], index["column_names"], index["unique"])
                    for index in found.get_indexes(table)
                ),
                found.get_pk_constraint(table)["constrained_columns"],
            )
            for table in found.get_table_names()
        }

    with (migrated := sa.create_engine(f"sqlite:///{tmp_path}/migrated.db")).begin() as connection:
        migrate(connection, "head")
    assert shape(database().engine) == shape(migrated)


def test_the_newest_database_format_has_a_sample():
    newest = max(path.name[1:4] for path in (ROOT / "reflection/store/migrations/versions").glob("v*.py"))
    assert (FORMATS / f"database-{newest}.sql").exists()


def test_a_recipe_opens_whole():
    path = FORMATS / "recipe-1.yaml"
    assert holds(Recipe.load(path).model_dump(mode="json"), yaml.safe_load(path.read_text(encoding="utf-8")))


def test_an_export_opens_whole():
    exported = json.loads((FORMATS / "export-1.json").read_text(encoding="utf-8"))
    assert holds(to_archive(from_archive(exported)), exported)


def test_saved_endpoints_open(home):
    home.mkdir()
    shutil.copy(FORMATS / "endpoints-1.json", home / "endpoints.json")
    endpoint = endpoints.find(endpoints.default_name())
    assert (endpoint.name, endpoint.model, endpoint.prices["llama"].output) == ("Ollama", "llama", 2)


def test_experiments_are_migrated_on_postgresql(home, postgres_url, monkeypatch):
    restore(FORMATS / "database-009.sql", home)
    old, new = (
        sa.create_engine(f"sqlite:///{home}/reflection.db"),
        sa.create_engine(postgres_url.replace("postgresql:", "postgresql+psycopg:")),
    )
    with old.connect() as source, new.begin() as target:
        migrate(target, "011")
        for name in ("experiments", "experiment_rows", "experiment_cells", "experiment_labels"):
            table = sa.Table(name, sa.MetaData(), autoload_with=target)
            target.execute(table.insert(), source.execute(table.select()).mappings().all())
    monkeypatch.setenv("REFLECTION_DATABASE_URL", postgres_url)
    [experiment] = stored.newest()
    assert BlindLabels(experiment).as_grades(results(experiment)).recipes[0].grades == [100]
