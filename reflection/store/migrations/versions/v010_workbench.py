"""Label sets, promoted versions, and what the Prompts page remembers."""

import sqlalchemy as sa
from alembic import op

revision = "010"
down_revision = "009"


def upgrade() -> None:
    op.create_table(
        "promotions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("rolled_back", sa.Boolean, nullable=False),
    )
    op.create_index("promotions_by_name", "promotions", ["name"])
    op.create_table(
        "label_sets",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("source", sa.String(20), nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False),
        sa.Column("tuned_at", sa.Double, nullable=False),
        sa.Column("sides", sa.Text, nullable=False),
    )
    op.create_index("label_sets_by_name", "label_sets", ["name"], unique=True)
    op.create_table(
        "label_rows",
        sa.Column(
            "set_id", sa.String(32), sa.ForeignKey("label_sets.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_table(
        "remembered",
        sa.Column("kind", sa.String(20), primary_key=True),
        sa.Column("owner", sa.String(32), primary_key=True),
        sa.Column("key", sa.String(32), primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_index("remembered_by_age", "remembered", ["kind", "at"])
