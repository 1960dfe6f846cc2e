"""What the experiment database holds on the map's algorithms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd
from sqlalchemy import Connection

from isgen._support.text import counted
from isgen._support.validation import shown
from isgen.errors import InputError
from isgen.evaluation.folds import split_notes
from isgen.evaluation.metrics import ALL_METRICS, Metric, majority_errors
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments import availability
from isgen.services.experiments.shipped_loading import load_first_part, load_sweeps
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.services.jobs.queue import queue_evaluation
from isgen.services.memory import Memory
from isgen.store import Database, stamps
from isgen.store.datasets import dataset_queries
from isgen.store.experiments import algorithms, on_the_map, run_queries
from isgen.store.experiments.error_reader import ErrorReader
from isgen.store.experiments.records import AlgorithmResult, DatasetResults, ErrorTable
from isgen.store.jobs import jobs
from isgen.store.records import DatasetRecord


@dataclass(frozen=True)
class Results:
    """The service that reads the results of the map's algorithms on the stored datasets."""

    database: Database
    datasets: Datasets
    _tables: Memory[ErrorTable] = field(default_factory=Memory, init=False)
    _readers: dict[Metric, ErrorReader] = field(default_factory=dict, init=False)

    def version(self) -> str:
        """Changes with every change to a result or a dataset."""
        with self.database.read() as connection:
            return f"{stamps.read(connection, 'datasets')}-{stamps.read(connection, 'results')}"

    def runs_version(self) -> str:
        """Changes with any stored run, on the map or not, any extra score and any dataset."""
        with self.database.read() as connection:
            return f"{stamps.read(connection, 'datasets')}-{stamps.read(connection, 'experiments')}"

    def algorithms(self) -> tuple[str, ...]:
        """The names of those that the map shows."""
        with self.database.read() as connection:
            return on_the_map.map_algorithms(connection)

    def versions(self, names: Sequence[str], dataset_ids: Iterable[int]) -> dict[str, Counter[str]]:
        """By algorithm, how many of the runs that count on these datasets each version made."""
        with self.database.read() as connection:
            return run_queries.versions_used(connection, names, set(dataset_ids))

    def table(self, metric: Metric = "error", algorithms: tuple[str, ...] = ()) -> ErrorTable:
        """Of the algorithms that the map shows, unless others are named."""
        if metric not in ALL_METRICS:
            raise InputError(
                f"There is no metric {shown(metric)}.", f"Choose from `{'`, `'.join(ALL_METRICS)}`."
            )

        def read(reader: ErrorReader) -> ErrorTable:
            with self.database.snapshot() as connection:
                return reader.table(connection)

        if algorithms:
            return read(ErrorReader(metric, algorithms))
        reader = self._readers.setdefault(metric, ErrorReader(metric))
        return self._tables.get(metric, self.version, lambda: read(reader))

    def listed(self, algorithms: Sequence[str], datasets: Sequence[str], *, sweeps: bool) -> pd.DataFrame:
        """A row for each run at the defaults, or with ``sweeps`` at any settings."""
        ids = [self.datasets.named(name).id for name in datasets]
        if sweeps:
            load_sweeps(self.database)
        with self.database.read() as connection:
            return run_queries.listed_runs(connection, algorithms, ids, sweeps=sweeps)

    def of_dataset(self, dataset_id: int) -> DatasetResults:
        record = self.datasets.get(dataset_id)
        with self.database.read() as connection:
            has_job = jobs.active_on(connection, JobKind.EVALUATE, dataset_id) is not None
            results = run_queries.map_results(connection, dataset_id)
            unavailable = availability.unavailable(connection)
        troubles = {
            each.algorithm: unavailable[each.algorithm] for each in results if each.algorithm in unavailable
        }
        results = tuple(
            each for each in results if each.status != "missing" or each.algorithm not in troubles
        )
        pending = has_job and any(each.status == "missing" for each in results)
        found = dataset_results(record, results, pending=pending)
        return replace(found, notes=(*found.notes, *troubles.values()), unavailable=tuple(troubles))

    def unavailable(self, names: Iterable[str] | None = None) -> dict[str, str]:
        """Why built-in algorithms cannot run, by name: any of the catalogue, or of these."""
        with self.database.read() as connection:
            found = availability.unavailable(connection)
        return found if names is None else {name: found[name] for name in names if name in found}

    def added_algorithms(self) -> dict[str, bool]:
        """The user's own and the external ones, each with whether isgen has code to run it."""
        with self.database.read() as connection:
            return {each.learner.name: each.code is not None for each in algorithms.added(connection)}

    def external_algorithms(self) -> tuple[str, ...]:
        with self.database.read() as connection:
            return algorithms.external(connection)

    def notes_on_other_folds(self, names: Iterable[str]) -> list[str]:
        """For each of these algorithms whose results predate a change of some datasets' folds, a sentence."""
        with self.database.read() as connection:
            outdated = run_queries.only_on_other_folds(connection)
        return [
            f"{name}'s results on {counted(len(outdated[name]), 'dataset')} were made on earlier folds, and "
            "do not count until they are made again."
            for name in names
            if name in outdated
        ]

    def seed_corpus(self) -> None:
        """Store the shipped runs but for the sweeps, unless this database has these very ones."""
        load_first_part(self.database, self._queue_missing_runs)

    def _queue_missing_runs(self, connection: Connection) -> None:
        """A release with other runs may have other learners or folds. The job makes only what is missing."""
        runnable = {each.learner.name for each in algorithms.added(connection) if each.code}
        outdated = run_queries.only_on_other_folds(connection)
        refolded = {did for name in runnable for did in outdated.get(name, ())}
        for record in dataset_queries.every(connection, self.datasets.space):
            is_due = record.origin != "corpus" or record.id in refolded
            if is_due and not jobs.active_on(connection, JobKind.EVALUATE, record.id):
                queue_evaluation(connection, record.id, priority=Priority.LOWER)


def dataset_results(
    record: DatasetRecord, results: Iterable[AlgorithmResult], *, pending: bool = False
) -> DatasetResults:
    return DatasetResults(
        dataset_id=record.id,
        results=tuple(results),
        baselines=majority_errors(record.class_counts),
        notes=split_notes(record.class_counts, record.folding),
        pending=pending,
    )
