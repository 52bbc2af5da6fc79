"""A number, a note and an author for each saved recipe."""

import sqlalchemy as sa
from alembic import op

revision = "008"
down_revision = "007"


def upgrade() -> None:
    op.add_column("recipes", sa.Column("version", sa.Integer, nullable=False, server_default="0"))
    op.add_column("recipes", sa.Column("note", sa.Text, nullable=False, server_default=""))
    op.add_column("recipes", sa.Column("author", sa.Text, nullable=False, server_default=""))
    op.execute(
        "UPDATE recipes SET version = "
        "(SELECT count(*) FROM recipes AS earlier WHERE earlier.name = recipes.name AND earlier.id <= recipes.id)"
    )
    op.drop_index("recipes_by_name", "recipes")
    op.create_index("recipes_by_version", "recipes", ["name", "version"], unique=True)
