"""Which values a numeric column can take, and how often."""

import math
from typing import NamedTuple, Self

import numpy as np
import scipy

from isgen._support.arrays import Bools, Floats
from isgen.generator.model.table import MOST_DECIMALS

_LEVELS = 101
MOST_CODES, ROWS_PER_CODE = 300, 3
"""A column whose values are so few, and repeat so often, gets no others."""
_FREQUENT, _WIDE_GAP = 0.02, 15
_SECONDS = 86_400


class Distribution(NamedTuple):
    """A column's quantiles. Where a level occurs twice, no value lies between its two quantiles."""

    levels: Floats
    quantiles: Floats
    decimals: int
    step: float | None
    """All values lie whole steps apart, where that says more than the decimals do."""

    @classmethod
    def of(cls, column: Floats) -> Self:
        values = np.sort(column[~np.isnan(column)])
        distinct, counts = np.unique(values, return_counts=True)
        jumps, last = np.flatnonzero(_is_jump(distinct, counts)), len(values) - 1
        before = np.cumsum(counts)[jumps] - 1
        levels = _levels(len(values)) if len(jumps) < len(distinct) - 1 else np.array([0.0, 1.0])
        levels = levels[~np.isin(np.floor(levels * last), before) | (levels == 0)]
        quantiles = np.concatenate([np.quantile(values, levels), distinct[jumps], distinct[jumps + 1]])
        levels = np.concatenate([levels, *[(before + 0.5) / last] * 2])
        order = np.lexsort((quantiles, levels))
        decimals = decimals_of(distinct)
        return cls(
            levels[order], np.maximum.accumulate(quantiles[order]), decimals, _step(distinct, decimals)
        )


def _levels(rows: int) -> Floats:
    """Even, and closer at the ends, where a large table's outliers are."""
    even = np.linspace(0, 1, min(_LEVELS, rows // 3 + 2))
    tail = np.geomspace(1 / (rows - 1), even[1], 2 + int(math.log2(rows * even[1])))[:-1]
    return np.unique(np.concatenate([even, tail, 1 - tail]))


def _is_jump(distinct: Floats, counts: np.typing.NDArray[np.intp]) -> Bools:
    """For each two neighbouring values, whether nothing may be invented between them."""
    gaps = np.diff(distinct / 2)
    if len(distinct) <= min(MOST_CODES, counts.sum() / ROWS_PER_CODE):
        return np.ones(len(gaps), dtype=np.bool_)
    is_frequent = counts >= max(4, _FREQUENT * counts.sum())
    is_wide = gaps > _WIDE_GAP * scipy.ndimage.median_filter(gaps, 15)
    is_jump = is_frequent[1:] | is_frequent[:-1] | is_wide
    for unit in (100, 1):  # Dates that are written as 20240131 or 202401.
        years, months = np.divmod(distinct // unit, 100)
        is_date = (years >= 1800) & (years <= 2200) & (months >= 1) & (months <= 12)
        if (is_date & (distinct % unit <= 31) & (distinct % 1 == 0)).mean() > 0.9:
            is_jump |= np.diff(distinct // 100) > 0
    return np.asarray(is_jump)


def decimals_of(values: Floats) -> int:
    """The decimals to round to: the column's own, or else six digits of the usual step between its values."""
    distinct = np.unique(values[~np.isnan(values)])
    usual_step = np.median(np.diff(distinct / 2)) if len(distinct) > 1 else 1
    enough = 4 - math.floor(math.log10(usual_step or 1e-290))
    if np.abs(distinct).max() < 1e15:
        for decimals in range(min(max(enough, 1), 16)):
            # A percentage, or a difference of two columns, is off in its last bits.
            slack = min(1e-7 * 10.0**-decimals, 1e-9 * np.abs(distinct).max())
            if (np.abs(np.round(distinct, decimals) - distinct) <= slack).all():
                return decimals
        if _in_seconds(distinct) is not None:
            return 11
    return int(np.clip(enough, 10 - MOST_DECIMALS, MOST_DECIMALS - 10))


def _in_seconds(days: Floats) -> Floats | None:
    """If these could be times, which are read as days."""
    seconds = np.round(days * _SECONDS)
    is_whole = (np.abs(days * _SECONDS - seconds) < 1e-4).all() and np.diff(seconds).all()
    return seconds if is_whole and 0 < np.abs(seconds).max() < 1e11 else None


def _step(distinct: Floats, decimals: int) -> float | None:
    if decimals == 11 and (seconds := _in_seconds(distinct)) is not None:
        return float(np.gcd.reduce(np.diff(seconds).astype(np.int64)) / _SECONDS)
    if not 0 <= decimals <= 6 or np.abs(distinct).max() > 1e11:
        return None
    units = np.gcd.reduce(np.round(np.diff(distinct) * 10**decimals).astype(np.int64))
    return float(units / 10**decimals) if units > 1 else None
