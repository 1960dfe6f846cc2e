"""A kind of their own for a batch's searches, an index of dismissed jobs, and identities for spaces."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute(
        "UPDATE job SET kind = 'gap' "
        "WHERE kind = 'generate' AND parent IN (SELECT jid FROM job WHERE kind = 'gaps')"
    )
    dismissed = sa.column("dismissed", sa.Boolean) == sa.true()
    op.create_index(
        "ix_job_dismissed", "job", ["dismissed"], sqlite_where=dismissed, postgresql_where=dismissed
    )
    for table in ("space", "layer"):
        op.add_column(table, sa.Column("identity", sa.Text, nullable=False, server_default="first"))
