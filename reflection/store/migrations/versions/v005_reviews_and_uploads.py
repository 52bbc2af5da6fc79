"""What the review desk lists, and files uploaded for review."""

import sqlalchemy as sa
from alembic import op

revision = "005"
down_revision = "004"


def upgrade() -> None:
    op.add_column("runs", sa.Column("reviewed_at", sa.Double))
    op.add_column("runs", sa.Column("marked_at", sa.Double))
    op.add_column("runs", sa.Column("sent_to", sa.String(32)))
    op.execute("UPDATE runs SET reviewed_at = created_at WHERE decision IS NOT NULL")
    op.create_index("runs_by_review", "runs", ["reviewed_at"])
    op.create_index("runs_by_mark", "runs", ["marked_at"])
    op.create_index("runs_by_outcome", "runs", ["decision", "confidence"])
    op.create_table(
        "uploads",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("recipe", sa.Text, nullable=False),
        sa.Column("headings", sa.Text, nullable=False),
        sa.Column("row_count", sa.Integer, nullable=False),
    )
    op.create_table(
        "upload_rows",
        sa.Column(
            "upload_id", sa.String(32), sa.ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("cells", sa.Text, nullable=False),
        sa.Column("run_id", sa.String(32)),
        sa.Column("problem", sa.Text),
    )
    op.create_index("upload_rows_by_run", "upload_rows", ["run_id"])
