"""The one mean by which algorithms are compared: on common datasets, with each source counted once."""

from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.space.families import shared_weights
from isgen.space.metadata.table import Metadata
from isgen.space.selector import Evidence
from isgen.text import counted, listed

MOST_EVIDENCE = 3000


class CommonResults(NamedTuple):
    """The results of the algorithms that were run on most datasets, on the datasets that have them all."""

    table: Metadata
    algorithms: tuple[str, ...]
    rows: Ints
    evidence: Evidence
    complete: int
    """How many datasets have them all, of which ``rows`` may be a sample."""

    @classmethod
    def of(cls, table: Metadata) -> Self:
        usual = table.without_rare_algorithms()
        complete = np.flatnonzero(usual.tried.all(axis=1) & np.isfinite(usual.errors).any(axis=1))
        rows = _thinned(complete)
        errors = usual.errors[rows]
        failed = np.isnan(errors)
        worst = np.fmax.reduce(errors, axis=1, initial=np.nan)
        if table.baselines is not None:
            worst = np.fmax(worst, table.baselines[rows])
        charged = np.where(failed, worst[:, None], errors)
        evidence = Evidence(charged, failed, shared_weights(table.families[rows]), table.relatives[rows])
        return cls(table, usual.algorithms, rows, evidence, len(complete))

    @property
    def means(self) -> Floats:
        """For each of the table's algorithms. NaN where it has none that compares with the others'."""
        means = np.full(len(self.table.algorithms), np.nan)
        if len(self.rows):
            means[np.isin(self.table.algorithms, self.algorithms)] = self.evidence.means
        return means

    @property
    def basis(self) -> str:
        """What the means are over, and what they leave out."""
        table = self.table
        if not len(self.rows):
            return "There are no means, since no dataset has results of all the algorithms."
        sample = f"a sample of {len(self.rows):,} of " * (len(self.rows) < self.complete)
        sentences = [f"All means are over {sample}the same {counted(self.complete, 'dataset')}."]
        if (sources := len(np.unique(table.families[self.rows]))) < len(self.rows):
            sentences.append(
                f"Each of their {counted(sources, 'source')} counts once, however many variants it has."
            )
        if failures := int(self.evidence.failed.sum()):
            majority = ", or as the majority class's if that is worse" * (table.baselines is not None)
            sentences.append(
                f"A failed run, of which there {'is' if failures == 1 else 'are'} {failures:,}, "
                f"counts as the worst {table.scale.noun} on its dataset{majority}."
            )
        if left := len(table.names) - self.complete:
            sentences.append(
                f"Left out: {counted(left, 'dataset')} with runs still to be made, or only failed ones."
            )
        if rare := [name for name in table.algorithms if name not in self.algorithms]:
            sentences.append(f"No mean for {listed(rare)}, as run on under half of the datasets.")
        return " ".join(sentences)


def _thinned(rows: Ints) -> Ints:
    """Keep few enough datasets to cross-validate the selector while the user waits, the corpus first."""
    if len(rows) <= MOST_EVIDENCE:
        return rows
    first = MOST_EVIDENCE // 3
    spread = np.linspace(first, len(rows) - 1, MOST_EVIDENCE - first, dtype=np.int64)
    return np.concatenate([rows[:first], rows[spread]])
