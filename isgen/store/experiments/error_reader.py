"""Reading the table of every algorithm's error on every dataset."""

import json
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, Text, cast, func, select

from isgen._support.arrays import Floats
from isgen.evaluation.folds import STANDARD_SEED, used_counts
from isgen.evaluation.metrics import METRICS, Metric, effective_rows, majority_errors
from isgen.store import stamps
from isgen.store.experiments.instantiations import on_its_folds
from isgen.store.experiments.on_the_map import IS_SHOWN, map_algorithms
from isgen.store.experiments.records import ErrorTable
from isgen.store.experiments.run_queries import loss
from isgen.store.schema import (
    data_inst,
    dataset,
    eval_meth_inst,
    evaluation,
    experiment,
    learner,
    learner_inst,
)


class _Reading(NamedTuple):
    runs: Floats
    """Oldest first: the ids of the run, its dataset and its settings, whether it failed, and its error."""
    terms: object
    """What must stay the same, or else all runs are read again."""
    newest: int
    total: int
    """These two are of all experiments, read or not."""


class ErrorReader:
    """Keeps the runs that it has read, since the usual change only adds some. One thread may use it."""

    def __init__(self, metric: Metric, named: tuple[str, ...] = ()) -> None:
        self._metric, self._named = metric, named
        self._last: _Reading | None = None

    def table(self, snapshot: Connection) -> ErrorTable:
        """Of the map's algorithms, or the named ones. Where several versions have run, the latest counts."""
        metric, algorithms = self._metric, self._named or map_algorithms(snapshot)
        # Many datasets have the same class sizes, so these are read as text and worked out once.
        sizes = snapshot.execute(
            select(dataset.c.did, cast(dataset.c.class_counts, Text)).order_by(dataset.c.did)
        ).all()
        baseline = cache(lambda counts: majority_errors(json.loads(counts))[metric])
        size = cache(lambda counts: effective_rows(used_counts(json.loads(counts)), metric))
        dataset_ids = np.array([did for did, _ in sizes], dtype=np.int64)
        defaults = self._defaults(snapshot)
        _, dids, liids, has_failed, values = self._runs(snapshot, list(defaults)).T
        column_of = np.array([algorithms.index(name) for name in defaults.values()], dtype=np.int64)
        columns = column_of[np.searchsorted(list(defaults), liids)]
        errors = np.full((len(sizes), len(algorithms)), np.nan)
        failed = np.zeros(errors.shape, dtype=np.bool_)
        cells = np.searchsorted(dataset_ids, dids), columns
        failed[cells], errors[cells] = has_failed, values
        has_finished = np.isin(range(len(algorithms)), columns[has_failed == 0])
        scored = np.isfinite(errors).any(axis=0) | ~has_finished | (metric in METRICS)
        return ErrorTable(
            metric=metric,
            algorithms=tuple(compress(algorithms, scored)),
            unscored=tuple(compress(algorithms, ~scored)),
            dataset_ids=dataset_ids,
            errors=errors[:, scored],
            failed=failed[:, scored],
            baselines=np.array([baseline(counts) for _, counts in sizes]),
            sizes=np.array([size(counts) for _, counts in sizes]),
        )

    def _defaults(self, snapshot: Connection) -> dict[int, str]:
        """The algorithms' names, by the rising ids of their default settings."""
        wanted = learner.c.name.in_(self._named) if self._named else IS_SHOWN
        query = (
            select(learner_inst.c.liid, learner.c.name).join(learner).where(learner_inst.c.default, wanted)
        )
        return {row.liid: row.name for row in snapshot.execute(query.order_by(learner_inst.c.liid))}

    def _runs(self, snapshot: Connection, liids: list[int]) -> Floats:
        """Ids only rise, and no stored run changes but for a shipped one. So a count shows any removal."""
        terms, last = (liids, stamps.read(snapshot, "shipped_results")), self._last
        newest, total = snapshot.scalar(select(func.max(experiment.c.eid))) or 0, _count(snapshot)
        if last and last.terms == terms and last.total + _count(snapshot, after=last.newest) == total:
            runs = np.concatenate([last.runs, self._runs_after(snapshot, liids, last.newest)])
        else:
            runs = self._runs_after(snapshot, liids, 0)
        self._last = _Reading(runs, terms, newest, total)
        return runs

    def _runs_after(self, snapshot: Connection, liids: list[int], eid: int) -> Floats:
        ids = experiment.c.eid, data_inst.c.did, experiment.c.learner_inst
        query = select(*ids, experiment.c.status != "ok", loss(self._metric))
        query = query.select_from(
            experiment.join(data_inst).join(dataset).join(eval_meth_inst).outerjoin(evaluation)
        ).where(
            experiment.c.learner_inst.in_(liids),
            on_its_folds(),
            experiment.c.seed == STANDARD_SEED,
            experiment.c.eid > eid,
        )
        # In small parts, or the garbage collector would go through all the rows again and again.
        rows = chain.from_iterable(snapshot.execute(query).partitions(200))
        runs = np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, 5)
        return runs[np.argsort(runs[:, 0])]


def _count(snapshot: Connection, after: int = 0) -> int:
    query = select(func.count()).select_from(experiment)
    return snapshot.execute(query.where(experiment.c.eid > after) if after else query).scalar_one()
