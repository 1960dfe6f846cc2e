"""The tables as they are today. Every change here needs a migration, and a test holds the two together.

The tables of experiments have the table and column names of Vanschoren and Blockeel.
"""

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
    UniqueConstraint,
    false,
    true,
)

from isgen.evaluation.folds import PLAIN
from isgen.evaluation.metrics import ALL_METRICS
from isgen.features.registry import FEATURE_KEYS, OPTIONAL_FEATURES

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


def has_id(column: ColumnElement[int], number: int) -> ColumnElement[bool]:
    """``column == number`` for an id from outside, which may not even fit the column's type."""
    return column == number if 0 < number < 2**31 else false()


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
    *(Column(key, Double) for key in OPTIONAL_FEATURES.keys),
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


space = Table(
    "space",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("definition", JSON, nullable=False),
    # The file that it was fitted to, as it was given. NULL for the database's own datasets.
    Column("content", LargeBinary),
    # Tells it from an earlier or a later one of its name.
    Column("identity", Text, nullable=False, server_default="first"),
)

layer = Table(
    "layer",
    metadata,
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
    Column("identity", Text, nullable=False, server_default="first"),
)


learner = Table(
    "learner",
    metadata,
    Column("lid", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("family", Text),
    Column("url", Text),
    Column("randomised", Boolean, nullable=False),
    Column("map_position", Integer),
    Column("code", JSON(none_as_null=True)),
    UniqueConstraint("name", "version"),
)

map_choice = Table(
    "map_choice",
    metadata,
    Column("name", Text, primary_key=True),
    Column("shown", Boolean, nullable=False),
)

learner_parameter = Table(
    "learner_parameter",
    metadata,
    Column("pid", Integer, primary_key=True),
    Column("lid", ForeignKey("learner.lid", ondelete="CASCADE"), nullable=False),
    Column("name", Text, nullable=False),
    Column("default_value", JSON(none_as_null=True)),
    Column("suggested_values", JSON, nullable=False),
    UniqueConstraint("lid", "name"),
)

learner_inst = Table(
    "learner_inst",
    metadata,
    Column("liid", Integer, primary_key=True),
    Column("lid", ForeignKey("learner.lid", ondelete="CASCADE"), nullable=False),
    Column("default", Boolean, nullable=False),
    Column("settings", Text, nullable=False),
    UniqueConstraint("lid", "settings"),
)

learner_parval = Table(
    "learner_parval",
    metadata,
    Column("liid", ForeignKey("learner_inst.liid", ondelete="CASCADE"), primary_key=True),
    Column("pid", ForeignKey("learner_parameter.pid", ondelete="CASCADE"), primary_key=True),
    Column("value", Double),
    Column("text_value", Text, nullable=False),
    Index("ix_learner_parval_pid", "pid", "value"),
)

data_inst = Table(
    "data_inst",
    metadata,
    Column("diid", Integer, primary_key=True),
    Column("did", ForeignKey("dataset.did", ondelete="CASCADE"), nullable=False),
    Column("description", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("nr_examples", Integer, nullable=False),
    UniqueConstraint("did", "description"),
)

eval_meth_inst = Table(
    "eval_meth_inst",
    metadata,
    Column("emiid", Integer, primary_key=True),
    Column("description", Text, nullable=False, unique=True),
    Column("method", Text, nullable=False),
    Column("folds", Text, nullable=False, server_default=PLAIN.description),
)

eval_meth_parval = Table(
    "eval_meth_parval",
    metadata,
    Column("emiid", ForeignKey("eval_meth_inst.emiid", ondelete="CASCADE"), primary_key=True),
    Column("param", Text, primary_key=True),
    Column("value", Double),
    Column("text_value", Text, nullable=False),
)

testset_of = Table(
    "testset_of",
    metadata,
    Column("trainset", ForeignKey("data_inst.diid", ondelete="CASCADE"), primary_key=True),
    Column("testset", ForeignKey("data_inst.diid", ondelete="CASCADE"), nullable=False, index=True),
    Column("data_inst", ForeignKey("data_inst.diid", ondelete="CASCADE"), nullable=False, index=True),
    Column("eval_meth", ForeignKey("eval_meth_inst.emiid"), nullable=False),
    Column("fold", Integer, nullable=False),
)

machine = Table(
    "machine",
    metadata,
    Column("mach_id", Integer, primary_key=True),
    Column("description", Text, nullable=False, unique=True),
    Column("speed_factor", Double, nullable=False),
)

experiment = Table(
    "experiment",
    metadata,
    Column("eid", Integer, primary_key=True),
    Column("learner_inst", ForeignKey("learner_inst.liid", ondelete="CASCADE"), nullable=False),
    Column("data_inst", ForeignKey("data_inst.diid", ondelete="CASCADE"), nullable=False),
    Column("eval_meth", ForeignKey("eval_meth_inst.emiid"), nullable=False),
    Column("seed", Integer, nullable=False),
    Column("machine", ForeignKey("machine.mach_id")),
    Column("origin", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("time_limit", Double),
    Column("created_at", Double, nullable=False),
    UniqueConstraint("data_inst", "learner_inst", "eval_meth", "seed"),
    Index("ix_experiment_learner_inst", "learner_inst", "eval_meth", "seed", "data_inst"),
    sqlite_autoincrement=True,
)

COLUMN_OF_SCORE = {
    "accuracy": "pred_acc",
    "error": "error",
    "weighted_error": "weighted_error",
    "balanced_error": "balanced_error",
    "mean_absolute_error": "mn_abs_err",
    "kappa": "kappa",
    "f1": "f1",
    "auc": "auc",
    "pooled_auc": "pooled_auc",
}
COLUMN_OF_SPREAD = {metric: f"{metric}_sd" for metric in ALL_METRICS}

evaluation = Table(
    "evaluation",
    metadata,
    Column("eid", ForeignKey("experiment.eid", ondelete="CASCADE"), primary_key=True),
    *(Column(name, Double) for name in COLUMN_OF_SCORE.values() if name != "auc"),
    *(Column(name, Double) for name in ("cputime", "train_time", "test_time")),
    Column("conf_mat", JSON(none_as_null=True)),
    *(Column(name, Double) for name in ("log_loss", "auc", *COLUMN_OF_SPREAD.values())),
)

prediction = Table(
    "prediction",
    metadata,
    Column("eid", ForeignKey("experiment.eid", ondelete="CASCADE"), primary_key=True),
    Column("inst", Integer, primary_key=True),
    # The key's columns come first, or SQLite 3.40's integrity check finds faults that are not there.
    Column("repeat", Integer, primary_key=True, server_default="0"),
    Column("fold", Integer, nullable=False),
    Column("actual", Text, nullable=False),
    Column("predicted", Text, nullable=False),
    Column("prob_actual", Double, nullable=False),
    Column("prob_predicted", Double, nullable=False),
    Column("probabilities", JSON, nullable=False),
    sqlite_with_rowid=False,
)

metric = Table(
    "metric",
    metadata,
    Column("name", Text, primary_key=True),
    Column("higher_is_better", Boolean, nullable=False),
)

metric_value = Table(
    "metric_value",
    metadata,
    Column("eid", ForeignKey("experiment.eid", ondelete="CASCADE"), primary_key=True),
    Column("metric", ForeignKey("metric.name", ondelete="CASCADE"), primary_key=True),
    Column("value", Double),
    sqlite_with_rowid=False,
)
