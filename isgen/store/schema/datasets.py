"""The tables of datasets, and of how the generated ones came about."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    false,
)

from isgen.evaluation.folds import PLAIN
from isgen.features.registry import FEATURE_KEYS, LANDMARKER_KEYS
from isgen.store.schema.base import metadata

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
    *(Column(key, Double) for key in LANDMARKER_KEYS),
    Column("flawed", Boolean, nullable=False, server_default=false()),
    Column("folds", Text, nullable=False, server_default=PLAIN.description),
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
    Column("original_hash", Text),
    Column("likeness", JSON(none_as_null=True)),
)

recipe = Table(
    "recipe",
    metadata,
    Column("did", ForeignKey("dataset.did", ondelete="CASCADE"), primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)
