"""Notices that outlive their run, which runs use which documents, and what a cached text is about."""

import json

import sqlalchemy as sa
from alembic import op

revision = "013"
down_revision = "012"
_AS_POSTGRESQL_NAMES = {"fk": "%(table_name)s_%(column_0_name)s_fkey"}


def upgrade() -> None:
    with op.batch_alter_table("deliveries", naming_convention=_AS_POSTGRESQL_NAMES) as deliveries:
        deliveries.drop_constraint("deliveries_run_id_fkey", type_="foreignkey")
        deliveries.add_column(sa.Column("sending_until", sa.Double, nullable=False, server_default="0"))
    # One that was given up is out of date if its run was decided on since.
    op.execute(
        "DELETE FROM deliveries WHERE due_at IS NULL AND EXISTS "
        "(SELECT 1 FROM runs r WHERE r.id = deliveries.run_id AND r.reviewed_at > deliveries.created_at)"
    )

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
