"""Comparing algorithms over many datasets, as Demšar (2006) advises. The variants of a source count once."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from isgen.arrays import Floats, Ints
from isgen.space.rivalry import Gap, gap_of, holm

LEVEL = 0.05
UNCLEAR = "not clearly different"
_DECIMALS = 12
"""Equal errors that were summed in different orders must still tie."""


class HeadToHead(NamedTuple):
    """An algorithm's record against one rival, counted in sources."""

    wins: int
    ties: int
    losses: int
    p: float
    """Of the sign test, with Holm's correction for the number of rivals."""
    gap: Gap
    """Its error less the rival's, where both runs succeeded. Its p is corrected too."""

    @property
    def verdict(self) -> str:
        """By Wilcoxon's test, unless failed runs, which only the sign test counts, point the other way."""
        is_contradicted = self.p < LEVEL and (self.wins - self.losses) * self.gap.lean < 0
        if self.gap.p >= LEVEL or is_contradicted:
            return UNCLEAR
        return "better" if self.gap.lean > 0 else "worse"


@dataclass(frozen=True, eq=False)
class Comparison:
    errors: Floats
    """Datasets by algorithms. NaN is a failed run, which ranks behind every number."""
    families: Ints

    @property
    def sources(self) -> int:
        return len(np.unique(self.families))

    @cached_property
    def mean_ranks(self) -> Floats:
        return np.asarray(self._source_ranks.mean(axis=0))

    @property
    def critical_difference(self) -> float:
        """Nemenyi's critical difference: mean ranks that are further apart differ at ``LEVEL``."""
        count = self.errors.shape[1]
        spread = scipy.stats.studentized_range.ppf(1 - LEVEL, count, np.inf) / math.sqrt(2)
        return float(spread * math.sqrt(count * (count + 1) / (6 * self.sources)))

    @property
    def friedman_p(self) -> float | None:
        """The p of Friedman's test. None with under three algorithms, or where all tie everywhere."""
        if self.errors.shape[1] < 3 or not np.ptp(self._source_ranks, axis=1).any():
            return None
        return float(scipy.stats.friedmanchisquare(*self._source_ranks.T).pvalue)

    def signs(self, own: int, rival: int) -> Floats:
        """For each dataset, 1 where the first wins and -1 where it loses."""
        return np.asarray(np.sign(self._ranks[:, rival] - self._ranks[:, own]))

    def records(self, own: int) -> dict[int, HeadToHead]:
        rivals = [column for column in range(self.errors.shape[1]) if column != own]
        tallies = [np.sign(self.by_source(self.signs(own, rival))) for rival in rivals]
        counts = [[int((tally == sign).sum()) for sign in (1, 0, -1)] for tally in tallies]
        raw = [
            scipy.stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
            for wins, _, losses in counts
        ]
        gaps = [gap_of(self.by_source(self.errors[:, own] - self.errors[:, rival])) for rival in rivals]
        corrected = zip(rivals, counts, holm(raw), gaps, holm([gap.p for gap in gaps]), strict=True)
        return {
            rival: HeadToHead(wins, ties, losses, sign_p, gap._replace(p=p))
            for rival, (wins, ties, losses), sign_p, gap, p in corrected
        }

    def shortfalls(self, own: int) -> Floats:
        """For each dataset, its error less the best rival's."""
        return np.asarray(self.errors[:, own] - np.fmin.reduce(np.delete(self.errors, own, axis=1), axis=1))

    def correlation(self, first: Floats, second: Floats) -> tuple[float, float] | None:
        """Spearman's ρ over the sources, and its p. None where either does not vary."""
        pairs = self.by_source(np.c_[first, second])
        pairs = pairs[np.isfinite(pairs).all(axis=1)]
        if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
            return None
        found = scipy.stats.spearmanr(*pairs.T)
        return float(found.statistic), float(found.pvalue)

    def by_source(self, values: Floats) -> Floats:
        """Means over each source's datasets, passing over NaN."""
        means = pd.DataFrame(values).groupby(self.families).mean().to_numpy()
        return np.asarray(means.round(_DECIMALS).reshape(-1, *values.shape[1:]))

    @cached_property
    def _ranks(self) -> Floats:
        return np.asarray(
            scipy.stats.rankdata(np.nan_to_num(self.errors.round(_DECIMALS), nan=np.inf), axis=1)
        )

    @cached_property
    def _source_ranks(self) -> Floats:
        return np.asarray(scipy.stats.rankdata(self.by_source(self._ranks), axis=1))
