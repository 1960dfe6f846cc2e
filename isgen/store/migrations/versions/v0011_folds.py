"""Each dataset's folds, repeated cross-validation, the spread of scores, and the AUC within folds."""

import numpy as np
import pandas as pd
import sqlalchemy as sa
from alembic import op

from isgen.data import unpack
from isgen.errors import IsgenError
from isgen.evaluation.folds import Folding
from isgen.evaluation.metrics import auc

revision = "0011"
down_revision = "0010"

_PLAIN = "stratified 10-fold cross-validation"


def upgrade() -> None:
    for table in ("dataset", "eval_meth_inst"):
        op.add_column(table, sa.Column("folds", sa.Text, nullable=False, server_default=_PLAIN))
    op.execute("ALTER TABLE evaluation RENAME COLUMN auc TO pooled_auc")
    for name in ("auc", "error_sd", "weighted_error_sd", "balanced_error_sd", "auc_sd", "log_loss_sd"):
        op.add_column("evaluation", sa.Column(name, sa.Double))
    _add_repeats()
    _choose_folds(op.get_bind())
    _score_within_folds(op.get_bind())


def _add_repeats() -> None:
    """The table is made anew, because a column can only be added at the end, and this one joins the key."""
    op.execute("CREATE TABLE old_prediction AS SELECT * FROM prediction")
    op.drop_table("prediction")
    op.create_table(
        "prediction",
        sa.Column("eid", sa.Integer, sa.ForeignKey("experiment.eid", ondelete="CASCADE"), primary_key=True),
        sa.Column("inst", sa.Integer, primary_key=True),
        sa.Column("repeat", sa.Integer, primary_key=True, server_default="0"),
        sa.Column("fold", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("actual", "predicted")),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("prob_actual", "prob_predicted")),
        sa.Column("probabilities", sa.JSON, nullable=False),
        sqlite_with_rowid=False,
    )
    kept = "eid, inst, fold, actual, predicted, prob_actual, prob_predicted, probabilities"
    op.execute(f"INSERT INTO prediction ({kept}) SELECT {kept} FROM old_prediction")
    op.drop_table("old_prediction")


def _choose_folds(connection: sa.Connection) -> None:
    """A user's table keeps its one split, and so its runs, unless that split lets copied rows leak.

    The corpus's folds come with its shipped figures.
    """
    stored = sa.text("SELECT packed FROM content WHERE content_hash = :hash")
    update = sa.text("UPDATE dataset SET folds = :folds WHERE content_hash = :hash AND origin <> 'corpus'")
    for digest in connection.scalars(sa.text("SELECT content_hash FROM content")).all():
        try:
            table = unpack(bytes(connection.scalar(stored, {"hash": digest})))
        except IsgenError:  # One damaged table must not keep the database from opening.
            continue
        if (folding := Folding.of(table)).grouped:
            connection.execute(update, {"folds": folding.description, "hash": digest})


def _score_within_folds(connection: sa.Connection) -> None:
    """For the runs at default settings whose probabilities are stored."""
    prediction = sa.table("prediction", *map(sa.column, ("eid", "fold", "actual")))
    rows = sa.select(prediction.c.fold, prediction.c.actual, sa.column("probabilities", sa.JSON))
    runs = sa.text(
        "SELECT v.eid FROM evaluation v JOIN experiment e ON e.eid = v.eid "
        'JOIN learner_inst li ON li.liid = e.learner_inst WHERE li."default" AND v.pooled_auc IS NOT NULL '
        "AND EXISTS (SELECT 1 FROM prediction p WHERE p.eid = v.eid "
        "AND (v.log_loss > 0 OR prob_predicted < 1))"
    )
    for eid in connection.scalars(runs).all():
        folds, actual, shares = zip(*connection.execute(rows.where(prediction.c.eid == eid)), strict=True)
        y, classes = pd.factorize(pd.Series(actual))
        ranking = pd.DataFrame(list(shares), columns=classes, dtype=float).fillna(0.0).to_numpy()
        each = [auc(y[held], ranking[held]) for held in (np.equal(folds, fold) for fold in set(folds))]
        if known := [value for value in each if value is not None]:
            update = sa.text("UPDATE evaluation SET auc = :auc WHERE eid = :eid")
            connection.execute(update, {"auc": float(np.mean(known)), "eid": eid})
