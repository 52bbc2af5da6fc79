"""Notices that outlive their run, which runs use which documents, and what a cached text is about."""

import json

import sqlalchemy as sa
from alembic import op

revision = "013"
down_revision = "012"
_COPIED = "message_id, run_id, thread, kind, body, created_at, tries, due_at, problem"


def upgrade() -> None:
    op.create_table(
        "notices",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("message_id", sa.String(40), nullable=False),
        sa.Column("run_id", sa.String(32), nullable=False),
        sa.Column("thread", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("sending_until", sa.Double, nullable=False, server_default="0"),
        sa.Column("problem", sa.Text),
    )
    # One that was given up is out of date if its run was decided on since.
    op.execute(
        f"INSERT INTO notices ({_COPIED}) SELECT {_COPIED} FROM deliveries d WHERE due_at IS NOT NULL OR NOT "
        "EXISTS (SELECT 1 FROM runs r WHERE r.id = d.run_id AND r.reviewed_at > d.created_at) ORDER BY number"
    )
    op.drop_table("deliveries")
    op.rename_table("notices", "deliveries")
    for column in ("run_id", "thread", "due_at"):
        op.create_index(f"deliveries_by_{column}", "deliveries", [column])

    op.add_column("remembered", sa.Column("about", sa.String(32), nullable=False, server_default=""))
    op.create_index("remembered_by_subject", "remembered", ["about"])

    run_files = op.create_table(
        "run_files",
        sa.Column("run_id", sa.String(32), sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("digest", sa.String(64), primary_key=True),
    )
    op.create_index("run_files_by_digest", "run_files", ["digest"])
    op.drop_column("contents", "used_by_run")
    op.add_column("contents", sa.Column("added_at", sa.Double, nullable=False, server_default="0"))
    openings = sa.text("SELECT run_id, data FROM events WHERE position = 0 AND data LIKE '%\"digest\"%'")
    used = [(run_id, digest) for run_id, data in op.get_bind().execute(openings) for digest in _digests(data)]
    op.bulk_insert(run_files, [{"run_id": run_id, "digest": digest} for run_id, digest in used])


def _digests(data: str) -> set[str]:
    """One damaged run must not keep the rest from opening."""
    try:
        return {file["digest"] for file in json.loads(data)["files"]}
    except (ValueError, LookupError, TypeError):
        return set()
