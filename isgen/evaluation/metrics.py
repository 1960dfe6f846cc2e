"""The scores of a run, and the further metrics that can be computed from its predictions."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats, Ints
from isgen._support.text import chosen
from isgen.errors import InputError
from isgen.evaluation.versions import imported

Metric = Literal["error", "weighted_error", "balanced_error", "auc", "log_loss"]
"""By which algorithms are compared. AUC counts as 1 − AUC, so that lower is better in all."""
ALL_METRICS: tuple[Metric, ...] = get_args(Metric)
METRICS: tuple[Metric, ...] = ("weighted_error", "error", "balanced_error")
"""The errors, in the order of a suite's columns. Every run has them, since they need only a named class."""
LACKED_BY = {"auc": "gives only hard votes", "log_loss": "gives no probabilities"}

_LEAST_PROBABILITY = 1e-15

Cell = tuple[int, int, int]
"""A true class, a predicted class and how many rows have that pair."""


@dataclass(frozen=True, kw_only=True)
class Scores:
    """The scores of one run. Averages over classes leave out any class that has no rows."""

    accuracy: float
    error: float
    weighted_error: float
    """Each class's false positives and negatives over all rows, weighted by the class's share."""
    balanced_error: float
    mean_absolute_error: float
    """The mean distance of a class's probability from 0 or 1, over rows and classes."""
    kappa: float
    f1: float
    """The plain mean over classes."""
    auc: float | None
    """The mean over the folds of each class against the rest, weighted by class size.

    None if the classifier only names a class.
    """
    confusion: tuple[Cell, ...]
    """The cells of the confusion matrix that are not zero, summed over the repeats."""
    pooled_auc: float | None = None
    """Only runs of earlier releases have it. Ranking the rows of all folds together biases it downwards."""
    spread: dict[Metric, float] = field(default_factory=dict)
    """Each metric's standard deviation over the test folds. Runs of earlier releases have none."""


class FoldAnswers(NamedTuple):
    """What a classifier said of one test fold's rows."""

    actual: Ints
    predicted: Ints
    probabilities: Floats
    """Rows by classes."""
    ranking: Floats | None
    """Shaped as ``probabilities``. It orders the rows for each class's AUC."""

    @property
    def confusion(self) -> list[list[int]]:
        classes = self.probabilities.shape[1]
        pairs, counts = np.unique(self.actual * classes + self.predicted, return_counts=True)
        return list(np.column_stack([*np.divmod(pairs, classes), counts]).tolist())

    @property
    def of_actual(self) -> Floats:
        """The probability that each row's true class was given."""
        return self.probabilities[np.arange(len(self.actual)), self.actual]


def joined(folds: Sequence[FoldAnswers]) -> FoldAnswers:
    actual, predicted, probabilities, _ = zip(*folds, strict=True)
    return FoldAnswers(np.concatenate(actual), np.concatenate(predicted), np.concatenate(probabilities), None)


def score(folds: Sequence[FoldAnswers], *, are_votes: bool = False) -> Scores:
    """Score the folds' predictions. With ``are_votes``, the probabilities only name the predicted class."""
    whole = joined(folds)
    each = [scores_of(fold.confusion, 0.0, None) for fold in folds]
    by_fold: dict[Metric, list[float]] = {name: [getattr(fold, name) for fold in each] for name in METRICS}
    by_fold["log_loss"] = [] if are_votes else [log_loss(fold.of_actual) for fold in folds]
    aucs = [auc(fold.actual, fold.ranking) for fold in folds if fold.ranking is not None]
    by_fold["auc"] = [value for value in aucs if value is not None] if len(aucs) == len(folds) else []
    distance = float(2 * (1 - whole.of_actual).sum() / whole.probabilities.size)
    scores = scores_of(whole.confusion, distance, float(np.mean(by_fold["auc"])) if by_fold["auc"] else None)
    spread = {name: float(np.std(values, ddof=1)) for name, values in by_fold.items() if len(values) > 1}
    return replace(scores, spread=spread)


def scores_of(confusion: Sequence[Sequence[int]], mean_absolute_error: float, auc: float | None) -> Scores:
    """Complete the two scores that need probabilities with those that follow from the confusion matrix."""
    cells = tuple((true, predicted, count) for true, predicted, count in confusion)
    actual, named, hits = ([0] * (1 + max(max(cell[:2]) for cell in cells)) for _ in range(3))
    for true, predicted, count in cells:
        actual[true] += count
        named[predicted] += count
        hits[true] += count * (true == predicted)
    classes = [each for each in zip(actual, named, hits, strict=True) if each[0]]
    total = sum(actual)
    accuracy, chance = sum(hits) / total, sum(rows * calls for rows, calls, _ in classes) / total**2
    return Scores(
        accuracy=accuracy,
        error=(total - sum(hits)) / total,
        weighted_error=sum(rows * (rows + calls - 2 * right) for rows, calls, right in classes) / total**2,
        balanced_error=1 - sum(right / rows for rows, _, right in classes) / len(classes),
        mean_absolute_error=mean_absolute_error,
        kappa=(accuracy - chance) / (1 - chance) if chance < 1 else math.nan,
        f1=sum(2 * right / (rows + calls) for rows, calls, right in classes) / len(classes),
        auc=auc,
        confusion=cells,
    )


def log_loss(of_actual: Floats) -> float:
    """From the probability that each row's true class was given."""
    return float(-np.log(np.maximum(of_actual, _LEAST_PROBABILITY)).mean())


def majority_errors(class_counts: Sequence[int]) -> dict[Metric, float]:
    """The errors of always naming the largest class, with the classes' shares as probabilities."""
    total, largest = sum(class_counts), max(class_counts)
    others = sum(count**2 for count in class_counts) - largest**2
    return {
        "weighted_error": (largest * (total - largest) + others) / total**2,
        "error": (total - largest) / total,
        "balanced_error": 1 - 1 / sum(count > 0 for count in class_counts),
        "auc": 0.5,
        "log_loss": -sum(count / total * math.log(count / total) for count in class_counts if count),
    }


def effective_rows(class_counts: Sequence[int], metric: Metric) -> float:
    """The rows over which a plain error is as noisy. Where classes weigh the same, the rare ones decide."""
    counts = [count for count in class_counts if count]
    if metric in ("balanced_error", "auc"):
        return len(counts) ** 2 / sum(1 / count for count in counts)
    return sum(counts)


def majority_scores(class_counts: Sequence[int]) -> Scores:
    largest = int(np.argmax(class_counts))
    distance = 2 * majority_errors(class_counts)["error"] / len(class_counts)
    return scores_of([(label, largest, count) for label, count in enumerate(class_counts)], distance, 0.5)


def auc(y: Ints, ranking: Floats) -> float | None:
    """The AUC of one fold, or None if it holds a single class."""
    if len(labels := np.unique(y)) < 2:
        return None
    weighted = 0.0
    for label in labels:
        own, rest = ranking[y == label, label], np.sort(ranking[y != label, label])
        twice_below = np.searchsorted(rest, own, "left") + np.searchsorted(rest, own, "right")
        weighted += twice_below.sum() / (2 * len(rest))
    return float(weighted / len(y))


Scorer = Callable[["pd.DataFrame"], float]
"""Takes one run's rows of the ``prediction`` table."""


class ExtraMetric(NamedTuple):
    name: str
    higher_is_better: bool
    score: Scorer


def _are_votes(rows: pd.DataFrame) -> bool:
    return bool(rows.prob_predicted.min() == 1)


def _log_loss(rows: pd.DataFrame) -> float:
    return np.nan if _are_votes(rows) else log_loss(rows.prob_actual.to_numpy())


def _brier(rows: pd.DataFrame) -> float:
    if _are_votes(rows):
        return np.nan
    squares = np.array([sum(share**2 for share in shares.values()) for shares in rows.probabilities])
    return float((squares - 2 * rows.prob_actual + 1).mean())


def _matthews(rows: pd.DataFrame) -> float:
    from sklearn.metrics import matthews_corrcoef

    return float(matthews_corrcoef(rows.actual, rows.predicted))


def _worst_recall(rows: pd.DataFrame) -> float:
    return float((rows.actual == rows.predicted).groupby(rows.actual).mean().min())


EXTRA_METRICS: Mapping[str, ExtraMetric] = {
    each.name: each
    for each in (
        ExtraMetric("log_loss", False, _log_loss),
        ExtraMetric("brier", False, _brier),
        ExtraMetric("mcc", True, _matthews),
        ExtraMetric("worst_recall", True, _worst_recall),
    )
}


def extra_metric(name: object) -> ExtraMetric:
    return EXTRA_METRICS[chosen(name, list(EXTRA_METRICS), "metric")]


def own_metric(source: str, higher_is_better: bool) -> ExtraMetric:
    """Import a metric named ``module:function``. Such a name must never come from a browser."""
    function = imported(source, Path.cwd())
    if not callable(function):
        raise InputError(f"{source!r} is not a function.")
    return ExtraMetric(source.partition(":")[2], higher_is_better, function)
