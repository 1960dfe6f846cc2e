"""Storing experiments. Each is stored once, however many processes make it at the same time."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Row, exists, select

from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.outcome import Failure, Outcome, Predictions, Success
from isgen.evaluation.setups import Instantiation
from isgen.store import stamps
from isgen.store.clock import Now
from isgen.store.experiments import instantiations
from isgen.store.records import Json
from isgen.store.schema import (
    COLUMN_OF_SCORE,
    COLUMN_OF_SPREAD,
    dataset,
    evaluation,
    experiment,
    prediction,
)

KEY = ("data_inst", "learner_inst", "eval_meth", "seed")


def begin_change(connection: Connection, *, to_the_map: bool = True) -> None:
    """Give the results a new version. Its row lock also makes PostgreSQL's writers take turns."""
    stamps.write(connection, "experiments", uuid4().hex)
    if to_the_map:  # Otherwise a sweep would have every open page redraw its map all the time.
        stamps.write(connection, "results", uuid4().hex)


def add(
    connection: Connection,
    dataset_id: int,
    instantiation: Instantiation,
    outcome: Outcome,
    *,
    seed: int,
    time_limit: float,
) -> None:
    """Store a run made here, in place of a failed one. Nothing happens if the dataset has gone."""
    begin_change(
        connection, to_the_map=instantiation.is_default and seed == instantiation.seed == STANDARD_SEED
    )
    if not (held := held_datasets(connection, dataset.c.did == dataset_id)):
        return
    sizes = outcome.fold_sizes if isinstance(outcome, Success) else ()
    table = instantiations.FoldedDataset(dataset_id, held[0].class_counts, held[0].folds, sizes)
    ids = (
        instantiations.data_inst_ids(connection, [table], seed)[dataset_id],
        instantiations.learner_inst_id(connection, instantiation),
        instantiations.method_id(connection, table.folds, seed),
        instantiation.seed,
    )
    key = dict(zip(KEY, ids, strict=True))
    connection.execute(experiment.delete().filter_by(**key).where(experiment.c.status != "ok"))
    if connection.scalar(select(experiment.c.eid).filter_by(**key)) is not None:
        return
    machine = instantiations.this_machine_id(connection)
    insert = experiment.insert().values(created_at=Now(), origin="local").returning(experiment.c.eid)
    eid = connection.execute(insert, key | ending(outcome, machine, time_limit)).scalar_one()
    if isinstance(outcome, Success):
        connection.execute(evaluation.insert(), evaluation_row(eid, outcome))
        if outcome.predictions:
            _insert_predictions(connection, eid, outcome.predictions)


def add_predictions(connection: Connection, experiment_id: int, predictions: Sequence[Predictions]) -> None:
    """Complete an experiment that was stored without them."""
    begin_change(connection, to_the_map=False)
    query = select(experiment.c.eid).where(experiment.c.eid == experiment_id).with_for_update()
    if connection.scalar(query) and not connection.scalar(
        select(exists().where(prediction.c.eid == experiment_id))
    ):
        _insert_predictions(connection, experiment_id, predictions)


def prediction_rows(repeats: Sequence[Predictions]) -> list[Json]:
    return [
        {"inst": row["inst"], "repeat": repeat} | row
        for repeat, each in enumerate(repeats)
        for row in _rows_of(each)
    ]


def _rows_of(predictions: Predictions) -> list[Json]:
    """A class that has no probability is left out of ``probabilities``."""
    classes, split = predictions.classes, predictions.split
    columns = (split.rows, split.folds, predictions.actual, predictions.predicted, predictions.probabilities)
    return [
        {
            "inst": row,
            "fold": fold,
            "actual": classes[actual],
            "predicted": classes[predicted],
            "prob_actual": shares[actual],
            "prob_predicted": shares[predicted],
            "probabilities": {label: share for label, share in zip(classes, shares, strict=True) if share},
        }
        for row, fold, actual, predicted, shares in zip(*(column.tolist() for column in columns), strict=True)
    ]


def held_datasets(connection: Connection, condition: ColumnElement[bool]) -> Sequence[Row[*tuple[Any, ...]]]:
    """The lock keeps them from being removed before the commit."""
    query = select(*dataset.c["did", "name", "content_hash", "class_counts", "folds"]).where(condition)
    return connection.execute(query.order_by(dataset.c.did).with_for_update(read=True, key_share=True)).all()


def ending(outcome: Outcome, machine: int, time_limit: float) -> Json:
    status, reason = (outcome.status, outcome.reason) if isinstance(outcome, Failure) else ("ok", None)
    return {"status": status, "reason": reason, "machine": machine, "time_limit": time_limit}


def evaluation_row(eid: int, success: Success) -> Json:
    return {
        **{column: getattr(success.scores, field) for field, column in COLUMN_OF_SCORE.items()},
        **{column: success.scores.spread.get(metric) for metric, column in COLUMN_OF_SPREAD.items()},
        "eid": eid,
        "cputime": success.train_seconds + success.test_seconds,
        "train_time": success.train_seconds,
        "test_time": success.test_seconds,
        "log_loss": success.log_loss,
        "conf_mat": success.scores.confusion,
    }


def _insert_predictions(connection: Connection, eid: int, predictions: Sequence[Predictions]) -> None:
    connection.execute(prediction.insert().values(eid=eid), prediction_rows(predictions))
