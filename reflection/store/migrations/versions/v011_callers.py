"""Runs' metadata, the webhook's notices and shared settings; and search over whole texts and uploaded cells."""

import json

import sqlalchemy as sa
from alembic import op

revision = "011"
down_revision = "010"
_CUT_AT = 2000  # how much of a question or an answer was searched


def upgrade() -> None:
    op.create_table(
        "run_metadata",
        sa.Column("run_id", sa.String(32), sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("entry", sa.String(32), primary_key=True),
    )
    op.create_index("run_metadata_by_entry", "run_metadata", ["entry"])
    op.create_table(
        "settings", sa.Column("name", sa.String(32), primary_key=True), sa.Column("value", sa.Text)
    )
    op.create_table(
        "deliveries",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("message_id", sa.String(40), nullable=False),
        sa.Column("run_id", sa.String(32), sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("thread", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("problem", sa.Text),
    )
    for column in ("run_id", "thread", "due_at"):
        op.create_index(f"deliveries_by_{column}", "deliveries", [column])
    _widen_search(op.get_bind())


def _widen_search(connection: sa.Connection) -> None:
    def add(run_id: str, texts: list[str]) -> None:
        words = dict.fromkeys(" ".join(texts).replace("\0", "").casefold().split())
        more = " ".join(["", *words]).encode(errors="replace").decode()
        connection.execute(
            sa.text("UPDATE runs SET search = search || :more WHERE id = :id"), {"more": more, "id": run_id}
        )

    for run_id in connection.scalars(sa.text(f"SELECT id FROM runs WHERE length(search) >= {_CUT_AT}")).all():
        stored = connection.scalars(sa.text("SELECT data FROM events WHERE run_id = :id"), {"id": run_id})
        events = [
            event for event in map(_read, stored) if event.get("kind") in ("started", "drafted", "reviewed")
        ]
        add(run_id, [str(event.get("question") or event.get("text") or "") for event in events])
    for run_id, cells in connection.execute(
        sa.text("SELECT run_id, cells FROM upload_rows WHERE run_id IS NOT NULL")
    ).all():
        add(run_id, [cell for cell in map(str, _read(cells).values()) if len(cell) <= 200])


def _read(text: str) -> dict[str, object]:
    """One damaged run must not keep the rest from opening."""
    try:
        found = json.loads(text)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
