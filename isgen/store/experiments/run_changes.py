"""Storing experiments. Each is stored once, however many processes make it at the same time."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Row, bindparam, exists, select

from isgen.experiments.folds import STANDARD_SEED
from isgen.experiments.machine import this_machine
from isgen.experiments.outcome import Failure, Outcome, Predictions, Success
from isgen.experiments.setups import Instantiation, settings_with
from isgen.experiments.shipped import CorpusResults, CorpusRun
from isgen.store import stamps
from isgen.store.clock import Now
from isgen.store.experiments import instantiations
from isgen.store.records import Json
from isgen.store.schema.datasets import dataset
from isgen.store.schema.experiments import COLUMN_OF_SCORE, evaluation, experiment, learner, prediction

_KEY = ("data_inst", "learner_inst", "eval_meth", "seed")
_Key = tuple[int, ...]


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
    counts = {row.did: row.class_counts for row in _datasets(connection, dataset.c.did == dataset_id)}
    if not counts:
        return
    ids = (
        instantiations.data_inst_ids(connection, counts, seed)[dataset_id],
        instantiations.learner_inst_id(connection, instantiation),
        instantiations.method_id(connection, seed),
        instantiation.seed,
    )
    key = dict(zip(_KEY, ids, strict=True))
    connection.execute(experiment.delete().filter_by(**key).where(experiment.c.status != "ok"))
    if connection.scalar(select(experiment.c.eid).filter_by(**key)) is not None:
        return
    machine = instantiations.machine_id(connection, this_machine())
    insert = experiment.insert().values(created_at=Now(), origin="local").returning(experiment.c.eid)
    eid = connection.execute(insert, key | _ending(outcome, machine, time_limit)).scalar_one()
    if isinstance(outcome, Success):
        connection.execute(evaluation.insert(), _evaluation(eid, outcome))
        if outcome.predictions:
            _insert_predictions(connection, eid, outcome.predictions)


def add_predictions(connection: Connection, experiment_id: int, predictions: Predictions) -> None:
    """Complete an experiment that was stored without them."""
    begin_change(connection, to_the_map=False)
    query = select(experiment.c.eid).where(experiment.c.eid == experiment_id).with_for_update()
    if connection.scalar(query) and not connection.scalar(
        select(exists().where(prediction.c.eid == experiment_id))
    ):
        _insert_predictions(connection, experiment_id, predictions)


def put_shipped(connection: Connection, shipped: CorpusResults) -> None:
    """Replace the shipped runs. Those made here stay, and no run joins a table with other rows."""
    begin_change(connection)
    shipped = _without_taken_names(connection, shipped)
    corpus = {
        (row.name, row.content_hash): row for row in _datasets(connection, dataset.c.origin == "corpus")
    }
    counts = {row.did: row.class_counts for row in corpus.values()}
    diids = instantiations.data_inst_ids(connection, counts, STANDARD_SEED)
    emiid = instantiations.method_id(connection, STANDARD_SEED)
    liids = _shipped_settings(connection, shipped)
    used_machines = dict.fromkeys(run.machine for run in shipped.runs.values())
    machines = {machine: instantiations.machine_id(connection, machine) for machine in used_machines}
    wanted = {
        (diids[row.did], liids[algorithm, params], emiid, seed): run
        for (name, algorithm, params, seed), run in shipped.runs.items()
        if (row := corpus.get((name, run.content_hash)))
    }
    _remove_shipped(connection, {key for key, run in wanted.items() if isinstance(run.outcome, Success)})
    stored = _experiment_ids(connection, list(liids.values()))
    _complete_log_losses(connection, {stored[key]: run for key, run in wanted.items() if key in stored})
    runs = {key: run for key, run in wanted.items() if key not in stored}
    rows = [
        dict(zip(_KEY, key, strict=True)) | _ending(run.outcome, machines[run.machine], run.time_limit)
        for key, run in runs.items()
    ]
    if rows:
        connection.execute(experiment.insert().values(created_at=Now(), origin="shipped"), rows)
    eids = _experiment_ids(connection, list(liids.values()))
    successes = {eids[key]: run.outcome for key, run in runs.items() if isinstance(run.outcome, Success)}
    if successes:
        connection.execute(evaluation.insert(), [_evaluation(*each) for each in successes.items()])


def prediction_rows(predictions: Predictions) -> list[Json]:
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


def _without_taken_names(connection: Connection, shipped: CorpusResults) -> CorpusResults:
    """A user's algorithm keeps its name when a built-in one of that name arrives."""
    added = connection.scalars(select(learner.c.name).where(learner.c.origin != "built-in"))
    taken = set(map(str.casefold, added))
    learners = {name: info for name, info in shipped.learners.items() if name.casefold() not in taken}
    return CorpusResults(learners, {key: run for key, run in shipped.runs.items() if key.learner in learners})


def _complete_log_losses(connection: Connection, runs: Mapping[int, CorpusRun]) -> None:
    """Earlier releases shipped these runs without one."""
    losses = [
        {"run": eid, "loss": run.outcome.log_loss}
        for eid, run in runs.items()
        if isinstance(run.outcome, Success)
    ]
    if losses:
        lacking = evaluation.update().where(
            evaluation.c.eid == bindparam("run"), evaluation.c.log_loss.is_(None)
        )
        connection.execute(lacking.values(log_loss=bindparam("loss")), losses)


def _remove_shipped(connection: Connection, unless: set[_Key]) -> None:
    """A run keeps its id if it is shipped again, or if the user has had its predictions computed."""
    query = select(experiment.c.eid, experiment.c.status, *experiment.c[_KEY]).where(
        experiment.c.origin == "shipped", ~exists().where(prediction.c.eid == experiment.c.eid)
    )
    runs = connection.execute(query)
    if gone := [{"gone": eid} for eid, status, *key in runs if status != "ok" or tuple(key) not in unless]:
        connection.execute(experiment.delete().where(experiment.c.eid == bindparam("gone")), gone)


def _shipped_settings(connection: Connection, shipped: CorpusResults) -> dict[tuple[str, str], int]:
    """The liid for each learner's name and changed parameters."""
    liids = {}
    for name, info in shipped.learners.items():
        changes = dict.fromkeys(["{}", *(key.params for key in shipped.runs if key.learner == name)])
        wanted = [
            Instantiation(learner=info, settings=settings_with(info, json.loads(params)), seed=STANDARD_SEED)
            for params in changes
        ]
        for params, liid in zip(changes, instantiations.learner_inst_ids(connection, wanted), strict=True):
            liids[name, params] = liid
    return liids


def _datasets(connection: Connection, condition: ColumnElement[bool]) -> Sequence[Row[*tuple[Any, ...]]]:
    """The lock keeps them from being removed before the commit."""
    query = select(*dataset.c["did", "name", "content_hash", "class_counts"]).where(condition)
    return connection.execute(query.order_by(dataset.c.did).with_for_update(read=True, key_share=True)).all()


def _experiment_ids(connection: Connection, learner_insts: list[int]) -> dict[_Key, int]:
    query = select(experiment.c.eid, *experiment.c[_KEY]).where(experiment.c.learner_inst.in_(learner_insts))
    return {tuple(key): eid for eid, *key in connection.execute(query)}


def _ending(outcome: Outcome, machine: int, time_limit: float) -> Json:
    status, reason = (outcome.status, outcome.reason) if isinstance(outcome, Failure) else ("ok", None)
    return {"status": status, "reason": reason, "machine": machine, "time_limit": time_limit}


def _evaluation(eid: int, success: Success) -> Json:
    return {column: getattr(success.scores, field) for field, column in COLUMN_OF_SCORE.items()} | {
        "eid": eid,
        "cputime": success.train_seconds + success.test_seconds,
        "train_time": success.train_seconds,
        "test_time": success.test_seconds,
        "log_loss": success.log_loss,
        "conf_mat": success.scores.confusion,
    }


def _insert_predictions(connection: Connection, eid: int, predictions: Predictions) -> None:
    connection.execute(prediction.insert().values(eid=eid), prediction_rows(predictions))
