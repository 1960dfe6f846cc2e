"""Running classifiers on stored datasets, at once or as a job."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from isgen._support.console import progress_bar
from isgen.data import Dataset
from isgen.errors import NotFoundError
from isgen.evaluation.folds import STANDARD_SEED, Folding, cost
from isgen.evaluation.foreign import Code
from isgen.evaluation.metrics import METRICS
from isgen.evaluation.outcome import Outcome
from isgen.evaluation.sandbox.runner import (
    TIME_LIMIT,
    Poll,
    Sandbox,
    check_processes,
    check_time_limit,
    in_sandboxes,
)
from isgen.evaluation.setups import Setup
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.availability import passing_over_unavailable
from isgen.services.experiments.results import dataset_results
from isgen.services.generation.recipes import Recipes
from isgen.services.jobs.attempt import Attempt, StoppedError
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.services.jobs.outages import LongOutageError, outlast_outage
from isgen.services.jobs.queue import Jobs, queue_evaluation
from isgen.space import PAPER_SPACE
from isgen.store import Database, stamps
from isgen.store.datasets import dataset_changes
from isgen.store.experiments import run_changes, run_queries
from isgen.store.experiments.records import AlgorithmResult, DatasetResults
from isgen.store.jobs import jobs
from isgen.store.jobs.claims import Keep
from isgen.store.records import DatasetRecord


@dataclass(frozen=True)
class MissingRuns:
    """Runs on one dataset. Each is stored as it ends, so stopping loses only the one under way.

    A run that timed out is made again if the limit is now longer, and with ``retry`` any that failed.
    An outage of the database is waited out.
    """

    database: Database
    datasets: Datasets
    dataset_id: int
    seed: int = STANDARD_SEED
    time_limit: float = TIME_LIMIT
    retry: bool = False

    def make(self, setup: Setup, sandbox: Sandbox, poll: Callable[[], None]) -> AlgorithmResult:
        result = outlast_outage(lambda: self._stored(setup), poll)
        if (
            result is None
            or (self.retry and result.status != "ok")
            or result.could_finish_in(self.time_limit)
        ):
            table, folding = outlast_outage(lambda: self._table, poll)
            outcome = sandbox.run(
                setup, table, seed=self.seed, folding=folding, time_limit=self.time_limit, poll=poll
            )
            result = outlast_outage(lambda: self._store(setup, outcome), poll)
        if result is None:
            raise NotFoundError("The dataset was removed while it was being evaluated.")
        return result

    @cached_property
    def _table(self) -> tuple[Dataset, Folding]:
        return self.datasets.table(self.dataset_id), self.datasets.get(self.dataset_id).folding

    def _store(self, setup: Setup, outcome: Outcome) -> AlgorithmResult | None:
        with self.database.write() as connection:
            run_changes.add(
                connection, self.dataset_id, setup, outcome, seed=self.seed, time_limit=self.time_limit
            )
        return self._stored(setup)

    def _stored(self, setup: Setup) -> AlgorithmResult | None:
        with self.database.read() as connection:
            return run_queries.find(connection, self.dataset_id, setup, self.seed)


@dataclass(frozen=True)
class Evaluator:
    """The service that cross-validates classifiers on stored datasets, and stores the runs."""

    database: Database
    datasets: Datasets
    queue: Jobs

    def version(self) -> str:
        """Changes whenever an evaluation is queued or ends."""
        with self.database.read() as connection:
            return jobs.version_of_kind(connection, JobKind.EVALUATE)

    def submit(self, dataset_id: int) -> int:
        """Queue the map's missing runs on a dataset, or return the id of the job that already has them."""
        with self.database.write() as connection:
            dataset_changes.begin_change(connection)
            self.datasets.get(dataset_id)
            job_id = jobs.active_on(connection, JobKind.EVALUATE, dataset_id)
            job_id = job_id or queue_evaluation(connection, dataset_id)
        self.queue.wake()
        return job_id

    def waits_for(self, dataset_id: int) -> str | None:
        """A sentence that says what a dataset's evaluation waits for. None unless one is queued."""
        with self.database.read() as connection:
            job_id = jobs.active_on(connection, JobKind.EVALUATE, dataset_id)
        return None if job_id is None else self.queue.waits_for(job_id)

    def watch(self, algorithms: list[str]) -> None:
        """Have evaluations run these first, since a page is coloured by them."""
        if algorithms != _watched(self.database):
            with self.database.write() as connection:
                stamps.watch(connection, algorithms)

    def evaluate(
        self,
        dataset_id: int,
        setups: Sequence[Setup],
        *,
        seed: int = STANDARD_SEED,
        time_limit: float = TIME_LIMIT,
        retry: bool = False,
        processes: int | None = None,
        on_run: Callable[[str], None] = lambda algorithm: None,
    ) -> DatasetResults:
        """Make the runs that are not stored yet, on the folds of ``seed``. ``retry`` repeats failed ones."""
        record = self.datasets.get(dataset_id)
        runs = MissingRuns(self.database, self.datasets, dataset_id, seed, time_limit, retry)
        results: dict[int, AlgorithmResult] = {}

        def work(index: int, sandbox: Sandbox, poll: Poll) -> None:
            results[index] = runs.make(setups[index], sandbox, poll)
            on_run(results[index].algorithm)

        # The slow ones come last in the catalogue, and would keep one core busy after the others are done.
        with _saying_how_to_go_on():
            in_sandboxes(reversed(range(len(setups))), work, processes)
        return dataset_results(record, [results[index] for index in range(len(setups))])

    def evaluate_all(
        self,
        setups: Sequence[Setup],
        records: Sequence[DatasetRecord],
        *,
        seed: int = STANDARD_SEED,
        processes: int | None = None,
        time_limit: float = TIME_LIMIT,
        retry: bool = False,
        on_run: Callable[[DatasetRecord, AlgorithmResult], None],
    ) -> None:
        """As ``evaluate``, on many datasets at a time and the cheapest first."""

        def work(record: DatasetRecord, sandbox: Sandbox, poll: Poll) -> None:
            runs = MissingRuns(self.database, self.datasets, record.id, seed, time_limit, retry)
            with suppress(NotFoundError):
                for setup in setups:
                    on_run(record, runs.make(setup, sandbox, poll))

        in_sandboxes(sorted(records, key=cost), work, processes)

    def add_and_run(
        self,
        setup: Setup,
        code: Code | None,
        datasets: Sequence[str] | None,
        *,
        processes: int | None,
        time_limit: float,
        retry: bool,
    ) -> pd.DataFrame:
        """Put a user's classifier on the map, run it on the datasets, and give a row for each."""
        check_time_limit(time_limit)
        check_processes(processes)
        records = self.datasets.with_rows(datasets)
        Algorithms(self.database).add(setup, code)
        return self.errors_by_dataset(setup, records, processes=processes, time_limit=time_limit, retry=retry)

    def errors_by_dataset(
        self, setup: Setup, records: Sequence[DatasetRecord], **options: Any
    ) -> pd.DataFrame:
        """The options are those of ``evaluate_all``. Stored runs are only read, which is how it resumes."""
        rows: dict[str, dict[str, object]] = {}
        with progress_bar(len(records), setup.learner.name) as advance, _saying_how_to_go_on():

            def keep(record: DatasetRecord, result: AlgorithmResult) -> None:
                errors: dict[str, object] = {metric: result.error(metric) for metric in METRICS}
                ending = {"seconds": result.seconds, "status": result.status, "reason": result.reason}
                rows[record.name] = errors | ending
                advance(record.name)

            self.evaluate_all([setup], records, on_run=keep, **options)
        frame = pd.DataFrame.from_dict(rows, orient="index")
        return frame.astype(dict.fromkeys((*METRICS, "seconds"), float)).sort_index().rename_axis("dataset")


@contextmanager
def _saying_how_to_go_on() -> Iterator[None]:
    try:
        yield
    except LongOutageError as error:
        advice = "The runs that ended before are stored. Once it is back, repeat this to make the rest."
        raise LongOutageError(f"{error} {advice}") from error


def run_job(attempt: Attempt) -> Keep:
    dataset_id = attempt.claim.dataset_id
    if dataset_id is None:
        raise StoppedError
    waiting = {each.learner.name: each for each in Algorithms(attempt.database).map_setups()}
    progress = {"done": 0, "total": len(waiting)}
    report = partial(attempt.report, progress)
    datasets = Datasets(attempt.database, PAPER_SPACE)
    runs = MissingRuns(attempt.database, datasets, dataset_id)

    def run(name: str) -> None:
        setup = waiting.pop(name)
        with attempt.sandbox_for([setup]) as sandbox, passing_over_unavailable(attempt, setup.learner):
            runs.make(setup, sandbox, report)
        progress["done"] += 1
        report()

    def run_watched() -> None:
        for name in _watched(attempt.database):
            if name in waiting:
                run(name)

    try:
        run_watched()
        attempt.step_down({Priority.RAISED: Priority.NORMAL, Priority.POSTPONED: Priority.LOW}, progress)
        if datasets.get(dataset_id).generation:
            Recipes(attempt.database, datasets).study(dataset_id, poll=report)
        while waiting:
            run(next(iter(waiting)))
            run_watched()
    except NotFoundError:
        raise StoppedError from None
    return lambda connection: dataset_id


def _watched(database: Database) -> list[str]:
    with database.read() as connection:
        return stamps.watched(connection)
