"""What the experiment database gives: frozen values, with no tie to a connection."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen.errors import InputError
from isgen.evaluation.metrics import LACKED_BY, Metric, Scores

Status = Literal["ok", "failed", "timeout", "crashed", "missing"]
"""How a run ended. ``missing`` is one that has not been made, and is never stored."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ErrorTable:
    """One error of every algorithm, at its default settings, on every dataset."""

    metric: Metric
    algorithms: tuple[str, ...]
    dataset_ids: Ints
    """Every stored dataset, evaluated or not, in the order of their ids."""
    errors: Floats
    """Datasets by algorithms. NaN where the run failed or has not been made."""
    failed: Bools
    """Datasets by algorithms. True where the run raised, crashed or ran out of time."""
    baselines: Floats
    """For each dataset, the error of always naming its largest class."""
    sizes: Floats
    """For each dataset, the rows that decide how far chance moves this error."""
    unscored: tuple[str, ...] = ()
    """Algorithms on the map that are left out, since their runs have no such metric."""

    def refuse_if_unscored(self, algorithm: object) -> None:
        for name in self.unscored:
            if name.casefold() == str(algorithm).casefold():
                raise InputError(f"{name} {LACKED_BY[self.metric]}. Choose another metric or algorithm.")

    def has_all_of(self, algorithm: str) -> bool:
        """Whether it has run on every dataset."""
        tried = self.failed | np.isfinite(self.errors)
        return algorithm in self.algorithms and bool(tried[:, self.algorithms.index(algorithm)].all())


@dataclass(frozen=True, kw_only=True)
class AlgorithmResult:
    """The result of one algorithm's run on one dataset, or the reason why it has none."""

    algorithm: str
    status: Status
    reason: str | None = None
    """Why there are no scores, unless the run is just missing."""
    scores: Scores | None = None
    reported: dict[Metric, float] | None = None
    """Instead of scores, the errors of a run that was made elsewhere and imported."""
    seconds: float | None = None
    """Processor time to train and test on all folds."""
    experiment_id: int | None = None
    time_limit: float | None = None
    log_loss: float | None = None

    def could_finish_in(self, time_limit: float) -> bool:
        """Whether this timed out under a shorter limit."""
        return self.status == "timeout" and time_limit > (self.time_limit or 0)

    def error(self, metric: Metric = "error") -> float | None:
        """Lower is better, so for AUC this is 1 − AUC."""
        if self.scores is None:
            return (self.reported or {}).get(metric)
        if metric == "auc":
            return None if self.scores.auc is None else 1 - self.scores.auc
        return self.log_loss if metric == "log_loss" else float(getattr(self.scores, metric))

    def spread(self, metric: Metric = "error") -> float | None:
        """The standard deviation over the test folds, if it is known."""
        return self.scores.spread.get(metric) if self.scores else None


@dataclass(frozen=True, kw_only=True)
class DatasetResults:
    """The results of several algorithms on one dataset."""

    dataset_id: int
    results: tuple[AlgorithmResult, ...]
    """In the map's order, for each algorithm that has run or that a worker can run."""
    baselines: dict[Metric, float]
    notes: tuple[str, ...]
    """Sentences on a sample that was taken and on classes too small for every fold."""
    pending: bool
    """Whether a job to evaluate the dataset is queued or running."""
    unavailable: tuple[str, ...] = ()
    """The map's algorithms that cannot run. The notes say why."""

    def ranked(self, metric: Metric = "error") -> list[AlgorithmResult]:
        """Best first, and those without a number last."""
        return sorted(self.results, key=lambda each: (each.error(metric) is None, each.error(metric) or 0.0))


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """A result, with what it takes to make it again."""

    result: AlgorithmResult
    version: str
    settings: dict[str, object]
    is_default: bool
    learner_seed: int
    dataset_id: int
    dataset: str
    rows: str
    """All of them, or which sample."""
    method: str
    folds: str
    """The method without its seed."""
    fold_seed: int
    made: Literal["shipped", "local", "external"]
    machine: str | None
    speed_factor: float | None
    time_limit: float | None
    created_at: float
    has_predictions: bool
