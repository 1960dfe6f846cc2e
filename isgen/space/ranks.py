"""Compare algorithms over datasets: mean ranks, tests between pairs, and what goes with a difference.

Mean ranks follow Demšar (2006). Every pair is judged by Wilcoxon's test with Holm's correction, as Benavoli,
Corani and Mangili (2016) advise, and the diagram shows those same verdicts.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
import scipy

from isgen._support.arrays import Bools, Floats, Ints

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
    """Of the sign test, with Holm's correction for all the pairs of algorithms."""
    gap: Gap
    """Its error less the rival's, where both runs succeeded. Its p is corrected too."""

    @property
    def verdict(self) -> str:
        """By Wilcoxon's test, unless failed runs, which only the sign test counts, point the other way."""
        is_contradicted = self.p < LEVEL and (self.wins - self.losses) * self.gap.lean < 0
        if self.gap.p >= LEVEL or is_contradicted:
            return UNCLEAR
        return "better" if self.gap.lean > 0 else "worse"

    def mirrored(self) -> "HeadToHead":
        return HeadToHead(self.losses, self.ties, self.wins, self.p, self.gap.mirrored())


@dataclass(frozen=True, eq=False)
class Comparison:
    errors: Floats
    """Datasets by algorithms. NaN is a failed run, which ranks behind every number."""
    source_ids: Ints
    rounding: Floats | float = 0.0
    """For each algorithm. A smaller difference from another one is a tie."""

    @property
    def sources(self) -> int:
        return len(np.unique(self.source_ids))

    @cached_property
    def mean_ranks(self) -> Floats:
        return np.asarray(self._source_ranks.mean(axis=0))

    @cached_property
    def groups(self) -> list[list[int]]:
        """Sets of algorithms, the best ranked first. Two share a set exactly if no verdict parts them."""
        order, unclear = np.argsort(self.mean_ranks, kind="stable").tolist(), set()
        for pair, record in self._pairs.items():
            unclear |= {pair, pair[::-1]} if record.verdict == UNCLEAR else set()
        groups: list[list[int]] = []
        for first, second in combinations(order, 2):
            if (first, second) in unclear and not any({first, second} <= set(each) for each in groups):
                members = [first, second]
                for other in order:
                    if all((other, member) in unclear for member in members):
                        members.append(other)
                groups.append(sorted(members, key=order.index))
        return groups

    @property
    def critical_difference(self) -> float:
        """Nemenyi's, for a paper that must quote it. No verdict rests on it."""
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
        failed = np.isnan(self.errors).astype(np.int64)
        by_errors = np.nan_to_num(-np.sign(self.differences(own, rival)))
        return np.asarray(by_errors + failed[:, rival] - failed[:, own])

    def differences(self, own: int, rival: int) -> Floats:
        """For each dataset, the first's error less the second's. NaN where either failed."""
        differences = (self.errors[:, own] - self.errors[:, rival]).round(_DECIMALS)
        rounding = np.broadcast_to(self.rounding, self.errors.shape[1])[[own, rival]].max()
        return np.where(np.abs(differences) <= rounding, 0, differences)

    def records(self, own: int) -> dict[int, HeadToHead]:
        return {
            rival: self._pairs[own, rival] if own < rival else self._pairs[rival, own].mirrored()
            for rival in range(self.errors.shape[1])
            if rival != own
        }

    def shortfalls(self, own: int) -> Floats:
        """For each dataset, its error less the best rival's."""
        rivals = (rival for rival in range(self.errors.shape[1]) if rival != own)
        return np.asarray(np.fmax.reduce([self.differences(own, rival) for rival in rivals]))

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
        members = np.unique_inverse(self.source_ids).inverse_indices
        sums, counts = np.zeros((2, self.sources, *values.shape[1:]))
        np.add.at(sums, members, np.nan_to_num(values))
        np.add.at(counts, members, ~np.isnan(values))
        return np.asarray((sums / np.where(counts, counts, np.nan)).round(_DECIMALS))

    @cached_property
    def _pairs(self) -> dict[tuple[int, int], HeadToHead]:
        """The correction is for all pairs, so that a pair's p is the same from either side."""
        pairs = list(combinations(range(self.errors.shape[1]), 2))
        tallies = [np.sign(self.by_source(self.signs(*pair))) for pair in pairs]
        counts = np.array([[(tally == sign).sum() for sign in (1, 0, -1)] for tally in tallies])
        wins, _, losses = counts.T
        sign_ps = np.minimum(2 * scipy.special.bdtr(np.minimum(wins, losses), wins + losses, 0.5), 1)
        gaps = [gap_of(self.by_source(self.differences(*pair))) for pair in pairs]
        corrected = zip(
            counts.tolist(), holm(sign_ps.tolist()), gaps, holm([gap.p for gap in gaps]), strict=True
        )
        records = (
            HeadToHead._make((*tally, sign_p, gap._replace(p=p))) for tally, sign_p, gap, p in corrected
        )
        return dict(zip(pairs, records, strict=True))

    @cached_property
    def _source_ranks(self) -> Floats:
        """A rank counts the algorithms that do better, and half of those that tie."""
        columns = range(self.errors.shape[1])
        leads = np.column_stack([sum(self.signs(own, rival) for rival in columns) for own in columns])
        return np.asarray(scipy.stats.rankdata(-self.by_source(leads), axis=1))


def rooted(errors: Floats) -> Floats:
    """On this scale, chance moves a small error about as far as a large one."""
    return np.asarray(np.sign(errors) * np.sqrt(np.abs(errors)))


def unrooted(roots: Floats) -> Floats:
    return roots * np.abs(roots)


class Differences(NamedTuple):
    level: Floats
    """Each dataset's median rooted error, or its lowest."""
    leads: Floats
    """Each algorithm's distance from that. A large one is damped, lest a breakdown outweigh all else."""
    unit: float
    """The distance at which the damping sets in."""

    @classmethod
    def of(cls, errors: Floats, *, from_best: bool = False) -> Self:
        """Each row needs a result. A NaN stays one."""
        roots = rooted(errors)
        level = np.nanmin(roots, axis=1) if from_best else np.nanmedian(roots, axis=1)
        distances = roots - level[:, None]
        apart = np.abs(distances[np.abs(distances) > 0])
        unit = float(np.median(apart)) if len(apart) else 1.0
        return cls(level, np.arcsinh(distances / unit), unit)

    def roots(self, level: Floats, leads: Floats) -> Floats:
        """The rooted errors that other levels and leads stand for, held within the range of its own."""
        leads = leads.clip(np.nanmin(self.leads) - 1, np.nanmax(self.leads) + 1)
        return np.asarray(level[:, None] + self.unit * np.sinh(leads))
