"""The tables of jobs and workers."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    true,
)

from isgen.store.schema.base import metadata

job = Table(
    "job",
    metadata,
    Column("jid", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("parent", ForeignKey("job.jid"), index=True),
    Column("payload", JSON, nullable=False),
    Column("progress", JSON(none_as_null=True)),
    Column("attempts", Integer, nullable=False),
    Column("worker", Text),
    Column("token", Text),
    Column("lease_until", Double),
    Column("cancel_requested", Boolean, nullable=False),
    Column("dismissed", Boolean, nullable=False),
    Column("error", Text),
    Column("did", ForeignKey("dataset.did", ondelete="SET NULL"), index=True),
    Column("created_at", Double, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double),
    Index("ix_job_state", "state", "priority"),
    sqlite_autoincrement=True,
)
# Its migration gives PostgreSQL the same condition. Saying so here would import that dialect for everyone.
Index("ix_job_dismissed", job.c.dismissed, sqlite_where=job.c.dismissed == true())

upload = Table(
    "upload",
    metadata,
    Column("jid", ForeignKey("job.jid", ondelete="CASCADE"), primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)

worker = Table(
    "worker",
    metadata,
    Column("name", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("seen_at", Double, nullable=False),
)
