"""The experiment database."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute(
        "INSERT INTO stamp (name, value) VALUES ('experiments', ''), ('results', ''), ('shipped_results', '')"
    )
    _create_learner_tables()
    _create_method_tables()
    _create_result_tables()
    _create_metric_tables()
    _queue_existing_datasets()


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _owner(name: str, target: str, *, key: bool = False, index: bool = False) -> sa.Column[int]:
    reference = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column(name, sa.Integer, reference, nullable=False, primary_key=key, index=index)


def _create_learner_tables() -> None:
    op.create_table(
        "learner",
        sa.Column("lid", sa.Integer, primary_key=True),
        *_texts("name", "version", "title", "origin"),
        *(sa.Column(name, sa.Text) for name in ("family", "url")),
        sa.Column("randomised", sa.Boolean, nullable=False),
        sa.Column("map_position", sa.Integer),
        sa.Column("code", sa.JSON),
        sa.UniqueConstraint("name", "version"),
    )
    op.create_table(
        "learner_parameter",
        sa.Column("pid", sa.Integer, primary_key=True),
        _owner("lid", "learner.lid"),
        *_texts("name"),
        sa.Column("default_value", sa.JSON),
        sa.Column("suggested_values", sa.JSON, nullable=False),
        sa.UniqueConstraint("lid", "name"),
    )
    op.create_table(
        "learner_inst",
        sa.Column("liid", sa.Integer, primary_key=True),
        _owner("lid", "learner.lid"),
        sa.Column("default", sa.Boolean, nullable=False),
        *_texts("settings"),
        sa.UniqueConstraint("lid", "settings"),
    )
    op.create_table(
        "learner_parval",
        _owner("liid", "learner_inst.liid", key=True),
        _owner("pid", "learner_parameter.pid", key=True),
        sa.Column("value", sa.Double),
        *_texts("text_value"),
    )
    op.create_index("ix_learner_parval_pid", "learner_parval", ["pid", "value"])


def _create_method_tables() -> None:
    op.create_table(
        "data_inst",
        sa.Column("diid", sa.Integer, primary_key=True),
        _owner("did", "dataset.did"),
        *_texts("description", "role"),
        sa.Column("nr_examples", sa.Integer, nullable=False),
        sa.UniqueConstraint("did", "description"),
    )
    op.create_table(
        "eval_meth_inst",
        sa.Column("emiid", sa.Integer, primary_key=True),
        sa.Column("description", sa.Text, nullable=False, unique=True),
        *_texts("method"),
    )
    op.create_table(
        "eval_meth_parval",
        _owner("emiid", "eval_meth_inst.emiid", key=True),
        sa.Column("param", sa.Text, primary_key=True),
        sa.Column("value", sa.Double),
        *_texts("text_value"),
    )
    op.create_table(
        "testset_of",
        _owner("trainset", "data_inst.diid", key=True),
        *(_owner(name, "data_inst.diid", index=True) for name in ("testset", "data_inst")),
        sa.Column("eval_meth", sa.Integer, sa.ForeignKey("eval_meth_inst.emiid"), nullable=False),
        sa.Column("fold", sa.Integer, nullable=False),
    )
    op.create_table(
        "machine",
        sa.Column("mach_id", sa.Integer, primary_key=True),
        sa.Column("description", sa.Text, nullable=False, unique=True),
        sa.Column("speed_factor", sa.Double, nullable=False),
    )


def _create_result_tables() -> None:
    op.create_table(
        "experiment",
        sa.Column("eid", sa.Integer, primary_key=True),
        _owner("learner_inst", "learner_inst.liid"),
        _owner("data_inst", "data_inst.diid"),
        sa.Column("eval_meth", sa.Integer, sa.ForeignKey("eval_meth_inst.emiid"), nullable=False),
        sa.Column("seed", sa.Integer, nullable=False),
        sa.Column("machine", sa.Integer, sa.ForeignKey("machine.mach_id")),
        *_texts("origin", "status"),
        sa.Column("reason", sa.Text),
        sa.Column("time_limit", sa.Double),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.UniqueConstraint("data_inst", "learner_inst", "eval_meth", "seed"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_experiment_learner_inst", "experiment", ["learner_inst", "eval_meth", "seed", "data_inst"]
    )
    scores = ("pred_acc", "error", "weighted_error", "balanced_error", "mn_abs_err", "kappa", "f1", "auc")
    op.create_table(
        "evaluation",
        _owner("eid", "experiment.eid", key=True),
        *(sa.Column(name, sa.Double) for name in (*scores, "cputime", "train_time", "test_time")),
        sa.Column("conf_mat", sa.JSON),
    )
    op.create_table(
        "prediction",
        _owner("eid", "experiment.eid", key=True),
        sa.Column("inst", sa.Integer, primary_key=True),
        sa.Column("fold", sa.Integer, nullable=False),
        *_texts("actual", "predicted"),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("prob_actual", "prob_predicted")),
        sa.Column("probabilities", sa.JSON, nullable=False),
        sqlite_with_rowid=False,
    )


def _create_metric_tables() -> None:
    op.create_table(
        "metric",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("higher_is_better", sa.Boolean, nullable=False),
    )
    op.create_table(
        "metric_value",
        _owner("eid", "experiment.eid", key=True),
        sa.Column("metric", sa.Text, sa.ForeignKey("metric.name", ondelete="CASCADE"), primary_key=True),
        sa.Column("value", sa.Double),
        sqlite_with_rowid=False,
    )


def _queue_existing_datasets() -> None:
    insert = sa.text(
        "INSERT INTO job (kind, state, priority, payload, attempts, cancel_requested, dismissed, did,"
        " created_at) SELECT 'evaluate', 'queued', 50, '{}', 0, false, false, did, :now"
        " FROM dataset WHERE origin != 'corpus'"
    )
    op.execute(insert.bindparams(now=time.time()))
