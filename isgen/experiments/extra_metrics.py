"""Metrics that are computed afterwards, from stored predictions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isgen.errors import InputError
from isgen.experiments.metrics import log_loss
from isgen.experiments.versions import imported
from isgen.lazy import pd
from isgen.text import chosen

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
