"""Reading the experiment database."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Container, Sequence

import pandas as pd
from sqlalchemy import ColumnElement, Connection, RowMapping, exists, select, true

from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.metrics import METRICS, Metric, Scores
from isgen.evaluation.setups import Instantiation
from isgen.store.experiments.instantiations import on_its_folds
from isgen.store.experiments.on_the_map import IS_SHOWN, map_algorithms
from isgen.store.experiments.records import AlgorithmResult, RunRecord
from isgen.store.records import Json
from isgen.store.schema import (
    COLUMN_OF_SCORE,
    COLUMN_OF_SPREAD,
    data_inst,
    dataset,
    eval_meth_inst,
    eval_meth_parval,
    evaluation,
    experiment,
    has_id,
    learner,
    learner_inst,
    machine,
    prediction,
)

RUNS = (
    experiment.join(learner_inst)
    .join(learner)
    .join(data_inst)
    .join(dataset)
    .join(eval_meth_inst)
    .outerjoin(evaluation)
)
_OF_THE_SEED = eval_meth_inst.c.description == eval_meth_inst.c.folds + f", seed {STANDARD_SEED}"
_RESULT = (
    learner.c.name,
    learner.c.origin,
    *experiment.c["eid", "status", "reason", "time_limit"],
    *list(evaluation.c)[1:],
)


def _at_defaults(learners: ColumnElement[bool]) -> tuple[ColumnElement[bool], ...]:
    defaults = select(learner_inst.c.liid).join(learner).where(learner_inst.c.default, learners)
    return (
        # As a subquery, this makes SQLite start from the few default settings, not from every experiment.
        experiment.c.learner_inst.in_(defaults.correlate(None)),
        on_its_folds(),
        experiment.c.seed == STANDARD_SEED,
    )


_ON_THE_MAP = _at_defaults(IS_SHOWN)


def loss(metric: Metric) -> ColumnElement[float]:
    return 1 - evaluation.c.auc if metric == "auc" else evaluation.c[metric]


def listed_runs(
    connection: Connection, algorithms: Sequence[str], dataset_ids: Sequence[int], *, sweeps: bool
) -> pd.DataFrame:
    """The runs of the standard seed. No algorithms, or no datasets, means all of them."""
    learners = learner.c.name.in_(algorithms) if algorithms else true()
    query = select(
        dataset.c.name.label("dataset"),
        learner.c.name.label("algorithm"),
        *((learner_inst.c.settings, learner_inst.c.default, experiment.c.seed) if sweeps else ()),
        *(evaluation.c[column].label(name) for name, column in COLUMN_OF_SCORE.items()),
        *evaluation.c["log_loss", *COLUMN_OF_SPREAD.values()],
        evaluation.c.cputime.label("seconds"),
        *experiment.c["status", "reason"],
        experiment.c.eid.label("experiment"),
        eval_meth_inst.c.folds,
    ).where(*((learners, _OF_THE_SEED) if sweeps else _at_defaults(learners)))
    query = query.where(dataset.c.did.in_(dataset_ids)) if dataset_ids else query
    runs = pd.read_sql(query.select_from(RUNS).order_by(experiment.c.eid), connection)
    runs = runs if sweeps else runs.drop_duplicates(["dataset", "algorithm"], keep="last")
    runs = runs.astype(
        dict.fromkeys((*COLUMN_OF_SCORE, *COLUMN_OF_SPREAD.values(), "log_loss", "seconds"), float)
    )
    return runs.sort_values(["dataset", "algorithm"], kind="stable", ignore_index=True)


def map_errors(
    connection: Connection, dataset_ids: Sequence[int], metric: Metric
) -> dict[str, dict[int, float | None]]:
    """By algorithm and dataset, for the runs that were made. A failed one has None, and the latest counts."""
    query = select(learner.c.name, data_inst.c.did, loss(metric)).select_from(RUNS)
    query = query.where(*_ON_THE_MAP, data_inst.c.did.in_(dataset_ids)).order_by(experiment.c.eid)
    errors: dict[str, dict[int, float | None]] = {name: {} for name in map_algorithms(connection)}
    for name, dataset_id, error in connection.execute(query):
        errors.setdefault(name, {})[dataset_id] = error
    return errors


def versions_used(
    connection: Connection, algorithms: Sequence[str], dataset_ids: Container[int]
) -> dict[str, Counter[str]]:
    query = select(learner.c.name, data_inst.c.did, learner.c.version).select_from(RUNS)
    query = query.where(*_at_defaults(learner.c.name.in_(algorithms))).order_by(experiment.c.eid)
    latest = {(name, did): version for name, did, version in connection.execute(query) if did in dataset_ids}
    used: dict[str, Counter[str]] = {name: Counter() for name in algorithms}
    for (name, _), version in latest.items():
        used[name][version] += 1
    return used


def only_on_other_folds(connection: Connection) -> dict[str, set[int]]:
    """By algorithm, the datasets on which the user's runs of it do not count, as their folds have changed."""
    query = select(learner.c.name, dataset.c.did, on_its_folds()).select_from(RUNS)
    theirs = (
        select(learner_inst.c.liid)
        .join(learner)
        .where(learner_inst.c.default, learner.c.origin != "built-in")
    )
    runs = connection.execute(
        query.where(experiment.c.learner_inst.in_(theirs.correlate(None)), _OF_THE_SEED)
    ).all()
    counting = {(name, did) for name, did, counts in runs if counts}
    found: dict[str, set[int]] = {}
    for name, did, _ in runs:
        if (name, did) not in counting:
            found.setdefault(name, set()).add(did)
    return found


def map_results(connection: Connection, dataset_id: int) -> tuple[AlgorithmResult, ...]:
    query = select(*_RESULT).select_from(RUNS).where(*_ON_THE_MAP, data_inst.c.did == dataset_id)
    runs = connection.execute(query.order_by(experiment.c.eid)).mappings()
    latest = {run["name"]: _result(run) for run in runs}
    runnable = select(learner.c.name).where((learner.c.origin == "built-in") | learner.c.code.is_not(None))
    awaited = set(connection.scalars(runnable.where(IS_SHOWN)))
    return tuple(
        latest.get(name, AlgorithmResult(algorithm=name, status="missing"))
        for name in map_algorithms(connection)
        if name in latest or name in awaited
    )


def find(
    connection: Connection, dataset_id: int, instantiation: Instantiation, seed: int
) -> AlgorithmResult | None:
    query = select(*_RESULT).where(
        data_inst.c.did == dataset_id,
        learner.c.name == instantiation.learner.name,
        learner.c.version == instantiation.learner.version,
        learner_inst.c.settings == instantiation.settings_text,
        on_its_folds(seed),
        experiment.c.seed == instantiation.seed,
    )
    run = connection.execute(query.select_from(RUNS)).mappings().first()
    return None if run is None else _result(run)


def by_id(connection: Connection, experiment_id: int) -> RunRecord | None:
    details = {
        "dataset_id": data_inst.c.did,
        "dataset": dataset.c.name,
        "rows": data_inst.c.description,
        "version": learner.c.version,
        "is_default": learner_inst.c.default,
        "learner_seed": experiment.c.seed,
        "method": eval_meth_inst.c.description,
        "folds": eval_meth_inst.c.folds,
        "made": experiment.c.origin,
        "machine": machine.c.description,
        "speed_factor": machine.c.speed_factor,
        "time_limit": experiment.c.time_limit,
        "created_at": experiment.c.created_at,
        "has_predictions": exists().where(prediction.c.eid == experiment.c.eid),
    }
    labelled = (column.label(f"its_{field}") for field, column in details.items())
    query = select(*_RESULT, learner_inst.c.settings, eval_meth_parval.c.value, *labelled)
    query = query.select_from(RUNS.join(eval_meth_parval).outerjoin(machine))
    query = query.where(has_id(experiment.c.eid, experiment_id), eval_meth_parval.c.param == "seed")
    if (run := connection.execute(query).mappings().first()) is None:
        return None
    return RunRecord(
        result=_result(run),
        settings=json.loads(run["settings"]),
        fold_seed=int(run["value"]),
        **{field: run[f"its_{field}"] for field in details},
    )


def predictions(connection: Connection, experiment_id: int) -> list[Json]:
    query = select(*list(prediction.c)[1:]).where(has_id(prediction.c.eid, experiment_id))
    return [row._asdict() for row in connection.execute(query.order_by(*prediction.c["repeat", "inst"]))]


def _result(run: RowMapping) -> AlgorithmResult:
    scores, is_external = None, run["origin"] == "external"
    if run["status"] == "ok" and not is_external:
        values = {field: run[column] for field, column in COLUMN_OF_SCORE.items()}
        spread = {metric: run[each] for metric, each in COLUMN_OF_SPREAD.items() if run[each] is not None}
        scores = Scores(confusion=tuple(map(tuple, run["conf_mat"])), spread=spread, **values)
    return AlgorithmResult(
        algorithm=run["name"],
        status=run["status"],
        reason=run["reason"],
        scores=scores,
        reported={name: run[name] for name in METRICS if run[name] is not None} if is_external else None,
        seconds=run["cputime"],
        experiment_id=run["eid"],
        time_limit=run["time_limit"],
        log_loss=run["log_loss"],
    )


def own_dataset_ids(connection: Connection) -> set[int]:
    """Those that the user has added or generated, and so have no shipped runs."""
    return set(connection.scalars(select(dataset.c.did).where(dataset.c.origin != "corpus")))
