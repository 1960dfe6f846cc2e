"""Running classifiers on stored datasets, at once or as a job."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import pandas as pd

from isgen.errors import InputError, IsgenError
from isgen.experiments.folds import STANDARD_SEED
from isgen.experiments.naming import setups_named
from isgen.experiments.outcome import Failure
from isgen.experiments.sandbox import TIME_LIMIT, Sandbox
from isgen.experiments.setups import Setup
from isgen.learners import learner_named
from isgen.services.attempt import Attempt, StoppedError
from isgen.services.datasets import Datasets
from isgen.services.errors import NotFoundError
from isgen.services.jobs import EVALUATE, Jobs, queue_evaluation
from isgen.services.recipes import Recipes
from isgen.services.results import dataset_results
from isgen.space import PAPER_SPACE
from isgen.store import Database, dataset_changes, experiment_changes, experiments, jobs
from isgen.store.claims import Keep
from isgen.store.result_records import AlgorithmResult, DatasetResults, ExperimentRecord


@dataclass(frozen=True, eq=False)
class RunPredictions:
    frame: pd.DataFrame
    """The columns of the ``prediction`` table, without ``eid``."""
    reproduced: bool
    """False if they were recomputed and give another confusion matrix than the stored one."""


@dataclass(frozen=True)
class Evaluator:
    database: Database
    datasets: Datasets
    queue: Jobs

    def version(self) -> str:
        """Changes whenever an evaluation is queued or ends."""
        with self.database.read() as connection:
            return jobs.version(connection, EVALUATE)

    def submit(self, dataset_id: int) -> int:
        """Queue the map's missing runs on a dataset, or return the id of the job that already has them."""
        with self.database.write() as connection:
            dataset_changes.begin_change(connection)
            self.datasets.get(dataset_id)
            job_id = jobs.active_on(connection, EVALUATE, dataset_id)
            job_id = job_id or queue_evaluation(connection, dataset_id)
        self.queue.wake()
        return job_id

    def evaluate(
        self,
        dataset_id: int,
        setups: Sequence[Setup],
        *,
        seed: int = STANDARD_SEED,
        time_limit: float = TIME_LIMIT,
        retry: bool = False,
        on_run: Callable[[str], None] = lambda algorithm: None,
    ) -> DatasetResults:
        """Make the runs that are not stored yet, on the folds of ``seed``. ``retry`` repeats failed ones."""
        record = self.datasets.get(dataset_id)
        results = []
        with Sandbox() as sandbox:
            runs = _Runs(self.datasets, dataset_id, sandbox, seed, time_limit)
            for result in runs.make(setups, retry=retry):
                results.append(result)
                on_run(result.algorithm)
        return dataset_results(record, results)

    def predictions(self, experiment_id: int) -> RunPredictions:
        """A shipped run has none until it is first asked. They are kept if they reproduce its result."""
        with self.database.read() as connection:
            record = experiments.by_id(connection, experiment_id)
            stored = experiments.predictions(connection, experiment_id)
        if record is None:
            raise NotFoundError(f"There is no experiment {experiment_id}.")
        if stored:
            return RunPredictions(pd.DataFrame(stored), reproduced=True)
        return self._recompute(experiment_id, record)

    def _recompute(self, experiment_id: int, record: ExperimentRecord) -> RunPredictions:
        if record.result.scores is None:
            raise InputError(f"Experiment {experiment_id} has no predictions. {record.result.reason}")
        built_in = learner_named(record.result.algorithm)  # A name from the database never imports code.
        (setup,) = setups_named([built_in.name], record.settings, record.learner_seed)
        with Sandbox() as sandbox:
            outcome = sandbox.run(setup, self.datasets.table(record.dataset_id), seed=record.fold_seed)
        if isinstance(outcome, Failure):
            raise IsgenError(f"Experiment {experiment_id} could not be run again. {outcome.reason}")
        assert outcome.predictions
        reproduced = outcome.scores.confusion == record.result.scores.confusion
        if reproduced:
            with self.database.write() as connection:
                experiment_changes.add_predictions(connection, experiment_id, outcome.predictions)
        return RunPredictions(
            pd.DataFrame(experiment_changes.prediction_rows(outcome.predictions)), reproduced
        )


@dataclass(frozen=True)
class _Runs:
    """Runs on one dataset. Each is stored as it ends, so stopping loses only the one under way."""

    datasets: Datasets
    dataset_id: int
    sandbox: Sandbox
    seed: int = STANDARD_SEED
    time_limit: float = TIME_LIMIT

    def make(
        self, setups: Sequence[Setup], *, retry: bool = False, poll: Callable[[], None] = lambda: None
    ) -> Iterator[AlgorithmResult]:
        table = cache(partial(self.datasets.table, self.dataset_id))
        for setup in setups:
            result = self._stored(setup)
            if result is None or (retry and result.status != "ok"):
                outcome = self.sandbox.run(
                    setup, table(), seed=self.seed, time_limit=self.time_limit, poll=poll
                )
                with self.datasets.database.write() as connection:
                    experiment_changes.add(
                        connection,
                        self.dataset_id,
                        setup,
                        outcome,
                        seed=self.seed,
                        time_limit=self.time_limit,
                    )
                result = self._stored(setup)
            if result is None:
                raise NotFoundError("The dataset was removed while it was being evaluated.")
            yield result

    def _stored(self, setup: Setup) -> AlgorithmResult | None:
        with self.datasets.database.read() as connection:
            return experiments.find(connection, self.dataset_id, setup, self.seed)


def run_job(attempt: Attempt) -> Keep:
    dataset_id = attempt.claim.dataset_id
    if dataset_id is None:
        raise StoppedError
    setups = setups_named()
    progress = {"done": 0, "total": len(setups)}
    report = partial(attempt.report, progress)
    datasets = Datasets(attempt.database, PAPER_SPACE)
    runs = _Runs(datasets, dataset_id, attempt.sandbox)
    try:
        if datasets.get(dataset_id).generation:
            Recipes(attempt.database, datasets).study(dataset_id, poll=report)
        for _ in runs.make(setups, poll=report):
            progress["done"] += 1
            report()
    except NotFoundError:
        raise StoppedError from None
    return lambda connection: dataset_id
