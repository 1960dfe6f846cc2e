"""Numbers as trees should see them: in order and in proportion, whatever their origin and unit.

scikit-learn's trees work in float32 and J48 never cuts between values under 0.00001 apart, so both lose an
attribute that is tiny, or large with small differences.
"""

from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Floats

_STEPS_PER_GAP = 12
"""An attribute's median gap becomes this many steps. It has many divisors, so decimals keep their ratios."""
_MOST_STEPS = 2**23
"""Up to here float32 holds every whole number and half."""
_ROUNDING = 0.49
"""Not a half, which gaps between decimals often hit exactly, and where their last bits would decide."""
_NOISE_ULPS = 4


class Spacing(NamedTuple):
    """Puts each attribute's values on whole numbers. A gap shrinks only where float32 could not hold it."""

    values: Floats
    """Attributes by training rows, each in rising order with the missing ones last."""
    steps: Floats
    """The whole number for each of them."""

    @classmethod
    def of(cls, numbers: Floats) -> Self:
        values = np.sort(numbers.T, axis=1)
        gaps = np.diff(values, axis=1, prepend=values[:, :1])
        is_gap = gaps > _NOISE_ULPS * np.spacing(np.abs(np.nan_to_num(values)))
        counts = np.maximum(is_gap.sum(axis=1, keepdims=True), 1)
        median = np.take_along_axis(np.sort(np.where(is_gap, gaps, np.inf)), (counts - 1) // 2, axis=1)
        with np.errstate(over="ignore"):
            widths = np.floor(_STEPS_PER_GAP * (gaps / median) + _ROUNDING)
        widths = np.maximum(np.minimum(widths, _MOST_STEPS // counts), 1)
        return cls(values, np.cumsum(np.where(is_gap, widths, 0), axis=1))

    def spaced(self, numbers: Floats) -> Floats:
        """Place rows on the steps. A new value lies in proportion between its neighbours, and NaN stays."""
        spaced = np.full(numbers.shape, np.nan)
        for j, known in enumerate(np.count_nonzero(~np.isnan(self.values), axis=1)):
            if known:
                spaced[:, j] = np.interp(numbers[:, j], self.values[j, :known], self.steps[j, :known])
        # Trees cut at midpoints, and a value that lies on one must fall the same way in every unit.
        return np.where(np.isnan(numbers), np.nan, spaced.round(2))

    def value_at(self, attribute: int, step: float) -> float:
        return float(self.values[attribute, np.searchsorted(self.steps[attribute], step)])
