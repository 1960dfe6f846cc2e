"""Datasets, jobs and workers."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    stamp = op.create_table(
        "stamp",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.bulk_insert(stamp, [{"name": "datasets", "value": ""}, {"name": "corpus", "value": ""}])
    _create_dataset_tables()
    _create_job_tables()


def _create_dataset_tables() -> None:
    counts = (
        "class_index",
        "nr_examples",
        "nr_attributes",
        "nr_classes",
        "nr_categorical",
        "nr_missing_values",
    )
    features = ("h_x", "h_c", "mi", "dn_er", "sd_v", "f3", "f4", "l2", "n1", "n4")
    op.create_table(
        "content",
        sa.Column("content_hash", sa.Text, primary_key=True),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "dataset",
        sa.Column("did", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("url", sa.Text),
        *(sa.Column(name, sa.Integer, nullable=False) for name in counts),
        sa.Column("majority_share", sa.Double, nullable=False),
        sa.Column("class_counts", sa.JSON, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("credit", "source", "variant_of")),
        sa.Column("rule_made", sa.Boolean, nullable=False),
        sa.Column("notes", sa.JSON, nullable=False),
        sa.Column("content_hash", sa.Text, nullable=False, index=True),
        sa.Column("features_version", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Double, nullable=False) for name in (*features, "created_at")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "generation",
        sa.Column("did", sa.Integer, sa.ForeignKey("dataset.did", ondelete="CASCADE"), primary_key=True),
        sa.Column("request", sa.JSON, nullable=False),
        *(sa.Column(name, sa.Double) for name in ("target_z1", "target_z2", "mse")),
        sa.Column("evaluations", sa.Integer, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("duel", sa.JSON),
        sa.Column("bayes_error", sa.Double),
        sa.Column("fresh_features", sa.JSON),
    )
    op.create_table(
        "recipe",
        sa.Column("did", sa.Integer, sa.ForeignKey("dataset.did", ondelete="CASCADE"), primary_key=True),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )


def _create_job_tables() -> None:
    op.create_table(
        "job",
        sa.Column("jid", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "state")),
        sa.Column("priority", sa.Integer, nullable=False),
        sa.Column("parent", sa.Integer, sa.ForeignKey("job.jid"), index=True),
        sa.Column("payload", sa.JSON, nullable=False),
        sa.Column("progress", sa.JSON),
        sa.Column("attempts", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("worker", "token")),
        sa.Column("lease_until", sa.Double),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("cancel_requested", "dismissed")),
        sa.Column("error", sa.Text),
        sa.Column("did", sa.Integer, sa.ForeignKey("dataset.did", ondelete="SET NULL"), index=True),
        sa.Column("created_at", sa.Double, nullable=False),
        *(sa.Column(name, sa.Double) for name in ("started_at", "finished_at")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_job_state", "job", ["state", "priority"])
    op.create_table(
        "upload",
        sa.Column("jid", sa.Integer, sa.ForeignKey("job.jid", ondelete="CASCADE"), primary_key=True),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "worker",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
    )
