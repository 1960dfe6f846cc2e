"""The tables as they are today. Every change here needs a migration, and a test holds the two together."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

from isgen.features import FEATURE_KEYS

# SQLite can only alter a constraint that has a name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

stamp = Table(
    "stamp",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

content = Table(
    "content",
    metadata,
    Column("content_hash", Text, primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)

# The names up to nr_classes are those of Vanschoren and Blockeel's experiment database.
dataset = Table(
    "dataset",
    metadata,
    Column("did", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("origin", Text, nullable=False),
    Column("url", Text),
    Column("class_index", Integer, nullable=False),
    Column("nr_examples", Integer, nullable=False),
    Column("nr_attributes", Integer, nullable=False),
    Column("nr_classes", Integer, nullable=False),
    Column("nr_categorical", Integer, nullable=False),
    Column("nr_missing_values", Integer, nullable=False),
    Column("majority_share", Double, nullable=False),
    Column("class_counts", JSON, nullable=False),
    Column("title", Text, nullable=False),
    Column("credit", Text),
    Column("source", Text),
    Column("variant_of", Text),
    Column("rule_made", Boolean, nullable=False),
    Column("notes", JSON, nullable=False),
    # Not a foreign key: the corpus's tables stay in their own packages.
    Column("content_hash", Text, nullable=False, index=True),
    Column("features_version", Integer, nullable=False),
    *(Column(key, Double, nullable=False) for key in FEATURE_KEYS),
    Column("created_at", Double, nullable=False),
    sqlite_autoincrement=True,
)

generation = Table(
    "generation",
    metadata,
    Column("did", ForeignKey("dataset.did", ondelete="CASCADE"), primary_key=True),
    Column("request", JSON, nullable=False),
    Column("target_z1", Double),
    Column("target_z2", Double),
    Column("mse", Double),
    Column("evaluations", Integer, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("duel", JSON(none_as_null=True)),
    Column("bayes_error", Double),
    Column("fresh_features", JSON(none_as_null=True)),
    Column("quality", JSON(none_as_null=True)),
)

recipe = Table(
    "recipe",
    metadata,
    Column("did", ForeignKey("dataset.did", ondelete="CASCADE"), primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)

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


def has_id(column: ColumnElement[int], number: int) -> ColumnElement[bool]:
    """``column == number`` for an id from outside, which may not even fit the column's type."""
    return column == number if 0 < number < 2**31 else false()
