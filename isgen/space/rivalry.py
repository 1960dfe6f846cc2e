"""The size of the difference between two algorithms, from their errors on each source."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from isgen.arrays import Bools, Floats

_ROUNDED_DECIMALS = range(2, 10)


class Gap(NamedTuple):
    """One algorithm's error less another's."""

    median: float
    mean: float
    low: float
    high: float
    """These bound Student's 95% interval for the mean."""
    p: float
    """Of Wilcoxon's signed ranks, two-sided, without the ties."""
    lean: int
    """1 if the first algorithm's wins hold most of the ranks, and -1 if its losses do."""

    def mirrored(self) -> "Gap":
        return Gap(-self.median, -self.mean, -self.high, -self.low, self.p, -self.lean)


def gap_of(differences: Floats) -> Gap:
    """From a difference for each source. NaN, where a run failed, is passed over."""
    known = differences[np.isfinite(differences)]
    if not len(known):
        return Gap(math.nan, math.nan, math.nan, math.nan, 1.0, 0)
    mean, count = float(known.mean()), len(known)
    spread = known.std(ddof=1) / math.sqrt(count) if count > 1 else math.nan
    margin = float(scipy.special.stdtrit(count - 1, 0.975) * spread)
    decided = known[known != 0]
    p = float(scipy.stats.wilcoxon(decided).pvalue) if len(decided) else 1.0
    lean = -int(np.sign(scipy.stats.rankdata(np.abs(decided)) @ np.sign(decided)))
    return Gap(float(np.median(known)), mean, mean - margin, mean + margin, p, lean)


def holm(raw: list[float]) -> list[float]:
    """p-values corrected for how many there are."""
    order = np.argsort(raw)
    adjusted = np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(np.array(raw)[order] * np.arange(len(raw), 0, -1))
    return [min(p, 1.0) for p in adjusted.tolist()]


def rounding_of(errors: Floats, is_imported: Bools) -> Floats:
    """For each algorithm, how far its errors may have been rounded or cut: just under their last decimal."""
    rounding = np.zeros(errors.shape[1])
    for column in np.flatnonzero(is_imported):
        known = errors[np.isfinite(errors[:, column]), column]
        fits = (each for each in _ROUNDED_DECIMALS if np.allclose(known, known.round(each), 0, 1e-12))
        rounding[column] = 0.999999 * 10.0 ** -next(fits, math.inf)
    return rounding
