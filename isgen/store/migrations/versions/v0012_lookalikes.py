"""A look-alike knows its original by content, and how it compares with it."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("generation", sa.Column("original_hash", sa.Text))
    op.add_column("generation", sa.Column("likeness", sa.JSON(none_as_null=True)))
