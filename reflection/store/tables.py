"""The tables, from which a new database is made. A change here needs a migration."""

from typing import Any
from uuid import uuid4

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()


def lease_columns() -> list[Column[Any]]:
    return [
        Column("owner", String(32)),
        Column("lease_until", Double, nullable=False),
        Column("stop_requested", Boolean, nullable=False),
    ]


runs = Table(
    "runs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("origin", String(20), nullable=False),
    # Tells a run from an earlier one of its id, deleted before this one was imported.
    Column("stamp", String(32), nullable=False, server_default="", default=lambda: uuid4().hex),
    # A summary of the events, rewritten with each append.
    Column("question", Text, nullable=False),
    Column("recipe", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("state", String(20), nullable=False),
    Column("stop_reason", String(20)),
    Column("confidence", String(10)),
    Column("score", Double),
    Column("decision", String(20)),
    Column("iterations", Integer, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("cost", Double),
    Column("search", Text, nullable=False, server_default=""),  # the distinct words that find it, case-folded
    Column("assurance", Double, nullable=False, server_default="0"),  # by confidence, then score
    Column("batch", String(32)),
    Column("parent", String(32)),  # no foreign key: a fork outlives the run that it came from
    Column("reviewed_at", Double),  # the last decision or undo
    Column("marked_at", Double),  # the last rating of a verdict
    Column("sent_to", String(32)),
    Column("event_count", Integer, nullable=False),
    *lease_columns(),
    Column("live", Text),  # the text that is streaming, for those who watch
    # Holds all that the Runs page filters by, so that counting and paging skip the texts.
    Index(
        "runs_by_filter",
        *("created_at", "id", "origin", "recipe", "model"),
        *("stop_reason", "confidence", "decision", "state", "sent_to"),
    ),
    Index("runs_by_parent", "parent"),
    Index("runs_in_queue", "state", "assurance", "created_at"),
    Index("runs_by_batch", "batch", "created_at"),
    Index("runs_by_state", "state", "created_at"),
    Index("runs_by_review", "reviewed_at"),
    Index("runs_by_mark", "marked_at"),
    Index("runs_by_outcome", "decision", "confidence"),
)

events = Table(
    "events",
    metadata,
    Column("run_id", String(32), ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("key", Text, nullable=False),
    Column("data", Text, nullable=False),
    Index("events_by_key", "run_id", "key", unique=True),
)

recipes = Table(
    "recipes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("yaml", Text, nullable=False),
    Column("saved_at", Double, nullable=False),
    Column("version", Integer, nullable=False, server_default="0"),
    Column("note", Text, nullable=False, server_default=""),
    Column("author", Text, nullable=False, server_default=""),
    Index("recipes_by_version", "name", "version", unique=True),
)

contents = Table(
    "contents",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("size", Integer, nullable=False),
    Column("passage_count", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Column("added_at", Double, nullable=False, server_default="0"),
)

collections = Table(
    "collections",
    metadata,
    Column("name", Text, primary_key=True),
    Column("created_at", Double, nullable=False),
)

collection_files = Table(
    "collection_files",
    metadata,
    Column("collection", Text, ForeignKey("collections.name", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("digest", String(64), ForeignKey("contents.digest"), nullable=False),
    Index("collection_files_by_digest", "digest"),
)

lessons = Table(
    "lessons",
    metadata,
    Column("run_id", String(32), ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("recipe", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("edited", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
    Index("lessons_by_recipe", "recipe", "created_at"),
)

uploads = Table(
    "uploads",
    metadata,
    Column("id", String(32), primary_key=True),  # its runs' batch
    Column("created_at", Double, nullable=False),
    Column("name", Text, nullable=False),
    Column("recipe", Text, nullable=False),
    Column("headings", Text, nullable=False),  # a JSON list
    Column("row_count", Integer, nullable=False),
)

upload_rows = Table(
    "upload_rows",
    metadata,
    Column("upload_id", String(32), ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("cells", Text, nullable=False),  # a JSON object
    Column("run_id", String(32)),  # no foreign key: the row outlives a deleted run
    Column("problem", Text),  # why it has no run
    Index("upload_rows_by_run", "run_id"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("origin", String(20), nullable=False),
    Column("kind", String(20), nullable=False),
    Column("name", Text, nullable=False),
    Column("state", String(20), nullable=False),
    Column("error", Text),
    Column("step_count", Integer, nullable=False),
    Column("steps_done", Integer, nullable=False),
    Column("progress", Text, nullable=False),
    *lease_columns(),
)

# A job's plan, under the empty step, and its steps' results. SQLite would rewrite a plan in `jobs` at each beat.
job_texts = Table(
    "job_texts",
    metadata,
    Column("job_id", String(32), ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("step", Text, primary_key=True),
    Column("data", Text, nullable=False),
)

# Each promotion of a version to `name@live`. The latest that was not rolled back stands.
promotions = Table(
    "promotions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("author", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("rolled_back", Boolean, nullable=False),
    Index("promotions_by_name", "name"),
)

label_sets = Table(
    "label_sets",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("name", Text, nullable=False),
    Column("source", String(20), nullable=False),
    Column("changed_at", Double, nullable=False),
    Column("tuned_at", Double, nullable=False),
    Column("sides", Text, nullable=False),  # JSON: whether each question is held out. It outlives its rows
    Index("label_sets_by_name", "name", unique=True),
)

label_rows = Table(
    "label_rows",
    metadata,
    Column("set_id", String(32), ForeignKey("label_sets.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", Text, nullable=False),  # JSON
)

# What pages would otherwise pay for or lose, by a key each: replies, verdicts, unsaved edits, who has a run open.
remembered = Table(
    "remembered",
    metadata,
    Column("kind", String(20), primary_key=True),
    Column("owner", String(32), primary_key=True),
    Column("key", String(32), primary_key=True),
    Column("at", Double, nullable=False),
    Column("data", Text, nullable=False),  # JSON
    Column("about", String(32), nullable=False, server_default=""),  # the key of the answer that it quotes
    Index("remembered_by_subject", "about"),
    Index("remembered_by_age", "kind", "at"),
)

# A digest of each key of a run's metadata with its value, to filter by.
run_metadata = Table(
    "run_metadata",
    metadata,
    Column("run_id", String(32), ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("entry", String(32), primary_key=True),
    Index("run_metadata_by_entry", "entry"),
)

run_files = Table(
    "run_files",
    metadata,
    Column("run_id", String(32), ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", String(64), primary_key=True),  # no foreign key: an imported run comes without its files
    Index("run_files_by_digest", "digest"),
)

settings = Table("settings", metadata, Column("name", String(32), primary_key=True), Column("value", Text))

notices = Table(
    "deliveries",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("message_id", String(40), nullable=False),
    Column("run_id", String(32), nullable=False),  # no foreign key: a deletion is a notice too
    Column("thread", String(32), nullable=False),  # the run that the caller began
    Column("kind", String(32), nullable=False),
    Column("body", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("due_at", Double),
    Column("sending_until", Double, nullable=False, server_default="0"),
    Column("problem", Text),
    *(Index(f"deliveries_by_{column}", column) for column in ("run_id", "thread", "due_at")),
)
