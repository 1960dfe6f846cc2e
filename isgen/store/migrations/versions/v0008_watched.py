"""The algorithms that a map is coloured by, which evaluations run first."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.execute("INSERT INTO stamp (name, value) VALUES ('watched', '[]')")
