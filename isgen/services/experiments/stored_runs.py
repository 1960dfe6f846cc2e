"""Single experiments: their full records, running them again, and new metrics from their predictions."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pandas as pd

from isgen._support.text import counted
from isgen.errors import InputError, IsgenError, NotFoundError
from isgen.evaluation.folds import Folding
from isgen.evaluation.metrics import EXTRA_METRICS, ExtraMetric, extra_metric
from isgen.evaluation.outcome import Failure, Outcome, Success, described
from isgen.evaluation.sandbox.runner import TIME_LIMIT, Sandbox
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.kinds import JobKind, Payload, Priority
from isgen.services.jobs.queue import Jobs
from isgen.space import PAPER_SPACE
from isgen.store import Database
from isgen.store.experiments import extra_scores, run_changes, run_queries
from isgen.store.experiments.records import RunRecord
from isgen.store.jobs import jobs
from isgen.store.jobs.claims import Keep
from isgen.store.questions.terms import MEASURES
from isgen.store.records import JobRecord

LISTED_ENDED = 20
_STORED_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class RunPredictions:
    frame: pd.DataFrame
    """The columns of the ``prediction`` table, without ``eid``."""
    reproduced: bool
    """False if they were recomputed and give another confusion matrix than the stored one."""


class Rerun(NamedTuple):
    outcome: Outcome
    reproduced: bool
    verdict: str


@dataclass(frozen=True)
class StoredRuns:
    database: Database
    datasets: Datasets
    algorithms: Algorithms

    def get(self, experiment_id: int) -> RunRecord:
        with self.database.read() as connection:
            record = run_queries.by_id(connection, experiment_id)
        if record is None:
            raise NotFoundError(f"There is no experiment {experiment_id}.")
        return record

    def extra_scores(self, experiment_id: int) -> dict[str, float | None]:
        with self.database.read() as connection:
            return extra_scores.of_experiment(connection, experiment_id)

    def predictions(self, experiment_id: int) -> RunPredictions:
        """A shipped run has none until it is first asked, or run again."""
        record = self.get(experiment_id)
        if record.has_predictions:
            return RunPredictions(self._stored(experiment_id), reproduced=True)
        if record.result.status != "ok":
            raise InputError(f"Experiment {experiment_id} has no predictions. {record.result.reason}")
        outcome, reproduced, verdict = self.rerun(experiment_id)
        if isinstance(outcome, Failure):
            raise IsgenError(verdict)
        assert outcome.predictions
        return RunPredictions(pd.DataFrame(run_changes.prediction_rows(outcome.predictions)), reproduced)

    def rerun(self, experiment_id: int, poll: Callable[[], None] = lambda: None) -> Rerun:
        """The stored result stays as it is. It gains the predictions, if they give its confusion matrix."""
        record = self.get(experiment_id)
        runnable = self.algorithms.runnable(record.result.algorithm)
        changed = {
            key: value
            for key, value in record.settings.items()
            if value != runnable.learner.defaults.get(key)
        }
        setup, table = runnable.make(changed, record.learner_seed), self.datasets.table(record.dataset_id)
        limit = max(record.time_limit or 0, TIME_LIMIT * (record.result.status == "ok"))
        with Sandbox() as sandbox:
            folding = Folding.described_as(record.folds)
            outcome = sandbox.run(
                setup, table, seed=record.fold_seed, folding=folding, time_limit=limit, poll=poll
            )
        reproduced, verdict = _compared(record, outcome)
        if reproduced and isinstance(outcome, Success) and outcome.predictions:
            with self.database.write() as connection:
                run_changes.add_predictions(connection, experiment_id, outcome.predictions)
        if setup.learner.version != record.version:
            verdict += f" It ran with {setup.learner.version}, and the stored run with {record.version}."
        return Rerun(outcome, reproduced, verdict)

    def score_all(
        self,
        metric: ExtraMetric,
        *,
        again: bool = False,
        on_share: Callable[[float], None] = lambda share: None,
    ) -> str:
        """Give a value to every experiment that has predictions and none yet, and say how it went."""
        if metric.name not in EXTRA_METRICS and any(metric.name == measure.key for measure in MEASURES):
            raise InputError(f"Every experiment has {metric.name} already. Give the function another name.")
        with self.database.write() as connection:
            if again:
                extra_scores.remove(connection, metric.name)
            due, skipped = (
                extra_scores.unscored(connection, metric.name),
                extra_scores.without_predictions(connection),
            )
        for start in range(0, len(due), _STORED_AT_ONCE):
            values = {}
            for eid in due[start : start + _STORED_AT_ONCE]:
                values[eid] = _value(metric, self._stored(eid), eid)
                on_share((start + len(values)) / len(due))
            with self.database.write() as connection:
                extra_scores.put(connection, metric.name, metric.higher_is_better, values)
        return (
            f"Computed {metric.name} for {counted(len(due), 'more experiment')}. Passed over {skipped:,} "
            "without predictions: a shipped run has them once it is rerun."
        )

    def _stored(self, experiment_id: int) -> pd.DataFrame:
        with self.database.read() as connection:
            return pd.DataFrame(run_queries.predictions(connection, experiment_id))


def _compared(record: RunRecord, outcome: Outcome) -> tuple[bool, str]:
    stored = record.result.scores
    if isinstance(outcome, Failure):
        same = outcome.status == record.result.status
        return (
            same,
            f"{'It ended in the same way' if same else 'It did not succeed this time'}. {outcome.reason}",
        )
    if stored is None:
        return False, f"It succeeded this time, with an accuracy of {outcome.scores.accuracy:.4f}."
    if outcome.scores.confusion == stored.confusion:
        return True, "Verified: the new run gives the same confusion matrix."
    return (
        False,
        f"The new run differs: its accuracy is {outcome.scores.accuracy:.4f}, not {stored.accuracy:.4f}.",
    )


def _value(metric: ExtraMetric, predictions: pd.DataFrame, experiment_id: int) -> float | None:
    if predictions.empty:  # It was removed meanwhile.
        return None
    try:
        value = float(metric.score(predictions))
    except Exception as error:
        raise InputError(f"{metric.name} failed on experiment {experiment_id}: {described(error)}") from None
    return value if math.isfinite(value) else None


class VerifyPayload(Payload):
    experiment: int


class ScorePayload(Payload):
    metric: str


@dataclass(frozen=True)
class RunJobs:
    """The same work for the page, which leaves it to the workers. What is under way is not queued again."""

    database: Database
    runs: StoredRuns
    algorithms: Algorithms
    queue: Jobs

    def verify(self, experiment_id: int) -> int:
        self.algorithms.runnable(self.runs.get(experiment_id).result.algorithm)
        payload = VerifyPayload(experiment=experiment_id).to_json()
        return self.queue.submit(JobKind.VERIFY, payload, priority=Priority.HIGH, unless_active=payload)

    def score(self, name: object) -> int:
        payload = ScorePayload(metric=extra_metric(name).name).to_json()
        return self.queue.submit(JobKind.SCORE, payload, priority=Priority.ASKED, unless_active=payload)

    def recent(self, kind: JobKind) -> list[JobRecord]:
        with self.database.read() as connection:
            return list(jobs.recent(connection, kind, LISTED_ENDED))


def run_verification(attempt: Attempt) -> Keep:
    experiment_id = VerifyPayload.from_json(attempt.claim.payload).experiment
    rerun = _stored_runs(attempt.database).rerun(experiment_id, partial(attempt.report, {}))
    attempt.progress = {"reproduced": rerun.reproduced, "verdict": rerun.verdict}
    return lambda connection: None


def run_scoring(attempt: Attempt) -> Keep:
    metric = extra_metric(ScorePayload.from_json(attempt.claim.payload).metric)
    runs = _stored_runs(attempt.database)
    verdict = runs.score_all(metric, on_share=lambda share: attempt.report({"share": share}))
    attempt.progress = {"verdict": verdict}
    return lambda connection: None


def _stored_runs(database: Database) -> StoredRuns:
    return StoredRuns(database, Datasets(database, PAPER_SPACE), Algorithms(database))
