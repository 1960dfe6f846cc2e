"""The size of the difference between two algorithms, from their errors on each source."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from isgen.arrays import Floats

RESAMPLES = 10_000


class Gap(NamedTuple):
    """One algorithm's error less another's."""

    median: float
    mean: float
    low: float
    high: float
    """These bound the middle 95% of the means of resampled sources."""
    p: float
    """Of Wilcoxon's signed ranks, two-sided, without the ties."""
    lean: int
    """1 if the first algorithm's wins hold most of the ranks, and -1 if its losses do."""


def gap_of(differences: Floats) -> Gap:
    """From a difference for each source. NaN, where a run failed, is passed over."""
    known = differences[np.isfinite(differences)]
    if not len(known):
        return Gap(math.nan, math.nan, math.nan, math.nan, 1.0, 0)
    draws = np.random.default_rng(0).multinomial(len(known), np.full(len(known), 1 / len(known)), RESAMPLES)
    low, high = np.quantile(draws @ known / len(known), [0.025, 0.975]).tolist()
    decided = known[known != 0]
    p = float(scipy.stats.wilcoxon(decided).pvalue) if len(decided) else 1.0
    lean = -int(np.sign(scipy.stats.rankdata(np.abs(decided)) @ np.sign(decided)))
    return Gap(float(np.median(known)), float(known.mean()), low, high, p, lean)


def holm(raw: list[float]) -> list[float]:
    """p-values corrected for how many there are."""
    order = np.argsort(raw)
    adjusted = np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(np.array(raw)[order] * np.arange(len(raw), 0, -1))
    return [min(p, 1.0) for p in adjusted.tolist()]
