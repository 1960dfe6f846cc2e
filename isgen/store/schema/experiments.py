"""The experiment database, with the table and column names of Vanschoren and Blockeel."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from isgen.evaluation.folds import PLAIN
from isgen.evaluation.metrics import ALL_METRICS
from isgen.store.schema.base import metadata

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
