"""What fitting gives: a projection of any features to the plane, and how well it fits."""

from dataclasses import dataclass
from statistics import median
from typing import Self

import numpy as np

from isgen.arrays import Floats, Point
from isgen.space.space import Space

POWER_LIMIT = 5.0


@dataclass(frozen=True, eq=False)
class PowerScaling:
    """A Yeo-Johnson transform between two standardisations. The first makes the units irrelevant."""

    centre: Floats
    scale: Floats
    powers: Floats
    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, columns: Floats) -> Self:
        """Fit the scaling to columns, none of which may be constant. NaN is passed over."""
        from scipy.stats import yeojohnson_normmax

        centre, scale = np.nanmedian(columns, axis=0), np.nanstd(columns, axis=0)
        scaled = (columns - centre) / scale
        likeliest = [yeojohnson_normmax(column[~np.isnan(column)]) for column in scaled.T]
        powers = np.clip(likeliest, -POWER_LIMIT, POWER_LIMIT)
        raised = _yeo_johnson(scaled, powers)
        return cls(centre, scale, powers, np.nanmean(raised, axis=0), np.nanstd(raised, axis=0, ddof=1))

    def __call__(self, values: Floats) -> Floats:
        return (_yeo_johnson((values - self.centre) / self.scale, self.powers) - self.mean) / self.deviation


def _yeo_johnson(values: Floats, powers: Floats) -> Floats:
    from scipy.special import boxcox1p

    return np.asarray(np.sign(values) * boxcox1p(np.abs(values), np.where(values < 0, 2 - powers, powers)))


@dataclass(frozen=True, eq=False)
class ForeignSpace:
    """A space of features that isgen cannot measure, so it can be viewed but not generated in."""

    name: str
    standardise: PowerScaling
    matrix: Floats

    def project(self, features: Floats) -> Floats:
        return self.standardise(features) @ self.matrix


Projection = Space | ForeignSpace


@dataclass(frozen=True)
class KeptFeature:
    name: str
    held_out_r2: float
    """The mean over the algorithms, with this feature and those kept before it."""
    reason: str


@dataclass(frozen=True)
class Fit:
    loss: float
    """The sum of squared residuals over all standardised features and errors."""
    r2: dict[str, float]
    constant: tuple[str, ...]
    """The columns that were left out."""
    differences: bool = False
    """Whether it was fitted to the differences between the algorithms, and not to their errors."""
    kept: tuple[KeptFeature, ...] = ()
    """In the order of their choice. Empty if all features were used."""
    depth: tuple[float, ...] = ()
    """Each standardised feature's weight in z3. Empty for a plane."""
    boundary: tuple[Point, ...] = ()

    @property
    def median_r2(self) -> float:
        return median(self.r2.values())
