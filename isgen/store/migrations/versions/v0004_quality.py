"""Whether a generated dataset is sound."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("generation", sa.Column("quality", sa.JSON(none_as_null=True)))
