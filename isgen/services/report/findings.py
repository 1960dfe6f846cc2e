"""What the stored results say about one algorithm."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from isgen.arrays import Floats
from isgen.errors import InputError
from isgen.experiments.metrics import LACKED_BY, Metric
from isgen.features import FEATURES
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.results import Results
from isgen.services.experiments.rivals import Contest
from isgen.services.spaces.analysis import Analysis
from isgen.space.footprints.goodness import GoodRule
from isgen.space.ranks import Comparison, HeadToHead
from isgen.space.study import Study

RIVAL_COVERAGE = 0.9
"""A rival must have run on this share of the datasets, or it would cost all the others their rows."""
WORST = 10


class Cause(NamedTuple):
    title: str
    rho: float
    p: float
    values: Floats


class Loss(NamedTuple):
    dataset: str
    error: float
    rival: str
    rival_error: float


class Findings:
    def __init__(
        self,
        analysis: Analysis,
        algorithms: Algorithms,
        datasets: Datasets,
        results: Results,
        name: str,
        metric: Metric = "weighted_error",
        threshold: float = 0.2,
        *,
        generated: bool = False,
        rivals: Sequence[str] = (),
    ) -> None:
        self.name = algorithms.known(name)
        wanted = _named_rivals(rivals, self.name, algorithms)
        compared = tuple(dict.fromkeys((*(wanted or results.algorithms()), self.name)))
        self.study = study = analysis.study_of(compared, metric, generated=generated)
        for each in (self.name, *wanted):
            _check_results(each, study, metric)
        self.versions = results.versions()
        self.metric, self.generated, self.rule = metric, generated, GoodRule(threshold=threshold)
        self.added = algorithms.added()
        tried = study.tried[:, study.algorithms.index(self.name)]
        usual = study.tried[tried].sum(axis=0) >= RIVAL_COVERAGE * tried.sum()
        usual = usual & ~study.stalled | np.isin(study.algorithms, (self.name, *wanted))
        self.rows = np.flatnonzero(tried & study.tried[:, usual].all(axis=1))
        self.algorithms = [each for each, kept in zip(study.algorithms, usual, strict=True) if kept]
        self.left_out = [each for each in study.algorithms if each not in self.algorithms]
        self.stalled = [each for each in self.left_out if each in study.unavailable]
        self.own = self.algorithms.index(self.name)
        self.comparison = Comparison(study.errors[self.rows][:, usual], study.families[self.rows])
        self.contest = Contest(self.name, self.algorithms, self.comparison)
        assert study.ids is not None
        self._ids, self._datasets, self._results = study.ids[self.rows], datasets, results

    @cached_property
    def shortfalls(self) -> Floats:
        return self.comparison.shortfalls(self.own)

    @cached_property
    def causes(self) -> list[Cause]:
        """The features and sizes by how closely they go with the shortfall."""
        points = self._datasets.points()
        sizes = np.log10(
            np.c_[points.rows, points.attributes, points.classes][np.searchsorted(points.ids, self._ids)]
        )
        titles = [each.title for each in FEATURES] + [
            f"{size} (log₁₀)" for size in ("Rows", "Attributes", "Classes")
        ]
        found = [
            Cause(title, *link, values)
            for title, values in zip(titles, np.c_[self.study.features[self.rows], sizes].T, strict=True)
            if (link := self.comparison.correlation(values, self.shortfalls))
        ]
        return sorted(found, key=lambda cause: -abs(cause.rho))

    @property
    def worst(self) -> list[Loss]:
        """At most one dataset of each source."""
        losses: dict[int, Loss] = {}
        for row in np.argsort(-self.shortfalls)[: np.count_nonzero(self.shortfalls > 0)]:
            errors = self.comparison.errors[row]
            best = int(np.nanargmin(errors))
            loss = Loss(
                self.study.names[self.rows[row]], errors[self.own], self.algorithms[best], errors[best]
            )
            losses.setdefault(self.comparison.families[row], loss)
        return list(losses.values())[:WORST]

    @cached_property
    def failures(self) -> dict[str, str | None]:
        """The reason, by dataset."""
        failed = {self.study.names[row] for row in self.rows[np.isnan(self.comparison.errors[:, self.own])]}
        runs = self._results.listed([self.name], [], sweeps=False)
        return {
            name: None if pd.isna(reason) else reason
            for name, reason in zip(runs.dataset, runs.reason, strict=True)
            if name in failed
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "algorithm": self.name,
            "datasets": len(self.rows),
            "sources": self.comparison.sources,
            "mean_ranks": self.contest.mean_ranks,
            "critical_difference": self.comparison.critical_difference,
            "rivals": {name: _record_json(each) for name, each in self.contest.records.items()},
            "failures": self.failures,
        }


def _named_rivals(given: Sequence[str], own: str, algorithms: Algorithms) -> list[str]:
    """Commas part them, unless the whole is a name."""
    known = algorithms.names()
    names = (name.strip() for each in given for name in ([each] if each in known else str(each).split(",")))
    rivals = [name for name in dict.fromkeys(map(algorithms.known, filter(None, names))) if name != own]
    if given and not rivals:
        raise InputError(f"Name at least one rival other than {own} itself.")
    return rivals


def _check_results(name: str, study: Study, metric: Metric) -> None:
    if name not in study.algorithms:
        raise InputError(f"{name} {LACKED_BY[metric]}. Choose another metric or algorithm.")
    if not study.tried[:, study.algorithms.index(name)].any():
        raise InputError(f"{name} has no results yet. Make them with `isgen sweep --algorithm {name}`.")


def _record_json(record: HeadToHead) -> dict[str, object]:
    gap, is_known = record.gap, not math.isnan(record.gap.mean)
    return {
        "wins": record.wins,
        "ties": record.ties,
        "losses": record.losses,
        "p": record.p,
        "wilcoxon_p": gap.p,
        "mean_difference": gap.mean if is_known else None,
        "interval": [gap.low, gap.high] if is_known else None,
        "verdict": record.verdict,
    }
