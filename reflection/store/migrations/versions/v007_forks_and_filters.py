"""Finding a run's forks, and filtering runs without reading their texts."""

import json

import sqlalchemy as sa
from alembic import op

revision = "007"
down_revision = "006"


def upgrade() -> None:
    op.add_column("runs", sa.Column("parent", sa.String(32)))
    op.add_column("runs", sa.Column("stamp", sa.String(32), nullable=False, server_default=""))
    connection = op.get_bind()
    linked = sa.text("SELECT run_id, data FROM events WHERE position = 0 AND data LIKE :pattern")
    for run_id, data in connection.execute(linked, {"pattern": '%"parent":"%'}).all():
        connection.execute(
            sa.text("UPDATE runs SET parent = :parent WHERE id = :id"),
            {"parent": json.loads(data)["parent"], "id": run_id},
        )
    op.create_index("runs_by_parent", "runs", ["parent"])
    filters = ["origin", "recipe", "model", "stop_reason", "confidence", "decision", "state", "sent_to"]
    op.create_index("runs_by_filter", "runs", ["created_at", "id", *filters])
    op.drop_index("runs_by_time", "runs")
