"""The one mean by which algorithms are compared: on common datasets, with each source counted once."""

from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.text import counted, listed
from isgen.space.availability import marked
from isgen.space.metadata import Metadata
from isgen.space.ranks import rooted, unrooted
from isgen.space.selector import Evidence
from isgen.space.sources import shared_weights

MOST_EVIDENCE = 3000
_RIDGE = 0.01


class CommonResults(NamedTuple):
    """The results of the algorithms that were run on most datasets, on the datasets that have them all.

    A dataset does not wait for a run that cannot be made. That algorithm stays, with fewer datasets.
    """

    table: Metadata
    algorithms: tuple[str, ...]
    rows: Ints
    evidence: Evidence
    complete: int
    """How many datasets have them all, of which ``rows`` may be a sample."""

    @classmethod
    def of(cls, table: Metadata) -> Self:
        usual = table.without_rare_algorithms()
        settled = (usual.tried | usual.excused).all(axis=1)
        complete = np.flatnonzero(settled & np.isfinite(usual.errors).any(axis=1))
        rows = _thinned(complete)
        errors = usual.errors[rows]
        failed, measured = usual.failed[rows], usual.tried[rows]
        worst = np.fmax.reduce(errors, axis=1, initial=np.nan)
        if table.baselines is not None:
            worst = np.fmax(worst, table.baselines[rows])
        charged = _with_estimates(np.where(failed, worst[:, None], errors), measured)
        weights = shared_weights(table.source_ids[rows])
        evidence = Evidence(charged, failed, weights, table.relatives[rows], measured)
        return cls(table, usual.algorithms, rows, evidence, len(complete))

    @property
    def means(self) -> Floats:
        """For each of the table's algorithms, over the datasets that ``counts`` has. NaN for a rare one."""
        means = {
            name: self._means_on(measured)[column]
            for column, (name, measured) in enumerate(
                zip(self.algorithms, self.evidence.measured.T, strict=True)
            )
            if measured.any()
        }
        return np.array([means.get(name, np.nan) for name in self.table.algorithms])

    @property
    def counts(self) -> dict[str, int]:
        """By algorithm, how many datasets its mean is over."""
        return dict(zip(self.algorithms, self.evidence.measured.sum(axis=0).tolist(), strict=True))

    def _means_on(self, chosen: Bools) -> Floats:
        weights = shared_weights(self.table.source_ids[self.rows[chosen]])
        return np.asarray(weights @ self.evidence.errors[chosen] / weights.sum())

    def _partial_mean(self, column: int) -> str:
        """Its place among the others on its own datasets is what can be compared."""
        measured = self.evidence.measured
        own = measured[:, column]
        means = self._means_on(own)
        others = means[measured[own].all(axis=0)]
        return (
            f"The mean of {marked(self.algorithms[column], self.table.unavailable)} is only "
            f"over the {own.sum():,} that it has run on, where it takes place "
            f"{1 + (others < means[column]).sum()} of {len(others)}."
        )

    @property
    def basis(self) -> str:
        """What the means are over, and what they leave out."""
        table = self.table
        if not len(self.rows):
            return "There are no means, since no dataset has results of all the algorithms."
        sample = f"a sample of {len(self.rows):,} of " * (len(self.rows) < self.complete)
        sentences = [f"All means are over {sample}the same {counted(self.complete, 'dataset')}."]
        if (sources := len(np.unique(table.source_ids[self.rows]))) < len(self.rows):
            sentences.append(
                f"Each of their {counted(sources, 'source')} counts once, however many variants it has."
            )
        if failures := int(self.evidence.failed.sum()):
            majority = ", or as the majority class's if that is worse" * (table.baselines is not None)
            sentences.append(
                f"A failed run, of which there {'is' if failures == 1 else 'are'} {failures:,}, "
                f"counts as the worst {table.scale.noun} on its dataset{majority}."
            )
        partial = [column for column, count in enumerate(self.counts.values()) if 0 < count < len(self.rows)]
        sentences += map(self._partial_mean, partial)
        if partial:
            sentences.append(
                "Where an algorithm has not run, the selector and the best single algorithm are scored by "
                "their next choice."
            )
        if left := len(table.names) - self.complete:
            sentences.append(
                f"Left out: {counted(left, 'dataset')} with runs still to be made, or only failed ones."
            )
        if rare := [name for name in table.algorithms if name not in self.algorithms]:
            sentences.append(f"No mean for {listed(rare)}, as run on under half of the datasets.")
        return " ".join(sentences)


def _with_estimates(errors: Floats, measured: Bools) -> Floats:
    """Fill in the runs that were not made, by ridge regression on the other algorithms' rooted errors.

    The selector needs a full table to learn from. No mean and no score is taken of an estimate.
    """
    if measured.all():
        return errors
    roots = rooted(errors)
    known = roots[:, measured.all(axis=0)]
    level = known.mean(axis=1) if known.size else np.nanmean(roots, axis=1)
    design = np.column_stack([np.ones(len(roots)), known])
    for column in np.flatnonzero(~measured.all(axis=0)):
        has = measured[:, column]
        gram = design[has].T @ design[has] + _RIDGE * np.eye(design.shape[1])
        slopes = np.linalg.solve(gram, design[has].T @ (roots[has, column] - level[has]))
        roots[~has, column] = level[~has] + design[~has] @ slopes
    return np.where(measured, errors, unrooted(roots).clip(np.nanmin(errors), np.nanmax(errors)))


def _thinned(rows: Ints) -> Ints:
    """Keep few enough datasets to cross-validate the selector while the user waits, the corpus first."""
    if len(rows) <= MOST_EVIDENCE:
        return rows
    first = MOST_EVIDENCE // 3
    spread = np.linspace(first, len(rows) - 1, MOST_EVIDENCE - first, dtype=np.int64)
    return np.concatenate([rows[:first], rows[spread]])
