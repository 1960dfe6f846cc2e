"""What the stored results say about one algorithm."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from isgen.arrays import Floats
from isgen.errors import InputError
from isgen.experiments.metrics import Metric
from isgen.features import FEATURES
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.results import Results
from isgen.services.spaces.analysis import Analysis
from isgen.space.footprints.goodness import GoodRule
from isgen.space.ranks import Comparison, HeadToHead
from isgen.text import chosen, counted

FEWEST_SOURCES = 3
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
    ) -> None:
        self.study = study = analysis.study(population="all" if generated else "real", metric=metric)
        results.table(metric).refuse_if_unscored(name)
        self.name = chosen(name, study.algorithms, "algorithm on the map named")
        self.metric, self.generated, self.rule = metric, generated, GoodRule(threshold=threshold)
        self.added = algorithms.added()
        tried = study.tried[:, study.algorithms.index(self.name)]
        usual = study.tried[tried].sum(axis=0) >= RIVAL_COVERAGE * tried.sum()
        usual &= ~study.stalled | (np.array(study.algorithms) == self.name)
        self.rows = np.flatnonzero(tried & study.tried[:, usual].all(axis=1))
        self.algorithms = [each for each, kept in zip(study.algorithms, usual, strict=True) if kept]
        self.left_out = [each for each in study.algorithms if each not in self.algorithms]
        self.own = self.algorithms.index(self.name)
        self.comparison = Comparison(study.errors[self.rows][:, usual], study.families[self.rows])
        if self.comparison.sources < FEWEST_SOURCES or len(self.algorithms) < 2:
            raise InputError(
                f"{self.name} and its rivals have results on {counted(self.comparison.sources, 'source')}, "
                f"and a report needs {FEWEST_SOURCES}."
            )
        assert study.ids is not None
        self._ids, self._datasets, self._results = study.ids[self.rows], datasets, results

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        return dict(zip(self.algorithms, self.comparison.mean_ranks.tolist(), strict=True))

    @property
    def place(self) -> int:
        return 1 + sum(rank < self.mean_ranks[self.name] for rank in self.mean_ranks.values())

    @cached_property
    def records(self) -> dict[str, HeadToHead]:
        """The strongest rival first."""
        found = {
            self.algorithms[column]: record for column, record in self.comparison.records(self.own).items()
        }
        return dict(sorted(found.items(), key=lambda entry: self.mean_ranks[entry[0]]))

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
        return {
            self.study.names[self.rows[row]]: result.reason
            for row in np.flatnonzero(np.isnan(self.comparison.errors[:, self.own]))
            for result in self._results.of_dataset(int(self._ids[row])).results
            if result.algorithm == self.name
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "algorithm": self.name,
            "datasets": len(self.rows),
            "sources": self.comparison.sources,
            "mean_ranks": self.mean_ranks,
            "critical_difference": self.comparison.critical_difference,
            "rivals": {
                name: {"wins": each.wins, "ties": each.ties, "losses": each.losses, "p": each.p}
                for name, each in self.records.items()
            },
            "failures": self.failures,
        }
