"""What search, the review queue and batches of runs need."""

import sqlalchemy as sa
from alembic import op

revision = "004"
down_revision = "003"


def upgrade() -> None:
    op.add_column("runs", sa.Column("search", sa.Text, nullable=False, server_default=""))
    op.add_column("runs", sa.Column("assurance", sa.Double, nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("batch", sa.String(32)))
    op.execute("UPDATE runs SET search = lower(question)")
    op.create_index("runs_in_queue", "runs", ["state", "assurance", "created_at"])
    op.create_index("runs_by_batch", "runs", ["batch", "created_at"])
