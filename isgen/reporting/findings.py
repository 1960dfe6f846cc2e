"""What the stored results say about one algorithm."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.text import with_spread
from isgen.errors import InputError
from isgen.evaluation.folds import Folding
from isgen.evaluation.metrics import LACKED_BY, Metric
from isgen.features import FEATURES
from isgen.learners.registry import TUNED_VERSIONS
from isgen.services import Services
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.rivals import FEWEST_SOURCES, RivalResults
from isgen.services.spaces.spaces import USUAL_DATASETS, Selection
from isgen.space.availability import marked
from isgen.space.footprints import GoodRule
from isgen.space.metadata import COMPARABLE_SHARE
from isgen.space.ranks import Comparison, HeadToHead
from isgen.space.study import Study

WORST = 10


class Correlate(NamedTuple):
    title: str
    rho: float
    p: float
    values: Floats


class Loss(NamedTuple):
    dataset: str
    rival: str


class Findings:
    def __init__(
        self,
        services: Services,
        name: str,
        metric: Metric = "error",
        threshold: float = 0.2,
        selection: Selection = USUAL_DATASETS,
        rivals: Sequence[str] = (),
    ) -> None:
        algorithms, results = services.algorithms, services.results
        self.name = algorithms.known(name)
        wanted = _named_rivals(rivals, self.name, algorithms)
        tuned = () if wanted else tuple(TUNED_VERSIONS.values())
        compared = tuple(dict.fromkeys((*(wanted or results.algorithms()), *tuned, self.name)))
        self.study = study = services.analysis.study_of(compared, metric, selection)
        if not study.names and (selection.names or selection.min_rows):
            raise InputError("None of the chosen datasets has results. Choose others, or ask for fewer rows.")
        for each in (self.name, *wanted):
            _check_results(each, study, metric)
        self.metric, self.selection, self.rule = metric, selection, GoodRule(threshold=threshold)
        self.added = algorithms.added()
        tried = study.tried[:, study.algorithms.index(self.name)]
        usual = study.tried_on(COMPARABLE_SHARE, tried) | np.isin(study.algorithms, (self.name, *wanted))
        # Few datasets but the corpus's have runs of the tuned rivals, so nobody waits for the rest.
        is_tuned = np.isin(study.algorithms, list(TUNED_VERSIONS.values())) & (
            np.array(study.algorithms) != self.name
        )
        with_tuned = tried & study.tried[:, is_tuned].all(axis=1)
        usual |= is_tuned & (len(set(study.source_ids[with_tuned])) >= FEWEST_SOURCES)
        self.left_out = list(compress(study.algorithms, ~usual))
        # A rival whose missing runs will not come costs the others no dataset, and gets a second comparison.
        settled = tried & (study.tried | study.excused | is_tuned)[:, usual].all(axis=1)
        complete = usual & study.tried[settled].all(axis=0)
        main = complete if complete.sum() > 1 else usual
        self.rows = self._rows_of(main)
        self.ranking = self._ranking_of(main)
        self.comparison, self.algorithms = self.ranking.comparison, self.ranking.algorithms
        self.own = self.algorithms.index(self.name)
        self.partial_rivals = list(compress(study.algorithms, usual & ~main))
        self.partial_ranking = self._ranking_of(usual) if self.partial_rivals else None
        assert study.ids is not None
        self._ids, self._datasets, self._results = study.ids[self.rows], services.datasets, results
        self.versions = results.versions(compared, self._ids.tolist())
        self.weaknesses = services.weaknesses.of_algorithm(self.name)
        self.dataset_names = tuple(study.names[row] for row in self.rows)

    def _rows_of(self, columns: Bools) -> Ints:
        return np.flatnonzero(self.study.tried[:, columns].all(axis=1))

    def _ranking_of(self, columns: Bools) -> RivalResults:
        """On the datasets that all of these algorithms have run on."""
        study, rows = self.study, self._rows_of(columns)
        comparison = Comparison(
            study.errors[rows][:, columns], study.source_ids[rows], study.rounding[columns]
        )
        return RivalResults(self.name, list(compress(study.algorithms, columns)), comparison)

    @property
    def rivals(self) -> dict[str, RivalResults]:
        """For each rival, the comparison in which it has the most datasets."""
        partial = dict.fromkeys(self.partial_rivals, self.partial_ranking) if self.partial_ranking else {}
        return dict.fromkeys(self.ranking.records, self.ranking) | partial

    def label(self, algorithm: str) -> str:
        return marked(algorithm, self.study.unavailable)

    @cached_property
    def shortfalls(self) -> Floats:
        return self.comparison.shortfalls(self.own)

    @cached_property
    def causes(self) -> list[Correlate]:
        """The features and sizes by how closely they go with the shortfall."""
        sizes = np.log10(self.datasets[["rows", "attributes", "classes"]].to_numpy())
        titles = [each.title for each in FEATURES] + [
            f"{size} (log₁₀)" for size in ("Rows", "Attributes", "Classes")
        ]
        found = [
            Correlate(title, *link, values)
            for title, values in zip(titles, np.c_[self.study.features[self.rows], sizes].T, strict=True)
            if (link := self.comparison.correlation(values, self.shortfalls))
        ]
        return sorted(found, key=lambda cause: -abs(cause.rho))

    @property
    def worst(self) -> list[Loss]:
        """At most one dataset of each source."""
        losses: dict[int, Loss] = {}
        for row in np.argsort(-self.shortfalls)[: np.count_nonzero(self.shortfalls > 0)]:
            best = self.algorithms[int(np.nanargmin(self.comparison.errors[row]))]
            loss = Loss(self.study.names[self.rows[row]], best)
            losses.setdefault(self.comparison.source_ids[row], loss)
        return list(losses.values())[:WORST]

    @cached_property
    def datasets(self) -> pd.DataFrame:
        """Those that count, by name, with their sources and sizes."""
        points, sources = self._datasets.points(), self.study.sources or self.study.names
        sizes = np.c_[points.rows, points.attributes, points.classes][np.searchsorted(points.ids, self._ids)]
        table = pd.DataFrame(sizes, list(self.dataset_names), ["rows", "attributes", "classes"])
        return table.assign(source=[sources[row] for row in self.rows])

    @cached_property
    def _runs(self) -> pd.DataFrame:
        runs = self._results.listed([self.name, *self.rivals], [], sweeps=False)
        return runs[runs.dataset.isin(self.dataset_names)]

    @cached_property
    def foldings(self) -> list[Folding]:
        """Of each dataset that counts."""
        return list(map(Folding.described_as, self._runs.folds[self._runs.algorithm == self.name]))

    @cached_property
    def by_dataset(self) -> pd.DataFrame:
        """For each dataset and algorithm, the metric's ``mean`` and its ``sd`` over the test folds."""
        runs = self._runs
        means = 1 - runs.auc if self.metric == "auc" else runs[self.metric]
        table = runs[["dataset", "algorithm"]].assign(mean=means, sd=runs[f"{self.metric}_sd"])
        wide = table.pivot(index="dataset", columns="algorithm").swaplevel(axis=1)
        columns = pd.MultiIndex.from_product([[self.name, *self.rivals], ["mean", "sd"]])
        return wide.reindex(columns=columns)

    def result(self, dataset: str, algorithm: str) -> str:
        return with_spread(*(self.by_dataset[algorithm, part][dataset] for part in ("mean", "sd")))

    @cached_property
    def failures(self) -> dict[str, str | None]:
        """The reason, by dataset."""
        failed = {self.study.names[row] for row in self.rows[np.isnan(self.comparison.errors[:, self.own])]}
        runs = self._runs[self._runs.algorithm == self.name]
        return {
            name: None if pd.isna(reason) else reason
            for name, reason in zip(runs.dataset, runs.reason, strict=True)
            if name in failed
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "algorithm": self.name,
            "metric": self.metric,
            **_ranks_json(self.ranking),
            "dataset_names": self.dataset_names,
            "versions": self.versions,
            "rivals": {
                name: _record_json(each.records[name]) | {"datasets": len(each.comparison.errors)}
                for name, each in self.rivals.items()
            },
            "failures": self.failures,
            "weaknesses": [
                {"dataset": each.record.name, "duel": asdict(each.duel), "real": each.real._asdict()}
                for each in self.weaknesses
            ],
            "unavailable": self.study.unavailable,
            "with_all_rivals": self.partial_ranking and _ranks_json(self.partial_ranking),
        }


def _named_rivals(given: Sequence[str], own: str, algorithms: Algorithms) -> list[str]:
    rivals = [name for name in algorithms.listed(given) if name != own]
    if given and not rivals:
        raise InputError(f"Name at least one rival other than {own} itself.")
    return rivals


def _check_results(name: str, study: Study, metric: Metric) -> None:
    if name not in study.algorithms:
        raise InputError(f"{name} {LACKED_BY[metric]}. Choose another metric or algorithm.")
    if not study.tried[:, study.algorithms.index(name)].any():
        raise InputError(f"{name} has no results yet.", f"Make them with `isgen sweep --algorithm {name}`.")


def _ranks_json(ranking: RivalResults) -> dict[str, object]:
    comparison = ranking.comparison
    return {
        "datasets": len(comparison.errors),
        "sources": comparison.sources,
        "mean_ranks": ranking.mean_ranks,
        "critical_difference": comparison.critical_difference,
        "groups": ranking.diagram()[1],
    }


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
