"""Storing the runs that isgen ships, one part at a time."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from sqlalchemy import JSON, ColumnElement, Connection, Double, Table, bindparam, exists, func, select
from sqlalchemy.exc import DBAPIError

from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.outcome import Success
from isgen.evaluation.setups import Instantiation, LearnerInfo, settings_with
from isgen.evaluation.shipped import SHOWCASE, CorpusResults, CorpusRun
from isgen.store.clock import Now
from isgen.store.experiments import instantiations, run_changes
from isgen.store.experiments.instantiations import FoldedDataset
from isgen.store.experiments.run_changes import KEY
from isgen.store.records import Json
from isgen.store.schema import (
    COLUMN_OF_SPREAD,
    data_inst,
    dataset,
    evaluation,
    experiment,
    learner,
    learner_inst,
    prediction,
)

_Key = tuple[int, ...]


@dataclass(frozen=True)
class ShippedWriter:
    """Keeps the settings that it has worked out, since every swept table has the same."""

    _settings: dict[tuple[str, str, str], Instantiation] = field(default_factory=dict)

    def put(self, connection: Connection, part: CorpusResults) -> None:
        """Replace the part's runs. Those made here stay, and no run joins a table with other rows."""
        swept = next(iter(part.runs)).sweep if part.runs else ""
        run_changes.begin_change(connection, to_the_map=not swept)
        wanted, scope = self._keyed(connection, _without_taken_names(connection, part), swept), _scope(swept)
        _remove(connection, scope, {key for key, run in wanted.items() if isinstance(run.outcome, Success)})
        stored = _experiment_ids(connection, scope)
        _complete_scores(connection, {stored[key]: run for key, run in wanted.items() if key in stored})
        if runs := {key: run for key, run in wanted.items() if key not in stored}:
            _insert(connection, runs, scope)

    def _keyed(self, connection: Connection, part: CorpusResults, swept: str) -> dict[_Key, CorpusRun]:
        tables = (dataset.c.origin == "corpus") & ((dataset.c.name == swept) | (not swept))
        corpus = {(row.name, row.content_hash): row for row in run_changes.held_datasets(connection, tables)}
        runs = {
            key: (row, run)
            for key, run in part.runs.items()
            if (row := corpus.get((key.dataset, run.content_hash)))
        }
        folded: dict[tuple[int, str], FoldedDataset] = {}
        for key, (row, run) in runs.items():
            sizes = run.outcome.fold_sizes if isinstance(run.outcome, Success) else ()
            if sizes or (row.did, key.folds) not in folded:
                folded[row.did, key.folds] = FoldedDataset(row.did, row.class_counts, key.folds, sizes)
        diids = instantiations.data_inst_ids(connection, list(folded.values()), STANDARD_SEED)
        emiid = cache(lambda folds: instantiations.method_id(connection, folds, STANDARD_SEED))
        liids = self._learner_inst_ids(connection, part, swept)
        return {
            (diids[row.did], liids[key.learner, run.version][key.params], emiid(key.folds), key.seed): run
            for key, (row, run) in runs.items()
        }

    def _learner_inst_ids(
        self, connection: Connection, part: CorpusResults, swept: str
    ) -> dict[tuple[str, str | None], dict[str, int]]:
        """By learner and earlier version, and then by the changed parameters."""
        changes: dict[tuple[str, str | None], dict[str, None]] = {}
        for key, run in part.runs.items():
            changes.setdefault((key.learner, run.version), {})[key.params] = None
        for name in () if swept else part.learners:
            changes.setdefault((name, None), {})["{}"] = None
        liids = {}
        for (name, version), each in changes.items():
            info = replace(part.learners[name], version=version or part.learners[name].version)
            settings = [self._instantiation(info, params) for params in each]
            ids = instantiations.learner_inst_ids(connection, settings)
            liids[name, version] = dict(zip(each, ids, strict=True))
        return liids

    def _instantiation(self, info: LearnerInfo, params: str) -> Instantiation:
        if (key := (info.name, info.version, params)) not in self._settings:
            settings = settings_with(info, json.loads(params))
            self._settings[key] = Instantiation(learner=info, settings=settings, seed=0)
        return self._settings[key]


def _scope(swept: str) -> ColumnElement[bool]:
    """The experiments that a part is about, as ``RunKey.sweep`` sorts them."""
    at_defaults = experiment.c.learner_inst.in_(select(learner_inst.c.liid).where(learner_inst.c.default))
    on_table = experiment.c.data_inst.in_(
        select(data_inst.c.diid).join(dataset).where(dataset.c.name == (swept or SHOWCASE))
    )
    return on_table & ~at_defaults if swept else on_table | at_defaults


def _without_taken_names(connection: Connection, shipped: CorpusResults) -> CorpusResults:
    """A user's algorithm keeps its name when a built-in one of that name arrives."""
    added = connection.scalars(select(learner.c.name).where(learner.c.origin != "built-in"))
    taken = set(map(str.casefold, added))
    learners = {name: info for name, info in shipped.learners.items() if name.casefold() not in taken}
    return CorpusResults(learners, {key: run for key, run in shipped.runs.items() if key.learner in learners})


def _remove(connection: Connection, scope: ColumnElement[bool], unless: set[_Key]) -> None:
    """A run keeps its id if it is shipped again, or if the user has had its predictions computed."""
    query = select(experiment.c.eid, experiment.c.status, *experiment.c[KEY]).where(
        scope, experiment.c.origin == "shipped", ~exists().where(prediction.c.eid == experiment.c.eid)
    )
    runs = connection.execute(query)
    if gone := [{"gone": eid} for eid, status, *key in runs if status != "ok" or tuple(key) not in unless]:
        connection.execute(experiment.delete().where(experiment.c.eid == bindparam("gone")), gone)


def _complete_scores(connection: Connection, runs: Mapping[int, CorpusRun]) -> None:
    """Earlier releases shipped these runs without some of their scores."""
    later = ("log_loss", "auc", *COLUMN_OF_SPREAD.values())
    rows = [
        {f"new_{name}": value for name, value in run_changes.evaluation_row(eid, run.outcome).items()}
        for eid, run in runs.items()
        if isinstance(run.outcome, Success)
    ]
    if rows:
        filled = {
            name: func.coalesce(evaluation.c[name], bindparam(f"new_{name}", type_=Double)) for name in later
        }
        connection.execute(
            evaluation.update().where(evaluation.c.eid == bindparam("new_eid")).values(filled), rows
        )


def _insert(connection: Connection, runs: Mapping[_Key, CorpusRun], scope: ColumnElement[bool]) -> None:
    used_machines = dict.fromkeys(run.machine for run in runs.values())
    machines = {machine: instantiations.machine_id(connection, machine) for machine in used_machines}
    shared = {"created_at": connection.scalar(select(Now())), "origin": "shipped"}
    rows = [
        dict(zip(KEY, key, strict=True))
        | shared
        | run_changes.ending(run.outcome, machines[run.machine], run.time_limit)
        for key, run in runs.items()
    ]
    insert_all(connection, experiment, rows)
    eids = _experiment_ids(connection, scope)
    scores = [
        run_changes.evaluation_row(eids[key], run.outcome)
        for key, run in runs.items()
        if isinstance(run.outcome, Success)
    ]
    insert_all(connection, evaluation, scores)


def _experiment_ids(connection: Connection, scope: ColumnElement[bool]) -> dict[_Key, int]:
    query = select(experiment.c.eid, *experiment.c[KEY]).where(scope)
    return {tuple(key): eid for eid, *key in connection.execute(query)}


def insert_all(connection: Connection, table: Table, rows: Sequence[Json]) -> None:
    """The rows all have the same columns. PostgreSQL takes them by COPY, in far less time than by INSERT."""
    if not rows:
        return
    if connection.dialect.name != "postgresql":
        connection.execute(table.insert(), rows)
        return
    is_json = {name: isinstance(table.c[name].type, JSON) for name in rows[0]}
    statement = f"COPY {table.name} ({', '.join(is_json)}) FROM STDIN"
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        with connection.connection.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row([json.dumps(row[name]) if is_json[name] else row[name] for name in is_json])
    except driver_error as error:
        if connection.connection.closed:
            connection.invalidate()  # Otherwise the rollback would fail too, and hide the cause.
        raise DBAPIError.instance(statement, None, error, driver_error) from error
